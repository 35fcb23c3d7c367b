"""The fields of a card object. Each value is parsed here, independently of the other fields."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from functools import partial
from math import isnan
from typing import Any, override
from urllib.parse import unquote

from ..cards import Card
from ..errors import RuleError, quote_value
from .hints import AMBIGUOUS_RANK_NUMBERS
from .objects import coerce_integer, format_enum_member, read_items
from .patterns import NUMBERED_CARD, get_table_key
from .tokens import RANK_TOKENS, SUIT_SYMBOLS, SUIT_WORDS, normalize_text

type TokenTable = Mapping[Any, Card]

RANK_KEYS = ("rank", "value")
LABEL_KEYS = ("name", "face")  # These often hold other data, so only a string gives the rank.
SUIT_KEYS = ("suit", "suite")
JOKER_KEYS = ("isjoker", "is_joker", "joker")
CARD_KEYS = (*RANK_KEYS, *LABEL_KEYS, *SUIT_KEYS, *JOKER_KEYS)

_ATTRIBUTE_NAMES = (*RANK_KEYS, *LABEL_KEYS, *SUIT_KEYS, "isJoker", "is_joker", "joker")
_SUITS_BY_ALIAS = SUIT_SYMBOLS | SUIT_WORDS
# An enum value can start with the name of its type: RANK_KING, CARD_SUIT_HEARTS, Rank.KING.
_ENUM_PREFIX = re.compile(r"^(?:[A-Z]+_)*(?:RANK|VALUE|FACE|SUITE?)[_.]")
# The base name of a file name or a URL, which has a directory or an extension.
_BASE_NAME = re.compile(
    r"(?!DATA:)(?=.*[./\\])(?:[^?#]*[/\\])?([^?#/\\.@]+)(?:@\dX)?(?:\.\w+)?(?:[?#].*)?"
)
_IMAGE_EXTENSION = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp)\s*(?:[?#]|$)", re.IGNORECASE)
# A key that contains one of these words describes a person or a game, so it is not read.
_UNCHECKED_KEY = re.compile("player|owner|user|team|wild")
# The text of a flag, in lower case. <na> is pandas' null.
_FLAG_VALUES = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0"], True) | dict.fromkeys(
    ["false", "f", "no", "n", "0", "0.0", "", "<na>"], False
)


@dataclass(slots=True)
class Field:
    raw_key: object
    key: str  # In lower case.
    value: str | int  # A bool stays a bool. Any other type becomes a placeholder: "<list>".
    text: str = ""  # The normalized form of a string value.
    card: Card | None = None  # The rank or the whole card that the value names.
    suit: str | None = None  # The suit that the value names, alone or in a whole card.

    @property
    def is_integer(self) -> bool:
        return type(self.value) is int

    @property
    def is_numeric(self) -> bool:
        return self.is_integer or self.text.isdecimal()

    @property
    def ambiguous_rank(self) -> int | None:
        """The rank that most programs mean if the value is 1, or 11 to 14."""
        return AMBIGUOUS_RANK_NUMBERS.get(self.value if self.is_integer else self.text)

    @property
    def image_base_name(self) -> str | None:
        """The file name without its directory and extension, if the value is an image's path."""
        if not isinstance(self.value, str) or not (match := _IMAGE_EXTENSION.search(self.value)):
            return None
        return re.split(r"[/\\=]", unquote(self.value[: match.start()]))[-1]

    @override
    def __str__(self) -> str:
        return f"{quote_value(self.raw_key)}: {quote_value(self.value)}"


