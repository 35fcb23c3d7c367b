"""Decides from a request's head whether the fast path may handle the request."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, lru_cache

import zttp

from . import config
from .auth import are_credentials_valid
from .request_buffer import get_content_length


@dataclass(slots=True)
class RequestHead:
    """The head of a request that has a valid key, and that the fast path may handle."""

    parsed: zttp.Request
    path: bytes
    body_length: int
    should_close: bool
    response_template: bytes


class HeadParser:
    """A cached head implies a valid key, so the cache and the keys have the same owner."""

    def __init__(self, paths: Collection[bytes], api_keys: list[bytes], *, has_cors: bool) -> None:
        self._paths, self._api_keys, self._has_cors = paths, api_keys, has_cors
        # A client repeats its headers, apart from Content-Length, so this cache gains 15%.
        self._parse_with_cache = lru_cache(config.MAX_CACHED_HEAD_COUNT)(self._parse)

    def parse_head(self, data: bytes) -> RequestHead | None:
        """Parse a request line and its headers. Return `None` if they rule out the fast path."""
        if len(data) > config.MAX_CACHED_HEAD_BYTES:
            return self._parse(data)
        return self._parse_with_cache(data)

    def _parse(self, data: bytes) -> RequestHead | None:
        parser = zttp.Connection(zttp.SERVER)
        try:
            request = parser.receive_event(data)
        except zttp.RemoteProtocolError:
            return None
        if not isinstance(request, zttp.Request):  # The headers are incomplete.
            return None
        headers: zttp.HeaderBlock = request.headers  # type: ignore[assignment]
        path, keys, body_length = request.path, self._api_keys, get_content_length(request)
        if (
            path not in self._paths
            or not 0 < body_length <= config.SMALL_BODY_BYTES
            or request.expect_continue
            or not request.query.isascii()
            or headers.get(b"content-encoding") is not None
            or (self._has_cors and headers.get(b"origin") is not None)
            or (keys and not are_credentials_valid(headers.getall(b"authorization"), keys))
        ):
            return None
        should_close = parser.should_close()
        template = _get_response_template(request.http_version, should_close, self._has_cors)
        return RequestHead(request, path, body_length, should_close, template)


@cache
def _get_response_template(http_version: bytes, should_close: bool, has_cors: bool) -> bytes:
    """Return the application's response, with placeholders for the date, the length and the body.

    Formatting a template instead of calling zttp gains 5%.
    """
    lines = [b"HTTP/1.1 200 OK", b"date: %b"]
    if http_version == b"1.0" and not should_close:
        lines.append(b"connection: keep-alive")
    lines += [b"content-length: %d", b"content-type: application/json"]
    if has_cors:  # CORSMiddleware adds this header also if the request has no Origin.
        lines.append(b"vary: Origin")
    if should_close:
        lines.append(b"Connection: close")
    return b"\r\n".join([*lines, b"", b"%b"])
