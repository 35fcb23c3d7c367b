"""Tests of the Kubernetes manifest and the nginx configuration in deploy/."""

import json
import socket
import subprocess
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from tests.utils.proxy import run_proxy
from tests.utils.server import BIN_DIRECTORY, PROJECT_ROOT, run_server
from tests.web.sockets import read_response


def test_kubernetes_manifest_matches_schema():
    command = [
        BIN_DIRECTORY / "kubernetes-validate",
        "--strict",
        PROJECT_ROOT / "deploy/kubernetes.yaml",
    ]
    assert subprocess.check_output(command, text=True).count("passed for resource") == 4


def test_nginx_loses_no_request_during_rolling_restart(tmp_path):
    bodies_file = tmp_path / "bodies"
    bodies_file.write_text('{"player1": "KQ3", "player2": "3Q9"}\n')
    with ExitStack() as stack:
        replicas = [stack.enter_context(run_server()) for _ in range(2)]
        url = stack.enter_context(run_proxy(*(replica.port for replica in replicas)))
        command = ["wrk", "-t1", "-c32", "-d20s", "--timeout=10s"]
        command += ["-s", PROJECT_ROOT / "bench/replay.lua"]
        command += [f"{url}/v1/compare/rank-only", "--", bodies_file]
        wrk = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        for replica in replicas:
            time.sleep(3)
            replica.process.terminate()
            assert replica.process.wait(10) == 0
            stack.enter_context(run_server(port=replica.port))
        assert wrk.poll() is None
        output = wrk.communicate()[0]
    print(output)
    summary = json.loads(output.splitlines()[-1])
    assert summary["error_count"] == 0
    assert summary["requests_per_second"] > 0


@pytest.mark.parametrize(
    "head",
    [
        "GET /referee/healthz HTTP/1.0",
        *(
            "GET /referee/healthz HTTP/1.1\r\nHost: localhost" + f"\r\nX: {'a' * length}" * count
            for length, count in ((10_000, 1), (10_000, 6), (16_000, 4))
        ),
    ],
    ids=["no Host", "10 kB", "6 times 10 kB", "4 times 16 kB"],
)
def test_nginx_forwards_request_that_service_accepts(server, head):
    with (
        run_proxy(server.port, server.port) as url,
        socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=20) as connection,
    ):
        connection.sendall(f"{head}\r\n\r\n".encode())
        assert read_response(connection) == (200, {"status": "ok"})
