"""Tests of the HTTP protocol with unusual, slow and malformed requests, over loopback."""

import json
import random
import resource
import select
import signal
import socket
import ssl
import struct
import time
from contextlib import ExitStack
from http.client import HTTPResponse

import httpx
import pytest
import trustme
from websockets.sync.client import connect

from tests.utils import load
from tests.utils.client import (
    FULL_HOUSE_PATH,
    ODDS_PATH,
    RANK_ONLY_BODY,
    RANK_ONLY_PATH,
    SHOWDOWN_PATH,
    build_raw_request,
    build_request_head,
)
from tests.utils.matrix import mark_system_cases
from tests.utils.server import (
    BIN_DIRECTORY,
    COMMAND,
    build_serve_command,
    reserve_port,
    run_server,
    wait_until,
)
from tests.web.sockets import (
    INVALID_ITEMS_BATCH,
    linux_only,
    read_response,
    send_raw_request,
    wait_until_read,
)


def test_protocol_keeps_body_of_h2c_upgrade_request(server):
    upgrade_headers = (
        "Connection: Upgrade, HTTP2-Settings",
        "Upgrade: h2c",
        "HTTP2-Settings: AAMAAABk",
    )
    with server.connect() as connection:
        for _ in range(2):
            connection.sendall(build_raw_request(RANK_ONLY_BODY, *upgrade_headers))
            assert read_response(connection)[1]["code"] == 1
    assert "WARNING" not in server.log


def test_protocol_ignores_websocket_upgrade_in_default_app(server):
    upgrade_headers = {
        "connection": "Upgrade",
        "upgrade": "websocket",
        "sec-websocket-version": "13",
    }
    upgrade_headers["sec-websocket-key"] = "A" * 22 + "=="
    assert httpx.get(f"{server.url}/healthz", headers=upgrade_headers).json() == {"status": "ok"}


def test_protocol_accepts_body_after_100_continue(server):
    with server.connect() as connection:
        connection.sendall(
            build_request_head(f"Content-Length: {len(RANK_ONLY_BODY)}", "Expect: 100-continue")
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        connection.sendall(RANK_ONLY_BODY)
        assert read_response(connection)[1]["code"] == 1
        connection.sendall(build_raw_request())
        assert read_response(connection)[0] == 200


@pytest.mark.parametrize(
    ("length", "path", "expected_status"), [(3_000_000, RANK_ONLY_PATH, 413), (20, "/v1/none", 404)]
)
def test_protocol_closes_connection_after_error_before_100_continue(
    server, length, path, expected_status
):
    with server.connect() as connection, connection.makefile("rb") as stream:
        connection.sendall(
            build_request_head(f"Content-Length: {length}", "Expect: 100-continue", path=path)
        )
        assert stream.readline().startswith(b"HTTP/1.1 %d" % expected_status)
        connection.sendall(build_raw_request())
        remaining_bytes = stream.read()
    assert b"connection: close" in remaining_bytes
    assert b"HTTP/1.1" not in remaining_bytes


@pytest.mark.parametrize(("body", "expected_status"), [(RANK_ONLY_BODY, 200), (b"{}", 422)])
def test_protocol_responds_after_client_half_close(server, body, expected_status):
    for _ in range(20):
        with server.connect() as connection:
            connection.sendall(build_raw_request(body))
            connection.shutdown(socket.SHUT_WR)
            assert read_response(connection)[0] == expected_status


def test_protocol_responds_to_pipelined_requests_in_order(server):
    with server.connect() as connection, connection.makefile("rb") as stream:
        slow_request = build_raw_request(
            b'{"game": "brag", "hand": "KsKh7d", "opponents": 16}', path=ODDS_PATH
        )
        connection.sendall(slow_request + build_raw_request(b"{") + build_raw_request(b"{}")[:-1])
        wait_until_read(server)  # The next requests must arrive while a response is pending.
        connection.sendall(
            b"}"
            + build_raw_request() * 3000
            + build_raw_request(RANK_ONLY_BODY, "Connection: close")
        )
        statuses = [int(part[:3]) for part in stream.read().split(b"HTTP/1.1 ")[1:]]
    assert statuses == [200, 400, 422] + [200] * 3001


def test_protocol_discards_requests_pipelined_after_connection_close(server):
    odds_body = b'{"game": "brag", "hand": "KsKh7d", "opponents": 16, "samples": 200000}'
    with server.connect() as connection:
        connection.sendall(build_raw_request(odds_body, "Connection: close", path=ODDS_PATH))
        wait_until_read(server)
        connection.sendall(build_raw_request() * 20_000)
        assert read_response(connection)[0] == 200
        assert connection.recv(1) == b""
    assert send_raw_request(server, build_raw_request())[0] == 200
    assert "Error" not in server.log


@linux_only
def test_server_rejects_oversized_and_malformed_requests_within_memory_limit():
    million_item_array = b"[" + b",".join([b"1"] * 1_000_000) + b"]"
    chunk = b"100000\r\n" + b" " * 0x100000 + b"\r\n"
    cases = [
        (build_request_head("Content-Length: 10000000000"), 413),
        (build_request_head("Content-Length: 3000000", "Expect: 100-continue"), 413),
        (build_raw_request(b" " * 20_000_000), 413),
        (build_raw_request(b" " * 20_000_000, "Connection: close"), 413),
        (build_request_head("Content-Length: " + "0" * 5000 + "2") + b"{}", 422),
        (build_request_head("Transfer-Encoding: chunked") + chunk * 20, 413),
        (build_request_head("Transfer-Encoding: chunked") + b"zz\r\n", 400),
        (build_request_head(*["X: 1"] * 1000), 400),
        (build_request_head("X-Huge: " + "a" * 20_000_000), 400),
        (b"\x16\x03\x01 not HTTP\r\n\r\n", 400),
        (build_raw_request(b"[" * 2_000_000), 400),
        (build_raw_request(b'{"player1":%b}' % million_item_array), 422),
        (build_raw_request(b'{"cards":%b}' % million_item_array, path=FULL_HOUSE_PATH), 422),
        (build_raw_request(b'{"hands":%b}' % million_item_array, path=SHOWDOWN_PATH), 422),
        (
            build_raw_request(b'{"rules":{"order":%b}}' % million_item_array, path=SHOWDOWN_PATH),
            422,
        ),
        (build_raw_request(b'{"dead":%b}' % million_item_array, path=ODDS_PATH), 422),
        (
            build_raw_request(b'{"items":%b}' % million_item_array, path=f"{SHOWDOWN_PATH}/batch"),
            422,
        ),
        (
            build_raw_request(
                b'{"items":[%b[]]}' % (b"[]," * 690_000), path=f"{SHOWDOWN_PATH}/batch"
            ),
            422,
        ),
    ]
    with run_server() as server:
        limit_bytes = int((server.get_memory_mib("VmData") + 128) * 2**20)
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (limit_bytes, limit_bytes))
        for raw_request, expected_status in cases * 2:
            assert send_raw_request(server, raw_request)[0] == expected_status, raw_request[:80]
        assert send_raw_request(server, build_raw_request())[0] == 200
        assert "Traceback" not in server.log


