"""Tests of worker processes: their API keys, their restart and their exit."""

import json
import os
import re
import signal
import subprocess
import sys

import httpx
import pytest

from tests.utils.server import COMMAND, run_server, wait_until

API_KEYS_VARIABLE = "CARD_REFEREE_API_KEYS"
LAUNCHER_SOURCE = f"""
import os, fastapi, uvicorn
from card_referee.main import app, router
parent_app = fastapi.FastAPI()
parent_app.include_router(router)
late_app = fastapi.FastAPI(on_startup=[lambda: os.environ.update({API_KEYS_VARIABLE}="k2")])
late_app.include_router(router)
root_app = fastapi.FastAPI()
root_app.get("/healthz")(lambda: "ok")
for name in "app", "parent_app", "late_app":
    root_app.mount(f"/{{name}}", globals()[name])
if __name__ == "__main__":
    for name in [name for name in os.environ if name.startswith("CARD_REFEREE_")]:
        del os.environ[name]
    uvicorn.run(os.environ["APP"], port=int(os.environ["PORT"]), workers=2)
"""


def get_status(server, key, prefix=""):
    headers = {"authorization": f"Bearer {key}"}
    return httpx.get(f"{server.url}{prefix}/v1/games", headers=headers, timeout=30).status_code


def run_launcher(directory, app_name, health):
    (directory / "launcher.py").write_text(LAUNCHER_SOURCE)
    env = {API_KEYS_VARIABLE: "k1", "APP": f"launcher:{app_name}"}
    return run_server(sys.executable, "launcher.py", cwd=directory, env=env, health=health)


def test_uvicorn_workers_reject_requests_if_parent_removed_its_keys(tmp_path):
    with run_launcher(tmp_path, "root_app", "/healthz") as server:
        for prefix in ("/app", "/parent_app"):
            assert [get_status(server, key, prefix) for key in ("wrong", "k1")] == [500, 500]
        wait_until(lambda: f"did not pass them on. Keep {API_KEYS_VARIABLE}" in server.log)


@pytest.mark.system
def test_uvicorn_workers_can_set_their_own_keys(tmp_path):
    with run_launcher(tmp_path, "late_app", "/docs") as server:
        assert [get_status(server, key) for key in ("k1", "k2")] == [401, 200]


def test_serve_does_not_start_as_child_that_lacks_keys_of_its_parent():
    script = f"""
import os, subprocess, card_referee.main
del os.environ[{API_KEYS_VARIABLE!r}]
raise SystemExit(subprocess.call([{COMMAND!r}, "serve", "--port=0"], timeout=20))
"""
    env = os.environ | {API_KEYS_VARIABLE: "k1"}
    result = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "did not pass them on" in result.stderr


def list_worker_ids(server):
    return [int(digits) for digits in re.findall(r"Started server process \[(\d+)", server.log)]


def wait_for_workers(server, worker_count):
    wait_until(lambda: server.log.count("Application startup complete") == worker_count)


def test_workers_run_atexit_handlers_after_sigterm(tmp_path):
    (tmp_path / "user_app.py").write_text("""
import atexit, os
from card_referee.main import app
atexit.register(lambda: print(f"Exit of {os.getpid()}.", flush=True))
""")
    with run_server(COMMAND, "serve", "--workers=2", "--app=user_app:app", cwd=tmp_path) as server:
        wait_for_workers(server, 2)
        server.process.terminate()
        assert server.process.wait(30) == 0
        assert [f"Exit of {id_}." in server.log for id_ in list_worker_ids(server)] == [True, True]


@pytest.mark.system
def test_serve_exits_if_replacement_worker_cannot_load_log_config(tmp_path):
    (log_config := tmp_path / "log.json").write_text(
        json.dumps(
            {
                "version": 1,
                "handlers": {"stderr": {"class": "logging.StreamHandler"}},
                "loggers": {"uvicorn": {"handlers": ["stderr"], "level": "INFO"}},
            }
        )
    )
    with run_server(COMMAND, "serve", "--workers=2", f"--log-config={log_config}") as server:
        wait_for_workers(server, 2)
        log_config.write_text("{")
        os.kill(list_worker_ids(server)[0], signal.SIGKILL)
        assert server.process.wait(30) == 3
        assert server.log.count("Cannot load --log-config") == 1
        assert "Traceback" not in server.log


@pytest.fixture
def rotating_server(tmp_path):
    """Return a server with two workers, whose key file has changed from `old` to `new`.

    The next worker to start takes the file `startup.py`, if it exists, and executes it.
    """
    (tmp_path / "user_app.py").write_text("""
import pathlib, time
from card_referee.main import app
if (script := pathlib.Path("startup.py")).exists():
    exec(script.rename("taken.py").read_text())
""")
    (key_file := tmp_path / "keys").write_text("old")
    command = COMMAND, "serve", "--workers=2", "--app=user_app:app"
    env = {f"{API_KEYS_VARIABLE}_FILE": str(key_file)}
    with run_server(*command, cwd=tmp_path, env=env) as server:
        wait_for_workers(server, 2)
        key_file.write_text("new")
        yield server


@pytest.mark.system
def test_sighup_replaces_keys_even_if_worker_starts_slowly(rotating_server, tmp_path):
    (tmp_path / "startup.py").write_text("time.sleep(5.5)")  # uvicorn's own limit is 5 s.
    rotating_server.process.send_signal(signal.SIGHUP)
    wait_until(lambda: re.search("(?s)abort|(Finished server.*){2}", rotating_server.log))
    actual = {(key, get_status(rotating_server, key)) for key in ["old", "new"] * 5}
    assert actual == {("old", 401), ("new", 200)}


def test_aborted_restart_logs_that_previous_keys_remain(rotating_server, tmp_path):
    (tmp_path / "keys").write_text("not valid")
    rotating_server.process.send_signal(signal.SIGHUP)
    wait_until(lambda: "2 of 2 workers still accept the previous API keys" in rotating_server.log)
    assert get_status(rotating_server, "old") == 200


@pytest.mark.system
def test_supervisor_keeps_working_while_new_worker_hangs(rotating_server, tmp_path):
    (tmp_path / "startup.py").write_text("time.sleep(120)")
    rotating_server.process.send_signal(signal.SIGHUP)
    wait_until((tmp_path / "taken.py").exists)
    os.kill(list_worker_ids(rotating_server)[0], signal.SIGKILL)
    wait_for_workers(rotating_server, 3)
    assert "abort" not in rotating_server.log
    rotating_server.process.terminate()
    assert rotating_server.process.wait(12) == 0
