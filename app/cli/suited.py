"""The `suited` command. A case is hand A and hand B, on one line or on two."""

import sys

from ..rules import compare
from ..rules.errors import RuleError
from ..rules.ruleset import TieBreak
from ..rules.showdown import ShowdownResult
from . import strict
from .lines import NumberedLines, read_cases
from .output import print_line_error, report_invalid_case, write_showdown_explanation
from .suited_input import CaseReader, parse_hand, parse_hand_or_row, skip_title


def run_suited(
    lines: NumberedLines, tie_break: TieBreak, language: str | None, *, is_strict: bool
) -> int:
    """Write the result of each case, and return the exit status.

    `language` is the language of the explanations, or `None` for no explanations.
    """

    def report_error(line_number: int, error: RuleError) -> None:
        report_invalid_case(
            compare.INVALID_VERDICT,
            line_number,
            error,
            explain=language is not None,
            other_command="rank-only",
        )

    if is_strict:
        reader = CaseReader(lambda line: [strict.find_suited_hand_error(line) or parse_hand(line)])
        cases = reader.read_cases(lines)
    else:
        reader = CaseReader(parse_hand_or_row)
        cases = read_cases(skip_title(lines), reader.read_cases)
    for (line_number_a, hand_a), (line_number_b, hand_b) in cases:
        if isinstance(hand_a, RuleError):
            report_error(line_number_a, hand_a)
            if isinstance(hand_b, RuleError) and line_number_b != line_number_a:
                print_line_error(line_number_b, hand_b.message)
        elif isinstance(hand_b, RuleError):
            report_error(line_number_b, hand_b)
        else:
            result = compare.compare_suited(hand_a, hand_b, tie_break)
            _write_result(result)
            if language:
                catalog = compare.SUITED_GAME.catalogs[language]
                write_showdown_explanation(line_number_a, result, catalog)
    return 1 if reader.has_pairing_error else 0


def _write_result(result: ShowdownResult) -> None:
    a1, a2, a3 = result.hands[0].plays_as
    b1, b2, b3 = result.hands[1].plays_as
    sys.stdout.write(
        f"{compare.VERDICTS[compare.get_result_code(result)]}\n"
        f"A: {a1.name} {a2.name} {a3.name}\nB: {b1.name} {b2.name} {b3.name}\n"
    )
