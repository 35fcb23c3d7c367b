"""Routes for Swagger UI and the OpenAPI document. Links are relative, so any path prefix works."""

from pathlib import Path

from fastapi import FastAPI
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse
from starlette.staticfiles import StaticFiles

_PAGE = Path(__file__).with_name("docs.html").read_bytes()


def add_docs(app: FastAPI) -> None:
    def get_document(request: Request) -> JSONResponse:
        servers = [
            {"url": _get_base_url(request), "description": "The URL of this service"},
            {"url": ".", "description": "Relative to this document"},
        ]
        return JSONResponse(app.openapi() | {"servers": servers})

    app.add_route("/", lambda _: RedirectResponse("docs"))
    app.add_route("/docs/", lambda _: RedirectResponse("../docs"))
    app.add_route("/docs", lambda _: HTMLResponse(_PAGE))
    app.add_route("/openapi.json", get_document)
    app.mount("/assets", StaticFiles(packages=[("fastapi_swagger", "resources")]))


def _get_base_url(request: Request) -> str:
    """Return the absolute URL of the service, which generated clients need."""
    scheme = "https" if request.headers.get("x-forwarded-proto") == "https" else request.url.scheme
    prefix = request.headers.get("x-forwarded-prefix", "").rstrip("/")
    root_path = request.scope.get("root_path", "")
    # The header and the server's --root-path usually name the same prefix. A mount adds to both.
    prefix = prefix.removesuffix(request.scope.get("app_root_path", root_path).rstrip("/"))
    return f"{scheme}://{request.url.netloc}{prefix}{root_path}".rstrip("/")
