"""The fast path of the default application does not change any response."""

import asyncio
import json
import random
from contextlib import asynccontextmanager
from functools import wraps

import pytest
from fastapi import Depends, FastAPI, HTTPException, Response
from fastapi.testclient import TestClient
from starlette.applications import Starlette

from card_referee import main
from card_referee.main import create_app, router
from card_referee.web.route_class import RefereeRoute
from tests.utils.client import (
    EXAMPLES,
    FULL_HOUSE_PATH,
    RANK_ONLY_PATH,
    SHOWDOWN_PATH,
    SUITED_PATH,
    VALID_REQUESTS,
    add_http_middleware,
)

FAST_PATHS = [RANK_ONLY_PATH, SUITED_PATH, FULL_HOUSE_PATH, SHOWDOWN_PATH]
REQUESTS = [
    (example["path"], example["request"])
    for example in EXAMPLES.values()
    if "request" in example and example["path"] in FAST_PATHS
]
HEADERS = [
    (b"content-type", b"application/json"),
    (b"content-type", b"application/x-www-form-urlencoded"),
    (b"content-type", b"application/json; charset=utf-16"),
    (b"content-encoding", b"identity"),
    (b"content-encoding", b"gzip"),
    (b"accept", b"text/html"),
    (b"origin", b"https://a.example"),
    (b"origin", b"https://b.example"),
    (b"authorization", b"Bearer other"),
]
SHOWDOWN_BODY = json.dumps(VALID_REQUESTS[SHOWDOWN_PATH])


@pytest.fixture
def routed_paths(monkeypatch):
    """The path of each request that reaches one of our routes, and so missed the fast path."""
    paths, handle = [], RefereeRoute.handle

    async def spy_handle(route, scope, receive, send):
        paths.append(scope["path"])
        await handle(route, scope, receive, send)

    monkeypatch.setattr(RefereeRoute, "handle", spy_handle)
    return paths


@pytest.fixture
def app(monkeypatch):
    """A new default application. Changes to the shared router's routes are undone afterwards."""
    monkeypatch.setattr(router, "routes", list(router.routes))
    return main._create_default_app()


def make_random_body(rng, request):
    text = json.dumps(request, ensure_ascii=rng.random() < 0.5, indent=rng.choice([None, 1]))
    variants = [text[:-1], text + text, text[:-1] + ', "lang": "zh"}', text.ljust(20_000), "", "[]"]
    encoding = rng.choice(["utf-8"] * 6 + ["utf-8-sig", "utf-16", "gb18030"])
    return rng.choice([text] * 12 + variants).encode(encoding)


def split_body(rng, body):
    offsets = sorted(rng.choices(range(len(body) + 1), k=rng.choice([0, 0, 0, 1, 3])))
    if rng.random() < 0.1:
        offsets.append(len(body) // 2)  # For a doubled body, the first chunk is valid JSON.
    return [body[start:end] for start, end in zip([0, *offsets], [*offsets, None], strict=True)]


async def call_app(app, path, headers, chunks):
    """Return the response, and the routing fields that outer middleware finds in the scope."""
    messages = [{"type": "http.request", "body": chunk, "more_body": True} for chunk in chunks]
    messages[-1]["more_body"] = False
    sent = []

    async def receive():
        return messages.pop(0)

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "method": "POST", "path": path, "headers": headers}
    scope["query_string"] = b""
    await app(scope, receive, send)
    assert (scope["app"], scope.get("router", app.router)) == (app, app.router)
    routing_fields = [scope.get(name) for name in ("route", "endpoint", "path_params")]
    return sent[0]["status"], sent[0]["headers"], sent[1]["body"], routing_fields


@pytest.mark.parametrize(
    "environment",
    [{}, {"CARD_REFEREE_API_KEYS": "k1"}, {"CARD_REFEREE_CORS_ORIGINS": "https://a.example"}],
    ids=["default", "API key", "CORS"],
)
def test_fast_path_matches_normal_route(monkeypatch, routed_paths, environment):
    async def count_fast_responses():
        fast_count = 0
        for _ in range(500):
            path, request = rng.choice(REQUESTS)
            body = make_random_body(rng, request)
            headers = rng.sample(HEADERS, rng.choice([0, 1, 1]))
            headers += rng.choice([[], [(b"content-length", b"%d" % len(body))]])
            headers += rng.choice([[], *[[(b"authorization", b"Bearer k1")]] * 4])
            arguments = path, headers, split_body(rng, body)
            expected = await call_app(normal_app, *arguments)
            routed_paths.clear()
            actual = await call_app(default_app, *arguments)
            assert actual == expected, arguments
            fast_count += actual[0] == 200 and not routed_paths
        return fast_count

    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    rng, normal_app, default_app = random.Random(1), create_app(), main._create_default_app()
    assert 50 < asyncio.run(count_fast_responses()) < 400


@pytest.mark.parametrize("path", FAST_PATHS)
def test_fast_path_handles_post_in_default_app_only(app, routed_paths, path):
    with TestClient(app) as client:
        assert client.get("/openapi.json").is_success
        assert client.post(path, json=VALID_REQUESTS[path]).is_success
        assert routed_paths == []
        assert client.put(path, json=VALID_REQUESTS[path]).status_code == 405
    with TestClient(create_app()) as client:
        assert client.post(path, json=VALID_REQUESTS[path]).is_success
    assert routed_paths == [path, path]