def parse_fields(card_object: object, token_table: TokenTable, *, all_keys: bool) -> list[Field]:
    """Return the fields of `card_object`, except those that are null or NaN (pandas' null).

    Without `all_keys`, only `CARD_KEYS` are read, because another property can be expensive.
    """

    def is_needed(raw_key: object) -> bool:
        key = _normalize_key(raw_key)
        return not _UNCHECKED_KEY.search(key) if all_keys else key in CARD_KEYS

    try:
        items = read_items(card_object, _ATTRIBUTE_NAMES, is_needed)
    except RuleError:
        raise
    except Exception as error:  # A caller's object can raise any type.
        message = f"Expected a card, but reading {quote_value(card_object)} raised"
        raise RuleError("invalid_field", f"{message} {type(error).__name__}.") from error
    return [
        _parse_field(raw_key, raw_value, token_table)
        for raw_key, raw_value in items.items()
        if raw_value is not None and not (isinstance(raw_value, float) and isnan(raw_value))
    ]


def parse_rank_or_card(token_table: TokenTable, raw_text: str) -> Card | None:
    return _find_card(token_table, _normalize_value(raw_text))


def _normalize_key(raw_key: object) -> str:
    return raw_key.lower() if isinstance(raw_key, str) else ""


def _parse_field(raw_key: object, raw_value: object, token_table: TokenTable) -> Field:
    key = _normalize_key(raw_key)
    if key in JOKER_KEYS:
        return Field(raw_key, key, _parse_flag(raw_key, raw_value))
    if isinstance(raw_value, Enum):
        parse = _parse_suit if key in SUIT_KEYS else partial(parse_rank_or_card, token_table)
        raw_value = format_enum_member(raw_value, parse)

    if isinstance(raw_value, str):
        text = _normalize_value(raw_value)
        if key in SUIT_KEYS:
            return Field(raw_key, key, raw_value, text, suit=_SUITS_BY_ALIAS.get(text))
        card = _find_card(token_table, text) or _find_card_in_file_name(token_table, text)
        return Field(raw_key, key, raw_value, text, card, card.suit if card else None)

    value = coerce_integer(raw_value)
    if type(value) is int:
        return Field(raw_key, key, value, card=token_table.get(value))
    type_name = "object" if isinstance(value, dict) else type(value).__name__
    return Field(raw_key, key, value if isinstance(value, bool) else f"<{type_name}>")


def _parse_flag(raw_key: object, flag: object) -> bool:
    """Parse a flag as JSON, NumPy, a database or a spreadsheet writes it. A method is no flag."""
    if callable(flag):
        return False
    text = quote_value(int(flag)) if isinstance(flag, int) else str(flag).strip().lower()
    if text not in _FLAG_VALUES:
        message = f"Expected true or false for {quote_value(raw_key)} in a card object"
        raise RuleError("unknown_card", f"{message}, got {quote_value(flag)}.")
    return _FLAG_VALUES[text]


def _normalize_value(raw_text: str) -> str:
    return _ENUM_PREFIX.sub("", normalize_text(raw_text.strip()))


def _parse_suit(raw_text: str) -> str | None:
    return _SUITS_BY_ALIAS.get(_normalize_value(raw_text))


def _find_card(token_table: TokenTable, text: str) -> Card | None:
    # NUMBERED_CARD matches every notation of a card. `token_table` decides which are accepted.
    if text not in token_table and re.fullmatch(NUMBERED_CARD, text):
        text = get_table_key(text)
    if text not in token_table:  # One value cannot be two cards, so "K ♥" is also accepted.
        words = [word for word in re.split(r"[\s_-]+", text) if word != "OF"]
        if len(words) == 2:
            for rank_word, suit_word in (words, words[::-1]):
                if rank_word in RANK_TOKENS and suit_word in _SUITS_BY_ALIAS:
                    text = _SUITS_BY_ALIAS[suit_word] + RANK_TOKENS[rank_word].name
    return token_table.get(text)


def _find_card_in_file_name(token_table: TokenTable, text: str) -> Card | None:
    match = _BASE_NAME.fullmatch(text)
    card = _find_card(token_table, match[1].replace("%20", " ")) if match else None
    return card if card and (card.suit or card.is_joker) else None  # 3.png may be a card back.
