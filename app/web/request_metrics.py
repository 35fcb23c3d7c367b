"""Gives the fast path FastAPI's own histogram of request durations.

Any difference in the meter, the instrument or the attributes would start a second stream, and
FastAPI publishes none of them. They are therefore observed, with one request to a separate
application whose meter provider only lists the calls that it receives.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, cast

from fastapi import FastAPI
from opentelemetry import metrics
from opentelemetry.util.types import Attributes
from starlette.types import Message

_PROBE_PATH = "/probe"
# FastAPI's calls for one request. The counter is `http.server.active_requests`, which the fast path
# omits, because its requests end before the next iteration of the event loop does.
_EXPECTED_METHOD_NAMES = [
    *("get_meter", "create_histogram", "create_up_down_counter"),
    *("add", "record", "add"),
]


class _Call(NamedTuple):
    method_name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


class _CallRecorder:
    """Acts as a meter provider, as its meter and as each instrument."""

    def __init__(self) -> None:
        self.calls: list[_Call] = []

    def __getattr__(self, method_name: str) -> Callable[..., object]:
        def record_call(*args: object, **kwargs: object) -> object:
            self.calls.append(_Call(method_name, args, kwargs))
            return self

        return record_call


def build_attributes(path: bytes, http_version: bytes, scheme: str) -> Attributes:
    """Return FastAPI's attributes for a successful POST request."""
    return {
        "url.scheme": scheme,
        "http.request.method": "POST",
        "network.protocol.version": http_version.decode(),
        "http.route": path.decode(),
        "http.response.status_code": 200,
    }


async def find_duration_histogram() -> metrics.Histogram | None:
    """Return the global provider's histogram, or `None` if FastAPI records anything different."""
    calls = await _observe_request()
    if [call.method_name for call in calls] != _EXPECTED_METHOD_NAMES:
        return None
    meter_call, histogram_call, _, _, record_call, _ = calls
    if record_call.args[1:] != (build_attributes(_PROBE_PATH.encode(), b"1.1", "http"),):
        return None
    meter = metrics.get_meter_provider().get_meter(*meter_call.args, **meter_call.kwargs)
    return meter.create_histogram(*histogram_call.args, **histogram_call.kwargs)


async def _observe_request() -> list[_Call]:
    recorder = _CallRecorder()
    provider = cast(metrics.MeterProvider, recorder)
    app = FastAPI(telemetry={"meter_provider": provider, "tracing": False, "logs": False})

    @app.post(_PROBE_PATH)
    async def handle_probe() -> None:
        pass

    async def receive() -> Message:
        return {"type": "http.request", "body": b"{}"}

    async def send(message: Message) -> None:
        pass

    scope = {
        "type": "http",
        "http_version": "1.1",
        "scheme": "http",
        "method": "POST",
        "path": _PROBE_PATH,
        "query_string": b"a=1",
        "headers": [(b"host", b"localhost"), (b"content-length", b"2"), (b"user-agent", b"probe")],
        "client": ("127.0.0.1", 1),
        "server": ("127.0.0.1", 2),
    }
    with suppress(Exception):  # The calls are then incomplete, which turns the fast path off.
        await app(scope, receive, send)
    return recorder.calls
