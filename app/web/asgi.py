"""Helpers for ASGI scopes and `receive` callables."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NoReturn

import anyio
from starlette.requests import Request
from starlette.types import Receive, Scope

from .problems import make_disconnect_error


@asynccontextmanager
async def cancel_on_disconnect(request: Request) -> AsyncIterator[None]:
    """Cancel the block if the client disconnects. The request's body must have been read."""

    # request.is_disconnected() never reports a disconnect behind @app.middleware("http").
    async def wait_for_disconnect() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        cancel_scope.cancel()

    with anyio.CancelScope() as cancel_scope:
        watcher = asyncio.create_task(wait_for_disconnect())
        try:
            yield
        finally:
            watcher.cancel()
    if cancel_scope.cancelled_caught:
        raise make_disconnect_error()  # No client receives it, but middleware expects a response.


def get_route_path(scope: Scope) -> str:
    """Return the path that the router matches: the request's path without `root_path`."""
    path: str = scope["path"]
    root_path = scope.get("root_path")
    return path.removeprefix(root_path) if root_path and path.startswith(f"{root_path}/") else path


def make_failing_receive(error: Exception) -> Receive:
    async def receive() -> NoReturn:
        raise error

    return receive
