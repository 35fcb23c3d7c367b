"""Tests of the startup, configuration and shutdown of a server process."""

import os
import resource
import socket
import subprocess
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import httpx
import pytest

from card_referee.web.server import _create_listener, _format_url, _raise_open_file_limit
from tests.utils.client import RANK_ONLY_BODY, RANK_ONLY_PATH, build_raw_request
from tests.utils.matrix import mark_system_cases
from tests.utils.server import (
    BIN_DIRECTORY,
    COMMAND,
    TIMESTAMP,
    build_serve_command,
    reserve_port,
    run_server,
    wait_until,
)
from tests.web.sockets import INVALID_ITEMS_BATCH, linux_only, read_response, send_raw_request


@linux_only
def test_shutdown_completes_in_flight_requests_despite_stalled_clients():
    _, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard_limit, hard_limit))
    command = "prlimit", "--nofile=512:", *build_serve_command(config__SHUTDOWN_GRACE_SECONDS=1.5)
    with run_server(*command) as server, ExitStack() as stack:
        *stalled, idle, non_reading, in_flight = (
            stack.enter_context(server.connect()) for _ in range(1003)
        )
        for index, connection in enumerate(stalled):
            connection.sendall(build_raw_request()[: -5 if index % 2 else 20])
        non_reading.sendall(INVALID_ITEMS_BATCH * 8)
        in_flight.sendall(build_raw_request()[:-5])
        assert send_raw_request(server, build_raw_request())[0] == 200

        server.process.terminate()
        assert idle.recv(1) == b""  # The server has stopped accepting requests.
        in_flight.sendall(RANK_ONLY_BODY[-5:])
        assert read_response(in_flight)[1]["code"] == 1
        assert (read_response(stalled[0])[0], read_response(stalled[1])[0]) == (503, 503)
        assert server.process.wait(8) == 0
        assert "Traceback" not in server.log
        assert "ERROR" not in server.log


def test_shutdown_returns_503_to_client_that_reads_only_after_upload():
    command = build_serve_command(config__LAME_DUCK_SECONDS=0, config__SHUTDOWN_GRACE_SECONDS=0.2)
    with (
        run_server(*command) as server,
        closing(HTTPConnection("127.0.0.1", server.port)) as client,
    ):

        def generate_chunks():
            assert send_raw_request(server, build_raw_request())[0] == 200
            server.process.terminate()
            for _ in range(20):
                yield b" " * 1000
                time.sleep(0.1)

        client.request("POST", RANK_ONLY_PATH, generate_chunks())
        with client.getresponse() as response:
            assert response.status == 503
        assert server.process.wait(10) == 0


def test_shutdown_rejects_new_connections_with_multiple_workers():
    with run_server(env={"CARD_REFEREE_WORKERS": "2"}) as server, server.connect() as in_flight:
        assert "Started parent process" in server.log
        in_flight.sendall(build_raw_request()[:-5])
        assert send_raw_request(server, build_raw_request())[0] == 200
        server.process.terminate()
        with pytest.raises(ConnectionRefusedError):  # noqa: PT012
            for _ in range(100):
                server.connect().close()
                time.sleep(0.05)
        in_flight.sendall(RANK_ONLY_BODY[-5:])
        assert read_response(in_flight)[0] == 200


@pytest.mark.parametrize("module_name", ["card_referee.rules", "uvicorn", "user_app"])
def test_serve_handles_sigterm_during_import(tmp_path, module_name):
    """Status 0 shows that a handler ran. Without one, PID 1 would ignore the signal."""
    (tmp_path / "user_app.py").write_text("from card_referee.main import app")
    (tmp_path / "sitecustomize.py").write_text(f"""
import signal, sys
class SignallingFinder:
    def find_spec(name, *_):
        if name == {module_name!r}:
            signal.raise_signal(signal.SIGTERM)
sys.meta_path.insert(0, SignallingFinder)
""")
    command = [COMMAND, "serve", "--port=0", "--app=user_app:app"]
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    result = subprocess.run(command, env=env, capture_output=True, timeout=30)
    assert (result.returncode, result.stderr) == (0, b"")


def test_serve_disables_access_log_and_cors_by_default(server):
    response = httpx.get(f"{server.url}/healthz", headers={"origin": "https://a.example"})
    assert "access-control-allow-origin" not in response.headers
    assert "server" not in response.headers
    assert "/healthz" not in server.log


@pytest.mark.parametrize(
    ("use_flags", "workers"),
    [(False, 1), *mark_system_cases((True, 2))],
    ids=["environment", "flags"],
)
def test_serve_applies_flags_and_environment_variables(use_flags, workers):
    origins = "https://A.example/, https://b.example"
    settings = {"workers": str(workers), "access-log": "true", "cors-origins": origins}
    flags = [f"--{name}={value}" for name, value in settings.items() if use_flags]
    env = {
        f"CARD_REFEREE_{name.upper().replace('-', '_')}": value for name, value in settings.items()
    }
    with run_server(COMMAND, "serve", *flags, env={} if use_flags else env) as server:
        for origin, expected_status in (("https://a.example", 200), ("https://c.example", 400)):
            preflight_headers = {"origin": origin, "access-control-request-method": "POST"}
            preflight_headers["access-control-request-headers"] = (
                "content-type, authorization, x-trace"
            )
            response = httpx.options(server.url + RANK_ONLY_PATH, headers=preflight_headers)
            assert response.status_code == expected_status
        response = httpx.post(server.url + RANK_ONLY_PATH, headers={"origin": "https://b.example"})
        assert response.headers["access-control-expose-headers"] == "Retry-After"
        httpx.get(f"{server.url}/%0Aforged")
        assert ("Started parent process" in server.log) == (workers > 1)
        wait_until(lambda: server.log.count("Application startup complete") == workers)
        assert "GET /%0Aforged" in server.log
    assert server.process.returncode == 0


