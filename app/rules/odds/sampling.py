"""Odds by rejection sampling. Every deal that satisfies the minimum hands is equally likely."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice
from math import comb
from typing import NamedTuple

import numpy as np

from ..vectorized.placing import EVALUATION_CHUNK_SIZE
from ..vectorized.scores import IntArray, contains_card
from ..vectorized.shuffling import DEAL_CHUNK_SIZE, build_decks, draw_cards
from .encoding import LOWEST_STRENGTH, CardGroup, EncodedQuery, Tally
from .enumeration import (
    compare_with_min_strengths,
    complete_group,
    generate_completions,
    list_live_cards,
    tally_deals,
)
from .query import (
    COST_PER_DRAW,
    COST_PER_FILTERED_CARD,
    AcceptanceRateError,
    can_enumerate,
    make_unsatisfiable_error,
)

# In deals. It bounds the memory, and changing it changes seeded results with per-player decks.
_PER_PLAYER_BATCH_SIZE = 200_000
# A smaller chunk costs as much as this many deals, because NumPy's call overhead dominates.
_MIN_COST_DEAL_COUNT = 1024
# This fraction of the cost limit is available at once, and the rest in proportion to progress.
_INITIAL_BUDGET_FRACTION = 0.1
# An error suggests this fraction of the sample count that is estimated to reach the cost limit.
_SAFETY_FACTOR = 0.7
# With fewer accepted deals, that estimate is too noisy to report.
_MIN_ACCEPTED_FOR_ESTIMATE = 10


class _Range(NamedTuple):
    """The possible hands of a seat, as parallel arrays."""

    unseen_masks: IntArray
    hand_indices: IntArray  # The best three cards.


def sample_deals(encoded: EncodedQuery, sample_count: int, seed: int, max_cost: int) -> Tally:
    rng = np.random.default_rng(seed)
    # Consecutive seats often have the same range.
    enumerate_range = lru_cache(maxsize=1)(partial(_enumerate_range, encoded))
    seat_indices = list(range(len(encoded.seats)))
    if encoded.query.has_shared_deck:
        seats_by_deck = [seat_indices]
    else:
        seats_by_deck = [[seat_index] for seat_index in seat_indices]
    # Per-player decks draw from `rng` one batch after another, so only their results depend on
    # the batch size.
    batch_size = EVALUATION_CHUNK_SIZE if len(seats_by_deck) == 1 else _PER_PLAYER_BATCH_SIZE
    max_deck_cost = max_cost // len(seats_by_deck)
    samplers = [_RejectionSampler(encoded, seats, rng, enumerate_range) for seats in seats_by_deck]
    batch_iterators = [
        _batch_columns(sampler.sample(sample_count, max_deck_cost), batch_size)
        for sampler in samplers
    ]
    tally = Tally()
    for batches in zip(*batch_iterators, strict=True):
        for start in range(0, batches[0].shape[1], EVALUATION_CHUNK_SIZE):
            chunks = [batch[:, start : start + EVALUATION_CHUNK_SIZE] for batch in batches]
            tally += tally_deals(encoded, np.vstack(chunks))
    return tally


def _batch_columns(chunks: Iterable[IntArray], batch_size: int) -> Iterator[IntArray]:
    """Regroup the columns of `chunks` into arrays of `batch_size`. The last may have fewer."""
    pending_chunks, pending_count = [], 0
    for chunk in chunks:
        pending_chunks.append(chunk)
        pending_count += chunk.shape[1]
        while pending_count >= batch_size:
            columns = np.hstack(pending_chunks)
            pending_chunks = [columns[:, batch_size:].copy()]  # A view would retain `columns`.
            pending_count -= batch_size
            yield columns[:, :batch_size]
    if pending_count:
        yield np.hstack(pending_chunks)


def _enumerate_range(encoded: EncodedQuery, seat: CardGroup) -> _Range:
    completions = generate_completions(seat)
    hand, board = complete_group(seat, completions), complete_group(encoded.board, [])
    hand_indices = encoded.scores.select_best_hand(hand, board)
    return _Range((1 << completions).sum(axis=0), np.atleast_1d(hand_indices))


class _RejectionSampler:
    """Deals to the seats that share one deck, and rejects deals that violate a minimum hand.

    A seat with a high minimum hand would reject most deals. Its hand is sampled from its range
    instead, and the deal is rejected if two such hands collide (share a card).

    A row is an index into `seat_indices`.
    """

    def __init__(
        self,
        encoded: EncodedQuery,
        seat_indices: list[int],
        rng: np.random.Generator,
        enumerate_range: Callable[[CardGroup], _Range],
    ) -> None:
        self._encoded, self._rng = encoded, rng
        self._seats = [encoded.seats[seat_index] for seat_index in seat_indices]
        self._live_cards = list_live_cards(self._seats[0]).astype(np.int8)
        self._cost = 0
        self._range_by_row = self._select_ranges(seat_indices, enumerate_range)
        self._dealt_rows = [row for row in range(len(self._seats)) if row not in self._range_by_row]

    def _select_ranges(
        self, seat_indices: list[int], enumerate_range: Callable[[CardGroup], _Range]
    ) -> dict[int, _Range]:
        """Return the range of each row for which sampling from it rejects fewer deals."""
        encoded, live_count = self._encoded, len(self._live_cards)
        if encoded.board.unseen_count:
            return {}
        acceptance_rates, ranges = {}, {}
        for row, seat in enumerate(self._seats):
            if not seat.has_min_strength or not can_enumerate(live_count, seat.unseen_count):
                continue
            masks, hand_indices = enumerate_range(seat._replace(min_strength=LOWEST_STRENGTH))
            is_accepted = encoded.scores.strength.take(hand_indices) >= seat.min_strength
            if not is_accepted.any():
                raise make_unsatisfiable_error(seat_indices[row])
            acceptance_rates[row] = float(is_accepted.mean())
            ranges[row] = _Range(masks[is_accepted], hand_indices[is_accepted])

        selected_ranges, remaining_count = {}, live_count
        for row in sorted(ranges, key=lambda row: acceptance_rates[row]):
            unseen_count = self._seats[row].unseen_count
            no_collision_rate = comb(remaining_count, unseen_count) / comb(live_count, unseen_count)
            if acceptance_rates[row] < no_collision_rate:
                selected_ranges[row] = ranges[row]
                remaining_count -= unseen_count
        return selected_ranges

    def sample(self, sample_count: int, max_cost: int) -> Iterator[IntArray]:
        """Yield the hand indices of `sample_count` accepted deals, in chunks of columns.

        Raise `AcceptanceRateError` if, after rejections, the projected cost exceeds `max_cost`.
        `OddsQuery.validate_sample_count` limits the cost of sampling without rejections.
        """
        accepted_count, attempt_count = 0, 0
        while accepted_count < sample_count:
            remaining_count = sample_count - accepted_count
            if accepted_count == attempt_count:
                deal_count = min(DEAL_CHUNK_SIZE, remaining_count)
            else:
                progress_fraction = (1 - _INITIAL_BUDGET_FRACTION) * accepted_count / sample_count
                if self._cost > max_cost * (_INITIAL_BUDGET_FRACTION + progress_fraction):
                    max_count = int(_SAFETY_FACTOR * accepted_count * max_cost / self._cost)
                    raise _make_acceptance_rate_error(accepted_count, attempt_count, max_count)
                deal_count = EVALUATION_CHUNK_SIZE
            chunk = self._sample_chunk(deal_count)
            accepted_count += chunk.shape[1]
            attempt_count += deal_count
            yield chunk[:, :remaining_count]

    def _sample_chunk(self, deal_count: int) -> IntArray:
        """Attempt `deal_count` deals, and return the hand indices of those that are accepted."""
        hand_indices = np.empty((len(self._seats), deal_count), dtype=np.int16)
        used_masks = np.zeros(deal_count, dtype=np.int64)
        for row, seat_range in self._range_by_row.items():
            self._cost += COST_PER_DRAW * max(len(used_masks), _MIN_COST_DEAL_COUNT)
            range_indices = self._rng.integers(0, len(seat_range.hand_indices), len(used_masks))
            hand_indices[row] = seat_range.hand_indices.take(range_indices)
            masks = seat_range.unseen_masks.take(range_indices)
            disjoint_deals = np.flatnonzero((used_masks & masks) == 0)
            hand_indices = hand_indices.take(disjoint_deals, axis=1)
            used_masks = (used_masks | masks).take(disjoint_deals)
        if not len(used_masks):
            return hand_indices

        scores = self._encoded.scores
        groups = [*(self._seats[row] for row in self._dealt_rows), self._encoded.board]
        draw_count = sum(group.unseen_count for group in groups)
        deal_cost = self._encoded.query.estimate_deal_cost(len(self._seats), draw_count)
        self._cost += deal_cost * max(len(used_masks), _MIN_COST_DEAL_COUNT)
        drawn_cards = iter(self._draw_cards(draw_count, used_masks))
        *hands, board = (
            complete_group(group, islice(drawn_cards, group.unseen_count)) for group in groups
        )
        for row, hand in zip(self._dealt_rows, hands, strict=True):
            hand_indices[row] = scores.select_best_hand(hand, board)
        if any(self._seats[row].has_min_strength for row in self._dealt_rows):
            is_accepted = compare_with_min_strengths(scores, self._seats, hand_indices).all(axis=0)
            return hand_indices.compress(is_accepted, axis=1)
        return hand_indices

    def _draw_cards(self, card_count: int, used_masks: IntArray) -> IntArray:
        """Draw `card_count` cards for each deal, from the live cards outside its used mask."""
        deal_count = len(used_masks)
        if not (self._range_by_row and card_count):
            return draw_cards(self._rng, build_decks(self._live_cards, deal_count), card_count)
        self._cost += int(COST_PER_FILTERED_CARD * len(self._live_cards) * deal_count)
        is_available = ~contains_card(used_masks[:, None], self._live_cards)
        available_cards = np.broadcast_to(self._live_cards, is_available.shape)[is_available]
        return draw_cards(self._rng, available_cards.reshape(deal_count, -1).T.copy(), card_count)


def _make_acceptance_rate_error(
    accepted_count: int, attempt_count: int, max_sample_count: int
) -> AcceptanceRateError:
    if accepted_count >= _MIN_ACCEPTED_FOR_ESTIMATE:
        hint = f"Set `samples` to {max_sample_count:,} or fewer, or lower `at_least`."
    else:
        hint = "Lower `at_least`."
    message = (
        f"Only {accepted_count:,} of {attempt_count:,} deals satisfy the opponents' `at_least`, so"
        f" sampling would exceed the cost limit. {hint}"
    )
    return AcceptanceRateError("invalid_field", message, "opponents")
