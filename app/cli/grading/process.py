"""Runs a solution once for each input, with limits on its time and its output."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from subprocess import PIPE, Popen
from typing import IO, Literal, cast

MAX_TIMEOUT_COUNT = 3
MAX_OUTPUT_BYTES = 16 * 2**10
_MAX_ERROR_OUTPUT_BYTES = 2**10
_READ_BYTES = 2**20  # One read empties a pipe.
_POLL_INTERVAL_SECONDS = 0.001
_NOT_FOUND_HINT = " Write the command without quotes, as in ./solution or python3 solution.py."
_EXIT_SIGNAL_NAMES = "SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"


@dataclass
class Run:
    """What a solution did with one input."""

    output: bytes = b""
    error_output: bytes = b""  # Only its end.
    exit_status: int | None = None  # Negative for a signal, and None if the process was stopped.
    exceeded_limit: Literal["time", "output"] | None = None


class StartError(Exception):
    """The solution's command cannot be started."""


def run_solution(
    command: Sequence[str],
    inputs: Sequence[str],
    timeout_seconds: float,
    report_progress: Callable[[int], None],
) -> dict[int, Run]:
    """Run `command` on all cores, and return the run for each index of `inputs`.

    The remaining inputs are skipped after `MAX_TIMEOUT_COUNT` timeouts. `report_progress` receives
    the number of finished runs. Raises `StartError`, or `KeyboardInterrupt` after an exit signal.
    """
    runs: dict[int, Run] = {}
    processes: dict[int, _Process] = {}
    pending_inputs, timeout_count = enumerate(inputs), 0
    core_count = os.process_cpu_count() or 1
    with _defer_exit_signals() as signals:
        try:
            while len(runs) < len(inputs) and timeout_count < MAX_TIMEOUT_COUNT and not signals:
                for index, text in islice(pending_inputs, core_count - len(processes)):
                    processes[index] = _Process(command, text, timeout_seconds)
                time.sleep(_POLL_INTERVAL_SECONDS)
                for index, process in list(processes.items()):
                    if run := process.poll():
                        processes.pop(index).close()
                        runs[index] = run
                        timeout_count += run.exceeded_limit == "time"
                        report_progress(len(runs))
        finally:
            for process in processes.values():
                process.close()
    return runs


class _Process:
    """A run in progress. It is polled, because a child of the solution can keep its pipes open."""

    def __init__(self, command: Sequence[str], text: str, timeout_seconds: float) -> None:
        try:
            popen = Popen(command, 0, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True)
        except OSError as error:
            hint = _NOT_FOUND_HINT if isinstance(error, FileNotFoundError) else ""
            raise StartError(f"Cannot start {command[0]!r}: {error.strerror}.{hint}") from None
        self._popen, self._run = popen, Run()
        self._deadline = time.monotonic() + timeout_seconds
        stdin, self._stdout, self._stderr = (
            cast(IO[bytes], pipe) for pipe in (popen.stdin, popen.stdout, popen.stderr)
        )
        os.set_blocking(self._stdout.fileno(), False)
        os.set_blocking(self._stderr.fileno(), False)
        # The input fits in the pipe. The write fails if the process has already exited.
        with suppress(OSError), stdin:
            stdin.write(text.encode())

    def poll(self) -> Run | None:
        """Read the new output, and return the run if it has ended or has exceeded a limit."""
        run = self._run
        run.exit_status = self._popen.poll()  # This precedes the reads, so no output is lost.
        run.output += self._stdout.read(_READ_BYTES) or b""
        run.error_output += self._stderr.read(_READ_BYTES) or b""
        run.error_output = run.error_output[-_MAX_ERROR_OUTPUT_BYTES:]
        if len(run.output) > MAX_OUTPUT_BYTES:
            run.output, run.exceeded_limit = run.output[:MAX_OUTPUT_BYTES], "output"
        elif run.exit_status is None and time.monotonic() >= self._deadline:
            run.exceeded_limit = "time"
        return run if run.exit_status is not None or run.exceeded_limit else None

    def close(self) -> None:
        """Kill the process and its children, and close its pipes."""
        with self._popen:
            if sys.platform == "win32":  # Windows has no process group that can be killed.
                self._popen.kill()
            else:
                with suppress(ProcessLookupError, PermissionError):  # The group may have ended.
                    os.killpg(self._popen.pid, signal.SIGKILL)


@contextmanager
def _defer_exit_signals() -> Iterator[list[int]]:
    """Yield a list that receives the exit signals, and raise `KeyboardInterrupt` after the block.

    A solution has its own session, so only the grader can end it. An exception at an arbitrary
    point, such as directly after its start, would leave it running.
    """
    received_signals: list[int] = []
    previous_handlers = {
        number: signal.signal(number, lambda number, _: received_signals.append(number))
        for number in signal.Signals
        if number.name in _EXIT_SIGNAL_NAMES and signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield received_signals
    finally:
        for number, handler in previous_handlers.items():
            signal.signal(number, handler)
    if received_signals:
        raise KeyboardInterrupt
