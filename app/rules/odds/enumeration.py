"""Exact odds by enumeration, and the functions that enumeration shares with sampling.

An array named `hand_indices` has a row for each seat and a column for each deal.
"""

from collections.abc import Iterable

import numpy as np

from ..vectorized.placing import EVALUATION_CHUNK_SIZE, compute_adjusted_scores, compute_place
from ..vectorized.scores import (
    CARD_COUNT,
    BoolArray,
    CardArrays,
    IntArray,
    Scores,
    contains_card,
    generate_combinations,
)
from .encoding import CardGroup, EncodedQuery, Tally, build_tally
from .query import make_unsatisfiable_error


def list_live_cards(group: CardGroup) -> IntArray:
    return np.flatnonzero(contains_card(group.live_mask, np.arange(CARD_COUNT)))


def generate_completions(group: CardGroup) -> IntArray:
    """Return each combination of live cards for the unseen cards of `group`, as a column."""
    live_cards = list_live_cards(group)
    return live_cards[generate_combinations(len(live_cards), group.unseen_count)]


def complete_group(group: CardGroup, unseen_cards: Iterable[IntArray]) -> CardArrays:
    return [*map(np.array, group.seen_cards), *unseen_cards]


def compare_with_min_strengths(
    scores: Scores, seats: list[CardGroup], hand_indices: IntArray
) -> BoolArray:
    """Return whether each of `hand_indices` has at least the minimum strength of its seat."""
    return scores.strength.take(hand_indices) >= [[seat.min_strength] for seat in seats]


def tally_deals(encoded: EncodedQuery, hand_indices: IntArray) -> Tally:
    adjusted_scores = compute_adjusted_scores(
        encoded.scores, hand_indices, dealer=encoded.query.dealer_index
    )
    tied_seat_counts = (adjusted_scores == adjusted_scores[0]).sum(axis=0, dtype=np.int8)
    pot_shares = np.where(compute_place(0, adjusted_scores) == 1, tied_seat_counts, 0)
    return build_tally(encoded.scores.strength.take(hand_indices[0]), pot_shares)


def enumerate_deals(encoded: EncodedQuery) -> Tally:
    """Tally every completion of the only hand or board that has unseen cards."""
    groups = [*encoded.seats, encoded.board]
    completions = generate_completions(max(groups, key=lambda group: group.unseen_count))
    tally = Tally()
    is_satisfiable = np.zeros(len(encoded.seats), dtype=bool)
    for start in range(0, completions.shape[1], EVALUATION_CHUNK_SIZE):
        chunk = completions[:, start : start + EVALUATION_CHUNK_SIZE]
        *hands, board = (complete_group(group, chunk[: group.unseen_count]) for group in groups)
        hand_indices = np.empty((len(hands), chunk.shape[1]), dtype=np.int16)
        for seat_index, hand in enumerate(hands):
            hand_indices[seat_index] = encoded.scores.select_best_hand(hand, board)
        is_satisfied = compare_with_min_strengths(encoded.scores, encoded.seats, hand_indices)
        is_satisfiable |= is_satisfied.any(axis=1)
        tally += tally_deals(encoded, hand_indices.compress(is_satisfied.all(axis=0), axis=1))
    if not is_satisfiable.all():
        raise make_unsatisfiable_error(int(is_satisfiable.argmin()))
    return tally
