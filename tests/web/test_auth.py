import subprocess
import sys
from contextlib import asynccontextmanager
from itertools import product

import httpx
import pytest
from fastapi import Depends, FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.security import APIKeyHeader
from fastapi.testclient import TestClient
from starlette.routing import Mount
from starlette.testclient import WebSocketDenialResponse

from card_referee.cli.main import main
from card_referee.main import create_app, router
from card_referee.web import api_keys
from tests.utils.client import POST_PATHS, SUITED_PATH, VALID_REQUESTS, send_request
from tests.utils.matrix import mark_system_cases
from tests.utils.server import BIN_DIRECTORY, COMMAND, reserve_port, run_server

API_KEYS_VARIABLE, RAW_API_KEYS = "CARD_REFEREE_API_KEYS", " first-secret, second-secret ,"
ENDPOINTS = [("GET", "/v1/games"), *(("POST", path) for path in POST_PATHS)]
API_KEYS_FILE_VARIABLE = f"{API_KEYS_VARIABLE}_FILE"
PUBLIC_PATHS = "/healthz", "/docs", "/openapi.json", "/assets/swagger-ui.css"
PREFLIGHT_HEADERS = {"origin": "https://a.example", "access-control-request-method": "POST"}


def make_bearer_header(key):
    return {"authorization": f"Bearer {key}"}


@pytest.fixture(scope="module")
def app():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(API_KEYS_VARIABLE, RAW_API_KEYS)
        patch.setenv("CARD_REFEREE_CORS_ORIGINS", "https://a.example")
        return create_app()


def assert_protected(send, public_paths=PUBLIC_PATHS):
    """Assert that every endpoint requires a key. `send` has the signature of `httpx.request`."""
    for method, path in ENDPOINTS:
        for headers, expected_challenge in (
            ({}, 'Bearer realm="card-referee"'),
            ({"authorization": "Basic YTpi"}, 'Bearer realm="card-referee"'),
            (make_bearer_header("wrong"), 'Bearer realm="card-referee", error="invalid_token"'),
        ):
            rejected = send(method, path, json=VALID_REQUESTS.get(path), headers=headers)
            assert (rejected.status_code, rejected.json()["title"]) == (401, "Unauthorized")
            assert rejected.headers["www-authenticate"] == expected_challenge
        for key in ("first-secret", "second-secret"):
            assert (
                send(
                    method, path, json=VALID_REQUESTS.get(path), headers=make_bearer_header(key)
                ).status_code
                == 200
            )
    for path in public_paths:
        assert send("GET", path).status_code == 200


@pytest.mark.parametrize("prefix", ["/cards", "/v1", "/v"])
def test_mounted_app_requires_api_key(app, prefix):
    parent_app = FastAPI()
    parent_app.mount(prefix, app)
    assert_protected(
        lambda method, path, **options: send_request(method, prefix + path, parent_app, **options)
    )


def create_parent_app(prefix=""):
    parent_app = FastAPI()
    parent_app.include_router(router, prefix=prefix)
    parent_app.get(f"{prefix}/v1/own")(lambda: "parent")
    return parent_app


@pytest.mark.parametrize("prefix", ["", "/cards"])
@pytest.mark.parametrize("is_mounted", [False, True])
def test_router_requires_api_key_only_for_its_own_routes(monkeypatch, prefix, is_mounted):
    monkeypatch.setenv(API_KEYS_VARIABLE, RAW_API_KEYS)
    parent_app = create_parent_app(prefix)
    if is_mounted:  # A mounted application has no lifespan.
        parent_app, prefix = FastAPI(routes=[Mount("/in", parent_app)]), f"/in{prefix}"
    with TestClient(parent_app, base_url=f"http://localhost{prefix}") as client:
        assert_protected(client.request, ["/v1/own"])


