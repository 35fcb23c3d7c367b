"""Token tables, which map each accepted notation to its card. Keys are in upper case."""

from collections.abc import Mapping
from itertools import product
from typing import Any

from ..cards import (
    ACE_LOW_VALUES,
    DECK,
    JOKER,
    RANK_NAMES,
    RANKS,
    SUITLESS_CARDS,
    SUITS,
    UNSEEN,
    Card,
)

# Maps ASCII and full-width characters to upper-case ASCII. NFKC would also accept ², ⑩ and ſ.
_NORMALIZATION_TABLE = str.maketrans(
    {chr(code + offset): chr(code).upper() for code in range(33, 127) for offset in (0, 0xFEE0)}
    | {"\ufe0e": "", "\ufe0f": ""}  # Variation selectors.
)


def normalize_text(text: str) -> str:
    """Return `text` in the form of the token tables' keys."""
    return text.upper() if text.isascii() else text.translate(_NORMALIZATION_TABLE)


def add_case_variants(token_table: Mapping[Any, Card]) -> dict[Any, Card]:
    """Return `token_table` with keys such as "th" and "Th", which then need no `normalize_text`."""
    extended_table = dict(token_table)
    for token, card in token_table.items():
        if isinstance(token, str) and len(token) <= len("10H"):
            extended_table[token.lower()] = extended_table[token.capitalize()] = card
    return extended_table


def _build_suit_table(*aliases_by_suit: str) -> dict[str, str]:
    return {
        alias: suit
        for suit, aliases in zip(SUITS, aliases_by_suit, strict=True)
        for alias in aliases.split()
    }


ENGLISH_RANKS = dict(
    zip(
        RANKS,
        "ace king queen jack ten nine eight seven six five four three two".split(),  # noqa: SIM905
        strict=True,
    )
)
RANK_SYMBOLS = {name: SUITLESS_CARDS[rank] for rank, name in RANK_NAMES.items()} | {
    "T": SUITLESS_CARDS[10]
}
RANK_WORDS = {word.upper(): SUITLESS_CARDS[rank] for rank, word in ENGLISH_RANKS.items()}
SUIT_SYMBOLS = _build_suit_table(
    "S ♠ ♤ 黑桃 黑",
    "H ♥ ♡ 红桃 红心 紅桃 紅心 红 紅",
    "D ♦ ♢ 方块 方片 方塊 方",
    "C ♣ ♧ 梅花 草花 梅 草",
)
SUIT_WORDS = _build_suit_table("SPADES SPADE", "HEARTS HEART", "DIAMONDS DIAMOND", "CLUBS CLUB")
JOKER_TOKENS = dict.fromkeys(
    ["JOKER", "大王", "小王", "鬼", "大鬼", "小鬼", "鬼牌", *"🃏🂿🃟"], JOKER
)

# Unicode has a row of 16 for each suit: ace to ten, jack, knight, queen, king.
_UNICODE_COLUMNS = {rank: rank for rank in range(2, 12)} | {12: 13, 13: 14, 14: 1}
UNICODE_CARDS = {
    chr(0x1F0A0 + 16 * SUITS.index(suit) + _UNICODE_COLUMNS[rank]): card
    for (rank, suit), card in DECK.items()
}
UNICODE_KNIGHTS = frozenset(chr(0x1F0A0 + 16 * row + 12) for row in range(len(SUITS)))


def _build_suited_card_tokens() -> dict[str, Card]:
    cards = UNICODE_CARDS | {f"0{suit}": DECK[10, suit] for suit in SUITS}
    for (rank, suitless_card), (symbol, suit) in product(
        RANK_SYMBOLS.items(), SUIT_SYMBOLS.items()
    ):
        cards[symbol + rank] = cards[rank + symbol] = DECK[suitless_card.rank, suit]
    for (rank, suitless_card), (word, suit) in product(_RANK_STRINGS.items(), SUIT_WORDS.items()):
        cards[word + rank] = cards[f"{rank}OF{word}"] = DECK[suitless_card.rank, suit]
    return cards


_RANK_STRINGS = RANK_SYMBOLS | RANK_WORDS
RANK_TOKENS = _RANK_STRINGS | {rank: SUITLESS_CARDS[rank] for rank in range(2, 11)}
SUITED_CARD_TOKENS = _build_suited_card_tokens()
PARTIAL_HAND_TOKENS = SUITED_CARD_TOKENS | JOKER_TOKENS | {"?": UNSEEN}

# The full-house exercise numbers the ranks from 1 (ace) to 13 (king).
NUMBERED_RANK_TOKENS = RANK_TOKENS | {
    number: SUITLESS_CARDS[rank]
    for rank, value in ACE_LOW_VALUES.items()
    for number in (value, str(value))
}
NUMBERED_CARD_TOKENS = {
    token: DECK[rank, suit]
    for (rank, value), (symbol, suit) in product(ACE_LOW_VALUES.items(), SUIT_SYMBOLS.items())
    for token in (f"{symbol}{value}", f"{value}{symbol}")
}
