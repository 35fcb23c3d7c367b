"""A FastAPI route that enforces our API keys, body limits and error format in any application."""

from collections.abc import Callable, Coroutine
from typing import Any, override

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.types import Receive, Scope, Send

from ..rules.errors import RuleError
from ..services.errors import InputError, convert_rule_error, convert_validation_errors
from .api_keys import get_api_keys
from .asgi import make_failing_receive
from .auth import find_auth_error
from .body import LimitedReceive, parse_json_body
from .capacity import MemoryReservation
from .problems import ExerciseErrorFields, ProblemError, convert_input_error

type Handler = Callable[[Request], Coroutine[Any, Any, Response]]

_exercise_fields_by_endpoint: dict[object, ExerciseErrorFields] = {}


def add_error_fields[Endpoint](fields: ExerciseErrorFields) -> Callable[[Endpoint], Endpoint]:
    """Decorate an endpoint, so that its problems for invalid input include `fields`."""

    def register_endpoint(endpoint: Endpoint) -> Endpoint:
        _exercise_fields_by_endpoint[endpoint] = fields
        return endpoint

    return register_endpoint


def get_error_fields(request: Request) -> ExerciseErrorFields:
    return _exercise_fields_by_endpoint.get(request.scope["endpoint"], {})


class RefereeRoute(APIRoute):
    @override
    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Convert `ProblemError` to a response only here, so dependencies with `yield` see it."""
        reservation = MemoryReservation(scope)
        try:
            await super().handle(scope, LimitedReceive(scope, receive), send)
        except ProblemError as error:
            await error.to_response()(scope, receive, send)
        finally:
            reservation.resize(0)  # A batch keeps its items until its response has been sent.

    @override
    def get_route_handler(self) -> Handler:
        default_handler = super().get_route_handler()
        model: Any = self.body_field.field_info.annotation if self.body_field else None

        async def handle_request(request: Request) -> Response:
            if auth_error := find_auth_error(request.scope, get_api_keys(request.app)):
                raise auth_error
            if model is None:
                return await default_handler(request)
            try:
                return await _handle_json_request(request, default_handler)
            except RuleError as error:
                input_error = convert_rule_error(error)
            except RequestValidationError as error:
                if not error.endpoint_function:  # A dependency raised it.
                    raise
                input_error = _convert_body_errors(error, model)
            raise convert_input_error(input_error, get_error_fields(request))

        return handle_request


async def _handle_json_request(request: Request, default_handler: Handler) -> Response:
    try:
        body = await request.body()
    except ProblemError:
        raise
    except Exception as error:
        # Let FastAPI handle a disconnect, or a parent application's own body limit.
        return await default_handler(Request(request.scope, make_failing_receive(error)))
    if body:
        await parse_json_body(request, body)
    return await default_handler(request)


def _convert_body_errors(error: RequestValidationError, model: type) -> InputError:
    """Convert errors in the body. Raise any error in a dependency's parameters instead."""
    other_errors = [details for details in error.errors() if details["loc"][0] != "body"]
    if other_errors:
        raise RequestValidationError(other_errors, body=error.body, endpoint_ctx=error.endpoint_ctx)
    body_errors = [details | {"loc": details["loc"][1:]} for details in error.errors()]
    input_error = convert_validation_errors(body_errors, model)
    # Break the reference cycles, which would keep the body in memory until garbage collection.
    error.__traceback__ = None
    for details in error.errors():
        details.clear()
    return input_error
