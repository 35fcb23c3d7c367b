"""The fast path of `serve`, which responds to small, valid requests without the application.

An ASGI scope, a task and FastAPI's routing take several times as long as the service itself. Any
request that the fast path does not match, or that fails in it, goes to the application unchanged.
The services are pure, so the application can safely run them again.
"""

import asyncio
import math
from collections.abc import Callable
from itertools import product
from typing import Any, cast, override

import orjson
import zttp
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware
from uvicorn.protocols.utils import get_client_addr, get_path_with_query_string

from ..services import compare, full_house, showdown
from ..services.json_parser import parse_json
from ..services.request_model import RequestModel
from . import config
from .auth import are_credentials_valid
from .protocol import Protocol, State
from .request_buffer import TERMINATOR, get_content_length

# A test checks that each of these routes in routes.py does nothing but call its service.
SERVICES: dict[str, tuple[type[RequestModel], Callable[[Any], object]]] = {
    "/v1/compare/rank-only": (compare.RankOnlyRequest, compare.compare_rank_only),
    "/v1/compare/suited": (compare.SuitedRequest, compare.compare_suited),
    "/v1/full-house": (full_house.FullHouseRequest, full_house.find_full_house),
    "/v1/showdown": (showdown.ShowdownRequest, showdown.judge_showdown),
}


class RequestQueue:
    """The requests to one endpoint that arrive in one iteration of the event loop."""

    def __init__(self, model: type[RequestModel], service: Callable[[Any], object]) -> None:
        validate = model.__pydantic_validator__.validate_python
        self._steps: list[Callable[[Any], object]] = [parse_json, validate, service, orjson.dumps]
        self.bodies: dict[FastPathProtocol, bytes] = {}

    def add_request(self, protocol: FastPathProtocol, body: bytes) -> None:
        if not self.bodies:
            protocol.loop.call_soon(self._process_requests)
        self.bodies[protocol] = body

    def _process_requests(self) -> None:
        """Run each step on all requests before the next step, so that its code stays in cache."""
        values: dict[FastPathProtocol, Any] = self.bodies
        self.bodies = {}
        for step in self._steps:
            results = {}
            for protocol, value in values.items():
                try:
                    results[protocol] = step(value)
                except Exception:
                    protocol.pass_to_application()  # It fails in the same way, and reports it.
            values = results
        for protocol, content in values.items():
            try:
                protocol.respond(content)
            except Exception:
                protocol.abort_after_error()


def _build_response_template(is_http_1_0: bool, should_close: bool, *, has_cors: bool) -> bytes:
    """Return the application's response, with placeholders for the date, the length and the body.

    Formatting a template instead of calling zttp gains 5%.
    """
    lines = [b"HTTP/1.1 200 OK", b"date: %b"]
    if is_http_1_0 and not should_close:
        lines.append(b"connection: keep-alive")
    lines += [b"content-length: %d", b"content-type: application/json"]
    if has_cors:  # CORSMiddleware adds this header also if the request has no Origin.
        lines.append(b"vary: Origin")
    if should_close:
        lines.append(b"Connection: close")
    return b"\r\n".join([*lines, b"", b"%b"])


class FastPath:
    """The queues and the settings that all connections of one worker share."""

    def __init__(self, api_keys: list[bytes], *, has_cors: bool) -> None:
        self._api_keys, self._has_cors = api_keys, has_cors
        self._queues = {path.encode(): RequestQueue(*entry) for path, entry in SERVICES.items()}
        self.response_templates = {
            key: _build_response_template(*key, has_cors=has_cors)
            for key in product([False, True], repeat=2)
        }

    def find_queue(self, request: zttp.Request) -> RequestQueue | None:
        """Return the queue for `request`, or `None` if its path or headers rule it out."""
        headers: zttp.HeaderBlock = request.headers  # type: ignore[assignment]
        keys = self._api_keys
        if (
            request.expect_continue
            or not request.query.isascii()
            or headers.get(b"content-encoding") is not None
            or (self._has_cors and headers.get(b"origin") is not None)
            or (keys and not are_credentials_valid(headers.getall(b"authorization"), keys))
        ):
            return None
        return self._queues.get(request.path)


# (queue, request, request_length, should_close)
type _QueuedRequest = tuple[RequestQueue, zttp.Request, int, bool]


