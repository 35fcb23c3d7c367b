"""Detects OpenTelemetry providers, and monitoring agents that must see every request."""

from types import FunctionType

from fastapi import FastAPI, routing
from opentelemetry import metrics, trace
from starlette.applications import Starlette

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
    # A logger provider is not checked, because FastAPI logs only requests that fail.
    if _is_active(trace.get_tracer_provider()):
        return "tracing is enabled"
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


def are_metrics_enabled() -> bool:
    return _is_active(metrics.get_meter_provider())


def _is_active(provider: object) -> bool:
    # OpenTelemetry has no function for this. These modules define its inactive providers.
    inactive_modules = "opentelemetry.trace", "opentelemetry.metrics._internal"
    return type(provider).__module__ not in inactive_modules


def _is_framework_function(function: object) -> bool:
    # A wrapper can copy `__module__`, and a proxy object can pass `isinstance`.
    if type(function) is not FunctionType:
        return False
    return str(function.__globals__.get("__name__")).startswith(_FRAMEWORK_PACKAGES)
