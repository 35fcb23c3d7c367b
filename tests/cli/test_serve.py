"""Tests of the options of the `serve` command, and of their environment variables."""

import sys

import pytest

from card_referee.cli.main import main
from card_referee.web import server
from tests.utils.docs import extract_table

VARIABLE_NAMES_BY_FLAG = {
    flag.strip("`"): variable_name.strip("`")
    for flag, variable_name, _ in extract_table("deployment", "| Flag |")
    if flag.startswith("`")
}
DEFAULT_SETTINGS = {
    "app": None,
    "host": "127.0.0.1",
    "port": 8000,
    "workers": 1,
    "keep_alive_timeout": 75,
    "log_level": None,
    "log_format": "text",
    "log_config": None,
    "access_log": False,
}


@pytest.fixture
def run_serve(monkeypatch):
    """Return a function that runs `serve` with a stub server, and returns the server's settings."""

    def run_serve(*arguments):
        monkeypatch.setattr(sys, "argv", ["card-referee", "serve", *arguments])
        return main()

    for variable_name in VARIABLE_NAMES_BY_FLAG.values():
        monkeypatch.setenv(variable_name, "")  # An empty variable is treated as unset.
    monkeypatch.setattr(server, "serve", dict)
    return run_serve


@pytest.mark.parametrize(
    ("flag", "raw_value", "expected_value"),
    [
        ("--app", "user_module:app", "user_module:app"),
        ("--host", "::", "::"),
        *(("--port", str(port), port) for port in (0, 65535)),
        *(("--workers", str(worker_count), worker_count) for worker_count in (1, 256)),
        *(("--keep-alive-timeout", str(seconds), seconds) for seconds in (1, 86_400)),
        ("--log-config", "logging.json", "logging.json"),
        ("--log-level", "DEBUG", "debug"),
        ("--log-format", "JSON", "json"),
        *(("--access-log", raw_value, True) for raw_value in ("on", "1", "True")),
        *(("--access-log", raw_value, False) for raw_value in ("OFF", "0", "false")),
    ],
)
def test_serve_prefers_flag_to_variable_and_variable_to_default(
    run_serve, monkeypatch, flag, raw_value, expected_value
):
    expected = DEFAULT_SETTINGS | {flag.removeprefix("--").replace("-", "_"): expected_value}
    assert run_serve() == DEFAULT_SETTINGS
    monkeypatch.setenv(VARIABLE_NAMES_BY_FLAG[flag], raw_value)
    assert run_serve() == expected
    monkeypatch.setenv(VARIABLE_NAMES_BY_FLAG[flag], "other")
    assert run_serve(flag, raw_value) == expected


def test_serve_accepts_access_log_flag_without_value(run_serve):
    assert run_serve("--access-log")["access_log"] is True


@pytest.mark.parametrize(
    ("argument", "expected_message"),
    [
        ("--port=65536", "an integer from 0 to 65535, got '65536'\n"),
        ("--workers=0", "an integer from 1 to 256, got '0'\n"),
        ("--keep-alive-timeout=0", "an integer from 1 to 86400, got '0'\n"),
        ("--workers=two", "got 'two'"),
        ("--access-log=yes", "one of true, 1, on, false, 0, off, got 'yes'\n"),
    ],
)
def test_serve_rejects_invalid_option_value(run_serve, capsys, argument, expected_message):
    with pytest.raises(SystemExit) as exit_info:
        run_serve(argument)
    assert exit_info.value.code == 2
    assert expected_message in capsys.readouterr().err


def test_serve_rejects_json_log_format_with_log_config(run_serve, monkeypatch, capsys):
    monkeypatch.setenv("CARD_REFEREE_LOG_FORMAT", "json")
    assert run_serve("--log-config=log.ini") == 2
    assert "--log-format json conflicts with --log-config" in capsys.readouterr().err
    assert run_serve("--log-config=log.ini", "--log-format=text")["log_config"] == "log.ini"


def test_serve_help_names_every_flag_and_variable(run_serve, capsys):
    with pytest.raises(SystemExit) as exit_info:
        run_serve("--help")
    help_text = capsys.readouterr().out
    expected_names = [
        *VARIABLE_NAMES_BY_FLAG,
        *VARIABLE_NAMES_BY_FLAG.values(),
        "CARD_REFEREE_API_KEYS",
        "CARD_REFEREE_API_KEYS_FILE",
    ]
    assert exit_info.value.code == 0
    assert [name for name in expected_names if name not in help_text] == []