class FastPathProtocol(Protocol):
    """Leaves a request in the input buffer until it has been processed.

    The fast path uses a separate parser, so `Protocol` can still start from the first byte.
    """

    __slots__ = ("_body_timer", "_fast_path", "_queued")

    def __init__(self, fast_path: FastPath, **options: Any) -> None:  # noqa: ANN401
        super().__init__(**options)
        self._fast_path = fast_path
        self._queued: _QueuedRequest | None = None
        self._body_timer: asyncio.TimerHandle | None = None

    @override
    def _parse_input(self) -> None:
        if self._state is not State.IDLE or not self._hold_request():
            super()._parse_input()

    def _hold_request(self) -> bool:
        """Queue the buffer's first request or wait for its body. Return whether either happened."""
        data = self._input.data
        has_waited = self._body_timer is not None
        if has_waited:
            self._release_request()
        # `deadline` is finite once the server is shutting down.
        if not data.startswith(b"POST ") or self.flow.write_paused or self.deadline < math.inf:
            return False
        head_length = data.find(TERMINATOR) + len(TERMINATOR)
        parser = zttp.Connection(zttp.SERVER)
        try:
            request = parser.receive_event(data[:head_length])
        except zttp.RemoteProtocolError:
            return False
        if not isinstance(request, zttp.Request):  # The headers are incomplete.
            return False
        queue, body_length = self._fast_path.find_queue(request), get_content_length(request)
        if queue is None or not 0 < body_length <= config.SMALL_BODY_BYTES:
            return False

        request_length = head_length + body_length
        if len(data) >= request_length:
            self._state, self._is_first_request = State.RESPONDING, False
            self._queued = queue, request, request_length, parser.should_close()
            queue.add_request(self, data[head_length:request_length])
        elif has_waited:
            return False
        else:  # Python's HTTP clients send the headers and the body in separate packets.
            wait_seconds = config.FAST_PATH_BODY_WAIT_SECONDS
            self._body_timer = self.loop.call_later(wait_seconds, self.pass_to_application)
        self._read_deadline = math.inf
        return True

    def _release_request(self) -> None:
        if self._queued:
            queue, *_ = self._queued
            queue.bodies.pop(self, None)
        if self._body_timer:
            self._body_timer.cancel()
        self._queued = self._body_timer = None

    def pass_to_application(self) -> None:
        if self._queued or self._body_timer:
            self._release_request()
            self._state = State.IDLE
            # The application starts an iteration late, so a half-close could precede its response.
            # Reading resumes when it reads the body or responds.
            self.flow.pause_reading()
            super()._parse_input()

    @override
    def retire(self, within: float) -> None:
        """Let the application respond, because uvicorn's shutdown waits only for its requests."""
        self.pass_to_application()
        super().retire(within)

    @override
    def connection_lost(self, exc: Exception | None) -> None:
        self._release_request()
        super().connection_lost(exc)

    def respond(self, content: bytes) -> None:
        """Send `content` as the response to the queued request, as uvicorn would."""
        assert self._queued
        _, request, request_length, should_close = self._queued
        self._queued, self._input.data = None, self._input.data[request_length:]
        if self.access_log:
            self._log_access(request)
        ((_, date),) = self.server_state.default_headers
        is_http_1_0 = request.http_version == b"1.0"
        template = self._fast_path.response_templates[is_http_1_0, should_close]
        self._output.write(template % (date, len(content), content))
        self.server_state.total_requests += 1
        if should_close:
            self._close()
        else:
            self._start_next_request()

    def abort_after_error(self) -> None:
        self.logger.exception("Exception while sending a response on the fast path")
        self._raw_transport.abort()

    def _log_access(self, request: zttp.Request) -> None:
        client = self.client
        forwarded_for = cast(zttp.HeaderBlock, request.headers).getall(b"x-forwarded-for")
        if forwarded_for and client and isinstance(self.app, ProxyHeadersMiddleware):
            trusted_hosts = self.app.trusted_hosts
            if client[0] in trusted_hosts:
                addresses = b", ".join(forwarded_for).decode("latin1")
                host, port = trusted_hosts.get_trusted_client_address(addresses)
                client = (host, port) if host else client
        scope: Any = {"client": client, "raw_path": request.path, "query_string": request.query}
        self.access_logger.info(
            '%s - "%s %s HTTP/%s" %d',
            get_client_addr(scope),
            "POST",
            get_path_with_query_string(scope),
            request.http_version.decode(),
            200,
        )
