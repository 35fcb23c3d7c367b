"""Checks text against an exercise's own format, for `--strict`. It evaluates nothing."""

import re

from ..rules.errors import RuleError, quote_value

EXERCISE_RANK = "(?:10|[2-9JQKA])"
_RANK_ONLY_CASE = re.compile(rf"\s*({EXERCISE_RANK}{{3}})\s+({EXERCISE_RANK}{{3}})\s*", re.ASCII)
_SUITED_HAND = re.compile(rf"\s*(?:[HSDC]{EXERCISE_RANK}\s*){{3}}", re.ASCII)
_RANKS_HINT = "2 to 10, J, Q, K or A"


def split_rank_only_case(line: str) -> list[str]:
    """Return the two hands of `line`, or raise `RuleError`."""
    if match := _RANK_ONLY_CASE.fullmatch(line):
        return [match[1], match[2]]
    raise _make_error(f"two hands of three ranks ({_RANKS_HINT}), such as 'KQ3 10Q9'", line)


def find_suited_hand_error(line: str) -> RuleError | None:
    if _SUITED_HAND.fullmatch(line):
        return None
    expected = f"three cards of a suit (H, S, D or C) and a rank ({_RANKS_HINT})"
    return _make_error(f"{expected}, such as 'HA S10 D3'", line)


def _make_error(expected: str, line: str) -> RuleError:
    message = f"With --strict, expected {expected}, got {quote_value(line.strip())}."
    return RuleError("invalid_field", message)
