"""Tests of the Kubernetes manifest and the nginx configuration in deploy/."""

import json
import subprocess
import time
from contextlib import ExitStack

from tests.utils.proxy import run_proxy
from tests.utils.server import BIN_DIRECTORY, PROJECT_ROOT, run_server


def test_kubernetes_manifest_matches_schema():
    command = [
        BIN_DIRECTORY / "kubernetes-validate",
        "--strict",
        PROJECT_ROOT / "deploy/kubernetes.yaml",
    ]
    assert subprocess.check_output(command, text=True).count("passed for resource") == 3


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