@pytest.mark.parametrize("make_app", [create_parent_app, create_app])
def test_api_keys_loaded_at_startup_survive_unsetting(monkeypatch, make_app):
    parent_app = make_app()
    monkeypatch.setenv(API_KEYS_VARIABLE, RAW_API_KEYS)
    with TestClient(parent_app) as client:
        monkeypatch.delenv(API_KEYS_VARIABLE)
        assert_protected(client.request, [])


REMOVE_KEYS = f"os.environ.pop({API_KEYS_VARIABLE!r}, None)"
INCLUDE_ROUTER = "from card_referee.main import router; app.include_router(router)"
KEY_REMOVING_SOURCES = {
    "after import": f"from card_referee.main import app; del os.environ[{API_KEYS_VARIABLE!r}]",
    "before import": f"{REMOVE_KEYS}; from card_referee.main import app",
    "before import from checkout": f"{REMOVE_KEYS}; from app.main import app",
    "before create_app": f"from card_referee import main; {REMOVE_KEYS}; app = main.create_app()",
    "after include_router": f"app = FastAPI(); {INCLUDE_ROUTER}; {REMOVE_KEYS}",
    "in lifespan": f"app = FastAPI(on_startup=[lambda: {REMOVE_KEYS}]); {INCLUDE_ROUTER}",
    "before mount": (
        f"from card_referee.main import router; {REMOVE_KEYS}; inner = FastAPI();"
        " inner.include_router(router); app = FastAPI(); app.mount('', inner)"
    ),
}


KEY_REMOVING_CASES = [
    *product(KEY_REMOVING_SOURCES, ["--workers=1", "--workers=2"]),
    *((name, "uvicorn") for name in KEY_REMOVING_SOURCES if "before import" not in name),
]
REPRESENTATIVE_CASES = [("before import", "--workers=2"), ("after include_router", "uvicorn")]


@pytest.mark.parametrize(
    ("name", "launcher"),
    [
        *REPRESENTATIVE_CASES,
        *mark_system_cases(*(c for c in KEY_REMOVING_CASES if c not in REPRESENTATIVE_CASES)),
    ],
)
def test_removing_variable_does_not_disable_authentication(tmp_path, name, launcher):
    source = f"import os; from fastapi import FastAPI; {KEY_REMOVING_SOURCES[name]}"
    (tmp_path / "user_app.py").write_text(source)
    port, env = reserve_port(), {API_KEYS_VARIABLE: RAW_API_KEYS}
    command = COMMAND, "serve", "--app=user_app:app", launcher
    if launcher == "uvicorn":
        command = BIN_DIRECTORY / "uvicorn", "user_app:app", f"--port={port}"
    with run_server(*command, port=port, cwd=tmp_path, env=env, health="/docs") as server:
        with httpx.Client(base_url=server.url) as client:
            assert_protected(client.request, [])
        assert ("An API key is required" in server.log) == (launcher != "uvicorn")


@pytest.mark.parametrize("workers", [1, *mark_system_cases(2)])
def test_log_config_module_cannot_disable_authentication(tmp_path, workers):
    (tmp_path / "formats.py").write_text(f"import os; from logging import Formatter; {REMOVE_KEYS}")
    (tmp_path / "log.json").write_text(
        '{"version": 1, "formatters": {"plain": {"()": "formats.Formatter"}}}'
    )
    command = COMMAND, "serve", "--log-config=log.json", f"--workers={workers}"
    with (
        run_server(*command, cwd=tmp_path, env={API_KEYS_VARIABLE: RAW_API_KEYS}) as server,
        httpx.Client(base_url=server.url) as client,
    ):
        assert_protected(client.request, [])


@pytest.mark.system
def test_serve_uses_replacement_keys_that_app_removes_in_lifespan(tmp_path):
    (tmp_path / "user_app.py").write_text(f"""
import os, fastapi, card_referee.main
os.environ[{API_KEYS_VARIABLE!r}] = {RAW_API_KEYS!r}
app = fastapi.FastAPI(on_startup=[lambda: {REMOVE_KEYS}])
app.mount("", card_referee.main.app)
""")
    command, env = (
        (COMMAND, "serve", "--app=user_app:app", "--workers=2"),
        {API_KEYS_VARIABLE: "wrong"},
    )
    with (
        run_server(*command, cwd=tmp_path, env=env) as server,
        httpx.Client(base_url=server.url) as client,
    ):
        assert_protected(client.request, [])


