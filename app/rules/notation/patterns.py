"""Regular expressions for cards and separators. They match text from `normalize_text`."""

import re
from collections.abc import Collection

from ..cards import SUITS
from .tokens import JOKER_TOKENS, RANK_SYMBOLS, RANK_WORDS, SUIT_SYMBOLS, SUIT_WORDS, UNICODE_CARDS

# Characters that may separate cards. Each constant is the content of a character class.
COMMAS = ",，、"
SPACES = r"\s\u200b\u2060\ufeff"  # The last three are zero-width.
BRACKETS = r"\[\](){}（）［］【】「」"
PUNCTUATION = r"\-/|;－／｜；–—"
SEPARATORS = f"{SPACES}{COMMAS}{BRACKETS}'\"‘’“”＇＂"


def _build_alternation(choices: Collection[str]) -> str:
    """Return a pattern for the longest match. Single characters form a class, which is faster."""
    prefixes = {choice[0] for choice in choices if len(choice) > 1}
    characters = [choice for choice in choices if len(choice) == 1 and choice not in prefixes]
    others = sorted(
        (choice for choice in choices if choice not in characters), key=len, reverse=True
    )
    classes = [f"[{''.join(characters)}]"] if characters else []
    return f"(?:{'|'.join(classes + others)})"


_RANK, _RANK_WORD = _build_alternation(RANK_SYMBOLS), _build_alternation(RANK_WORDS)
_SUIT, _SUIT_WORD = _build_alternation(SUIT_SYMBOLS), _build_alternation(SUIT_WORDS)
_WORD_SEPARATOR = rf"[{SPACES}_\-]*"  # Between the words of one card.
_WORD_START, _WORD_END = "(?<![A-Z0-9])", "(?![A-Z0-9])"
# The start and the end of the text count as separators.
_AFTER_SEPARATOR = f"(?<![^{SEPARATORS}])"
_BEFORE_SEPARATOR = f"(?![^{SEPARATORS}])"
_NOT_BEFORE_OF = f"(?![{SPACES}]*OF)"


def _build_joined_card(rank_pattern: str) -> str:
    """Return a pattern for H-10, 10-H and H_K."""
    return _require_separators(f"[{SUITS}][-_]{rank_pattern}|{rank_pattern}[-_][{SUITS}]")


def _require_separators(pattern: str) -> str:
    """A hyphen can also separate two cards, so a card with one needs a separator on both sides."""
    return f"{_AFTER_SEPARATOR}(?:{pattern}){_BEFORE_SEPARATOR}"


RANK = f"{_RANK_WORD}(?![A-Z])|{_RANK}"
CARD = "|".join(
    [
        f"{_RANK}{_SUIT}(?![ER])",  # Not the start of ACE or THREE.
        f"{_SUIT}{_RANK}",
        f"(?:{_RANK_WORD}|{_RANK}){_WORD_SEPARATOR}OF{_WORD_SEPARATOR}{_SUIT_WORD}{_WORD_END}",
        f"{_SUIT_WORD}{_WORD_SEPARATOR}(?:{_RANK_WORD}|{_RANK}){_WORD_END}",
        f"0[{SUITS}]",
        _build_alternation(UNICODE_CARDS),
        _build_joined_card(_RANK),
        _require_separators(f"(?:{_RANK_WORD}|{_RANK})[-_]{_SUIT_WORD}"),
    ]
)
CARD_OR_JOKER = f"{CARD}|{_build_alternation(JOKER_TOKENS)}"
CARD_JOKER_OR_UNSEEN = rf"{CARD_OR_JOKER}|\?"

# The full-house exercise numbers its ranks. 11 is a jack, so numbers must be separated.
_NUMBER = "(?:1[0-3]|[1-9])"
NUMBERED_CARD = "|".join(
    [
        f"{_AFTER_SEPARATOR}{_NUMBER}(?= [1-9]|{_BEFORE_SEPARATOR}{_NOT_BEFORE_OF})",
        f"{_WORD_START}(?:{_SUIT}{_NUMBER}|{_NUMBER}{_SUIT}){_WORD_END}",
        CARD,
        _build_joined_card(_NUMBER),
        f"{_WORD_START}(?:{_RANK_WORD}|[AKQJT]){_WORD_END}",
    ]
)

# A character that is neither part of a card nor a separator, such as a minus sign.
INVALID_CHARACTER = rf"[^{SEPARATORS}{PUNCTUATION}]|{_AFTER_SEPARATOR}-(?=\d)"
# The unit that an error message quotes from the raw text: one word, or the words of one card.
RAW_TOKEN = rf"(?i)(?:{_SUIT_WORD}\s+)?[^{SEPARATORS}]+(?:\s+of\s+[^{SEPARATORS}]+)?"


def get_table_key(token: str) -> str:
    """Return the token table's key for a card: H10 for H-10, and AOFCLUBS for A-CLUBS."""
    return re.sub(f"(?:OF)?({_SUIT_WORD})$", r"OF\1", re.sub(_WORD_SEPARATOR, "", token))
