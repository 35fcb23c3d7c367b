"""Bearer authentication with API keys."""

from contextlib import suppress
from hmac import compare_digest

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .api_keys import ApiKeyConfigError, get_api_keys, preload_api_keys
from .asgi import get_route_path
from .problems import ProblemError, make_invalid_token_error, make_unauthorized_error


def find_auth_error(scope: Scope, keys: list[bytes]) -> ProblemError | None:
    """Return a 401 unless the request has one of `keys`. If `keys` is empty, none is required."""
    if not keys:
        return None
    values = [value for name, value in scope["headers"] if name == b"authorization"]
    if are_credentials_valid(values, keys):
        return None
    # RFC 6750 has no error code for a request without a bearer token.
    has_token = any(value.lower().startswith(b"bearer ") for value in values)
    return make_invalid_token_error() if has_token else make_unauthorized_error()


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
        elif requires_api_key(get_route_path(scope)) and (
            error := find_auth_error(scope, get_api_keys(self._application))
        ):
            await error.to_response()(scope, receive, send)
        else:
            await self.app(scope, receive, send)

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
