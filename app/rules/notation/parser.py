"""The card parser. It accepts a string, or a list of strings, integers and objects."""

import re
from collections.abc import Callable, Mapping, Sequence, Set
from enum import Enum
from functools import cache
from itertools import islice
from typing import Any

from ..cards import CARD_SORT_KEY, DECK, MAX_JOKERS, Card, Hand
from ..errors import RuleError, WrongNotationError, make_joker_error, quote_value
from .hints import get_token_hint
from .object_rules import OBJECT_EXAMPLE, parse_card_object
from .objects import coerce_integer, format_enum_member
from .patterns import INVALID_CHARACTER, RAW_TOKEN, get_table_key
from .tokens import PARTIAL_HAND_TOKENS, RANK_TOKENS, add_case_variants, normalize_text

MAX_HAND_TEXT_LENGTH = 128
MAX_CARDS_TEXT_LENGTH = 1024
MAX_CARD_COUNT = len(DECK) + MAX_JOKERS

# Returns a specific error if a word is valid only in another kind of field.
ErrorDetector = Callable[[str], RuleError | None]

_TOKEN_TYPES = frozenset([str, int])  # Compared by exact type, because True == 1.


class CardParser:
    """Parses the cards of one kind of field.

    `pattern` must match each string key of `token_table` as one card. `token_length` is the length
    of the usual token, such as 2 for "As". It is `None` if cards may need separators between them.
    `hint` is the sentence of an error message that says what is expected.
    """

    def __init__(
        self,
        token_table: Mapping[Any, Card],
        pattern: str,
        *,
        token_length: int | None,
        hint: str,
        error_detectors: Sequence[ErrorDetector],
    ) -> None:
        self._token_table = add_case_variants(token_table)
        self._token_length = token_length
        self._pattern = pattern
        self._hint = hint
        self._error_detectors = error_detectors
        # An object may name any card, so that the error can say why this field rejects it.
        self._object_tokens = {**RANK_TOKENS, **PARTIAL_HAND_TOKENS, **token_table}
        self._accepts_integers = any(isinstance(token, int) for token in token_table)

    def _find_tokens(self, text: str) -> list[str]:
        """Return each card's token, and an empty string for each invalid character."""
        return _compile_token_regex(self._pattern).findall(text)

    def parse_hand(self, raw_cards: object) -> Hand:
        cards = self.parse_cards(raw_cards, MAX_HAND_TEXT_LENGTH)
        cards.sort(key=CARD_SORT_KEY)
        return tuple(cards)

    def parse_cards(self, raw_cards: object, max_length: int = MAX_CARDS_TEXT_LENGTH) -> list[Card]:
        if not isinstance(raw_cards, str):
            return self._parse_list(convert_to_list(raw_cards), max_length)
        if len(raw_cards) > max_length:
            raise _make_length_error(len(raw_cards), max_length)
        # Shortcut, which gains 10% end to end: "Th As 3d" and "ThAs3d" need only table lookups.
        tokens = raw_cards.split()
        if len(tokens) == 1:
            length = self._token_length
            if length is None or len(raw_cards) != 3 * length:
                return self.parse_with_pattern(raw_cards)
            tokens = [raw_cards[:length], raw_cards[length:-length], raw_cards[-length:]]
        token_table = self._token_table
        try:
            return [token_table[token] for token in tokens]
        except KeyError:
            pass
        return self.parse_with_pattern(raw_cards)

    def parse_with_pattern(self, text: str) -> list[Card]:
        """Parse `text` in any notation, without the shortcut or a length limit."""
        tokens = self._find_tokens(normalize_text(text))
        token_table = self._token_table
        try:
            return [token_table[token] for token in tokens]
        except KeyError:
            if all(tokens):  # Some cards consist of several words.
                return [token_table[get_table_key(token)] for token in tokens]
        invalid_words = (word for word in re.findall(RAW_TOKEN, text) if not self.can_parse(word))
        raise self._diagnose_word(next(invalid_words, text))

    def can_parse(self, text: str) -> bool:
        return all(self._find_tokens(normalize_text(text)))

    def count_cards(self, text: str) -> int:
        """Return the number of cards in `text`, ignoring invalid characters."""
        return sum(1 for token in self._find_tokens(normalize_text(text)) if token)

    def _parse_list(self, items: Sequence[object], max_length: int) -> list[Card]:
        if len(items) > MAX_CARD_COUNT:
            message = (
                f"Expected at most {MAX_CARD_COUNT} cards (a deck with jokers), got a longer list."
            )
            raise RuleError("wrong_card_count", message)
        # Shortcut, which is several times as fast: every item is a key of the token table.
        if _TOKEN_TYPES.issuperset(map(type, items)):
            token_table = self._token_table
            try:
                return [token_table[item] for item in items]
            except KeyError:
                pass
        length = sum(len(item) for item in items if isinstance(item, str))
        if length > max_length:
            raise _make_length_error(length, max_length)
        return [self._parse_item(item) for item in items]

    def _parse_item(self, item: object) -> Card:
        if isinstance(item, Enum):
            return self._parse_single_card(format_enum_member(item, self.can_parse))
        if isinstance(item, str):
            return self._parse_single_card(item)
        if type(number := coerce_integer(item)) is int:
            return self._parse_integer(number)
        return self._parse_object(item)

    def _parse_object(self, item: object) -> Card:
        card = parse_card_object(item, self._object_tokens)
        if card.name in self._token_table:
            return card
        if card.is_joker:
            raise make_joker_error(format_joker_message(card.name), card.joker_key)
        if card.name in RANK_TOKENS:
            message = f"The card object with rank {card.name} has no 'suit' key."
            raise WrongNotationError(
                "unknown_card", f"{message} Expected an object such as {OBJECT_EXAMPLE}."
            )
        raise self._diagnose_word(card.name)

    def _parse_single_card(self, text: str) -> Card:
        if card := self._token_table.get(normalize_text(text)):
            return card
        if len(cards := self.parse_cards(text)) == 1:
            return cards[0]
        message = f"Expected one card in each list item, got {len(cards)} in {quote_value(text)}."
        raise RuleError("unknown_card", message)

    def _parse_integer(self, number: int) -> Card:
        if card := self._token_table.get(number):
            return card
        if self._accepts_integers:
            raise self._make_unknown_card_error(number)
        message = (
            f"Invalid card {quote_value(number)}. A number alone is not accepted, "
            f"because programs number their cards differently. {self._hint}"
        )
        raise RuleError("unknown_card", message)

    def _diagnose_word(self, word: str) -> RuleError:
        for detect_error in self._error_detectors:
            if error := detect_error(word):
                return error
        return self._make_unknown_card_error(word)

    def _make_unknown_card_error(self, raw_card: str | int) -> RuleError:
        hint = get_token_hint(raw_card, self.can_parse)
        # A string may be several cards without separators.
        prefix = "Cannot parse" if isinstance(raw_card, str) else "Invalid card"
        return RuleError("unknown_card", f"{prefix} {quote_value(raw_card)}. {self._hint}{hint}")


