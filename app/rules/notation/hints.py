"""Hints for common mistakes in card notation."""

import re
from collections.abc import Callable

from ..cards import ACE, RANK_NAMES
from ..errors import quote_value
from .tokens import ENGLISH_RANKS, SUIT_WORDS, UNICODE_KNIGHTS, normalize_text

# Numbers that many programs use for these ranks, but that others use differently.
AMBIGUOUS_RANK_NUMBERS: dict[str | int, int] = {1: ACE, 11: 11, 12: 12, 13: 13, 14: ACE}
AMBIGUOUS_RANK_NUMBERS |= {str(number): rank for number, rank in AMBIGUOUS_RANK_NUMBERS.items()}

_INTENDED_RANKS = AMBIGUOUS_RANK_NUMBERS | {"0": 10}
_MAX_HINTED_LENGTH = 128  # A string in a card object has no length limit, and a hint reparses it.
_DIGITS = re.compile(r"(?!0[SHDC])\d+")  # 0H is a valid ten.


def get_token_hint(raw_token: str | int, can_parse: Callable[[str], object]) -> str:
    """Return a sentence to append to the error for `raw_token`, or "" if no hint applies.

    A correction is suggested only if `can_parse` accepts the corrected token.
    """
    text = normalize_text(raw_token) if isinstance(raw_token, str) else quote_value(raw_token)
    if len(text) > _MAX_HINTED_LENGTH:
        return ""
    if not UNICODE_KNIGHTS.isdisjoint(text):
        return " This character is a knight, which is not in a standard deck."
    rank_text, _, suit_text = text.partition(" OF ")
    is_unknown_suit = suit_text.isalpha() and suit_text not in SUIT_WORDS
    if is_unknown_suit and can_parse(f"{rank_text} OF SPADES"):
        return " The suits are spades, hearts, diamonds and clubs."
    return _get_rank_number_hint(text, can_parse)


def _get_rank_number_hint(text: str, can_parse: Callable[[str], object]) -> str:
    if text.startswith("-"):  # A negative number is not a rank in any program.
        return ""
    intended_ranks = {
        number: _INTENDED_RANKS[number]
        for number in _DIGITS.findall(text)
        if number in _INTENDED_RANKS and not can_parse(number)
    }
    rank_names = {number: RANK_NAMES[rank] for number, rank in intended_ranks.items()}
    corrected_text = _DIGITS.sub(lambda match: rank_names.get(match[0], match[0]), text)
    if not intended_ranks or not can_parse(corrected_text):
        return ""
    number, rank = next(iter(intended_ranks.items()))
    return f" If {number} is the {ENGLISH_RANKS[rank]}, write {RANK_NAMES[rank]}."
