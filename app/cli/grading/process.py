"""Runs a solution once for each input, with limits on its time and its output."""

import os
import signal
import sys
import time
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from subprocess import PIPE, Popen
from threading import Event
from typing import Literal

MAX_TIMEOUT_COUNT = 3
MAX_OUTPUT_BYTES = 16 * 2**10
_MAX_ERROR_OUTPUT_BYTES = 2**10
_READ_BYTES = 2**20  # One read empties a pipe.
_POLL_INTERVAL_SECONDS = 0.001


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
    command: Sequence[str], inputs: Sequence[str], timeout_seconds: float
) -> Generator[tuple[int, Run]]:
    """Run `command` on all cores, and yield the index of each input with its run, in order.

    The remaining inputs are skipped after `MAX_TIMEOUT_COUNT` timeouts. Closing the generator ends
    every process. Raises `StartError`.
    """
    stop_event = Event()
    timed_out_inputs: list[str] = []

    def run_input(text: str) -> Run | None:
        if stop_event.is_set():
            return None
        run = _run_once(command, text, timeout_seconds, stop_event)
        if run and run.exceeded_limit == "time":
            timed_out_inputs.append(text)
            if len(timed_out_inputs) >= MAX_TIMEOUT_COUNT:
                stop_event.set()
        return run

    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        try:
            for index, run in enumerate(pool.map(run_input, inputs)):
                if run:
                    yield index, run
        finally:
            stop_event.set()


def _run_once(
    command: Sequence[str], text: str, timeout_seconds: float, stop_event: Event
) -> Run | None:
    """Return the run, or `None` if `stop_event` interrupted it."""
    try:
        process = Popen(command, 0, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True)
    except OSError as error:
        raise StartError(error.strerror) from None
    with process:
        try:
            assert process.stdin
            # The input fits in the pipe. The write fails if the process has already exited.
            with suppress(OSError), process.stdin:
                process.stdin.write(text.encode())
            return _watch_process(process, time.monotonic() + timeout_seconds, stop_event)
        finally:
            _kill_process_group(process)


def _watch_process(process: Popen[bytes], deadline: float, stop_event: Event) -> Run | None:
    """Poll `process` instead of waiting for the end of its pipes, which a child can keep open."""
    assert process.stdout
    assert process.stderr
    for pipe in (process.stdout, process.stderr):
        os.set_blocking(pipe.fileno(), False)
    run = Run()
    while not stop_event.wait(_POLL_INTERVAL_SECONDS):
        run.exit_status = process.poll()  # This precedes the reads, so that no output is lost.
        run.output += process.stdout.read(_READ_BYTES) or b""
        run.error_output += process.stderr.read(_READ_BYTES) or b""
        run.error_output = run.error_output[-_MAX_ERROR_OUTPUT_BYTES:]
        if len(run.output) > MAX_OUTPUT_BYTES:
            run.output, run.exceeded_limit = run.output[:MAX_OUTPUT_BYTES], "output"
        elif run.exit_status is None and time.monotonic() >= deadline:
            run.exceeded_limit = "time"
        if run.exit_status is not None or run.exceeded_limit:
            return run
    return None


def _kill_process_group(process: Popen[bytes]) -> None:
    if sys.platform == "win32":  # Windows has no process group that can be killed.
        process.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):  # The group may have ended.
            os.killpg(process.pid, signal.SIGKILL)
