"""Receives and validates a JSON request body, with limits on size, time and memory."""

import anyio
from starlette.requests import Request
from starlette.types import Message, Receive, Scope

from ..services.json_parser import ParsedBody, parse_json
from . import config, problems
from .capacity import MemoryReservation, get_capacity

# `Protocol` sets this key in the ASGI scope once it has received the whole body.
BODY_RECEIVED_KEY = "card_referee.body_received"
_DEADLINE_KEY = "card_referee.deadline"
_BYTES_PER_PARSED_VALUE = 72
_REPLAY_DELAY_SECONDS = 0.01


class LimitedReceive:
    """An ASGI `receive` that enforces the body limits for every caller."""

    def __init__(self, scope: Scope, receive: Receive) -> None:
        self._scope, self._receive = scope, receive
        self._byte_count = 0
        self._is_body_complete = False

    async def __call__(self) -> Message:
        if self._is_body_complete:
            return await self._receive_after_body()
        if not self._byte_count:
            _validate_headers(self._scope)
        message = await _receive_with_timeout(self._scope, self._receive)
        self._byte_count += len(message.get("body", b""))
        self._is_body_complete = not message.get("more_body", False)
        if self._byte_count > config.MAX_BODY_BYTES:
            raise problems.make_too_large_error()
        if self._byte_count > config.SMALL_BODY_BYTES:
            MemoryReservation.from_scope(self._scope).resize(self._byte_count)
        return message

    async def _receive_after_body(self) -> Message:
        message = await self._receive()
        if message["type"] != "http.disconnect":
            # Some middleware replays the body at every call. Without this delay, a loop that waits
            # for a disconnect would block the event loop.
            await anyio.sleep(_REPLAY_DELAY_SECONDS)
        return message


def _validate_headers(scope: Scope) -> None:
    for name, value in scope["headers"]:
        if name == b"content-encoding" and value.lower() not in (b"", b"identity"):
            raise problems.make_encoding_error()
        # int() would raise ValueError for a value with thousands of digits.
        if name == b"content-length" and float(value) > config.MAX_BODY_BYTES:
            raise problems.make_too_large_error()


async def _receive_with_timeout(scope: Scope, receive: Receive) -> Message:
    """Return the next ASGI message. The timeout covers the whole body, from the first call."""
    if BODY_RECEIVED_KEY in scope:  # A timer would add about 10% to a small request.
        return await receive()
    deadline = scope.setdefault(_DEADLINE_KEY, anyio.current_time() + config.BODY_TIMEOUT_SECONDS)
    with anyio.CancelScope(deadline=deadline):
        return await receive()
    raise problems.make_timeout_error()


async def parse_json_body(request: Request, body: bytes) -> None:
    """Parse `body` strictly, and store the result in `request`, or raise `RuleError`.

    FastAPI then uses that result instead of its own parser, which accepts NaN and UTF-16, and keeps
    the last value of a duplicate key.
    """
    if len(body) <= config.SMALL_BODY_BYTES:
        _store_parsed_body(request, body)
        return
    value_count = sum(body.count(delimiter) for delimiter in b",:[{")
    estimated_bytes = len(body) + value_count * _BYTES_PER_PARSED_VALUE
    MemoryReservation.from_scope(request.scope).resize(estimated_bytes)
    async with get_capacity().event_loop_lock:
        _store_parsed_body(request, body)


def _store_parsed_body(request: Request, body: bytes) -> None:
    """Fill the caches of `Request.json()` and `Request.body()`. Content-Type selects one."""
    request._body = parsed_body = ParsedBody(body)
    request._json = parsed_body.value = parse_json(body)
