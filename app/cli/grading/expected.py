"""Gets the expected output of a case from the command that implements its exercise."""

from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from typing import NamedTuple

from ...rules.ruleset import TieBreak
from ..full_house import run_full_house
from ..lines import read_lines
from ..rank_only import run_rank_only
from ..suited import run_suited


class Expected(NamedTuple):
    output: str
    reason: str  # As `--explain` gives it.


def compute_expected(exercise: str, text: str, tie_break: TieBreak) -> Expected:
    lines = read_lines(StringIO(text), is_strict=True)
    with redirect_stdout(StringIO()) as stream, redirect_stderr(StringIO()):
        if exercise == "rank-only":
            run_rank_only(lines, "en", is_strict=True)
        elif exercise == "suited":
            run_suited(lines, tie_break, "en", is_strict=True)
        else:
            run_full_house(lines, "en")
    output, _, explanation = stream.getvalue().partition("# line ")
    reason = explanation.partition(": ")[2].strip()
    return Expected(output, reason.replace("With --strict, expected", "Expected", 1))