@linux_only
def test_protocol_releases_response_memory_on_open_connections(server):
    memory_samples_mib = []
    with ExitStack() as stack:
        for _ in range(12):  # Each response is over 2 MB.
            connection = stack.enter_context(server.connect())
            connection.sendall(INVALID_ITEMS_BATCH)
            assert read_response(connection)[0] == 200
            memory_samples_mib.append(server.get_memory_mib())
    assert memory_samples_mib[-1] - memory_samples_mib[2] < 10


@linux_only
def test_protocol_releases_request_memory_on_idle_connections():
    raw_request = build_raw_request(b" " * 200_000, *["X: " + "a" * 5000] * 10, path="/none")
    command = build_serve_command(config__TIMEOUT_CHECK_INTERVAL_SECONDS=0.01)
    with run_server(*command) as server, ExitStack() as stack:
        initial_memory_mib = server.get_memory_mib()
        for _ in range(300):  # The requests total 75 MB.
            connection = stack.enter_context(server.connect())
            connection.sendall(raw_request)
            assert read_response(connection)[0] == 404
        assert server.get_memory_mib() - initial_memory_mib < 25


def test_protocol_logs_no_error_on_client_disconnect(server):
    batch = build_raw_request(
        b'{"items":[%b]}' % b",".join([RANK_ONLY_BODY] * 5000), path=f"{RANK_ONLY_PATH}/batch"
    )
    for raw_request in (
        build_raw_request()[:20],
        build_raw_request()[:-5],
        build_raw_request(),
        batch[:-5],
        batch,
    ):
        for linger_enabled in (0, 1):
            with server.connect() as connection:
                connection.setsockopt(
                    socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", linger_enabled, 0)
                )
                connection.sendall(raw_request)
    assert send_raw_request(server, batch)[0] == 200
    assert "ERROR" not in server.log


