"""HTTP errors as RFC 9457 problems."""

from collections.abc import Mapping
from email.utils import formatdate
from functools import partial
from http.client import responses
from typing import Annotated, Any, Literal, TypedDict, override

import orjson
from pydantic import Field, with_config
from starlette.responses import Response

from ..services.errors import FieldError, InputError
from ..services.schemas import RESULT_CONFIG
from . import config

MEDIA_TYPE = "application/problem+json"
_BEARER_CHALLENGE = 'Bearer realm="card-referee"'


class ExerciseErrorFields(TypedDict, total=False):
    """Problem extension members that hold an exercise's output for invalid input."""

    code: Annotated[
        Literal[-2], Field(description="Only in a 400 or 422 from the rank-only comparison.")
    ]
    verdict: Annotated[
        Literal["Input Error!"],
        Field(description="Only in a 400 or 422 from the suited comparison."),
    ]


@with_config(RESULT_CONFIG)
class Problem(ExerciseErrorFields):
    """An error in the problem details format of RFC 9457."""

    type: str
    title: str
    status: int
    detail: str
    """A description of the first error."""
    errors: list[FieldError]
    """Up to 20 invalid fields. The list is empty if the error is not in the body's content."""


class ProblemError(Exception):
    """An error response.

    It is not an `HTTPException`, because a parent application's handler would reformat that.
    """

    def __init__(self, status: int, detail: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(status, detail, headers)
        self.status, self.detail, self.headers = status, detail, headers
        self.problem: Problem = {
            "type": "about:blank",
            "title": responses.get(status, "Error"),
            "status": status,
            "detail": detail,
            "errors": [],
        }

    def to_response(self) -> Response:
        return Response(orjson.dumps(self.problem), self.status, self.headers, MEDIA_TYPE)

    def to_http_bytes(self) -> bytes:
        """Return the last response of a connection. zttp cannot serialize one after an error."""
        response = self.to_response()
        response.headers.update({"date": formatdate(usegmt=True), "connection": "close"})
        lines = [f"HTTP/1.1 {self.status} {self.problem['title']}"]
        lines += map(": ".join, response.headers.items())
        return "\r\n".join([*lines, "", ""]).encode() + response.body


# Each of these creates a new exception, because a raised instance keeps its traceback alive.
make_invalid_json_error = partial(ProblemError, 400, "The body is not valid JSON in UTF-8.")
make_invalid_http_error = partial(
    ProblemError, 400, "The request is not valid HTTP/1.1, or its headers are too large."
)
make_disconnect_error = partial(ProblemError, 400, "The client closed the connection.")
make_unauthorized_error = partial(
    ProblemError,
    401,
    "Send a valid API key in the header `Authorization: Bearer <key>`."
    " On the docs page, use the Authorize button.",
    headers={"WWW-Authenticate": _BEARER_CHALLENGE},
)
make_invalid_token_error = partial(
    make_unauthorized_error,
    headers={"WWW-Authenticate": f'{_BEARER_CHALLENGE}, error="invalid_token"'},
)
make_timeout_error = partial(
    ProblemError,
    408,
    f"The body was not received within {config.BODY_TIMEOUT_SECONDS:g} seconds.",
    {"Connection": "close"},
)
make_too_large_error = partial(
    ProblemError, 413, f"The body exceeds the limit of {config.MAX_BODY_BYTES // 2**20} MiB."
)
make_encoding_error = partial(
    ProblemError,
    415,
    "Content-Encoding is not supported. Send the body uncompressed.",
    {"Accept-Encoding": "identity"},
)
make_invalid_field_error = partial(
    ProblemError, 422, "A field is invalid. `errors` has the field and the cause."
)
make_overloaded_error = partial(
    ProblemError,
    503,
    "Too many expensive requests are in progress. Retry after the delay in Retry-After.",
    {"Retry-After": "1"},
)
make_shutdown_error = partial(
    ProblemError,
    503,
    "The server is shutting down. Retry after the delay in Retry-After.",
    {"Retry-After": "1"},
)


def convert_input_error(error: InputError, exercise_fields: ExerciseErrorFields) -> ProblemError:
    is_malformed = error.errors[0]["kind"] == "malformed_json"
    problem_error = ProblemError(400 if is_malformed else 422, str(error))
    problem_error.problem = {**problem_error.problem, **exercise_fields, "errors": error.errors}
    return problem_error


class _ProblemContent(dict[str, Any]):
    """Makes FastAPI list a response's model under `MEDIA_TYPE` instead of application/json.

    A literal `$ref` would break in an application that has its own model named `Problem`.
    """

    @override
    def setdefault(self, key: str, default: Any = None) -> Any:
        return super().setdefault(MEDIA_TYPE, default)


def describe_responses(*errors: ProblemError) -> dict[int | str, dict[str, Any]]:
    """Return the `responses` argument of a route that can fail with `errors`."""
    return {
        error.status: {"description": error.detail, "model": Problem, "content": _ProblemContent()}
        for error in errors
    }


POST_ERROR_RESPONSES = describe_responses(
    make_invalid_json_error(),
    make_timeout_error(),
    make_too_large_error(),
    make_encoding_error(),
    make_invalid_field_error(),
    make_overloaded_error(),
)