def test_serve_accepts_invalid_setting_only_if_app_replaces_it(tmp_path):
    app_import, env = "from card_referee.main import app", {API_KEYS_VARIABLE: "${API_KEY}"}
    (tmp_path / "replacing.py").write_text(
        f"import os; os.environ[{API_KEYS_VARIABLE!r}] = {RAW_API_KEYS!r}; {app_import}"
    )
    (tmp_path / "removing.py").write_text(f"import os; {REMOVE_KEYS}; {app_import}")
    with (
        run_server(COMMAND, "serve", "--app=replacing:app", cwd=tmp_path, env=env) as server,
        httpx.Client(base_url=server.url) as client,
    ):
        assert_protected(client.request, [])
    with (
        pytest.raises(RuntimeError, match="Invalid API key"),
        run_server(COMMAND, "serve", "--app=removing:app", cwd=tmp_path, env=env),
    ):
        pass


def test_api_keys_are_replaced_only_before_first_request(monkeypatch):
    monkeypatch.setenv(API_KEYS_VARIABLE, "wrong")
    with TestClient(create_app()) as client:
        for keys in (RAW_API_KEYS, "wrong"):
            monkeypatch.setenv(API_KEYS_VARIABLE, keys)
            assert_protected(client.request, ["/openapi.json"])


def test_api_keys_survive_deletion_of_their_file(monkeypatch, tmp_path):
    (key_file := tmp_path / "keys").write_text(RAW_API_KEYS)
    monkeypatch.setenv(API_KEYS_FILE_VARIABLE, str(key_file))
    app = create_app()
    key_file.unlink()
    with TestClient(app) as client:
        assert_protected(client.request, [])


def test_serve_reports_whether_api_key_is_required(server, tmp_path):
    (tmp_path / "user_app.py").write_text(f"""
import os, fastapi
from card_referee.cli.main import main
from card_referee.main import router
os.environ[{API_KEYS_VARIABLE!r}] = {RAW_API_KEYS!r}
app = fastapi.FastAPI()
app.include_router(router)
""")
    with run_server(
        COMMAND, "serve", "--app=user_app:app", cwd=tmp_path, health="/docs"
    ) as protected_server:
        with httpx.Client(base_url=protected_server.url) as client:
            assert_protected(client.request, [])
        assert " An API key is required for Card Referee's /v1 endpoints.\n" in protected_server.log
    assert " No API key is required" in server.log


@pytest.mark.parametrize("use_file", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "first-secret\nsecond-secret\n",
        "\ufefffirst-secret\r\n\r\n second-secret,\r\n",
        "\ufeff# ours, theirs\nfirst-secret # ours, theirs\r  #old\nsecond-secret",
    ],
)
def test_api_keys_accept_newlines_and_comments(monkeypatch, tmp_path, text, use_file):
    (tmp_path / "keys").write_bytes(text.encode())
    monkeypatch.setenv(
        *(
            (API_KEYS_FILE_VARIABLE, str(tmp_path / "keys"))
            if use_file
            else (API_KEYS_VARIABLE, text)
        )
    )
    client = TestClient(create_app())
    assert_protected(client.request, [])
    for comment in ("# ours", "theirs", "#old", "old"):
        assert client.get("/v1/games", headers=make_bearer_header(comment)).status_code == 401


def test_api_keys_variable_supports_comment_on_single_line(monkeypatch):
    monkeypatch.setenv(API_KEYS_VARIABLE, "k1 # alice, bob")
    monkeypatch.setenv("CARD_REFEREE_API_KEY", "a client's")  # Ignored, because keys are set.
    app = create_app()
    actual = [
        send_request("GET", "/v1/games", app, headers=make_bearer_header(key)).status_code
        for key in ("k1", "bob", "k1 # alice")
    ]
    assert actual == [200, 401, 401]


