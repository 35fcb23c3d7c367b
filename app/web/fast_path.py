"""The fast path of `serve`, which responds to small, valid requests without the application.

An ASGI scope, a task and FastAPI's routing take several times as long as the service itself. Any
request that the fast path does not match, or that fails in it, goes to the application unchanged.
The services are pure, so the application can safely run them again.
"""

import asyncio
import math
from functools import partial
from time import perf_counter
from typing import Any, override

from opentelemetry.metrics import Histogram

from . import config
from .protocol import Protocol, State
from .request_buffer import TERMINATOR
from .request_head import HeadParser
from .request_queue import SERVICES, OutputStep, QueuedRequest, RequestQueue
from .request_reporting import is_access_log_enabled, log_access, record_duration


class FastPath:
    """The state that all connections of one worker share."""

    def __init__(
        self, api_keys: list[bytes], duration_histogram: Histogram | None, *, has_cors: bool
    ) -> None:
        output_steps: list[OutputStep] = []
        if is_access_log_enabled():
            output_steps.append(log_access)
        if duration_histogram:
            output_steps.append(partial(record_duration, duration_histogram))
        output_steps.append(lambda request: request.protocol.respond(request))
        self.queues = {path.encode(): RequestQueue(path, output_steps) for path in SERVICES}
        self.head_parser = HeadParser(self.queues, api_keys, has_cors=has_cors)


class FastPathProtocol(Protocol):
    """Leaves a request in the input buffer until it has been processed.

    The fast path uses a separate parser, so `Protocol` can still start from the first byte.
    """

    __slots__ = ("_body_timer", "_fast_path", "_queued")

    def __init__(self, fast_path: FastPath, **options: Any) -> None:  # noqa: ANN401
        super().__init__(**options)
        self._fast_path = fast_path
        self._queued: QueuedRequest | None = None
        self._body_timer: asyncio.TimerHandle | None = None

    @override
    def _parse_input(self) -> None:
        if self._state is not State.IDLE or not self._queue_or_await_request():
            super()._parse_input()

    def _queue_or_await_request(self) -> bool:
        """Queue the buffer's first request or wait for its body. Return whether either happened."""
        data = self._input.data
        has_waited = self._body_timer is not None
        if has_waited:
            self._release_request()
        # `deadline` is finite once the server is shutting down.
        if not data.startswith(b"POST ") or self.flow.write_paused or self.deadline < math.inf:
            return False
        head_length = data.find(TERMINATOR) + len(TERMINATOR)
        head = self._fast_path.head_parser.parse_head(data[:head_length])
        if head is None:
            return False

        request_length = head_length + head.body_length
        if len(data) >= request_length:
            self._state, self._is_first_request = State.RESPONDING, False
            body = data[head_length:request_length]
            self._queued = QueuedRequest(self, head, request_length, perf_counter(), body)
            self._fast_path.queues[head.path].add_request(self._queued)
        elif has_waited:
            return False
        else:  # Python's HTTP clients send the headers and the body in separate packets.
            wait_seconds = config.FAST_PATH_BODY_WAIT_SECONDS
            self._body_timer = self.loop.call_later(wait_seconds, self.pass_to_application)
        self._read_deadline = math.inf
        return True

    def _release_request(self) -> None:
        if self._queued:
            self._fast_path.queues[self._queued.head.path].remove_request(self._queued)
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

    def respond(self, request: QueuedRequest) -> None:
        """Send the response to the queued `request`, as uvicorn would."""
        head, content = request.head, request.value
        self._queued, self._input.data = None, self._input.data[request.length :]
        ((_, date),) = self.server_state.default_headers
        # The response is complete, so it needs no buffering. Sending it directly gains 7%.
        self._output.flush(head.response_template % (date, len(content), content))
        self.server_state.total_requests += 1
        if head.should_close:
            self._close()
        else:
            self._start_next_request()

    def abort_after_error(self) -> None:
        self.logger.exception("Exception while sending a response on the fast path")
        self._raw_transport.abort()
