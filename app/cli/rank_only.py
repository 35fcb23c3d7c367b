"""The `rank-only` command. Each line has two hands."""

import sys
from functools import lru_cache

from ..rules import compare
from ..rules.errors import RuleError, quote_value
from ..rules.games import RANK_ONLY_GAME
from ..rules.notation import RANK_ONLY_PARSER
from . import strict
from .lines import NumberedLines, make_line_length_error, read_cases
from .output import report_invalid_case, write_showdown_explanation
from .splitting import split_at_separator, split_at_wide_space, split_cells, split_six_words


def run_rank_only(lines: NumberedLines, language: str | None, *, is_strict: bool) -> int:
    """Write the result of each case, and return the exit status.

    `language` is the language of the explanations, or `None` for no explanations.
    """
    # The cache doubles the throughput: there are only 2,197 sequences of three ranks.
    parse_hand = lru_cache(maxsize=8192)(compare.parse_rank_only_hand)
    split_hands = strict.split_rank_only_case if is_strict else _split_hands
    if not is_strict:  # Each line is one case, so this only handles the case count.
        lines = read_cases(lines, parse_cases=iter, is_hand=_is_hand)
    for line_number, line in lines:
        try:
            if line is None:
                raise make_line_length_error()
            first_hand, second_hand = split_hands(line)
            result = compare.compare_rank_only(parse_hand(first_hand), parse_hand(second_hand))
        except RuleError as error:
            report_invalid_case(
                str(compare.INVALID_CODE),
                line_number,
                error,
                explain=language is not None,
                other_command="suited",
            )
            continue
        sys.stdout.write(f"{compare.get_result_code(result)}\n")
        if language:
            write_showdown_explanation(line_number, result, RANK_ONLY_GAME.catalogs[language])
    return 0


def _is_hand(digits: str) -> bool:
    return RANK_ONLY_PARSER.can_parse(digits) and RANK_ONLY_PARSER.count_cards(digits) == 3


def _split_hands(line: str) -> list[str]:
    words = line.split()
    if len(words) == 2 and words[0].isalnum() and words[1].isalnum():
        return words
    line = line.strip()
    for split in (split_cells, split_at_separator, split_six_words, split_at_wide_space):
        if hands := split(line):
            return hands
    message = f"Expected two hands, such as 'KQ3 3Q9', got {quote_value(line)}."
    raise RuleError("invalid_field", message)
