"""The `grade` command, which runs every case of an exercise and prints the report."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from ...rules.ruleset import TieBreak
from ..streams import configure_output, print_error, redirect_to_devnull
from .cases import build_cases
from .expected import compute_expected
from .process import StartError, run_solution
from .report import CaseResult, format_report

_PROGRESS_WIDTH = 30


def run_grade(
    exercise: str, command: Sequence[str], tie_break: TieBreak, timeout_seconds: float
) -> int:
    """Grade the solution that `command` starts, and return the exit status."""
    configure_output()
    cases = build_cases(exercise, tie_break)
    inputs = [case.input for case in cases]
    try:
        with _show_progress(len(cases)) as report_progress:
            runs = run_solution(command, inputs, timeout_seconds, report_progress)
    except StartError as error:
        print_error(f"card-referee: {error}")
        return 2
    results = [
        CaseResult(case, compute_expected(exercise, case.input, tie_break), runs[index])
        for index, case in enumerate(cases)
        if index in runs
    ]
    try:
        print(format_report(results, len(cases), tie_break), flush=True)
    except BrokenPipeError:  # The exit status must still be the result.
        redirect_to_devnull(sys.stdout)
    return 0 if sum(result.has_passed for result in results) == len(cases) else 1


@contextmanager
def _show_progress(case_count: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that shows the number of finished cases, if standard error is a terminal."""

    def write_line(text: str) -> None:
        if sys.stderr and sys.stderr.isatty():
            print(f"\r{text:{_PROGRESS_WIDTH}}\r", end="", file=sys.stderr, flush=True)

    def report_progress(finished_count: int) -> None:
        write_line(f"Finished {finished_count} of {case_count} cases")

    report_progress(0)
    try:
        yield report_progress
    finally:
        write_line("")
