"""Exact odds for three-card hands when at most two seats have unseen cards.

Deals are counted by inclusion-exclusion, and are not generated. The number of hands in a range
that are disjoint from a hand H is the size of the range, minus the hands that contain each card
of H, plus those that contain each two cards of H, minus those that contain all three.
"""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from ..vectorized.scores import CARD_COUNT, HAND_COUNT, HANDS, BoolArray, IntArray, Scores
from .encoding import EncodedQuery, Tally, build_tally
from .query import make_unsatisfiable_error

# Each set of up to three cards has a subset index. The empty set is 0, and these offsets start
# the indices of the sets of one, two and three cards.
_ONE_CARD_OFFSET = 1
_TWO_CARD_OFFSET = _ONE_CARD_OFFSET + CARD_COUNT
_THREE_CARD_OFFSET = _TWO_CARD_OFFSET + CARD_COUNT**2
_TWO_CARD_SUBSETS = HANDS[[0, 0, 1]] * CARD_COUNT + HANDS[[1, 2, 2]]
# For each hand index, the indices of the hand's eight subsets.
_SUBSETS_BY_HAND = np.column_stack(
    [
        np.zeros(HAND_COUNT),
        *(_ONE_CARD_OFFSET + HANDS),
        *(_TWO_CARD_OFFSET + _TWO_CARD_SUBSETS),
        _THREE_CARD_OFFSET + np.arange(HAND_COUNT),
    ]
).astype(np.int32)
# For each subset index, the sign of its inclusion-exclusion term.
_SUBSET_SIGNS = np.repeat([1, -1, 1, -1], [1, CARD_COUNT, CARD_COUNT**2, HAND_COUNT])


class _Range(NamedTuple):
    """The possible hands of a seat with unseen cards. Both arrays are indexed by hand index."""

    is_included: BoolArray
    scores: IntArray


class _HeadsUpCounts(NamedTuple):
    """Deal counts, indexed by the hero's score."""

    win: IntArray
    tie: IntArray
    total: IntArray


def count_deals(encoded: EncodedQuery) -> Tally:
    query, scores = encoded.query, encoded.scores
    known_hands: dict[int, int] = {}  # The hand index of each seat that has no unseen cards.
    range_by_seat: dict[int, BoolArray] = {}
    for seat_index, seat in enumerate(encoded.seats):
        if seat.unseen_count:
            range_by_seat[seat_index] = encoded.find_range(seat)
            is_satisfiable = range_by_seat[seat_index].any()
        else:
            hand_index = int(scores.select_best_hand([*map(np.array, seat.seen_cards)], []))
            known_hands[seat_index] = hand_index
            is_satisfiable = scores.strength[hand_index] >= seat.min_strength
        if not is_satisfiable:
            raise make_unsatisfiable_error(seat_index)

    tally = Tally()
    partitions = _partition_by_235(scores, [*known_hands.values()], [*range_by_seat.values()])
    for hand_scores, subranges in partitions:
        scores_by_seat = [hand_scores] * len(encoded.seats)
        if query.dealer_index is not None:
            scores_by_seat[query.dealer_index] = scores.apply_dealer_qualifier(hand_scores)
        known_opponent_scores = [
            int(scores_by_seat[seat_index][hand_index])
            for seat_index, hand_index in known_hands.items()
            if seat_index != 0
        ]
        ranges = [
            _Range(is_included, scores_by_seat[seat_index])
            for seat_index, is_included in zip(range_by_seat, subranges, strict=True)
        ]
        if 0 in known_hands:
            strength, score = int(scores.strength[known_hands[0]]), int(hand_scores[known_hands[0]])
            tally += _count_for_known_hero(
                strength, score, known_opponent_scores, ranges, query.has_shared_deck
            )
        else:
            tally += _count_for_hero_range(encoded, known_opponent_scores, *ranges)
    return tally


def _partition_by_235(
    scores: Scores, known_hands: list[int], ranges: list[BoolArray]
) -> Iterator[tuple[IntArray, list[BoolArray]]]:
    """Partition the deals so that, within a partition, a hand's score depends only on that hand.

    Yield the score of each hand index, and the subset of each of `ranges`, for each partition.
    """
    if scores.rules.special_235 == "off" or scores.is_235[known_hands].any():
        yield scores.with_235, ranges
        return
    ranges_without_235 = [is_included & ~scores.is_235 for is_included in ranges]
    yield scores.without_235, ranges_without_235
    for index in range(len(ranges)):  # This is the first range that holds a 235.
        only_235 = ranges[index] & scores.is_235
        yield scores.with_235, [*ranges_without_235[:index], only_235, *ranges[index + 1 :]]


