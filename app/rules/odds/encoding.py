"""An odds query as card indices and masks, and the tally that each method returns."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..cards import UNSEEN
from ..showdown import MAX_SEAT_COUNT
from ..vectorized.scores import (
    HAND_MASKS,
    BoolArray,
    IntArray,
    encode_seen_cards,
    get_deck_mask,
    get_scores,
)
from .query import OddsQuery

# Deal counts, keyed by (hero's strength, pot shares). The pot shares are the number of seats that
# tie for first place if the hero is one of them, and 0 if the hero loses.
Tally = Counter[tuple[int, int]]

LOWEST_STRENGTH = 1


class CardGroup(NamedTuple):
    """A seat's hand, or the board."""

    seen_cards: tuple[int, ...]
    unseen_count: int
    live_mask: int  # The cards from which the unseen cards are drawn.
    min_strength: int = LOWEST_STRENGTH

    @property
    def has_min_strength(self) -> bool:
        return self.min_strength > LOWEST_STRENGTH


class EncodedQuery:
    def __init__(self, query: OddsQuery) -> None:
        rules = query.evaluator.rules
        self.query = query
        self.scores = get_scores(rules)
        groups = [*(seat.hand for seat in query.seats), query.board, query.dead]
        if query.has_shared_deck:
            seen_cards = encode_seen_cards(groups)
        else:
            seen_cards = [encode_seen_cards([group])[0] for group in groups]
        deck_mask = get_deck_mask(rules)
        all_seen_mask = sum(map(build_index_mask, seen_cards))

        def encode_group(index: int, min_strength: int = LOWEST_STRENGTH) -> CardGroup:
            cards = tuple(seen_cards[index])
            used_mask = all_seen_mask if query.has_shared_deck else build_index_mask(cards)
            unseen_count = groups[index].count(UNSEEN)
            return CardGroup(cards, unseen_count, deck_mask & ~used_mask, min_strength)

        self.seats = [
            encode_group(seat_index, min_strength)
            for seat_index, min_strength in enumerate(query.min_strengths)
        ]
        self.board = encode_group(len(self.seats))

    def find_range(self, seat: CardGroup) -> BoolArray:
        """Return, for each hand index, whether the three-card `seat` can hold that hand."""
        # The hand's cards that are not live must be exactly the seat's seen cards.
        is_in_range: BoolArray = (HAND_MASKS & ~seat.live_mask) == build_index_mask(seat.seen_cards)
        if seat.has_min_strength:
            is_in_range &= self.scores.strength >= seat.min_strength
        return is_in_range


def build_index_mask(card_indices: Iterable[int]) -> int:
    return sum([1 << card_index for card_index in card_indices])


def build_tally(
    strengths: IntArray, pot_shares: IntArray | int, deal_counts: IntArray | None = None
) -> Tally:
    """Tally parallel arrays. Without `deal_counts`, each element is one deal."""
    stride = MAX_SEAT_COUNT + 1
    histogram = np.bincount(strengths.astype(np.int64) * stride + pot_shares, deal_counts)
    nonzero_bins = np.flatnonzero(histogram)
    bin_counts = zip(nonzero_bins.tolist(), histogram[nonzero_bins].tolist(), strict=True)
    return Counter({divmod(bin_index, stride): int(count) for bin_index, count in bin_counts})
