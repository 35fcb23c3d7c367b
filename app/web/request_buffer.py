"""Buffers a connection's input, so that the HTTP parser receives one request at a time.

zttp does not report whether it holds part of the next request, which determines the timeout that
applies. It also rejects an empty line before a request, which RFC 9112 says to ignore.
"""

import asyncio
from typing import override

import zttp
from uvicorn.protocols.http.flow_control import FlowControl

from . import config

TERMINATOR = b"\r\n\r\n"  # This ends a request's headers, and a chunked body.


def get_content_length(request: zttp.Request) -> int:
    # The parser has validated the value, but int() rejects thousands of leading zeros.
    digits = request.headers.get(b"content-length", b"")  # type: ignore[union-attr]
    return int(digits.lstrip(b"0") or 0)


class RequestBuffer:
    """Splits input wherever a request can end. Only the parser decides whether it does end."""

    def __init__(self) -> None:
        self.data = b""  # Unlike a bytearray, this needs no copy of a read with one request.
        self._remaining_body_bytes = 0
        self._previous_suffix = b""  # A terminator can be split between two reads.

    def feed_parser(self, parser: zttp.H1Connection) -> zttp.Event:
        """Move input to `parser`, at most to the end of a request, and return the first event."""
        if self._remaining_body_bytes:
            self._feed_body(parser)
            return parser.next_event()
        end = self._find_segment_end()
        event = parser.receive_event(self.data[:end])
        self.data = self.data[end:]
        if isinstance(event, zttp.Request):
            self._remaining_body_bytes = get_content_length(event)
            self._feed_body(parser)
        return event

    def _find_segment_end(self) -> int:
        """Return the index in `data` after the next terminator, or else the length of `data`."""
        suffix = self._previous_suffix
        searched = suffix + self.data
        index = searched.find(TERMINATOR)
        if index < 0:
            self._previous_suffix = searched[-len(TERMINATOR) :]
            return len(self.data)
        self._previous_suffix = b""
        return index + len(TERMINATOR) - len(suffix)

    def _feed_body(self, parser: zttp.H1Connection) -> None:
        if body := self.data[: self._remaining_body_bytes]:
            parser.receive_data(body)
            self._remaining_body_bytes -= len(body)
            self.data = self.data[len(body) :]


class PipelineFlowControl(FlowControl):
    """Keeps reading paused while `buffer` exceeds `MAX_PIPELINED_BYTES`."""

    def __init__(self, transport: asyncio.Transport, buffer: RequestBuffer) -> None:
        super().__init__(transport)
        self._buffer = buffer

    @override
    def resume_reading(self) -> None:
        if self.read_paused and len(self._buffer.data) <= config.MAX_PIPELINED_BYTES:
            super().resume_reading()