def test_api_key_accepts_every_b64token_character(monkeypatch):
    monkeypatch.setenv(API_KEYS_VARIABLE, "aZ09-._~+/==")
    assert send_request(
        "GET", "/v1/games", create_app(), headers=make_bearer_header("aZ09-._~+/==")
    ).is_success


def set_keys_in_lifespan(app, monkeypatch, keys):
    @asynccontextmanager
    async def set_keys(app):
        monkeypatch.setenv(API_KEYS_VARIABLE, keys)
        yield

    app.router.lifespan_context = set_keys
    return app


@pytest.mark.parametrize("make_app", [create_parent_app, create_app])
@pytest.mark.parametrize("phase", ["in lifespan", "after startup"])
def test_api_keys_set_before_first_request_are_enforced(monkeypatch, make_app, phase):
    app = make_app()
    app.openapi()
    if phase == "in lifespan":
        set_keys_in_lifespan(app, monkeypatch, RAW_API_KEYS)
    with TestClient(app) as client:
        assert client.get("/openapi.json").is_success
        if phase == "after startup":
            monkeypatch.setenv(API_KEYS_VARIABLE, RAW_API_KEYS)
        assert client.post(SUITED_PATH, json=VALID_REQUESTS[SUITED_PATH]).status_code == 401
        assert_protected(client.request, [])


def test_api_keys_set_in_startup_handler_are_enforced(monkeypatch):
    app = create_app()
    app.router.on_startup.append(lambda: monkeypatch.setenv(API_KEYS_VARIABLE, RAW_API_KEYS))
    with TestClient(app) as client:
        assert_protected(client.request, [])


def test_invalid_api_key_set_after_startup_returns_problem(monkeypatch):
    with TestClient(create_app(), raise_server_exceptions=False) as client:
        monkeypatch.setenv(API_KEYS_VARIABLE, "${API_KEY}")
        assert client.post(SUITED_PATH, json=VALID_REQUESTS[SUITED_PATH]).json()["status"] == 500


def test_invalid_api_key_set_in_lifespan_fails_startup(monkeypatch):
    app = set_keys_in_lifespan(create_app(), monkeypatch, "${API_KEY}")
    with pytest.raises(ValueError, match="Invalid API key"), TestClient(app):
        pass


@pytest.mark.parametrize("name", ["CARD_REFEREE_MONKEY", "CARD_REFEREE_KEYSTONE", "API_KEY"])
def test_api_keys_ignore_unrelated_variable(monkeypatch, name):
    monkeypatch.setenv(name, "1")
    assert send_request("GET", "/v1/games", create_app()).status_code == 200


@pytest.mark.parametrize("launcher", ["serve", *mark_system_cases("telemetry", "uvicorn")])
def test_default_app_requires_api_key_under_each_launcher(launcher):
    port, env = reserve_port(), {API_KEYS_VARIABLE: RAW_API_KEYS}
    command = [COMMAND, "serve", "--access-log", "--log-level=debug"]
    if launcher == "telemetry":
        env["FASTAPI_OTEL_AUTO_CONFIGURE"] = "true"
    if launcher == "uvicorn":
        command = [
            BIN_DIRECTORY / "uvicorn",
            "card_referee.main:app",
            f"--port={port}",
            "--root-path=/v",
        ]
    with run_server(*command, port=port, env=env) as server:
        with httpx.Client(base_url=server.url) as client:
            assert_protected(client.request)
        assert "401" in server.log
        assert "secret" not in server.log


