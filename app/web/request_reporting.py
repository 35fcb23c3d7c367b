"""Reports a request of the fast path as uvicorn's access log and FastAPI's metrics would."""

import logging
from functools import cache
from time import perf_counter
from typing import Any, cast

import zttp
from opentelemetry.metrics import Histogram
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware
from uvicorn.protocols.utils import get_client_addr, get_path_with_query_string

from .request_metrics import build_attributes
from .request_queue import QueuedRequest

_access_logger = logging.getLogger("uvicorn.access")
_ACCESS_FORMAT = '%s - "%s %s HTTP/%s" %d'
_FORWARDED_SCHEMES = "http", "https", "ws", "wss"
_get_attributes = cache(build_attributes)


def is_access_log_enabled() -> bool:
    return _access_logger.hasHandlers() and _access_logger.isEnabledFor(logging.INFO)


def log_access(request: QueuedRequest) -> None:
    protocol, parsed = request.protocol, request.head.parsed
    client = protocol.client
    if addresses := _get_proxy_header(request, b"x-forwarded-for"):
        trusted_hosts = cast(ProxyHeadersMiddleware, protocol.app).trusted_hosts
        host, port = trusted_hosts.get_trusted_client_address(
            b", ".join(addresses).decode("latin1")
        )
        client = (host, port) if host else client
    scope: Any = {"client": client, "raw_path": parsed.path, "query_string": parsed.query}
    address, target = get_client_addr(scope), get_path_with_query_string(scope)
    arguments = address, "POST", target, parsed.http_version.decode(), 200
    # `Logger.info` would also search the stack for its caller, which adds 7% to a logged request.
    _access_logger.handle(
        _access_logger.makeRecord(
            _access_logger.name, logging.INFO, __file__, 0, _ACCESS_FORMAT, arguments, None
        )
    )


def record_duration(histogram: Histogram, request: QueuedRequest) -> None:
    parsed, scheme = request.head.parsed, request.protocol.scheme
    if schemes := _get_proxy_header(request, b"x-forwarded-proto"):
        forwarded_scheme: Any = schemes[-1].decode("latin1").strip()
        scheme = forwarded_scheme if forwarded_scheme in _FORWARDED_SCHEMES else scheme
    attributes = _get_attributes(parsed.path, parsed.http_version, scheme)
    histogram.record(perf_counter() - request.start_time, attributes)


def _get_proxy_header(request: QueuedRequest, name: bytes) -> list[bytes]:
    """Return the values of a header if uvicorn would trust it, as the header of a known proxy."""
    app, client = request.protocol.app, request.protocol.client
    if not isinstance(app, ProxyHeadersMiddleware):
        return []
    values = cast(zttp.HeaderBlock, request.head.parsed.headers).getall(name)
    return values if values and client and client[0] in app.trusted_hosts else []
