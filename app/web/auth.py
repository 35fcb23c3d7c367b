"""Bearer authentication with API keys."""

from contextlib import suppress
from hmac import compare_digest

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .api_keys import ApiKeyConfigError, get_api_keys, preload_api_keys
from .asgi import get_route_path
from .problems import make_unauthorized_error


def has_valid_api_key(scope: Scope, keys: list[bytes]) -> bool:
    """Return whether the request has one of `keys`. If `keys` is empty, no key is required."""
    return not keys or are_credentials_valid(
        [value for name, value in scope["headers"] if name == b"authorization"], keys
    )


def are_credentials_valid(authorization_values: list[bytes], keys: list[bytes]) -> bool:
    """Return whether there is exactly one Authorization header, and it has one of `keys`."""
    if len(authorization_values) != 1:
        return False
    scheme, _, token = authorization_values[0].partition(b" ")
    is_valid = False
    for key in keys:  # Compare with every key, so that the duration reveals nothing.
        is_valid |= compare_digest(token.strip(), key)
    return is_valid and scheme.lower() == b"bearer"


def requires_api_key(path: str) -> bool:
    return path == "/v1" or path.startswith("/v1/")


class ApiKeyMiddleware:
    """Protects every path under /v1 in our own applications, including routes that a user adds."""

    def __init__(self, app: ASGIApp, application: object) -> None:
        self.app, self._application = app, application

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._run_lifespan(scope, receive, send)
        elif self._is_authorized(scope):
            await self.app(scope, receive, send)
        else:
            await make_unauthorized_error().to_response()(scope, receive, send)

    def _is_authorized(self, scope: Scope) -> bool:
        if not requires_api_key(get_route_path(scope)):
            return True
        return has_valid_api_key(scope, get_api_keys(self._application))

    async def _run_lifespan(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Load the keys before and after the startup code, which may set or unset them."""

        async def send_after_loading_keys(message: Message) -> None:
            if message["type"] == "lifespan.startup.complete":
                preload_api_keys(self._application)  # An exception makes the startup fail.
            await send(message)

        # A server would interpret an exception here as missing lifespan support, and continue.
        with suppress(ApiKeyConfigError):
            preload_api_keys(self._application)
        await self.app(scope, receive, send_after_loading_keys)
