"""The search for the best full house whose sum is at most a maximum."""

from collections.abc import Sequence
from typing import NamedTuple

from .cards import ACE_LOW_VALUES, Card
from .validation import count_ranks, validate_unique_cards

type FullHouse = tuple[int, int]  # (triple_value, pair_value)

_MAX_POSSIBLE_SUM = 3 * 13 + 2 * 12


class FullHouseAnalysis(NamedTuple):
    best_allowed: FullHouse | None  # The best whose sum is at most max_sum.
    best_excluded: FullHouse | None  # The best whose sum exceeds max_sum.
    has_triple: bool


def find_best_full_house(cards: Sequence[Card], max_sum: int | None) -> FullHouse | None:
    """Return the card values of the best triple and pair, or `None` if no full house fits.

    The ace has the highest rank, but its value in the sum is 1.
    """
    validate_unique_cards(cards, "cards")
    rank_counts = count_ranks(cards, "cards")
    return _find_best_in_range(rank_counts, 0, _MAX_POSSIBLE_SUM if max_sum is None else max_sum)


def analyze_full_houses(cards: Sequence[Card], max_sum: int) -> FullHouseAnalysis:
    """Return the result of `find_best_full_house`, with the facts that explain it."""
    best_allowed = find_best_full_house(cards, max_sum)
    rank_counts = count_ranks(cards, "cards")
    best_excluded = _find_best_in_range(rank_counts, max_sum + 1, _MAX_POSSIBLE_SUM)
    return FullHouseAnalysis(best_allowed, best_excluded, has_triple=max(rank_counts) >= 3)


def _find_best_in_range(rank_counts: Sequence[int], min_sum: int, max_sum: int) -> FullHouse | None:
    """Return the best full house whose sum is from `min_sum` to `max_sum`, inclusive."""
    for triple_rank, triple_value in ACE_LOW_VALUES.items():  # From the highest rank.
        if rank_counts[triple_rank] < 3 or 3 * triple_value > max_sum:
            continue
        for pair_rank, pair_value in ACE_LOW_VALUES.items():
            if (
                rank_counts[pair_rank] >= 2
                and pair_rank != triple_rank
                and min_sum <= 3 * triple_value + 2 * pair_value <= max_sum
            ):
                return triple_value, pair_value
    return None
