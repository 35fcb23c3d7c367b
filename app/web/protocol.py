"""Extends uvicorn's HTTP/1.1 protocol with timeouts, write coalescing and lingering close.

No request creates a timer. Each state sets a read deadline, which one periodic check enforces.
"""

import asyncio
import math
import time
from enum import Enum, auto
from typing import cast, override

import zttp
from uvicorn.protocols.http.zttp_impl import ZttpProtocol

from . import config, problems
from .body import BODY_RECEIVED_KEY
from .request_buffer import PipelineFlowControl, RequestBuffer
from .transport import CoalescingTransport


class State(Enum):
    IDLE = auto()  # The keep-alive timeout applies, or the header timeout on a new connection.
    READING_HEADERS = auto()  # The header timeout applies to all of the headers.
    READING_BODY = auto()  # The body timeout applies between two reads.
    RESPONDING = auto()  # The request is complete, so further input is only buffered.
    DISCARDING_BODY = auto()  # The response is complete. The body timeout applies to the rest.
    LINGERING = auto()  # Input is discarded until the socket closes.
    CLOSED = auto()


class Protocol(ZttpProtocol):
    # With these in the instance's dictionary, CPython would exceed its limit of 30 inline
    # attributes, and every request would be slower.
    __slots__ = (
        "_input",
        "_is_first_request",
        "_is_shutdown_grace_over",
        "_linger_deadline",
        "_output",
        "_raw_transport",
        "_read_deadline",
        "_state",
        "_timer",
    )
    _state: State
    _read_deadline: float
    _timer: asyncio.TimerHandle

    @override
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._raw_transport = transport
        self._is_first_request = True
        self._is_shutdown_grace_over = False
        self._output = CoalescingTransport(transport, self._close)
        self._input = RequestBuffer()
        self.transport = cast(asyncio.Transport, self._output)
        self.flow = PipelineFlowControl(transport, self._input)
        self._set_state(State.IDLE, config.HEADER_TIMEOUT_SECONDS)
        self._check_timeouts(self.loop.time())

    @override
    def eof_received(self) -> None:
        self._output.flush()

    @override
    def connection_lost(self, exc: Exception | None) -> None:
        self._state = State.CLOSED
        self._timer.cancel()
        super().connection_lost(exc)
        # This breaks the reference cycle between the protocol and the transport.
        self._output.close = self._raw_transport.close

    def _set_state(self, state: State, timeout_seconds: float = math.inf) -> None:
        self._state = state
        self._read_deadline = self.loop.time() + timeout_seconds

    # Requests.

    @override
    def data_received(self, data: bytes) -> None:
        if self._state is State.LINGERING:
            self._extend_linger()
        elif self._state is not State.CLOSED:
            self._input.data += data
            self._parse_input()
            # Reading continues below the limit, because a paused socket reports no disconnect.
            if len(self._input.data) > config.MAX_PIPELINED_BYTES:
                self.flow.pause_reading()

    def _parse_input(self) -> None:
        while (data := self._input.data) and self._state is not State.RESPONDING:
            if self._state is State.IDLE and data[0] in b"\r\n":
                self._input.data = data.lstrip(b"\r\n")  # Some clients add a line after a body.
                continue
            try:
                event = self._input.feed_parser(self.conn)
                if isinstance(event, zttp.Request):
                    self._start_request(event)
                elif self._state is State.IDLE:
                    self._start_headers()
                else:
                    self.handle_events(event)
                    self._update_body_state()
            except zttp.RemoteProtocolError:
                self.handle_remote_protocol_error()

    def _start_headers(self) -> None:
        if self._is_first_request:
            self._state = State.READING_HEADERS  # The timeout started with the connection.
        else:
            self._set_state(State.READING_HEADERS, config.HEADER_TIMEOUT_SECONDS)

    def _start_request(self, request: zttp.Request) -> None:
        self._is_first_request = False
        self._state = State.READING_HEADERS
        self.handle_events(request)
        cycle = self.cycle
        # uvicorn may have rejected or upgraded the request, and an eager task may have responded.
        if self._state is State.READING_HEADERS and not cycle.response_complete:
            self._state = State.READING_BODY
            self._configure_keep_alive(request)
        self._update_body_state()

    def _configure_keep_alive(self, request: zttp.Request) -> None:
        cycle = self.cycle
        if request.expect_continue:
            # A client that is rejected before 100 Continue may or may not send the body, so the
            # connection must close unless the whole body arrives before the response starts.
            cycle.keep_alive = False
        # HTTP/1.0 clients wait for the connection to close unless the response has this header.
        if request.http_version == b"1.0" and cycle.keep_alive and not self.conn.should_close():
            cycle.default_headers = [*cycle.default_headers, (b"connection", b"keep-alive")]

    def _update_body_state(self) -> None:
        """Update the state and the read deadline after the parser has received body data."""
        cycle, state = self.cycle, self._state
        if state is State.READING_BODY and not cycle.more_body:
            self._state, self._read_deadline = State.RESPONDING, math.inf
            cycle.scope[BODY_RECEIVED_KEY] = True  # type: ignore[literal-required]
            if not cycle.response_started:  # This undoes the effect of `Expect: 100-continue`.
                cycle.keep_alive = time.monotonic() < self.deadline
        elif state is State.READING_BODY:
            # A route's own body timeout must expire first, so that its 408 passes through the
            # middleware. This one covers other readers, such as a parent application's middleware.
            timeout_seconds = config.BODY_TIMEOUT_SECONDS + config.TIMEOUT_CHECK_INTERVAL_SECONDS
            self._set_state(State.READING_BODY, timeout_seconds)
        elif state is State.DISCARDING_BODY and not cycle.more_body:
            self._set_state(State.IDLE, self.timeout_keep_alive)

    @override
    def on_response_complete(self) -> None:
        """Start the next request, without uvicorn's keep-alive timer, which adds about 10%."""
        self.server_state.total_requests += 1
        if self.transport.is_closing():
            return
        if self.cycle.more_body:
            self._set_state(State.DISCARDING_BODY, config.BODY_TIMEOUT_SECONDS)
            self.flow.resume_reading()
        else:
            self.conn.start_next_cycle()
            self._start_next_request()

    def _start_next_request(self) -> None:
        self._set_state(State.IDLE, self.timeout_keep_alive)
        if self._input.data:
            self._parse_input()
        self.flow.resume_reading()

    @override
    def handle_websocket_upgrade(self, event: zttp.Request) -> None:
        """Stop the timeout checks, and pass the raw transport to the WebSocket protocol."""
        self._state = State.CLOSED
        self._input.data = b""
        self._timer.cancel()
        self._output.flush()
        self.flow.resume_reading()
        self.transport = self._raw_transport
        super().handle_websocket_upgrade(event)

    @override
    def _unsupported_upgrade_warning(self) -> None:
        """Log no warning, because Java's HTTP client offers an h2c upgrade with every request."""

    @override
    def send_400_response(self, msg: str) -> None:
        self._close_with_problem(problems.make_invalid_http_error())

    # Timeouts.

    def _check_timeouts(self, previous_check_time: float) -> None:
        """Enforce the write timeout and the read deadline, and schedule the next check."""
        now = self.loop.time()
        elapsed_seconds = now - previous_check_time
        delay_seconds = config.TIMEOUT_CHECK_INTERVAL_SECONDS
        if self._state is State.IDLE and self.cycle is not None:
            self._release_previous_request()
        self._output.update_lag(elapsed_seconds)
        if self._output.lag_seconds >= config.WRITE_TIMEOUT_SECONDS:
            self._raw_transport.abort()
        elif self._is_read_timeout_suspended():
            self._read_deadline += elapsed_seconds
        elif now >= self._read_deadline:
            self._on_read_timeout()
        else:
            delay_seconds = min(delay_seconds, self._read_deadline - now)
        self._timer = self.loop.call_later(delay_seconds, self._check_timeouts, now)

    def _release_previous_request(self) -> None:
        """Free the last request and the parser's buffer, which can take hundreds of kilobytes."""
        self.cycle = self.scope = self.headers = None  # type: ignore[assignment]
        self.conn = zttp.Connection(zttp.SERVER)

    def _is_read_timeout_suspended(self) -> bool:
        """Return whether the client may be waiting for the server, or reading a response."""
        if self._state is State.READING_BODY:
            cycle = self.cycle
            return self.flow.read_paused or cycle.waiting_for_100_continue or cycle.response_started
        return self._raw_transport.get_write_buffer_size() > 0 and not self._is_shutdown_grace_over

    def _on_read_timeout(self) -> None:
        if self._state is State.READING_BODY:
            self._close_with_problem(problems.make_timeout_error())
        elif self._state is State.LINGERING:
            self._raw_transport.abort()
        else:
            self._close()

    # Closing.

    @override
    def shutdown(self) -> None:
        """Close the connection after the current request, or when the grace period ends."""
        self.retire(within=0)
        if self._state is not State.READING_HEADERS:
            super().shutdown()
        if (timeout_seconds := self.config.timeout_graceful_shutdown) is not None:
            latest_seconds = timeout_seconds - config.SHUTDOWN_MARGIN_SECONDS
            # `serve` has a shorter grace period, which leaves time to linger.
            grace_seconds = getattr(self.config, "shutdown_grace_seconds", latest_seconds)
            self.loop.call_later(grace_seconds, self._end_shutdown_grace)

    def _end_shutdown_grace(self) -> None:
        self._is_shutdown_grace_over = True
        if self._state is State.CLOSED:
            self._raw_transport.abort()
        elif self._state is not State.LINGERING:
            self._close_with_problem(problems.make_shutdown_error())

    def _close_with_problem(self, error: problems.ProblemError) -> None:
        """Send the problem unless the request's response has started, and close the connection."""
        is_between_requests = self._state in (State.IDLE, State.READING_HEADERS)
        if is_between_requests or not self.cycle.response_started:
            self._output.write(error.to_http_bytes())
        self._close_with_linger()

    def _close(self) -> None:
        """Close the connection once the output is sent. uvicorn calls it as `transport.close`."""
        if self._state in (State.LINGERING, State.CLOSED):
            return
        if self._input.data or self._state in (State.READING_BODY, State.DISCARDING_BODY):
            self._close_with_linger()
        else:
            self._set_state(State.CLOSED)
            self._output.flush()
            self._raw_transport.close()

    def _close_with_linger(self) -> None:
        """Close the output, and discard input until the client stops sending.

        Closing with unread input sends a TCP reset, which can make the client lose the response.
        """
        self._output.flush()
        self._output.is_write_closed = True
        self._input.data = b""
        self._state = State.LINGERING
        self._linger_deadline = self.loop.time() + config.MAX_LINGER_SECONDS
        self._extend_linger()
        if not self._raw_transport.is_closing():
            self._output.write_eof()
            self.flow.resume_reading()
        # The application sees a disconnect now, but a shutdown must wait for the socket to close.
        super().connection_lost(ConnectionAbortedError())
        self.connections.add(self)

    def _extend_linger(self) -> None:
        self._read_deadline = min(self.loop.time() + config.LINGER_SECONDS, self._linger_deadline)
