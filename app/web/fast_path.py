"""The fast path of the default application, which bypasses FastAPI for small, valid requests.

FastAPI's middleware, router and dependency solver take about twice as long as all other work for
such a request. The fast path is active only while the application is exactly as we built it, so
it does not skip a user's middleware, routes or dependencies.
"""

from collections.abc import Callable
from copy import copy
from functools import cached_property
from types import FunctionType
from typing import Any, NamedTuple, override

import orjson
from fastapi import FastAPI, Response
from fastapi.middleware.cors import CORSMiddleware
from starlette.applications import Starlette
from starlette.types import ASGIApp, Receive, Scope, Send

from ..services import compare, full_house, showdown
from ..services.request_model import RequestModel
from . import config
from .api_keys import ApiKeyConfigError
from .asgi import get_route_path, replay_message
from .auth import are_credentials_valid, get_api_keys
from .body import receive_with_timeout
from .route_class import RefereeRoute
from .routes import router

# These services are pure, so after any failure the normal route can safely run them again.
_SERVICES: dict[str, tuple[type[RequestModel], Callable[[Any], object]]] = {
    "/v1/compare/rank-only": (compare.RankOnlyRequest, compare.compare_rank_only),
    "/v1/compare/suited": (compare.SuitedRequest, compare.compare_suited),
    "/v1/full-house": (full_house.FullHouseRequest, full_house.find_full_house),
    "/v1/showdown": (showdown.ShowdownRequest, showdown.judge_showdown),
}
_CONTENT_TYPE_HEADER = (b"content-type", b"application/json")
_MAX_LENGTH_DIGIT_COUNT = 4  # A Content-Length with at most this many digits is small.
_LAZY_ATTRIBUTES = ("middleware_stack", "openapi_schema")  # FastAPI sets them on first use.


class FastPathRoute(NamedTuple):
    validate: Callable[[bytes], object]
    service: Callable[[Any], object]
    scope_fields: dict[str, object]  # The fields that the normal route adds to the ASGI scope.


class FastPathApp(FastAPI):
    """A FastAPI application that has a fast path once `enable_fast_path` has been called."""

    _fast_path_routes: dict[str, FastPathRoute]
    _first_middleware_stack: ASGIApp | None = None

    def enable_fast_path(self, cors_options: dict[str, Any] | None) -> None:
        """Record the current state of the application as its unmodified state.

        `cors_options` are the arguments of its `CORSMiddleware`, if it has one.
        """
        self._initial_app_routes = list(self.router.routes)
        self._initial_api_routes = list(router.routes)
        self._initial_attributes = self._copy_attributes()
        self._cors_options = cors_options
        self._fast_path_routes = {}
        for route in router.routes:
            if isinstance(route, RefereeRoute) and route.path in _SERVICES:
                model, service = _SERVICES[route.path]
                self._fast_path_routes[route.path] = FastPathRoute(
                    model.__pydantic_validator__.validate_python,
                    service,
                    {
                        "app": self,
                        "router": self.router,
                        "route": route,
                        "endpoint": route.endpoint,
                    },
                )

    @override
    def build_middleware_stack(self) -> ASGIApp:
        middleware_stack = super().build_middleware_stack()
        if self._first_middleware_stack is None:
            self._first_middleware_stack = middleware_stack
        return middleware_stack

    @override
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            route = self._match_fast_path(scope)
        except ApiKeyConfigError:
            route = None
        if route is None:
            return await super().__call__(scope, receive, send)
        message = None
        try:
            message = await receive_with_timeout(scope, receive)
            body = message["body"]
            if message.get("more_body") or len(body) > config.SMALL_BODY_BYTES:
                content = None
            else:
                content = orjson.dumps(route.service(route.validate(body)))
        except Exception:
            content = None  # The normal route fails in the same way, and formats the error.
        if content is None:
            receive = replay_message(message, receive) if message else receive
            return await super().__call__(scope, receive, send)

        scope.update(route.scope_fields, path_params={})
        if self._cors_options:
            response = Response(content, media_type="application/json")
            return await CORSMiddleware(response, **self._cors_options)(scope, receive, send)
        headers = [(b"content-length", b"%d" % len(content)), _CONTENT_TYPE_HEADER]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        return await send({"type": "http.response.body", "body": content})

    def _match_fast_path(self, scope: Scope) -> FastPathRoute | None:
        # If "app" is set, this application is mounted, and inherits settings from its parent.
        if scope.get("method") != "POST" or "app" in scope:
            return None
        route = self._fast_path_routes.get(get_route_path(scope))
        if route is None or not self._is_unmodified():
            return None
        headers = dict(scope["headers"])
        if (
            len(headers) < len(scope["headers"])  # A header is repeated.
            or b"content-encoding" in headers
            or len(headers.get(b"content-length", b"")) > _MAX_LENGTH_DIGIT_COUNT
            or not are_credentials_valid(headers.get(b"authorization", b""), self._api_keys)
        ):
            return None  # The normal route may reject this request before it reads the body.
        return route

    def _is_unmodified(self) -> bool:
        return (
            self.middleware_stack is not None
            and self.middleware_stack is self._first_middleware_stack
            and self._initial_app_routes == self.router.routes
            and self._initial_api_routes == router.routes
            and self._has_initial_attributes
        )

    @cached_property
    def _api_keys(self) -> list[bytes]:
        return get_api_keys(self)

    @cached_property
    def _has_initial_attributes(self) -> bool:
        """This is checked once, because by the first request FastAPI has applied the attributes."""
        return self._copy_attributes() == self._initial_attributes and not _is_fastapi_patched()

    def _copy_attributes(self) -> list[dict[str, object]]:
        """Copy the public attributes of the application, its routers and its routes."""
        return [
            {
                name: copy(value) if isinstance(value, list | dict | set) else value
                for name, value in vars(component).items()
                if not name.startswith("_") and name not in _LAZY_ATTRIBUTES
            }
            for component in (self, self.router, router, *router.routes)
        ]


def _is_fastapi_patched() -> bool:
    """Return whether a method that wraps every request was replaced, as monitoring agents do.

    The replacement can happen before this module is imported, and can copy `__module__`.
    """
    return any(
        type(method := vars(app_class)[name]) is not FunctionType
        or method.__globals__["__name__"] != app_class.__module__
        for app_class in (FastAPI, Starlette)
        for name in ("__call__", "build_middleware_stack")
    )
