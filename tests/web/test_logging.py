"""Tests of the log of `serve`, with the default configuration and with a user's."""

import json
import subprocess
from datetime import datetime
from operator import itemgetter

import httpx
import pytest
import yaml

from tests.utils.client import RANK_ONLY_PATH, build_raw_request
from tests.utils.matrix import mark_system_cases
from tests.utils.server import COMMAND, TIMESTAMP, run_server, wait_until
from tests.web.sockets import send_raw_request

UVICORN_ONLY_CONFIG = {
    "version": 1,
    "formatters": {"custom": {"format": "custom: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "custom"}},
    "loggers": {"uvicorn": {"handlers": ["stderr"], "level": "INFO"}},
}
INI_CONFIG = """
[loggers]
keys = root
[handlers]
keys = stderr
[formatters]
keys = custom
[logger_root]
level = INFO
handlers = stderr
[handler_stderr]
class = StreamHandler
formatter = custom
[formatter_custom]
format = custom: %(message)s
"""


def collect_log_lines(directory, *arguments, workers=1):
    """Return the log of a server that starts, handles a valid and an invalid request, and stops."""
    command = COMMAND, "serve", "--access-log", f"--workers={workers}", *arguments
    with run_server(*command, cwd=directory) as server:
        wait_until(lambda: server.log.count("Application startup complete") == workers)
        assert send_raw_request(server, build_raw_request())[0] == 200
        assert send_raw_request(server, b"not HTTP\r\n\r\n")[0] == 400
        server.process.terminate()
        assert server.process.wait(30) == 0
        for expected in (server.url, "fast path", "POST /v1", "Invalid HTTP", "Finished"):
            assert expected in server.log
        return server.log.splitlines()


def test_json_log_has_only_json_lines_from_parent_and_workers(tmp_path):
    lines = collect_log_lines(tmp_path, "--log-format=json", workers=2)
    records = [json.loads(line) for line in lines]
    common_fields = {"time", "level", "logger", "message"}
    for record in records:
        assert datetime.fromisoformat(record["time"]).tzinfo
        is_access = record["logger"] == "uvicorn.access"
        access_fields = {"client", "method", "path", "status"} if is_access else set()
        assert record.keys() == common_fields | access_fields
    assert {record["level"] for record in records} == {"INFO", "WARNING"}
    (record,) = [record for record in records if record.get("method") == "POST"]
    assert (record["client"], record["path"], record["status"]) == (
        "127.0.0.1",
        RANK_ONLY_PATH,
        200,
    )


def test_json_log_keeps_text_inside_its_fields_and_streams(tmp_path):
    (tmp_path / "user_app.py").write_text(r"""
import logging, threading, warnings
from card_referee.main import app
logging.basicConfig()
logging.getLogger("library").info("two\nlines \udcff", extra={"count": 2**70})
warnings.warn("A warning.")
for value in float("nan"), {(1, 2): 3}:
    logging.warning("Extra fields.", extra={"level": 5, "value": value})
threading.Thread(target=lambda: 1 / 0).start()
app.get("/fail")(lambda: [].pop())
""")
    script = f"exec {COMMAND} serve --log-format=json --access-log --app=user_app:app > access.log"
    with run_server("sh", "-c", script, cwd=tmp_path) as server:
        # The HTTP parser rejects an unencoded quote or control character in a path.
        head = b"GET /a\\%22%0A?b=\\ HTTP/1.1\r\nHost: a\r\nX-Forwarded-For: "
        for address in (b"[2001:db8::1]:5", b'"\t\x85\x9b'):
            assert send_raw_request(server, head + address + b"\r\n\r\n")[0] == 404
        assert httpx.get(f"{server.url}/fail").status_code == 500
        wait_until(lambda: "IndexError" in server.log)
        records = [json.loads(line) for line in server.log.splitlines()]
    assert "uvicorn.access" not in [record["logger"] for record in records]
    assert records[0].items() >= {("message", "two\nlines \udcff"), ("count", 2**70)}
    assert "A warning." in records[1]["message"]
    actual = [(record["level"], record["value"]) for record in records[2:4]]
    assert actual == [("WARNING", "nan"), ("WARNING", "{(1, 2): 3}")]
    exceptions = [
        record["exception"].splitlines()[-1] for record in records if "exception" in record
    ]
    assert [text.partition(":")[0] for text in exceptions] == ["ZeroDivisionError", "IndexError"]
    access_lines = (tmp_path / "access.log").read_text("ascii").splitlines()[-3:-1]
    assert [itemgetter("client", "path", "status")(json.loads(line)) for line in access_lines] == [
        (client, "/a\\%22%0A?b=\\", 404) for client in ("2001:db8::1", '"\t\x85\x9b')
    ]


@pytest.mark.parametrize(
    ("file_name", "text"),
    [("log.yaml", yaml.dump(UVICORN_ONLY_CONFIG)), *mark_system_cases(("log.ini", INI_CONFIG))],
    ids=["yaml", "ini"],
)
def test_log_config_applies_to_every_line(tmp_path, file_name, text):
    (tmp_path / file_name).write_text(text)
    (tmp_path / "user_app.py").write_text(
        "import logging\nfrom card_referee.main import app\nlogging.getLogger('new').warning('!')"
    )
    lines = collect_log_lines(tmp_path, f"--log-config={file_name}", "--app=user_app:app")
    assert [line for line in lines if not line.startswith("custom: ")] == []
    assert "custom: !" in lines


def test_serve_keeps_levels_of_log_config(tmp_path):
    (tmp_path / "log.ini").write_text(INI_CONFIG.replace("INFO", "WARNING"))
    with run_server(COMMAND, "serve", "--log-config=log.ini", cwd=tmp_path) as server:
        assert server.url in server.log
        assert "Application startup complete" not in server.log


@pytest.mark.parametrize("workers", [1, *mark_system_cases(2)])
def test_serve_keeps_logging_configuration_of_app_module(tmp_path, workers):
    (tmp_path / "user_app.py").write_text(
        "from logging.config import dictConfig\nfrom card_referee.main import app\n"
        f"dictConfig({UVICORN_ONLY_CONFIG})"
    )
    lines = collect_log_lines(tmp_path, "--app=user_app:app", workers=workers)
    assert [line for line in lines if not line.startswith("custom: ")] == []


@pytest.mark.parametrize("workers", [1, *mark_system_cases(2)])
def test_serve_logs_startup_if_app_module_disables_existing_loggers(tmp_path, workers):
    (tmp_path / "user_app.py").write_text(
        "from logging.config import dictConfig\nfrom card_referee.main import app\n"
        "dictConfig({'version': 1})"
    )
    command = COMMAND, "serve", "--app=user_app:app", f"--workers={workers}"
    with run_server(*command, cwd=tmp_path) as server:
        assert "No API key is required" in server.log
        assert "The fast path is off" in server.log


@pytest.mark.parametrize(
    ("file_name", "text", "expected_cause"),
    [
        ("log.json", None, "No such file"),
        *mark_system_cases(
            ("log.ini", None, "doesn't exist"),
            ("log.json", "{", "JSONDecodeError"),
            ("log.yaml", "a: [", "ParserError"),
            ("log.json", '{"version": 1, "formatters": {"a": {"()": "none.A"}}}', "'none.A'"),
        ),
    ],
)
def test_serve_exits_with_status_2_if_log_config_is_invalid(
    tmp_path, file_name, text, expected_cause
):
    if text:
        (tmp_path / file_name).write_text(text)
    command = [COMMAND, "serve", "--port=0", f"--log-config={file_name}"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=30)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert f"Cannot load --log-config {file_name!r}" in result.stderr
    assert expected_cause in result.stderr


@pytest.mark.parametrize("workers", [1, *mark_system_cases(2)])
def test_serve_logs_timestamp_on_every_line(tmp_path, workers):
    (tmp_path / "user_app.py").write_text(
        "import logging\nfrom card_referee.main import app\n"
        "logging.getLogger('library').warning('A library warning.')"
    )
    command = COMMAND, "serve", "--app=user_app:app", "--access-log", f"--workers={workers}"
    with run_server(*command, cwd=tmp_path) as server:
        assert send_raw_request(server, b"not HTTP\r\n\r\n")[0] == 400
        server.process.terminate()
        server.process.wait(30)
        log = server.log
    for expected in (server.url, "A library warning.", "GET /healthz", "Invalid HTTP", "Finished"):
        assert expected in log
    assert [line for line in log.splitlines() if not TIMESTAMP.match(line)] == []


@pytest.mark.parametrize("has_key", [True, *mark_system_cases(False)])
def test_serve_logs_docs_url_and_key_requirement_at_any_log_level(has_key):
    env = {"CARD_REFEREE_API_KEYS": "k1"} if has_key else {}
    with run_server(COMMAND, "serve", "--log-level=critical", env=env) as server:
        url_line, key_line, _ = server.log.splitlines()
    assert url_line.endswith(f"{server.url}/docs")
    assert ("No API key is required" not in key_line) == has_key
