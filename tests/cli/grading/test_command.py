"""Tests of `grade` with real processes, including programs that misbehave."""

import os
import pty
import re
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from card_referee.cli.grading.process import run_solution
from tests.cli.samples import run_shell_command
from tests.utils.server import COMMAND, wait_until
from tests.web.sockets import linux_only

# awk starts ten times as fast as Python.
FULL_HOUSE_SOLUTION = """
NR == 1 { max_sum = $2 }
NR == 2 { for (i = 1; i <= NF; i++) counts[$i]++ }
END {
    split("1 13 12 11 10 9 8 7 6 5 4 3 2", values)
    for (i = 1; i <= 13; i++) for (j = 1; j <= 13; j++) {
        triple = values[i]; pair = values[j]
        if (i != j && counts[triple] > 2 && counts[pair] > 1 && 3 * triple + 2 * pair <= max_sum) {
            print triple, pair; exit
        }
    }
    print 0, 0
}
"""


def test_grade_passes_correct_solution():
    actual = run_shell_command(f"card-referee grade full-house -- awk -- '{FULL_HOUSE_SOLUTION}'")
    assert re.fullmatch(r"(\d{3}) of \1 cases passed\n", actual.stdout)
    assert (actual.stderr, actual.exit_status) == ("", 0)


def test_grade_keeps_failure_status_if_output_pipe_is_closed():
    actual = run_shell_command("set -o pipefail; card-referee grade rank-only -- true | true")
    assert (actual.stderr, actual.exit_status) == ("", 1)


@pytest.mark.parametrize(
    ("program", "expected_cause"),
    [("'python3 solution.py'", "without quotes"), ("/dev/null", "Permission denied.\n")],
)
def test_grade_exits_with_status_2_if_command_cannot_start(program, expected_cause):
    actual = run_shell_command(f"card-referee grade rank-only -- {program}")
    assert (actual.stdout, actual.stderr.count("\n"), actual.exit_status) == ("", 1, 2)
    assert expected_cause in actual.stderr


def test_grade_stops_after_three_timeouts():
    actual = run_shell_command("card-referee grade rank-only --timeout 0.1 -- sleep 100")
    assert "It did not exit within the timeout." in actual.stdout
    assert re.search(r"3 timeouts, and skipped \d+ cases.\n\n0 of \d+ cases passed", actual.stdout)
    assert actual.exit_status == 1


def is_running(process_id):
    with suppress(FileNotFoundError, ProcessLookupError):
        return ") Z " not in Path(f"/proc/{process_id}/stat").read_text()
    return False


def run_script(script, timeout_seconds=20):
    return run_solution(["sh", "-c", script], ["input\n"], timeout_seconds, print)[0]


@linux_only
@pytest.mark.parametrize(
    ("ending", "timeout_seconds", "expected_limit"),
    [("", 20, None), ("yes", 20, "output"), ("trap '' TERM; yes >&2", 0.5, "time")],
)
def test_run_solution_ends_child_that_holds_pipes(ending, timeout_seconds, expected_limit):
    run = run_script(f"sleep 100 & echo $!; {ending}", timeout_seconds)
    assert run.exceeded_limit == expected_limit
    assert len(run.output) + len(run.error_output) < 20_000
    wait_until(lambda: not is_running(int(run.output.split()[0])))


def test_run_solution_returns_bytes_and_signal_of_crash():
    run = run_script(r"cat; printf '\264\355'; seq 9999 >&2; kill -SEGV $$")
    assert (run.output, run.exit_status) == (b"input\n\xb4\xed", -signal.SIGSEGV)
    assert run.error_output.endswith(b"9998\n9999\n")


@linux_only
@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_grade_runs_on_all_cores_and_ends_them_after_signal(tmp_path, signal_number):
    (id_file := tmp_path / "ids").touch()
    script = f"sleep 100 & echo $! $$ >> {id_file}; wait"
    command = ["env", "--default-signal", COMMAND, "grade", "rank-only", "--", "sh", "-c", script]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        wait_until(lambda: id_file.read_text().count("\n") == os.process_cpu_count())
        process.send_signal(signal_number)
        assert (process.communicate(timeout=5)[1], process.returncode) == (b"", 130)
    wait_until(lambda: not any(map(is_running, id_file.read_text().split())))


def test_grade_shows_progress_on_terminal():
    controller, terminal = pty.openpty()
    command = [COMMAND, "grade", "rank-only", "--timeout=0.1", "--", "sleep", "100"]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, timeout=30)
    os.write(terminal, b"end")
    progress = b""
    while not progress.endswith(b"end"):
        progress += os.read(controller, 4096)
    os.close(terminal)
    os.close(controller)
    assert re.search(rb"\rFinished 3 of \d+ cases.*\r +\rend", progress)
