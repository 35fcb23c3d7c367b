"""Compares a solution's runs with the expected output, and formats the report."""

import signal
from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

from ...rules.compare import VERDICTS
from ...rules.errors import pluralize_noun
from ...rules.ruleset import TieBreak
from .case import Case
from .expected import Expected, compute_expected
from .process import MAX_OUTPUT_BYTES, MAX_TIMEOUT_COUNT, Run

_MAX_FAILURE_COUNT = 5
_MAX_LINE_COUNT, _MAX_LINE_LENGTH = 6, 120
_LABEL_WIDTH = len("  Expected: ")


class CaseResult(NamedTuple):
    case: Case
    expected: Expected
    run: Run

    @property
    def has_passed(self) -> bool:
        expected_words = self.expected.output.encode().split()
        return not self.run.exceeded_limit and self.run.output.split() == expected_words


def format_report(results: Sequence[CaseResult], case_count: int, tie_break: TieBreak) -> str:
    """Return the first failures and a summary. Skipped cases have no item in `results`."""
    failures = [result for result in results if not result.has_passed]
    paragraphs = ["\n".join(_format_failure(failure)) for failure in _select_failures(failures)]
    if hint := _suggest_tie_break(results, tie_break):
        paragraphs.append(hint)
    if skipped_count := case_count - len(results):
        skipped = f"{skipped_count} {pluralize_noun('case', skipped_count)}"
        paragraphs.append(f"Stopped after {MAX_TIMEOUT_COUNT} timeouts, and skipped {skipped}.")
    paragraphs.append(f"{len(results) - len(failures)} of {case_count} cases passed")
    return "\n\n".join(paragraphs)


def _select_failures(failures: list[CaseResult]) -> list[CaseResult]:
    """Return the first failures, but repeat a description only if there is no other."""
    first_by_description: dict[str, CaseResult] = {}
    repeated = []
    for failure in failures:
        if first_by_description.setdefault(failure.case.description, failure) is not failure:
            repeated.append(failure)
    return [*first_by_description.values(), *repeated][:_MAX_FAILURE_COUNT]


def _format_failure(failure: CaseResult) -> Iterator[str]:
    case, expected, run = failure
    yield f"Failed: {case.description}"
    yield _format_field("Input", case.input.splitlines())
    yield _format_field("Expected", expected.output.splitlines())
    lines = _escape_lines(run.output) or ["(no output)"]
    if len(lines) > _MAX_LINE_COUNT:
        lines[_MAX_LINE_COUNT:] = ["..."]
    yield _format_field("Actual", lines)
    yield _format_field("Reason", [expected.reason])
    if ending := _describe_abnormal_ending(run):
        yield _format_field("Program", [ending])
    if (ending or not run.output) and (error_lines := _escape_lines(run.error_output)):
        yield _format_field("Stderr", error_lines[-_MAX_LINE_COUNT:])


def _format_field(label: str, lines: list[str]) -> str:
    return f"  {label}:".ljust(_LABEL_WIDTH) + f"\n{' ' * _LABEL_WIDTH}".join(lines)


def _escape_lines(output: bytes) -> list[str]:
    """Return the lines of a program's output, in a form that cannot control a terminal."""
    lines = []
    for raw_line in output.rstrip().splitlines():
        text = raw_line.decode(errors="backslashreplace")
        line = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
        lines.append(line if len(line) <= _MAX_LINE_LENGTH else f"{line[:_MAX_LINE_LENGTH]}...")
    return lines


def _describe_abnormal_ending(run: Run) -> str | None:
    if run.exceeded_limit == "time":
        return "It did not exit within the timeout."
    if run.exceeded_limit == "output":
        return f"It wrote more than {MAX_OUTPUT_BYTES:,} bytes of output."
    if run.exit_status and run.exit_status < 0:
        return f"It was ended by signal {-run.exit_status} ({signal.strsignal(-run.exit_status)})."
    return f"It ended with exit status {run.exit_status}." if run.exit_status else None


def _suggest_tie_break(results: Sequence[CaseResult], tie_break: TieBreak) -> str | None:
    """Return a hint if the other tie-break leaves less than a tenth as many wrong winners."""
    (other,) = {*get_args(TieBreak)} - {tie_break}
    wrong_count = other_wrong_count = 0
    for case, expected, run in results:
        actual_verdict = _find_verdict(run.output)
        expected_verdict = _find_verdict(expected.output.encode())
        if actual_verdict and expected_verdict:
            other_output = compute_expected("suited", case.input, other).output
            wrong_count += actual_verdict != expected_verdict
            other_wrong_count += actual_verdict != _find_verdict(other_output.encode())
    if other_wrong_count * 10 >= wrong_count:
        return None
    return (
        f'The solution appears to read "rank first, then suit" in the other way: it has'
        f" {wrong_count} wrong winners now, and {other_wrong_count} with --tie-break {other}."
    )


def _find_verdict(output: bytes) -> str | None:
    """Return the verdict of a valid suited comparison that `output` starts with, if any."""
    text = b" ".join(output.split(maxsplit=3)[:3])
    return next(
        (verdict for verdict in VERDICTS.values() if text.startswith(verdict.encode())), None
    )
