"""Parsing and formatting of a minimum hand: a category or three cards."""

import re

from ..errors import RuleError, WrongNotationError, quote_value
from ..ruleset import CATEGORIES, MinHand
from ..validation import validate_card_count, validate_unique_cards
from . import RANK_ONLY_PARSER, SUITED_PARSER
from .hints import get_token_hint
from .parser import convert_to_list

_EXPECTED_VALUE = f'a category ({", ".join(CATEGORIES)}) or three cards ("Qs 6h 4d" or "Q 6 4")'


def parse_min_hand(raw_value: object) -> MinHand:
    if isinstance(raw_value, str):
        name = re.sub(r"[ -]", "_", raw_value.strip().lower())
        if name in CATEGORIES:
            return name
    else:
        raw_value = convert_to_list(raw_value)  # An iterator could not be parsed twice.
    try:
        try:
            hand = RANK_ONLY_PARSER.parse_hand(raw_value)
        except WrongNotationError:
            hand = SUITED_PARSER.parse_hand(raw_value)
        validate_card_count(len(hand), 3)
    except RuleError as error:
        raise RuleError(error.kind, _format_error(error, raw_value)) from None
    validate_unique_cards(hand)
    return hand


def _format_error(error: RuleError, raw_value: object) -> str:
    if isinstance(raw_value, str) and error.kind == "unknown_card":
        # The string may be meant as a category, so a message about ranks would be misleading.
        hint = get_token_hint(raw_value, _can_parse_cards)
        return f"Expected {_EXPECTED_VALUE}, got {quote_value(raw_value)}.{hint}"
    return f"{error} A minimum hand is {_EXPECTED_VALUE}."


def _can_parse_cards(text: str) -> bool:
    return RANK_ONLY_PARSER.can_parse(text) or SUITED_PARSER.can_parse(text)


def format_min_hand(min_hand: MinHand) -> str:
    return min_hand if isinstance(min_hand, str) else " ".join(card.name for card in min_hand)
