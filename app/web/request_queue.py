"""Processes the fast path's requests together, one step at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import orjson

from ..services import compare, full_house, showdown
from ..services.json_parser import parse_json
from ..services.request_model import RequestModel
from .request_head import RequestHead

if TYPE_CHECKING:
    from .fast_path import FastPathProtocol

# A test checks that each of these routes in routes.py does nothing but call its service.
SERVICES: dict[str, tuple[type[RequestModel], Callable[[Any], object]]] = {
    "/v1/compare/rank-only": (compare.RankOnlyRequest, compare.compare_rank_only),
    "/v1/compare/suited": (compare.SuitedRequest, compare.compare_suited),
    "/v1/full-house": (full_house.FullHouseRequest, full_house.find_full_house),
    "/v1/showdown": (showdown.ShowdownRequest, showdown.judge_showdown),
}


@dataclass(slots=True, eq=False)
class QueuedRequest:
    protocol: FastPathProtocol
    head: RequestHead
    length: int  # Of the head and the body.
    start_time: float
    value: Any  # The body, then the result of each step, and finally the response's body.


type OutputStep = Callable[[QueuedRequest], None]


class RequestQueue:
    """The requests to one endpoint that arrive in one iteration of the event loop."""

    def __init__(self, path: str, output_steps: Sequence[OutputStep]) -> None:
        model, service = SERVICES[path]
        validate = model.__pydantic_validator__.validate_python
        self._steps: list[Callable[[Any], object]] = [parse_json, validate, service, orjson.dumps]
        self._output_steps = output_steps
        self._requests: list[QueuedRequest] = []

    def add_request(self, request: QueuedRequest) -> None:
        if not self._requests:
            request.protocol.loop.call_soon(self._process_requests)
        self._requests.append(request)

    def remove_request(self, request: QueuedRequest) -> None:
        if request in self._requests:
            self._requests.remove(request)

    def _process_requests(self) -> None:
        """Run each step on all requests before the next step, so that its code stays in cache."""
        requests, self._requests = self._requests, []
        for step in self._steps:
            for request in requests.copy():
                try:
                    request.value = step(request.value)
                except Exception:
                    requests.remove(request)
                    request.protocol.pass_to_application()  # It fails too, and reports the cause.
        for output_step in self._output_steps:
            for request in requests.copy():
                try:
                    output_step(request)
                except Exception:
                    requests.remove(request)
                    request.protocol.abort_after_error()