@linux_only
def test_protocol_logs_no_error_if_client_closes_before_half_close():
    port = reserve_port()
    command = [BIN_DIRECTORY / "uvicorn", "card_referee.main:app", f"--port={port}"]
    command += ["--loop=asyncio", "--http=card_referee.web.protocol:Protocol"]
    with run_server(*command, port=port) as server:
        server.process.send_signal(signal.SIGSTOP)  # The client must close before the response.
        with server.connect() as connection:
            connection.sendall(build_raw_request(RANK_ONLY_BODY, "Connection: close") + b"\r\n")
        server.process.send_signal(signal.SIGCONT)
        wait_until(lambda: RANK_ONLY_PATH in server.log)
        assert send_raw_request(server, build_raw_request())[0] == 200
        assert "Traceback" not in server.log


def test_protocol_closes_stalled_connections_and_keeps_active_ones():
    command = build_serve_command(
        config__TIMEOUT_CHECK_INTERVAL_SECONDS=0.05,
        config__HEADER_TIMEOUT_SECONDS=1.5,
        config__BODY_TIMEOUT_SECONDS=0.3,
        config__WRITE_TIMEOUT_SECONDS=1.5,
        config__MIN_WRITE_BYTES_PER_SECOND=1_000_000,
    )
    with run_server(*command) as server, ExitStack() as stack:
        idle, no_body, partial_body, non_reading, active = (
            stack.enter_context(server.connect()) for _ in range(5)
        )
        no_body.sendall(build_raw_request()[: -len(RANK_ONLY_BODY)])
        partial_body.sendall(build_raw_request()[:-5])
        non_reading.sendall(INVALID_ITEMS_BATCH * 8)  # The responses overflow the socket buffers.
        is_idle_closed = False
        while not is_idle_closed:  # The last request is sent after the header timeout.
            is_idle_closed = bool(select.select([idle], [], [], 0.1)[0])
            active.sendall(build_raw_request())
            assert read_response(active)[0] == 200
        active.sendall(build_raw_request()[:20])
        assert (idle.recv(1), active.recv(1)) == (b"", b"")
        assert (read_response(no_body)[0], read_response(partial_body)[0]) == (408, 408)
        with pytest.raises(ConnectionError):
            wait_until(lambda: not non_reading.send(b" "))
        assert "Traceback" not in server.log


def test_protocol_sends_whole_response_to_rate_limited_client():
    """With these limits, the transfer lasts several times `WRITE_TIMEOUT_SECONDS`."""
    command = build_serve_command(
        config__TIMEOUT_CHECK_INTERVAL_SECONDS=0.02,
        config__WRITE_TIMEOUT_SECONDS=0.6,
        config__MIN_WRITE_BYTES_PER_SECOND=1_000_000,
    )
    batch = {"items": [load.make_showdown_request(random.Random(1), 17)] * 6000}
    with run_server(*command) as server:
        response_body = load.read_at_limited_rate(server, batch, bytes_per_second=5_000_000)
    assert len(json.loads(response_body)["results"]) == 6000


WEBSOCKET_APP_SOURCE = """
from fastapi import WebSocket
from card_referee.main import create_app
from tests.utils.server import override_limits
override_limits(config__TIMEOUT_CHECK_INTERVAL_SECONDS=0.01, config__HEADER_TIMEOUT_SECONDS=1)
app = create_app()

@app.websocket("/echo")
async def echo_uppercase(websocket: WebSocket):
    await websocket.accept()
    async for text in websocket.iter_text():
        await websocket.send_text(text.upper())
"""


@pytest.mark.parametrize("loop", ["uvloop", *mark_system_cases("asyncio")])
def test_protocol_supports_websocket_and_tls(tmp_path, loop):
    (tmp_path / "user_app.py").write_text(WEBSOCKET_APP_SOURCE)
    certificate_authority, tls, port = trustme.CA(), ssl.create_default_context(), reserve_port()
    certificate_authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
        tmp_path / "pem"
    )
    certificate_authority.configure_trust(tls)
    command = [BIN_DIRECTORY / "uvicorn", "user_app:app", f"--port={port}", f"--loop={loop}"]
    command += ["--http=card_referee.web.protocol:Protocol", "--ssl-certfile=pem"]
    with run_server(*command, port=port, cwd=tmp_path, tls=tls) as server:
        with connect(f"wss://127.0.0.1:{port}/echo", ssl=tls, proxy=None) as websocket:
            with tls.wrap_socket(server.connect(), server_hostname="127.0.0.1") as idle:
                assert idle.recv(1) == b""  # The header timeout has now expired.
            websocket.send("deal")
            assert websocket.recv(10) == "DEAL"
        for raw_request, expected_status in [
            (build_raw_request(), 200),
            (build_raw_request(RANK_ONLY_BODY, "Connection: close"), 200),
            (build_request_head("Content-Length: 3000000", "Expect: 100-continue"), 413),
            (b"not HTTP\r\n\r\n", 400),
        ]:
            with tls.wrap_socket(server.connect(), server_hostname="127.0.0.1") as connection:
                connection.sendall(raw_request)
                assert read_response(connection)[0] == expected_status
                wait_until_read(server, tls)
        server.process.terminate()
        server.process.wait(10)
        assert "Traceback" not in server.log