@cache  # Compiling each pattern on first use makes the command start about 7% faster.
def _compile_token_regex(pattern: str) -> re.Pattern[str]:
    return re.compile(f"({pattern})[ ,]*|{INVALID_CHARACTER}")


def convert_to_list(items: Any) -> Sequence[object]:  # noqa: ANN401
    """Accept any ordered iterable, such as a NumPy array, a generator or a library's deck."""
    if isinstance(items, (list, tuple)):
        return items
    if isinstance(items, (Set, Mapping, bytes, bytearray)):
        raise _make_type_error(items)
    try:
        # One extra item is enough to reject an infinite iterator.
        return list(islice(items, MAX_CARD_COUNT + 1))
    except TypeError, LookupError:  # `iter` also accepts a mapping that has only `__getitem__`.
        raise _make_type_error(items) from None


def format_joker_message(raw_card: str) -> str:
    return f"Jokers are not allowed here, got {quote_value(raw_card)}."


def _make_type_error(raw_cards: object) -> RuleError:
    message = f"Expected a string or a list of cards, got {quote_value(raw_cards)}."
    return RuleError("invalid_field", message)


def _make_length_error(length: int, max_length: int) -> RuleError:
    return RuleError("invalid_field", f"Expected at most {max_length} characters, got {length}.")