def test_fast_path_stays_active_inside_outer_asgi_middleware(app, routed_paths):
    async def record_endpoint(scope, receive, send):
        await app(scope, receive, send)
        endpoints.append(scope.get("endpoint"))

    endpoints = []
    with TestClient(record_endpoint) as client:
        assert client.post(SHOWDOWN_PATH, content=SHOWDOWN_BODY).is_success
        assert ([endpoint.__name__ for endpoint in endpoints], routed_paths) == (
            ["judge_showdown"],
            [],
        )


def test_fast_path_rejects_excessive_content_length_before_reading(app):
    headers = [(b"content-length", b"3000000")]
    with TestClient(app):
        assert asyncio.run(call_app(app, FULL_HOUSE_PATH, headers, [b'{"cards": []}']))[0] == 413


def reject_request():
    raise HTTPException(403)


def find_showdown_route():
    return next(route for route in router.routes if route.path == SHOWDOWN_PATH)


def include_protected_router_first(app):
    app.include_router(router, dependencies=[Depends(reject_request)])
    app.router.routes.insert(0, app.router.routes.pop())


def override_route(app):
    app.post(SHOWDOWN_PATH)(reject_request)
    app.router.routes.insert(0, app.router.routes.pop())


def remove_route(app):
    router.routes.remove(find_showdown_route())
    router.get("/other")(reject_request)  # FastAPI rebuilds its route cache only after an addition.


def replace_route_with_equal_route(app):
    route = find_showdown_route()
    router.post("/showdown", dependencies=[Depends(reject_request)])(route.endpoint)
    replacement = router.routes.pop()
    router.routes[router.routes.index(route)] = replacement


def wrap_middleware_stack(app):
    async def rewrite_path(scope, receive, send):
        if scope["type"] == "http":
            scope = scope | {"path": "/none"}
        await stack(scope, receive, send)

    stack = app.build_middleware_stack()
    app.middleware_stack = rewrite_path


@pytest.mark.parametrize(
    ("modify_app", "expected_status"),
    [
        (include_protected_router_first, 403),
        (override_route, 403),
        (remove_route, 404),
        (replace_route_with_equal_route, 403),
        (wrap_middleware_stack, 404),
    ],
)
@pytest.mark.parametrize("phase", ["before startup", "in lifespan", "after a request"])
def test_fast_path_never_bypasses_modified_routing(app, modify_app, expected_status, phase):
    @asynccontextmanager
    async def modify_in_lifespan(app):
        modify_app(app)
        yield

    if phase == "before startup":
        modify_app(app)
    elif phase == "in lifespan":
        app.router.lifespan_context = modify_in_lifespan
    with TestClient(app) as client:
        if phase == "after a request":
            assert client.post(SHOWDOWN_PATH, content=SHOWDOWN_BODY).is_success
            modify_app(app)
        for body in (SHOWDOWN_BODY, SHOWDOWN_BODY.ljust(20_000)):
            assert client.post(SHOWDOWN_PATH, content=body).status_code == expected_status


MODIFICATIONS = {
    "middleware": lambda app, _: add_http_middleware(app, 1),
    "route": lambda app, _: app.get("/other")(reject_request),
    "dependency": lambda app, _: app.router.dependencies.append(Depends(lambda: None)),
    "exception handler": lambda app, _: app.add_exception_handler(KeyError, reject_request),
    "body limit": lambda app, _: setattr(app, "max_body_size", 10_000),
    "route attribute": lambda _, patch: patch.setattr(
        find_showdown_route(), "response_model_exclude", {"reason"}
    ),
}


@pytest.mark.parametrize("name", MODIFICATIONS)
def test_fast_path_is_inactive_after_modification(app, routed_paths, monkeypatch, name):
    MODIFICATIONS[name](app, monkeypatch)
    with TestClient(app) as client:
        assert client.post(SHOWDOWN_PATH, content=SHOWDOWN_BODY).is_success
    assert routed_paths == [SHOWDOWN_PATH]


@pytest.mark.parametrize("prefix", ["", "/cards"])
def test_fast_path_is_inactive_in_mounted_app(app, routed_paths, prefix):
    parent_app = FastAPI()
    parent_app.mount(prefix, app)
    with TestClient(parent_app) as client:
        for _ in range(2):
            assert client.post(prefix + SHOWDOWN_PATH, content=SHOWDOWN_BODY).is_success
    assert len(routed_paths) == 2


@pytest.mark.parametrize(
    ("owner", "name"), [(Starlette, "__call__"), (FastAPI, "build_middleware_stack")]
)
def test_fast_path_is_inactive_after_class_level_patch(monkeypatch, routed_paths, owner, name):
    """Monitoring agents, such as Sentry's, install themselves in this way."""
    method = getattr(owner, name)
    monkeypatch.setattr(owner, name, wraps(method)(lambda *arguments: method(*arguments)))
    with TestClient(main._create_default_app()) as client:
        assert client.post(SHOWDOWN_PATH, content=SHOWDOWN_BODY).is_success
    assert routed_paths == [SHOWDOWN_PATH]


def test_fast_path_is_inactive_after_middleware_stack_is_rebuilt(app):
    with TestClient(app) as client:
        assert client.post(SHOWDOWN_PATH, content=SHOWDOWN_BODY).is_success
        app.middleware_stack = None
        app.add_middleware(lambda _: Response(status_code=403))
        actual = [client.post(SHOWDOWN_PATH, content=SHOWDOWN_BODY).status_code for _ in range(2)]
    assert actual == [403, 403]
