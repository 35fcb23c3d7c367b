"""The `grade` command, which runs every case of an exercise and prints the report."""

import signal
import sys
from collections.abc import Sequence
from contextlib import closing

from ...rules.ruleset import TieBreak
from ..streams import configure_output, print_error, redirect_to_devnull
from .cases import build_cases
from .expected import compute_expected
from .process import StartError, run_solution
from .report import CaseResult, format_report

_CLEAR_LINE = f"\r{'':40}\r"


def run_grade(
    exercise: str, command: Sequence[str], tie_break: TieBreak, timeout_seconds: float
) -> int:
    """Grade the solution that `command` starts, and return the exit status."""
    configure_output()
    _convert_signals_to_interrupt()
    cases = build_cases(exercise, tie_break)
    results = []
    try:
        inputs = [case.input for case in cases]
        with closing(run_solution(command, inputs, timeout_seconds)) as runs:
            _show_progress(f"Running {len(cases)} cases")
            for index, run in runs:
                expected = compute_expected(exercise, inputs[index], tie_break)
                results.append(CaseResult(cases[index], expected, run))
                _show_progress(f"\rFinished {len(results)} of {len(cases)} cases")
    except StartError as error:
        _show_progress(_CLEAR_LINE)
        print_error(
            f"card-referee: Cannot start {command[0]!r}: {error}. Write the command after --,"
            " without quotes around it, as in -- ./solution or -- python3 solution.py."
        )
        return 2
    _show_progress(_CLEAR_LINE)
    try:
        print(format_report(results, len(cases), tie_break), flush=True)
    except BrokenPipeError:  # The exit status must still be the result.
        redirect_to_devnull(sys.stdout)
    return 0 if sum(result.has_passed for result in results) == len(cases) else 1


def _convert_signals_to_interrupt() -> None:
    """A solution has its own session, so only the grader can end it, as it does after Ctrl+C."""
    for name in ("SIGTERM", "SIGHUP", "SIGQUIT"):
        number = getattr(signal, name, None)  # Windows has only the first.
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)


def _show_progress(text: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        print(text, end="", file=sys.stderr, flush=True)
