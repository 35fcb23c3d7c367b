"""The entry points of the HTTP service.

app         The result of `create_app()`, which `card-referee serve` runs.
create_app  Builds an ordinary FastAPI application.
router      The /v1 endpoints, to include in another application.
"""

from collections.abc import Sequence
from functools import partial

from fastapi import FastAPI, params
from fastapi.middleware.cors import CORSMiddleware
from fastapi.telemetry import TelemetryConfig

from . import __version__
from .services.odds import precompute_scores
from .web import config, descriptions
from .web.api_keys import load_process_keys, preload_api_keys
from .web.auth import ApiKeyMiddleware
from .web.docs import add_docs
from .web.exception_handlers import EXCEPTION_HANDLERS
from .web.openapi import build_document, declare_api_key
from .web.routes import health_route, router

__all__ = ["app", "create_app", "router"]


def create_app(
    dependencies: Sequence[params.Depends] = (), *, telemetry: TelemetryConfig | None = None
) -> FastAPI:
    """Create an ordinary FastAPI application with all endpoints and the docs page.

    Args:
        dependencies: Dependencies that run before every endpoint, except the health check and
            the docs.
        telemetry: FastAPI's OpenTelemetry configuration, or `None` for its defaults.

    Returns:
        A new application, to run or to mount.

    Raises:
        ValueError: The API key setting in the environment is invalid.
    """
    app = FastAPI(
        title="Card Referee",
        version=__version__,
        description=descriptions.SERVICE,
        dependencies=dependencies,
        exception_handlers=EXCEPTION_HANDLERS,
        telemetry=telemetry,
        # With `lifespan`, FastAPI would ignore a user's startup handlers, which may set API keys.
        on_startup=[precompute_scores],
        openapi_url=None,  # add_docs serves the document and the page.
        separate_input_output_schemas=False,  # A client can send a game's `rules` back.
        redirect_slashes=False,  # These redirects are absolute, and would drop a proxy's prefix.
    )
    app.include_router(router)
    app.router.routes.append(health_route)
    add_docs(app)
    app.openapi = partial(build_document, app)  # type: ignore[method-assign]
    preload_api_keys(app)
    app.add_middleware(ApiKeyMiddleware, application=app)
    if origins := config.read_cors_origins():
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
            expose_headers=["Retry-After"],
        )
    return app


if load_process_keys():
    declare_api_key(router)
app = create_app()