def test_serve_reports_port_in_use(server):
    command = [COMMAND, "serve", "--port", str(server.port)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=30)
    assert (result.stdout, result.returncode) == ("", 1)
    assert TIMESTAMP.match(result.stderr)
    assert result.stderr.endswith(f" 127.0.0.1:{server.port}: Address already in use\n")


@pytest.mark.parametrize("env", [{"PORT": "99999"}, {"CARD_REFEREE_LOG_LEVEL": "loud"}])
def test_serve_reports_invalid_setting(env):
    result = subprocess.run(
        [COMMAND, "serve"], env=os.environ | env, capture_output=True, text=True, timeout=30
    )
    assert result.returncode == 2
    assert f"got {next(iter(env.values()))!r}" in result.stderr


def run_user_app(directory, source, *arguments):
    """Run `serve` with `source` as the module user_app, and return the completed process."""
    (directory / "user_app.py").write_text(source)
    command = [COMMAND, "serve", "--port=0", "--app=user_app:app", *arguments]
    return subprocess.run(command, cwd=directory, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize(
    ("app", "expected_detail"),
    [
        ("none:app", '"none"'),
        ("user_app:app", "got int"),
        *mark_system_cases(
            ("none.module:app", '"none"'),
            ("user_app", "<module>:<attribute>"),
            ("./user_app.py:app", "<module>:<attribute>"),
            ("user_app:none", '"none"'),
        ),
    ],
)
def test_serve_exits_with_status_2_if_app_is_not_found(tmp_path, app, expected_detail):
    result = run_user_app(tmp_path, "app = 1", "--workers=2", f"--app={app}")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert expected_detail in result.stderr


def test_serve_exits_with_status_2_if_app_sets_invalid_api_key(tmp_path):
    source = "import os\nos.environ['CARD_REFEREE_API_KEYS'] = 'two words'\n"
    result = run_user_app(tmp_path, source + "from card_referee.main import app")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "CARD_REFEREE_API_KEYS" in result.stderr


def test_app_runs_under_stock_uvicorn():
    port = reserve_port()
    with run_server(
        BIN_DIRECTORY / "uvicorn", "app.main:app", f"--port={port}", port=port
    ) as server:
        raw_request = build_raw_request(RANK_ONLY_BODY, "Connection: Upgrade", "Upgrade: h2c")
        assert send_raw_request(server, raw_request)[0] == 200


FAILING_APP_SOURCES = {
    "lifespan": """
from fastapi import FastAPI
def fail_startup(): raise OSError("no database")
app = FastAPI(on_startup=[fail_startup])
""",
    "import": "raise OSError('no database')",
    "dependency": "import database",
    "exit": "raise SystemExit('no database')",
    "worker import": """
from multiprocessing import parent_process
from card_referee.main import app
if parent_process(): raise OSError("no database")
""",
    "worker exit": """
from multiprocessing import parent_process
app = print
if parent_process(): raise SystemExit("no database")
""",
}


@pytest.mark.parametrize(
    ("failure_stage", "workers"),
    [
        ("lifespan", 1),
        ("import", 1),
        ("worker import", 2),
        *mark_system_cases(("dependency", 1), ("exit", 1), ("lifespan", 2), ("worker exit", 2)),
    ],
)
def test_serve_exits_with_status_3_on_startup_failure(tmp_path, failure_stage, workers):
    result = run_user_app(tmp_path, FAILING_APP_SOURCES[failure_stage], f"--workers={workers}")
    assert result.returncode == 3
    assert "database" in result.stderr
    assert ("Traceback" in result.stderr) == ("exit" not in failure_stage)


def test_create_listener_sets_tcp_nodelay_on_accepted_sockets():
    with (
        _create_listener("127.0.0.1", 0, 1) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as accepted,
    ):
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


@pytest.mark.parametrize(
    ("host", "expected_host"),
    [("0.0.0.0", "127.0.0.1"), ("::", "[::1]"), ("fd00::7", "[fd00::7]"), ("localhost",) * 2],
)
def test_format_url_returns_connectable_address(host, expected_host):
    assert _format_url(host, 80) == f"http://{expected_host}:80"


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="needs IPv6")
def test_serve_accepts_ipv4_on_ipv6_wildcard_address():
    with run_server(COMMAND, "serve", "--host=::") as server:  # The health check uses 127.0.0.1.
        assert f"http://[::1]:{server.port}/docs" in server.log


@pytest.mark.parametrize(("soft_limit", "expected_soft_limit"), [(256, 10_240), (20_000, 20_000)])
def test_raise_open_file_limit_falls_back_when_hard_limit_is_rejected(
    monkeypatch, soft_limit, expected_soft_limit
):
    def fake_macos_setrlimit(_, limits):
        if limits[0] == resource.RLIM_INFINITY:
            raise ValueError("current limit exceeds maximum limit")
        current_limits[:] = limits

    current_limits = [soft_limit, resource.RLIM_INFINITY]
    monkeypatch.setattr(resource, "getrlimit", lambda _: current_limits)
    monkeypatch.setattr(resource, "setrlimit", fake_macos_setrlimit)
    _raise_open_file_limit()
    assert current_limits == [expected_soft_limit, resource.RLIM_INFINITY]


def test_override_limits_rejects_unknown_constant():
    command = build_serve_command(config__UNKNOWN_SECONDS=1)
    with (
        pytest.raises(RuntimeError, match=r"AttributeError.*UNKNOWN_SECONDS"),
        run_server(*command),
    ):
        pass
