"""The application with a user's middleware and dependencies, and inside a parent application."""

import asyncio
import json
import os
import re
import subprocess
import sys

import pytest
from fastapi import Depends, FastAPI, Header, HTTPException, Request, Response
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from card_referee.main import app as default_app
from card_referee.main import create_app, router
from tests.utils.client import (
    EXAMPLES,
    POST_PATHS,
    SUITED_PATH,
    VALID_REQUESTS,
    add_http_middleware,
    create_client,
    replay_example,
    send_request,
)


def mount_app(app, **options):
    parent_app = FastAPI(**options)
    parent_app.mount("/cards", app)
    return parent_app


@pytest.mark.parametrize(
    ("middleware_count", "prefix"), [(1, ""), (2, ""), (0, "/cards"), (2, "/cards")]
)
def test_create_app_serves_examples_through_middleware_and_mounts(middleware_count, prefix):
    app = add_http_middleware(mount_app(create_app()) if prefix else create_app(), middleware_count)

    def send_with_prefix(method, path, **body):
        return send_request(method, prefix + path, app, **body)

    for example in EXAMPLES.values():
        response = replay_example(send_with_prefix, example)
        assert (response.status_code, response.json()) == (example["status"], example["response"])
        assert len(response.headers.get_list("x-middleware")) == middleware_count
    assert (
        send_with_prefix("GET", "/openapi.json").json()["servers"][0]["url"]
        == f"http://localhost{prefix}"
    )


async def require_api_key(request: Request, response: Response):
    response.headers["x-calls-left"] = "9"
    await request.body()  # A signature check would read the body.
    if request.headers.get("x-key") != "valid-key":
        raise HTTPException(401, "Send a key.", {"WWW-Authenticate": "Key"})


def create_parent_app_with_dependency():
    parent_app = FastAPI()
    parent_app.include_router(router, dependencies=[Depends(require_api_key)])
    return parent_app


@pytest.mark.parametrize(
    "make_app", [lambda: create_app([Depends(require_api_key)]), create_parent_app_with_dependency]
)
def test_dependency_protects_every_endpoint(make_app):
    app = make_app()
    for method, path in [("GET", "/v1/games"), *(("POST", path) for path in POST_PATHS)]:
        rejected = send_request(method, path, app, json=VALID_REQUESTS.get(path))
        assert (rejected.status_code, rejected.json()["detail"]) == (401, "Send a key.")
        assert rejected.headers["www-authenticate"] == "Key"
        allowed = send_request(
            method, path, app, json=VALID_REQUESTS.get(path), headers={"x-key": "valid-key"}
        )
        assert (allowed.status_code, allowed.headers["x-calls-left"]) == (200, "9")


@pytest.mark.parametrize("body", [b"", b"[]", b"{}", b'{"a": {"suit": 1, "suit": 2}}'])
def test_dependency_runs_before_body_validation(body):
    assert (
        send_request(
            "POST", SUITED_PATH, create_app([Depends(require_api_key)]), content=body
        ).status_code
        == 401
    )


@pytest.mark.parametrize(("method", "path"), [("POST", SUITED_PATH), ("GET", "/v1/games")])
def test_dependency_reading_body_is_subject_to_size_limit(method, path):
    async def generate_infinite_body():
        while True:
            yield b" " * 2**16

    response = send_request(
        method, path, create_parent_app_with_dependency(), content=generate_infinite_body()
    )
    assert (response.status_code, response.json()["title"]) == (413, "Content Too Large")


@pytest.mark.parametrize("body", [b"", json.dumps(VALID_REQUESTS[SUITED_PATH]).encode()])
def test_dependency_receives_original_headers_and_body(body):
    async def record_request(request: Request):
        recorded_calls.append((request.headers["content-type"], await request.body()))

    recorded_calls, headers = [], {"content-type": "text/plain"}
    send_request(
        "POST", SUITED_PATH, create_app([Depends(record_request)]), content=body, headers=headers
    )
    assert recorded_calls == [("text/plain", body)]


def test_router_serves_examples_and_extends_parent_openapi():
    parent_app = FastAPI()
    parent_app.include_router(router, prefix="/cards")
    for example in EXAMPLES.values():
        if example["path"].startswith("/v1"):
            response = replay_example(
                lambda method, path, **options: send_request(
                    method, f"/cards{path}", parent_app, **options
                ),
                example,
            )
            assert (response.status_code, response.json()) == (
                example["status"],
                example["response"],
            )
    document = send_request("GET", "/openapi.json", parent_app).json()
    assert f"/cards{SUITED_PATH}" in document["paths"]
    referenced_schemas = set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(document)))
    assert referenced_schemas == set(document["components"]["schemas"])


