"""Detects telemetry and monitoring agents, which must see every request."""

from types import FunctionType

from fastapi import FastAPI, routing
from opentelemetry import metrics, trace
from starlette.applications import Starlette

from . import config

_FRAMEWORK_PACKAGES = ("fastapi.", "starlette.")
_APPLICATION_METHODS = ("__init__", "__call__", "build_middleware_stack")
_ROUTING_FUNCTIONS = (
    "get_request_handler",
    "request_response",
    "run_endpoint_function",
    "serialize_response",
    "solve_dependencies",
)


def find_instrumentation(app: FastAPI) -> str | None:
    """Return a clause that says what observes the requests of `app`, or `None` if nothing does."""
    if config.is_telemetry_enabled() or _has_global_provider():
        return "telemetry is enabled"
    for owner, names in (
        (type(app), _APPLICATION_METHODS),
        (Starlette, _APPLICATION_METHODS),
        (routing.APIRouter, ("__call__", "app")),
        (routing.APIRoute, ("__init__", "get_route_handler", "handle", "matches")),
        (routing, _ROUTING_FUNCTIONS),
    ):
        for name in names:
            if hasattr(owner, name) and not _is_framework_function(getattr(owner, name)):
                return f"{owner.__name__}.{name} is patched"
    return None


def _has_global_provider() -> bool:
    """A logger provider is not checked, because FastAPI logs only requests that fail."""
    # OpenTelemetry has no function for this. These modules define its inactive providers.
    inactive_modules = "opentelemetry.trace", "opentelemetry.metrics._internal"
    providers = trace.get_tracer_provider(), metrics.get_meter_provider()
    return any(type(provider).__module__ not in inactive_modules for provider in providers)


def _is_framework_function(function: object) -> bool:
    # A wrapper can copy `__module__`, and a proxy object can pass `isinstance`.
    if type(function) is not FunctionType:
        return False
    return str(function.__globals__.get("__name__")).startswith(_FRAMEWORK_PACKAGES)
