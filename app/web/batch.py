"""Processes a batch in time slices, and streams the response with backpressure."""

from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import orjson
from fastapi import Request, Response
from fastapi.responses import StreamingResponse

from ..services.calls import call_service_for_each
from ..services.errors import InputError
from ..services.request_model import RequestModel
from . import config
from .asgi import cancel_on_disconnect
from .capacity import MemoryReservation, get_capacity
from .problems import ExerciseErrorFields, convert_input_error
from .route_class import get_error_fields

# Items are processed this many at a time, so that their data stays in the CPU cache.
_CHUNK_SIZE = 16


@dataclass
class Batch:
    """The unvalidated items of a batch, with the service function and request model for each."""

    items: Sequence[object]
    function: Callable[[Any], object]
    model: type[RequestModel]

    async def build_response(self, request: Request, dependency_response: Response) -> Response:
        """Return the results, with any status and headers that FastAPI dependencies have set."""
        if request.scope.get("http_version") == "1.0":
            response = await self._build_buffered_response(request)
        else:
            response = StreamingResponse(
                self._generate_chunks(request), media_type="application/json"
            )
        response.status_code = dependency_response.status_code or response.status_code
        response.raw_headers += dependency_response.raw_headers
        return response

    async def _build_buffered_response(self, request: Request) -> StreamingResponse:
        """Buffer the whole response to set Content-Length.

        HTTP/1.0, which nginx uses for upstreams by default, has no chunked transfer encoding.
        """
        reservation, chunks = MemoryReservation.from_scope(request.scope), []
        async with cancel_on_disconnect(request):
            async for chunk in self._generate_chunks(request):
                reservation.resize(reservation.byte_count + len(chunk))
                chunks.append(chunk)
        headers = {"content-length": str(sum(map(len, chunks)))}
        return StreamingResponse(chunks, headers=headers, media_type="application/json")

    async def _generate_chunks(self, request: Request) -> AsyncIterator[bytes]:
        exercise_fields = get_error_fields(request)
        buffer = bytearray(b'{"results":[')
        remaining_indices = range(len(self.items))
        while True:
            async with get_capacity().event_loop_lock:
                deadline = perf_counter() + config.BATCH_TIME_SLICE_SECONDS
                while remaining_indices and perf_counter() < deadline:
                    indices = remaining_indices[:_CHUNK_SIZE]
                    buffer += self._serialize_results(indices, exercise_fields) + b","
                    remaining_indices = remaining_indices[_CHUNK_SIZE:]
            if not remaining_indices:
                break
            yield bytes(buffer)
            buffer.clear()
        yield bytes(buffer).removesuffix(b",") + b"]}"

    def _serialize_results(self, indices: range, exercise_fields: ExerciseErrorFields) -> bytes:
        outcomes = call_service_for_each(
            self.function, self.model, self.items[indices.start : indices.stop]
        )
        results = [
            {"index": index, "error": convert_input_error(outcome, exercise_fields).problem}
            if isinstance(outcome, InputError)
            else outcome
            for index, outcome in zip(indices, outcomes, strict=True)
        ]
        return orjson.dumps(results)[1:-1]  # Strip the array's brackets.