def test_create_app_does_not_change_process_settings():
    """This runs in a subprocess, because the test process has already started applications."""
    script = """
import gc, sys
def print_settings():
    print(gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), sys.getswitchinterval())
print_settings()
from fastapi.testclient import TestClient
from card_referee.main import create_app
with TestClient(create_app()):
    print_settings()
"""
    before, after = subprocess.check_output([sys.executable, "-c", script]).splitlines()
    assert after == before


@pytest.mark.parametrize(
    ("make_app", "prefix"),
    [
        (lambda telemetry: create_app(telemetry=telemetry), ""),
        (lambda telemetry: mount_app(create_app(), telemetry=telemetry), "/cards"),
        (lambda telemetry: mount_app(default_app, telemetry=telemetry), "/cards"),
    ],
    ids=["create_app", "parent", "parent of default app"],
)
def test_telemetry_reports_route(make_app, prefix):
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    app = make_app({"tracer_provider": provider})
    assert (
        send_request(
            "POST", prefix + SUITED_PATH, app, json=VALID_REQUESTS[SUITED_PATH]
        ).status_code
        == 200
    )
    assert exporter.get_finished_spans()[-1].attributes["http.route"] == prefix + SUITED_PATH


@pytest.mark.parametrize("app", ["create_app()", "app"])
def test_app_reports_to_global_telemetry_provider(app):
    script = f"""
from fastapi.testclient import TestClient
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider, export
from card_referee.main import app, create_app
trace.set_tracer_provider(provider := TracerProvider())
provider.add_span_processor(export.SimpleSpanProcessor(export.ConsoleSpanExporter()))
TestClient({app}).post("/v1/full-house", json=dict(cards=[]))
"""
    output = subprocess.check_output([sys.executable, "-c", script])
    assert b'"POST /v1/full-house"' in output


def test_dependency_with_missing_parameter_returns_problem():
    app = create_app([Depends(lambda x_key=Header(): None)])  # noqa: B008
    problem = send_request("GET", "/v1/games", app).json()
    assert (problem["status"], problem["detail"]) == (422, "header x-key: Field required.")


def test_mounted_app_does_not_match_prefix_as_route_path():
    parent_app = FastAPI()
    parent_app.mount("/v1", create_app())
    assert send_request("POST", "/v1/full-house", parent_app, json={"cards": []}).status_code == 404


def test_health_check_skips_dependencies():
    assert send_request("GET", "/healthz", create_app([Depends(require_api_key)])).is_success


@pytest.mark.parametrize("path", POST_PATHS)
@pytest.mark.parametrize("chunk_count", [0, 1])
def test_route_propagates_cancellation(path, chunk_count):
    async def generate_stalled_body():
        for _ in range(chunk_count):
            yield b"{"
        await asyncio.Event().wait()

    with pytest.raises(TimeoutError):
        asyncio.run(
            asyncio.wait_for(create_client().post(path, content=generate_stalled_body()), 0.01)
        )


PARENT_DOCUMENT_SCRIPT = """
import json, fastapi, pydantic
from card_referee.main import router
app = fastapi.FastAPI()
app.include_router(router, prefix="/cards")
app.get("/own", response_model=pydantic.create_model(%r, own=int))(lambda: None)
print(json.dumps(app.openapi()))
"""


@pytest.mark.parametrize(("has_keys", "own_model_name"), [(True, "Table"), (False, "Problem")])
def test_parent_openapi_declares_problems_and_api_key(has_keys, own_model_name):
    """This runs in a subprocess, because the keys at import determine the declarations."""
    env = os.environ | ({"CARD_REFEREE_API_KEYS": "k1"} if has_keys else {})
    command = [sys.executable, "-c", PARENT_DOCUMENT_SCRIPT % own_model_name]
    document = json.loads(subprocess.check_output(command, env=env))
    components = document["components"]
    schemes = {name: spec["scheme"] for name, spec in components.get("securitySchemes", {}).items()}
    assert schemes == ({"key": "bearer"} if has_keys else {})
    assert "security" not in document["paths"].pop("/own")["get"]
    assert len(document["paths"]) == 10
    for methods in document["paths"].values():
        ((method, operation),) = methods.items()
        assert operation.get("security") == ([{"key": []}] if has_keys else None)
        del operation["responses"]["200"]
        expected_statuses = (
            {"400", "408", "413", "415", "422", "503"} if method == "post" else set()
        )
        assert set(operation["responses"]) == expected_statuses | ({"401"} if has_keys else set())
        for response in operation["responses"].values():
            ((media_type, media),) = response["content"].items()
            assert media_type == "application/problem+json"
            schema = components["schemas"][media["schema"]["$ref"].rpartition("/")[2]]
            assert "detail" in schema["properties"]
