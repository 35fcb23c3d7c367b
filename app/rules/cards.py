"""Cards, hands and card masks."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product
from operator import attrgetter

ACE = 14
RANKS = range(ACE, 1, -1)
RANK_NAMES = {rank: str(rank) for rank in RANKS} | {ACE: "A", 13: "K", 12: "Q", 11: "J"}
ACE_LOW_VALUES = {rank: rank for rank in RANKS} | {ACE: 1}
SUITS = "SHDC"
MAX_JOKERS = 2

# A set of cards as a bit set. Bit `card.index` represents a suited card, and bit 52 any joker.
type CardMask = int


@dataclass(frozen=True, slots=True, order=True)
class Card:
    index: int  # The position in DECK. It is the first field, so it determines the sort order.
    rank: int
    suit: str  # Empty for a suitless card, a joker or an unseen card.
    name: str
    mask: CardMask = 0
    # For a joker that was parsed from an object, the key that marked it, such as "isJoker".
    joker_key: str | None = field(default=None, compare=False)

    @property
    def is_joker(self) -> bool:
        return self.mask == JOKER.mask


Hand = tuple[Card, ...]  # Sorted: jokers first, then by descending rank.
CARD_SORT_KEY = attrgetter("index")  # Equivalent to comparing the cards, but faster.

DECK = {
    (rank, suit): Card(index, rank, suit, suit + RANK_NAMES[rank], 1 << index)
    for index, (rank, suit) in enumerate(product(RANKS, SUITS))
}
SUITLESS_CARDS = {rank: Card(DECK[rank, "S"].index, rank, "", RANK_NAMES[rank]) for rank in RANKS}
JOKER = Card(-1, ACE + 1, "", "JOKER", 1 << len(DECK))
UNSEEN = Card(len(DECK), 0, "", "?")
_CARDS_BY_INDEX = list(DECK.values())


def make_hand(cards: Iterable[Card]) -> Hand:
    return tuple(sorted(cards, key=CARD_SORT_KEY))


def build_mask(cards: Iterable[Card]) -> CardMask:
    mask = 0
    for card in cards:
        mask |= card.mask
    return mask


def decode_mask(mask: CardMask) -> list[Card]:
    """Return the cards in `mask`, sorted as in a `Hand`. The joker bit must not be set."""
    cards = []
    while mask:
        lowest_card = _CARDS_BY_INDEX[mask.bit_length() - 1]
        cards.append(lowest_card)
        mask -= lowest_card.mask
    return cards[::-1]


def sort_for_tie_break(three_cards: Hand) -> Hand:
    """Return the cards in tie-break order: by descending rank, but a pair before its kicker."""
    high, middle, low = three_cards
    return (middle, low, high) if high.rank != middle.rank == low.rank else three_cards