def _count_for_known_hero(
    hero_strength: int,
    hero_score: int,
    known_opponent_scores: list[int],
    ranges: list[_Range],
    has_shared_deck: bool,
) -> Tally:
    # Split each range into the hands whose score is below, equal to and above the hero's.
    split_ranges = [
        [
            is_included & (scores < hero_score),
            is_included & (scores == hero_score),
            is_included & (scores > hero_score),
        ]
        for is_included, scores in ranges
    ]
    if len(ranges) == 2 and has_shared_deck:
        first_counts, second_counts = (
            np.array([_count_subsets(subrange) for subrange in subranges])
            for subranges in split_ranges
        )
        deal_counts = ((first_counts * _SUBSET_SIGNS) @ second_counts.T).ravel().tolist()
    else:
        hand_counts = [
            [int(np.count_nonzero(subrange)) for subrange in subranges]
            for subranges in split_ranges
        ]
        deal_counts = [prod(factors) for factors in product(*hand_counts)]

    tally = Tally()
    loses_to_known_hand = max(known_opponent_scores, default=hero_score) > hero_score
    all_comparisons = product("<=>", repeat=len(ranges))
    for comparisons, deal_count in zip(all_comparisons, deal_counts, strict=True):
        is_loss = ">" in comparisons or loses_to_known_hand
        tied_seat_count = 1 + comparisons.count("=") + known_opponent_scores.count(hero_score)
        tally[hero_strength, 0 if is_loss else tied_seat_count] += deal_count
    return tally


def _count_subsets(is_included: BoolArray) -> IntArray:
    """Return, for each subset index, the number of included hands that contain that subset."""
    subsets = _SUBSETS_BY_HAND.compress(is_included, axis=0)
    return np.bincount(subsets.ravel(), minlength=len(_SUBSET_SIGNS))


def _count_for_hero_range(
    encoded: EncodedQuery,
    known_opponent_scores: list[int],
    hero: _Range,
    opponent: _Range | None = None,
) -> Tally:
    score_count = int(hero.scores.max()) + 1
    if opponent is None:
        total = np.bincount(hero.scores[hero.is_included], minlength=score_count).astype(np.int64)
        counts = _HeadsUpCounts(win=total, tie=np.zeros_like(total), total=total)
    else:
        counts = _count_heads_up(hero, opponent, score_count, encoded.query.has_shared_deck)

    # The remaining arrays are indexed by the hero's score too.
    strengths = np.zeros(score_count, dtype=np.int64)
    strengths[hero.scores] = encoded.scores.strength
    hero_scores = np.arange(score_count)
    best_known_score = max(known_opponent_scores, default=-1)
    best_known_count = known_opponent_scores.count(best_known_score)
    pot_shares = np.where(hero_scores == best_known_score, 1 + best_known_count, 1)
    is_unbeaten = hero_scores >= best_known_score
    tally = build_tally(strengths, np.where(is_unbeaten, pot_shares, 0), counts.win)
    tally += build_tally(strengths, np.where(is_unbeaten, pot_shares + 1, 0), counts.tie)
    return tally + build_tally(strengths, 0, counts.total - counts.win - counts.tie)


def _count_heads_up(
    hero: _Range, opponent: _Range, score_count: int, has_shared_deck: bool
) -> _HeadsUpCounts:
    def build_keys(seat: _Range) -> IntArray:
        """Return an integer for each subset of each hand, which sorts by (subset, hand's score)."""
        subsets = _SUBSETS_BY_HAND.compress(seat.is_included, axis=0)
        if not has_shared_deck:
            subsets = subsets[:, :1]  # Hands may overlap, so only the empty set's term applies.
        return np.ravel(subsets * score_count + seat.scores[seat.is_included, None])

    opponent_keys = np.sort(build_keys(opponent))
    hero_keys, hero_hand_counts = np.unique(build_keys(hero), return_counts=True)
    hero_subsets, hero_scores = np.divmod(hero_keys, score_count)
    # For each hero key, count the opponent's hands that contain the same subset: all of them,
    # those with a lower score, and those with an equal score.
    subset_counts = np.bincount(opponent_keys // score_count, minlength=len(_SUBSET_SIGNS))
    total_counts = subset_counts[hero_subsets]
    subset_starts = subset_counts.cumsum()[hero_subsets] - total_counts
    score_starts = opponent_keys.searchsorted(hero_keys)
    lower_counts = score_starts - subset_starts
    equal_counts = opponent_keys.searchsorted(hero_keys + 1) - score_starts
    weights = hero_hand_counts * _SUBSET_SIGNS[hero_subsets]
    win, tie, total = (
        np.bincount(hero_scores, weights * hand_counts, minlength=score_count).astype(np.int64)
        for hand_counts in (lower_counts, equal_counts, total_counts)
    )
    return _HeadsUpCounts(win, tie, total)
