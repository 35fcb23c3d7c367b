"""Exception handlers that give every error of our own applications the format of a problem."""

import json
from http.client import responses
from typing import Any

from fastapi import Request, Response
from fastapi.encoders import jsonable_encoder
from fastapi.exceptions import RequestValidationError
from fastapi.utils import is_body_allowed_for_status_code
from starlette.exceptions import HTTPException

from .problems import ProblemError

# These replace the router's default detail, which is only the status phrase.
_ROUTING_DETAILS = {
    404: "No endpoint has this path. /docs lists the endpoints.",
    405: "This path does not support the method. The Allow header lists the supported methods.",
}


async def _handle_http_exception(request: Request, error: HTTPException) -> Response:
    status, detail = error.status_code, error.detail
    if not is_body_allowed_for_status_code(status):
        return Response(status_code=status, headers=error.headers)
    if detail == responses.get(status):
        detail = _ROUTING_DETAILS.get(status, detail)
    if not isinstance(detail, str):  # FastAPI allows any value, but RFC 9457 requires a string.
        detail = json.dumps(jsonable_encoder(detail), ensure_ascii=False)
    return ProblemError(status, detail, error.headers).to_response()


async def _handle_invalid_parameter(request: Request, error: RequestValidationError) -> Response:
    """Only a dependency or a route that a user has added can raise this error."""
    match error.errors():
        case [{"loc": location, "msg": message}, *_]:
            detail = f"{' '.join(map(str, location))}: {message}."
        case _:  # A user's code can raise this exception with any content.
            detail = "The request is invalid."
    return ProblemError(422, detail).to_response()


async def _handle_unexpected_error(request: Request, error: Exception) -> Response:
    return ProblemError(500, "Internal error. The server's log has the cause.").to_response()


EXCEPTION_HANDLERS: dict[Any, Any] = {
    HTTPException: _handle_http_exception,
    RequestValidationError: _handle_invalid_parameter,
    Exception: _handle_unexpected_error,
}