@pytest.mark.parametrize(
    ("values", "status"),
    [
        *(([value], 200) for value in ("bearer first-secret", "BEARER   second-secret")),
        *(([value], 401) for value in ("", "Bearer", "Bearer ", "first-secret", "Bearer first")),
        *(([value], 401) for value in ("Basic first-secret", "Bearer first-secret2", "Bearer é")),
        ([f"Bearer {RAW_API_KEYS}"], 401),
        (["Bearer FIRST-SECRET"], 401),
        (["Bearer first-secret", "Bearer wrong"], 401),
    ],
)
def test_find_auth_error_requires_exact_bearer_token(app, values, status):
    headers = [(b"authorization", value.encode()) for value in values]
    assert send_request("GET", "/v1/games", app, headers=headers).status_code == status


@pytest.mark.parametrize(
    ("method", "path"),
    [("GET", "/v1"), ("GET", "/v1/none"), ("GET", "/%761/games"), ("OPTIONS", SUITED_PATH)],
)
def test_api_key_middleware_protects_every_v1_path(app, method, path):
    assert send_request(method, path, app).status_code == 401


def test_api_key_middleware_protects_user_websocket(monkeypatch):
    monkeypatch.setenv(API_KEYS_VARIABLE, RAW_API_KEYS)
    app = create_app()
    app.add_api_websocket_route("/v1/table", lambda: None)
    with pytest.raises(WebSocketDenialResponse), TestClient(app).websocket_connect("/v1/table"):
        pass


@pytest.mark.parametrize("is_included", [False, True])
def test_api_key_check_precedes_reading_body(app, monkeypatch, is_included):
    async def generate_body():
        body_reads.append(True)
        yield b"{}"

    monkeypatch.setenv(API_KEYS_VARIABLE, RAW_API_KEYS)
    app, body_reads = create_parent_app() if is_included else app, []
    assert (
        send_request("POST", SUITED_PATH, app, content=generate_body()).status_code,
        body_reads,
    ) == (401, [])


def test_only_cors_middleware_handles_preflight_without_key(app, monkeypatch):
    assert send_request("OPTIONS", SUITED_PATH, app, headers=PREFLIGHT_HEADERS).status_code == 200
    rejected = send_request(
        "POST", SUITED_PATH, app, headers=PREFLIGHT_HEADERS, json=VALID_REQUESTS[SUITED_PATH]
    )
    assert rejected.status_code == 401
    assert rejected.headers["access-control-allow-origin"] == "https://a.example"
    monkeypatch.setenv(API_KEYS_VARIABLE, RAW_API_KEYS)  # No CORS origins are set.
    user_app = create_app()
    user_app.options("/v1/own")(lambda: "secret")
    for path in (SUITED_PATH, "/v1/own"):
        assert send_request("OPTIONS", path, user_app, headers=PREFLIGHT_HEADERS).status_code == 401
    user_app = create_app()
    user_app.add_middleware(CORSMiddleware, allow_origins=["*"], allow_methods=["*"])
    assert send_request("OPTIONS", SUITED_PATH, user_app, headers=PREFLIGHT_HEADERS).is_success


def test_openapi_has_security_scheme_only_with_api_keys(app, monkeypatch):
    document = send_request("GET", "/openapi.json", app).json()
    assert document["components"]["securitySchemes"]["key"]["scheme"] == "bearer"
    for path, methods in document["paths"].items():
        (operation,) = methods.values()
        required = operation.get("security"), "401" in operation["responses"]
        assert required == ((None, False) if path == "/healthz" else ([{"key": []}], True))
    assert "security" not in send_request("GET", "/openapi.json").text

    monkeypatch.setenv(API_KEYS_VARIABLE, RAW_API_KEYS)
    document_with_dependency = create_app(
        [Depends(APIKeyHeader(name="x-team", scheme_name="team"))]
    ).openapi()
    assert document_with_dependency["paths"][SUITED_PATH]["post"]["security"] == [
        {"team": [], "key": []}
    ]


