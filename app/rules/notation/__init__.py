"""One card parser for each kind of field."""

from ..cards import UNSEEN, Card
from ..errors import RuleError, WrongNotationError, quote_value
from . import patterns, tokens
from .parser import CardParser, format_joker_message

_RANK_HINT = "Expected a rank: 2 to 10, J, Q, K or A."
_SUITED_HINT = "Expected a suit (S, H, D or C) next to a rank (2 to 10, J, Q, K or A), such as HA."


def _parse_any_cards(word: str) -> list[Card]:
    """Return the suited cards, jokers and unseen cards in `word`, or [] if it is invalid."""
    if not PARTIAL_HAND_PARSER.can_parse(word):
        return []
    return PARTIAL_HAND_PARSER.parse_with_pattern(word)


def _detect_joker_error(word: str) -> RuleError | None:
    if any(card.is_joker for card in _parse_any_cards(word)):
        return RuleError("unknown_card", format_joker_message(word))
    return None


def _detect_unseen_error(word: str) -> RuleError | None:
    if UNSEEN in _parse_any_cards(word):
        message = (
            "An unseen card (?) is allowed only in the hands and the board of an odds request,"
            f" got {quote_value(word)}."
        )
        return RuleError("unknown_card", message)
    return None


def _detect_unexpected_suit_error(word: str) -> RuleError | None:
    if _parse_any_cards(word):
        message = f"{quote_value(word)} has a suit. {_RANK_HINT}"
        return WrongNotationError("unknown_card", message)
    return None


def _detect_missing_suit_error(word: str) -> RuleError | None:
    if RANK_ONLY_PARSER.can_parse(word):
        return WrongNotationError(
            "unknown_card", f"{quote_value(word)} has no suit. {_SUITED_HINT}"
        )
    return None


RANK_ONLY_PARSER: CardParser = CardParser(
    tokens.RANK_TOKENS,
    patterns.RANK,
    token_length=1,
    hint=_RANK_HINT,
    error_detectors=[_detect_joker_error, _detect_unseen_error, _detect_unexpected_suit_error],
)
SUITED_PARSER = CardParser(
    tokens.SUITED_CARD_TOKENS,
    patterns.CARD,
    token_length=2,
    hint=_SUITED_HINT,
    error_detectors=[_detect_joker_error, _detect_unseen_error, _detect_missing_suit_error],
)
SUITED_OR_JOKER_PARSER = CardParser(
    tokens.SUITED_CARD_TOKENS | tokens.JOKER_TOKENS,
    patterns.CARD_OR_JOKER,
    token_length=2,
    hint=_SUITED_HINT,
    error_detectors=[_detect_unseen_error, _detect_missing_suit_error],
)
PARTIAL_HAND_PARSER: CardParser = CardParser(
    tokens.PARTIAL_HAND_TOKENS,
    patterns.CARD_JOKER_OR_UNSEEN,
    token_length=2,
    hint=f"{_SUITED_HINT} Write ? for an unseen card.",
    error_detectors=[_detect_missing_suit_error],
)
NUMBERED_PARSER = CardParser(
    tokens.NUMBERED_RANK_TOKENS | tokens.SUITED_CARD_TOKENS | tokens.NUMBERED_CARD_TOKENS,
    patterns.NUMBERED_CARD,
    token_length=None,
    hint="Expected 1 to 13, A, J, Q or K, separated by spaces or commas.",
    error_detectors=[_detect_joker_error, _detect_unseen_error],
)
