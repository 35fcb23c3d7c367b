"""The showdown of many deals at once. Arrays have a row for each seat, a column for each deal."""

import numpy as np

from .scores import IntArray, Scores

EVALUATION_CHUNK_SIZE = 16384  # In deals. A larger chunk does not fit in the CPU cache.


def compute_adjusted_scores(
    scores: Scores, hand_indices: IntArray, *, dealer: int | None, challenger: int | None = None
) -> IntArray:
    """Return the scores of `hand_indices` after the 235, dealer and challenger rules."""
    adjusted_scores = scores.without_235.take(hand_indices)
    if scores.rules.special_235 != "off":
        deals_with_235 = np.flatnonzero(scores.is_235.take(hand_indices).any(axis=0))
        adjusted_scores[:, deals_with_235] = scores.with_235.take(hand_indices[:, deals_with_235])
    if dealer is not None:
        adjusted_scores[dealer] = scores.apply_dealer_qualifier(
            adjusted_scores[dealer], hand_indices[dealer]
        )
    if challenger is not None:
        # The challenger loses ties. After doubling, subtracting 1 cannot create another tie.
        adjusted_scores *= 2
        adjusted_scores[challenger] -= 1
    return adjusted_scores


def compute_place(seat_index: int, adjusted_scores: IntArray) -> IntArray:
    """Return the place of one seat in each deal, from 1 (best)."""
    is_higher = adjusted_scores > adjusted_scores[seat_index]
    higher_seat_count: IntArray = is_higher.sum(axis=0, dtype=np.int8)
    return higher_seat_count + 1
