"""The transport that uvicorn writes responses to."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakKeyDictionary

from . import config

# The transports that have buffered output. One callback flushes all of them, which takes 2 to 4%
# less CPU time per request than one callback each, and 12% less than writing immediately.
_flush_queues = WeakKeyDictionary[asyncio.AbstractEventLoop, list["CoalescingTransport"]]()


class CoalescingTransport:
    """A transport that sends a response's headers and body in one system call instead of two."""

    def __init__(self, transport: asyncio.Transport, close: Callable[[], None]) -> None:
        self._raw_transport = transport
        self._loop = asyncio.get_running_loop()
        self._flush_queue = _flush_queues.setdefault(self._loop, [])
        self._buffer = b""
        self._bytes_written = 0
        self._previous_bytes_sent = 0
        self.lag_seconds = 0.0  # How far the client is behind `MIN_WRITE_BYTES_PER_SECOND`.
        self.close = close
        self.is_write_closed = False

    def is_closing(self) -> bool:
        return self.is_write_closed or self._raw_transport.is_closing()

    def write(self, data: bytes) -> None:
        if not self._buffer:
            if not self._flush_queue:
                self._loop.call_soon(self._flush_all)
            self._flush_queue.append(self)
        self._buffer += data
        if len(self._buffer) > config.MAX_COALESCED_BYTES:
            self.flush()

    def flush(self, more_data: bytes = b"") -> None:
        """Send the buffered output, followed by `more_data`."""
        data, self._buffer = self._buffer + more_data, b""
        if data and not self.is_closing():
            self._raw_transport.write(data)
            self._bytes_written += len(data)

    def write_eof(self) -> None:
        if self._raw_transport.can_write_eof():  # TLS has no half-close.
            # If the client has closed, asyncio raises here. The next read reports the disconnect.
            with suppress(OSError):
                self._raw_transport.write_eof()

    def _flush_all(self) -> None:
        transports = self._flush_queue.copy()
        self._flush_queue.clear()
        for transport in transports:
            transport.flush()

    def update_lag(self, elapsed_seconds: float) -> None:
        """Update `lag_seconds` for the time since the previous call."""
        unsent_bytes = self._raw_transport.get_write_buffer_size()
        bytes_sent = self._bytes_written - unsent_bytes
        # The kernel accepts data in bursts, so the bytes sent offset the lag of earlier calls.
        credit_seconds = (
            bytes_sent - self._previous_bytes_sent
        ) / config.MIN_WRITE_BYTES_PER_SECOND
        lag_seconds = max(0, self.lag_seconds + elapsed_seconds - credit_seconds)
        self.lag_seconds = lag_seconds if unsent_bytes else 0
        self._previous_bytes_sent = bytes_sent