@pytest.mark.parametrize("keep_alive", [True, False])
def test_http_1_0_response_has_content_length_and_keep_alive_headers(server, keep_alive):
    batch = b'{"items":[%b]}' % b",".join([RANK_ONLY_BODY] * 2000)
    requests, headers = [(batch, f"{RANK_ONLY_PATH}/batch")], []
    if keep_alive:
        requests.append((RANK_ONLY_BODY, RANK_ONLY_PATH))
        headers.append("Connection: Keep-Alive")
    with server.connect() as connection:
        for body, path in requests:
            raw_request = build_raw_request(body, *headers, path=path)
            connection.sendall(raw_request.replace(b"HTTP/1.1", b"HTTP/1.0"))
            with HTTPResponse(connection) as response:
                response.begin()
                assert (response.headers["connection"] == "keep-alive") == keep_alive
                response_body = response.read(int(response.headers["content-length"]))
            assert json.dumps(json.loads(response_body)).count('"code": 1') == body.count(
                RANK_ONLY_BODY
            )


MIDDLEWARE_APP_SOURCE = """
from fastapi import FastAPI
from card_referee.main import router
from tests.utils.server import override_limits
override_limits(config__BODY_TIMEOUT_SECONDS=0.1, config__TIMEOUT_CHECK_INTERVAL_SECONDS=0.03)
app = FastAPI()
app.include_router(router)

@app.middleware("http")
async def read_body_for_logging(request, call_next):
    if "x-log" in request.headers:
        await request.body()
    return await call_next(request)
"""


def test_body_timeout_returns_408_behind_parent_middleware(tmp_path):
    (tmp_path / "user_app.py").write_text(MIDDLEWARE_APP_SOURCE)
    with run_server(
        COMMAND, "serve", "--app=user_app:app", cwd=tmp_path, health="/v1/games"
    ) as server:
        assert send_raw_request(server, build_request_head("Content-Length: 9"))[0] == 408
        assert (
            send_raw_request(server, build_request_head("Content-Length: 9", "X-Log: 1"))[0] == 408
        )


@pytest.mark.parametrize("launcher", ["serve", *mark_system_cases("uvicorn")])
def test_keep_alive_timeout_closes_only_idle_connection(launcher):
    port = reserve_port()
    command = [COMMAND, "serve", "--keep-alive-timeout=1"]
    if launcher == "uvicorn":
        command = [BIN_DIRECTORY / "uvicorn", "card_referee.main:app", f"--port={port}"]
        command += ["--timeout-keep-alive=1", "--http=card_referee.web.protocol:Protocol"]
    with (
        run_server(*command, port=port) as server,
        server.connect() as idle,
        server.connect() as slow,
    ):
        for connection in (slow, idle):
            connection.sendall(build_raw_request())
            assert read_response(connection)[0] == 200
        response_time = time.monotonic()
        slow.sendall(build_raw_request()[:20])
        assert idle.recv(1) == b""  # The socket's timeout is below the 30 s header timeout.
        assert time.monotonic() - response_time > 0.5
        wait_until_read(server)
        slow.sendall(build_raw_request()[20:])
        assert read_response(slow)[0] == 200


DISCONNECT_APP_SOURCE = """
import asyncio
from fastapi import Request
from card_referee.main import app
disconnected = asyncio.Event()

@app.post("/wait")
async def wait_for_disconnect(request: Request):
    await request.body()
    await request.receive()
    disconnected.set()

app.get("/disconnected")(disconnected.wait)
"""


@pytest.mark.parametrize("trailing_bytes", [b"\n", *mark_system_cases(b"\r\n" * 100)])
def test_protocol_detects_disconnect_after_trailing_bytes(tmp_path, trailing_bytes):
    (tmp_path / "user_app.py").write_text(DISCONNECT_APP_SOURCE)
    with run_server(COMMAND, "serve", "--app=user_app:app", cwd=tmp_path) as server:
        with server.connect() as connection:
            for raw_request in (build_raw_request(path="/wait"), trailing_bytes):
                connection.sendall(raw_request)
                wait_until_read(server)
        assert httpx.get(f"{server.url}/disconnected", timeout=10).json() is True