MISSPELLED_NAMES = ["API_KEY", "KEY", "KEYS", "APIKEY", "APIKEYS", "API_KEY_FILE", "api_keys"]
INVALID_SETTINGS = [
    *(
        ({API_KEYS_VARIABLE: value}, "^Invalid API key at index 0 .* letters, digits and")
        for value in ('""', '"secret,k2"', "${API_KEY}", "PORT=8000", "[", "two secrets", "sécret")
    ),
    ({API_KEYS_VARIABLE: "k0, k1\nsecret#2"}, "^Invalid API key at index 2 "),
    ({API_KEYS_VARIABLE: "# put your secret here"}, "^No API key"),
    (
        {API_KEYS_FILE_VARIABLE: "dotenv"},
        f"^Invalid API key at index 0 in the file in {API_KEYS_FILE_VARIABLE}",
    ),
    ({API_KEYS_VARIABLE: ""}, f"^No API key in {API_KEYS_VARIABLE}"),
    ({API_KEYS_VARIABLE: " ,\n"}, "No API key"),
    ({API_KEYS_FILE_VARIABLE: "comments"}, f"^No API key in the file in {API_KEYS_FILE_VARIABLE}"),
    (
        {API_KEYS_FILE_VARIABLE: "utf-16"},
        f"^Cannot read the file in {API_KEYS_FILE_VARIABLE}: it is not UTF-8 text",
    ),
    ({API_KEYS_FILE_VARIABLE: "a-secret-and-no-file"}, "No such file"),
    ({API_KEYS_FILE_VARIABLE: ""}, "Cannot read"),
    ({API_KEYS_FILE_VARIABLE: "valid", API_KEYS_VARIABLE: "secret"}, "both set"),
    *(
        ({f"CARD_REFEREE_{name}": "secret"}, f"Unknown variable CARD_REFEREE_{name}")
        for name in MISSPELLED_NAMES
    ),
]


@pytest.fixture
def invalid_setting_pattern(request, monkeypatch, tmp_path):
    """Apply an invalid setting, and return a pattern for its error message."""
    settings, invalid_setting_pattern = request.param
    monkeypatch.chdir(tmp_path)
    (tmp_path / "valid").write_text("secret")
    (tmp_path / "dotenv").write_text("PORT=8000\nKEY=secret\n")
    (tmp_path / "comments").write_text("# secret\n")
    (tmp_path / "utf-16").write_text("secret", "utf-16")
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    return invalid_setting_pattern


@pytest.mark.parametrize("invalid_setting_pattern", INVALID_SETTINGS, indirect=True)
def test_invalid_api_key_setting_fails_startup_without_leaking_key(
    invalid_setting_pattern, capsys, monkeypatch
):
    with pytest.raises(ValueError, match=invalid_setting_pattern) as error_info:
        create_app()
    assert error_info.value.__context__ is None
    with pytest.raises(ValueError, match=invalid_setting_pattern), TestClient(create_parent_app()):
        pass
    assert (
        send_request("GET", "/v1/games", create_parent_app()).status_code == 500
    )  # No lifespan has run.

    monkeypatch.setattr(sys, "argv", ["card-referee", "serve", "--port=0"])
    monkeypatch.setattr(api_keys, "_process_keys", api_keys._process_keys)  # `serve` replaces it.
    monkeypatch.setenv("CARD_REFEREE_CORS_ORIGINS", "")  # `serve` sets this variable.
    status, (output, error_output) = main(), capsys.readouterr()
    assert (status, output, error_output.count("\n")) == (2, "", 1)
    assert error_output.endswith(f" {error_info.value}\n")
    assert "secret" not in error_output


@pytest.mark.parametrize("invalid_setting_pattern", INVALID_SETTINGS[-1:], indirect=True)
@pytest.mark.usefixtures("invalid_setting_pattern")
def test_library_and_cli_ignore_invalid_api_key_setting():
    script = "import card_referee; print(card_referee.full_house('6 6 6 8 8')['sum'])"
    assert subprocess.check_output([sys.executable, "-c", script]) == b"34\n"
    assert subprocess.check_output([COMMAND, "rank-only"], input=b"KQ3 3Q9") == b"1\n"
