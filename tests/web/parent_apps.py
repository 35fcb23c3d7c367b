"""Factories of typical parent applications. Each appends what it observes to `recorded_calls`."""

import json
from typing import Annotated

from fastapi import BackgroundTasks, Depends, FastAPI, Header, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from tests.utils.client import add_http_middleware


def _create_app_with_dependency(dependency):
    return FastAPI(dependencies=[Depends(dependency)])


def create_app_with_logging_handler(recorded_calls):
    async def reject_request():
        raise HTTPException(403)

    async def log_request(request, error):
        recorded_calls.append(await request.body())
        return PlainTextResponse("Rejected.", 403)

    parent_app = _create_app_with_dependency(reject_request)
    parent_app.add_exception_handler(HTTPException, log_request)
    return parent_app


def create_app_with_missing_parameter(recorded_calls):
    async def require_header(x_table: Annotated[str, Header()]):
        pass

    async def log_request(request, error):
        recorded_calls.append((await request.body(), error.errors()[0]["loc"]))
        return PlainTextResponse("Rejected.", 418)

    parent_app = _create_app_with_dependency(require_header)
    parent_app.add_exception_handler(RequestValidationError, log_request)
    return parent_app


def create_app_with_validation_error(recorded_calls):
    async def reject_request():
        raise RequestValidationError(
            [{"type": "missing", "loc": ("body", "table"), "msg": "Rejected."}]
        )

    async def log_request(request, error):
        recorded_calls.append(error.errors())
        return PlainTextResponse("Rejected.", 418)

    parent_app = _create_app_with_dependency(reject_request)
    parent_app.add_exception_handler(RequestValidationError, log_request)
    return parent_app


def create_app_with_json_reader(recorded_calls):
    async def log_request(request: Request):
        recorded_calls.append((await request.json(), await request.body(), request.headers.items()))

    return _create_app_with_dependency(log_request)


def create_app_with_transaction(recorded_calls):
    async def run_transaction():
        try:
            yield
        except Exception:
            recorded_calls.append("rolled back")
            raise
        recorded_calls.append("committed")

    return _create_app_with_dependency(run_transaction)


def create_app_with_response_modifier(recorded_calls):
    def modify_response(response: Response, tasks: BackgroundTasks):
        response.status_code = 201
        response.set_cookie("table", "9")
        tasks.add_task(recorded_calls.append, "background task ran")

    return _create_app_with_dependency(modify_response)


def create_app_with_dependency_override(recorded_calls):
    def original_dependency():
        raise HTTPException(401)

    parent_app = _create_app_with_dependency(original_dependency)
    parent_app.dependency_overrides[original_dependency] = lambda: recorded_calls.append("override")
    return parent_app


def create_app_with_failing_dependency(recorded_calls):
    async def log_request(request, error):
        recorded_calls.append((repr(error), await request.body()))
        return PlainTextResponse("Service unavailable.", 503)

    parent_app = _create_app_with_dependency(lambda: {}["table"])
    parent_app.add_exception_handler(KeyError, log_request)
    return parent_app


def create_app_with_logging_middleware(recorded_calls):
    parent_app = FastAPI()

    @parent_app.middleware("http")
    async def log_request(request, call_next):
        body = await request.body()
        response = await call_next(request)
        recorded_calls.append((body, request.scope["route"].path))
        return response

    return parent_app


def create_app_with_replaying_middleware(recorded_calls):
    def add_replay(app):
        async def call_with_replay(scope, receive, send):
            body = await Request(scope, receive).body()
            # A busy loop never yields to the event loop, so a timeout could not stop it.
            remaining_calls = iter(range(1000))

            async def replay_body():
                assert next(remaining_calls, None) is not None, "busy loop"
                return {"type": "http.request", "body": body}

            recorded_calls.append(body)
            await app(scope, replay_body, send)

        return call_with_replay

    parent_app = FastAPI()
    parent_app.add_middleware(add_replay)
    return parent_app


def create_app_with_gzip(recorded_calls):
    parent_app = FastAPI()
    parent_app.add_middleware(GZipMiddleware, minimum_size=1)
    return parent_app


def create_app_with_body_limit(recorded_calls):
    parent_app = add_http_middleware(FastAPI(), 1)
    parent_app.add_middleware(RequestBodyLimitMiddleware, max_body_size=60)
    return parent_app


def create_app_with_response_class(recorded_calls):
    class IndentedJSONResponse(JSONResponse):
        def render(self, content):
            return json.dumps(content, indent=1).encode()

    return FastAPI(default_response_class=IndentedJSONResponse)


APP_FACTORIES = [
    create_app_with_logging_handler,
    create_app_with_missing_parameter,
    create_app_with_validation_error,
    create_app_with_json_reader,
    create_app_with_transaction,
    create_app_with_response_modifier,
    create_app_with_dependency_override,
    create_app_with_failing_dependency,
    create_app_with_logging_middleware,
    create_app_with_replaying_middleware,
    create_app_with_gzip,
    create_app_with_body_limit,
    create_app_with_response_class,
]
