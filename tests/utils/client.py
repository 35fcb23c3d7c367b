"""Example requests, and helpers that send requests to the application in process."""

import asyncio
import json

import httpx

from card_referee.example_files import EXAMPLES_DIRECTORY
from card_referee.main import app

RANK_ONLY_PATH, SUITED_PATH = "/v1/compare/rank-only", "/v1/compare/suited"
FULL_HOUSE_PATH, SHOWDOWN_PATH, ODDS_PATH = "/v1/full-house", "/v1/showdown", "/v1/odds"
EXAMPLES = {
    f"{file.parent.name}/{file.stem}": json.loads(file.read_bytes())
    for file in sorted(EXAMPLES_DIRECTORY.glob("*/*.json"))
}
# The body of the first successful example of each POST endpoint.
VALID_REQUESTS = {
    example["path"]: example["request"]
    for example in reversed(EXAMPLES.values())
    if example["status"] == 200 and "request" in example
}
POST_PATHS = sorted(VALID_REQUESTS)
RANK_ONLY_BODY = b'{"player1": "KQ3", "player2": "3Q9"}'


def create_client(app=app):
    """Return an `httpx.AsyncClient` that calls `app` in process."""
    transport = httpx.ASGITransport(app, raise_app_exceptions=False)
    return httpx.AsyncClient(transport=transport, base_url="http://localhost")


def send_request(method, path, app=app, **kwargs):
    return asyncio.run(create_client(app).request(method, path, **kwargs))


def replay_example(send, example):
    """Send an example through `send`, which takes the arguments of `httpx.request`."""
    body = {"json": example.get("request"), "content": example.get("raw_request")}
    return send(example["method"], example["path"], **body)


def post_json(path, /, **fields):
    return send_request("POST", path, json=fields)


def add_http_middleware(app, layer_count):
    """Add pass-through middleware that each append an `x-middleware` response header."""
    for _ in range(layer_count):

        @app.middleware("http")
        async def append_header(request, call_next):
            response = await call_next(request)
            response.headers.append("x-middleware", "1")
            return response

    return app


def build_request_head(*headers, path=RANK_ONLY_PATH):
    return "\r\n".join([f"POST {path} HTTP/1.1", "Host: localhost", *headers, "", ""]).encode()


def build_raw_request(body=RANK_ONLY_BODY, *headers, path=RANK_ONLY_PATH):
    """Return a POST request as HTTP/1.1 bytes."""
    return build_request_head(f"Content-Length: {len(body)}", *headers, path=path) + body


def get_first_validation_error(response):
    """Assert that `response` is a 422 problem, and return its first error's kind and pointer."""
    assert response.status_code == 422, response.text
    assert response.headers["content-type"] == "application/problem+json"
    error = response.json()["errors"][0]
    return error["kind"], error["pointer"]
