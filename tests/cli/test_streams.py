"""Tests of the commands as processes: files, pipes, terminals and memory use."""

import io
import os
import pty
import re
import subprocess
import sys
import tracemalloc
from importlib.metadata import version

import pytest

from card_referee.cli.lines import read_lines
from card_referee.cli.main import main
from card_referee.cli.rank_only import run_rank_only
from tests.cli.samples import VALID_SAMPLES, run_shell_command
from tests.utils.server import COMMAND, run_server


@pytest.mark.parametrize("command", VALID_SAMPLES)
def test_cli_stops_at_invalid_utf_8_after_writing_earlier_results(run_cli, command):
    text, expected = VALID_SAMPLES[command]
    line_number = 100 * text.count("\n") + 1
    expected_stderr = (
        f"card-referee: line {line_number}: Expected UTF-8 text, got the invalid byte 0xBA."
        " Save the input as UTF-8.\n"
    )
    content = text.encode() * 100 + "红桃".encode("gbk") + text.encode()
    assert run_cli(command, content=content) == (expected * 100, expected_stderr, 1)
    actual = run_cli(command, content=text.encode("utf-16"))
    assert (actual.stdout, actual.exit_status) == ("", 1)


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("missing.txt", "No such file"),
        (".", "directory"),
        (">&-", "output is closed"),
        ("<&-", "input is closed"),
    ],
)
def test_cli_reports_unopenable_stream_in_one_line(arguments, expected_message):
    stdout, stderr, exit_status = run_shell_command(f"card-referee rank-only {arguments}")
    assert (stdout, exit_status) == ("", 1)
    assert re.fullmatch(f"card-referee: .*{expected_message}.*\n", stderr)


@pytest.mark.parametrize("redirection", ["2>&-", "2> >(true)", "2>/dev/full"])
def test_cli_writes_results_when_stderr_fails(redirection):
    content = "1KQ 3Q9\nKQ3 3Q9\n" * 3000
    assert run_shell_command(
        f"PYTHONUNBUFFERED= card-referee rank-only {redirection}", content
    ) == (
        "-2\n1\n" * 3000,
        "",
        0,
    )


def test_cli_exits_silently_on_broken_pipe():
    actual = run_shell_command("yes 'KQ3 3Q9' | card-referee rank-only | head -1")
    assert (actual.stdout, actual.stderr) == ("1\n", "")


@pytest.mark.parametrize(("filename", "exit_status"), [(None, 0), ("a?.txt", 1)])
def test_cli_treats_einval_as_broken_pipe_unless_it_has_filename(filename, exit_status):
    script = f"""
import errno
from card_referee.cli import main as cli
def raise_einval(*_, **__): raise OSError(errno.EINVAL, "Invalid argument", {filename!r})
cli.run_rank_only = raise_einval
raise SystemExit(cli.main())
"""
    command = [sys.executable, "-c", script, "rank-only"]
    process = subprocess.run(command, input=b"", capture_output=True, timeout=30)
    assert (process.returncode, bool(process.stderr)) == (exit_status, bool(exit_status))


def test_cli_reads_replaced_sys_stdin(monkeypatch, capfd):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"KQ3 3Q9\n")))
    monkeypatch.setattr(sys, "argv", ["card-referee", "rank-only"])
    assert (main(), capfd.readouterr().out) == (0, "1\n")


def test_package_runs_as_module():
    command = sys.executable, "-m", "card_referee"
    process = subprocess.run(
        [*command, "full-house"], input=b"9 34\n", capture_output=True, timeout=30
    )
    assert (process.stdout, process.returncode) == (b"error\n", 1)
    with run_server(*command, "serve", "--workers=2") as server:
        assert "Started parent process" in server.log


@pytest.mark.parametrize("is_terminal", [True, False], ids=["terminal", "pipe"])
def test_cli_writes_each_result_before_reading_next_case(is_terminal):
    write_fd, read_fd = pty.openpty() if is_terminal else os.pipe()[::-1]
    command = [COMMAND, "rank-only"]
    if sys.platform == "linux":
        command = ["timeout", "20", *command]
    with subprocess.Popen(command, stdin=read_fd, stdout=subprocess.PIPE) as process:
        try:
            for line, expected in ((b"KQ3 3Q9\n", b"1\n"), (b"632 74J\n", b"-1\n")):
                os.write(write_fd, line)
                assert process.stdout.readline() == expected
        finally:
            process.terminate()
            os.close(write_fd)
            os.close(read_fd)


def test_cli_waits_for_non_blocking_stdin():
    read_fd, write_fd = os.pipe()
    os.set_blocking(read_fd, False)
    with (
        subprocess.Popen([COMMAND, "rank-only"], stdin=read_fd, stdout=subprocess.PIPE) as process,
        os.fdopen(write_fd, "wb", buffering=0) as stdin,
    ):
        os.close(read_fd)
        for _ in range(3):
            stdin.write(b"KQ3 3Q9\n")
            assert process.stdout.readline() == b"1\n"
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(timeout=0.2)
    assert process.returncode == 0


@pytest.mark.parametrize("stream_name", ["stdout", "stderr"])
def test_cli_loses_no_line_of_non_blocking_output(tmp_path, stream_name):
    case_count = 2000  # The output exceeds the capacity of a pipe.
    input_path = tmp_path / "cases.txt"
    input_path.write_text("1KQ 3Q9\n" * case_count)
    read_fd, write_fd = os.pipe()
    os.set_blocking(write_fd, False)
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, stream_name: write_fd}
    with (
        subprocess.Popen([COMMAND, "rank-only", "--explain", input_path], **streams) as process,
        os.fdopen(read_fd, "rb") as output,
    ):
        os.close(write_fd)
        output.peek()
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(timeout=0.5)
        assert output.read().count(b"'1KQ'") == case_count
    assert process.returncode == 0


def test_cli_memory_does_not_grow_with_input(tmp_path, capfd):
    input_path = tmp_path / "cases.txt"
    input_path.write_text("KQ3 3Q9\n" * 30_000 + "K" * 5_000_000)
    tracemalloc.start()
    with input_path.open() as source:
        run_rank_only(read_lines(source, is_strict=False), None, is_strict=False)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert capfd.readouterr().out == "1\n" * 30_000 + "-2\n"
    assert peak_bytes < 1_000_000


def test_help_examples_match_actual_output():
    examples = re.findall(
        r"  \$ (.*)\n((?:  .*\n)+)", run_shell_command("card-referee --help").stdout
    )
    assert len(examples) == 3
    for command_line, expected in examples:
        assert run_shell_command(command_line).stdout.split() == expected.split()
    assert (
        run_shell_command("card-referee --version").stdout
        == f"card-referee {version('card-referee')}\n"
    )


def test_cli_does_not_import_web_stack_or_numpy():
    script = "import sys, card_referee.cli.main; print(*sys.modules)"
    module_names = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "card_referee.cli.suited" in module_names
    assert not {"numpy", "pydantic", "fastapi", "uvicorn"} & set(module_names)
