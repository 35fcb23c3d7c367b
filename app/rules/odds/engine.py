"""Runs the method that a query selected, and summarizes the resulting tally."""

from collections import Counter, defaultdict
from math import sqrt
from typing import Literal, NamedTuple

import numpy as np

from ..cards import Hand
from ..ruleset import Category
from ..vectorized.scores import HAND_MASKS, decode_hands
from .counting import count_deals
from .encoding import EncodedQuery, Tally, build_index_mask
from .enumeration import enumerate_deals
from .query import MAX_COST, OddsQuery, make_unsatisfiable_error
from .sampling import sample_deals


class Summary(NamedTuple):
    win: int
    tie: int
    lose: int
    equity: float
    standard_error: float  # The standard error of `equity`.

    @property
    def deal_count(self) -> int:
        return self.win + self.tie + self.lose


class ExampleHand(NamedTuple):
    cards: Hand
    plays_as: Hand  # The same cards after wild substitution.


class Row(NamedTuple):
    """The summary of the deals in which the hero has one category, or one strength."""

    summary: Summary
    category: Category
    strength: int | None = None  # Only a breakdown by strength has these two fields.
    example: ExampleHand | None = None


class Odds(NamedTuple):
    summary: Summary
    rows: list[Row]  # Strongest first.


def compute_odds(
    query: OddsQuery,
    sample_count: int,
    seed: int,
    breakdown: Literal["category", "strength"] | None = None,
    max_cost: int = MAX_COST,
) -> Odds:
    """Return the hero's odds. Only sampling uses `sample_count`, `seed` and `max_cost`.

    Raise `RuleError` if no deal satisfies the minimum hands, and `AcceptanceRateError` if too few
    do to stay within `max_cost`.
    """
    encoded = EncodedQuery(query)
    if query.method == "sampling":
        tally = sample_deals(encoded, sample_count, seed, max_cost)
    elif query.method == "counting":
        tally = count_deals(encoded)
    else:
        tally = enumerate_deals(encoded)
    if not tally.total():
        raise make_unsatisfiable_error()

    deals_by_pot_shares = Counter[int]()
    for (_, pot_shares), deal_count in tally.items():
        deals_by_pot_shares[pot_shares] += deal_count
    rows = _build_rows(encoded, tally, by_strength=breakdown == "strength") if breakdown else []
    return Odds(_summarize_deals(deals_by_pot_shares, query.is_exact), rows)


def _summarize_deals(deals_by_pot_shares: dict[int, int], is_exact: bool) -> Summary:
    """Summarize deal counts that are keyed by pot shares, as `Tally` defines them."""
    total_count, equity_sum, squared_equity_sum = 0, 0.0, 0.0
    for pot_shares, deal_count in sorted(deals_by_pot_shares.items()):
        total_count += deal_count
        if pot_shares:
            equity_sum += deal_count / pot_shares
            squared_equity_sum += deal_count / pot_shares**2
    standard_error = (
        0.0 if is_exact else _estimate_standard_error(total_count, equity_sum, squared_equity_sum)
    )
    win, lose = deals_by_pot_shares.get(1, 0), deals_by_pot_shares.get(0, 0)
    return Summary(win, total_count - win - lose, lose, equity_sum / total_count, standard_error)


def _estimate_standard_error(
    deal_count: int, equity_sum: float, squared_equity_sum: float
) -> float:
    """Return the standard error of the mean equity.

    The variance includes two pseudo-wins and two pseudo-losses (the Agresti-Coull adjustment), so
    it is positive even if all samples are equal. It is divided by the actual `deal_count`, because
    pseudo-observations add no precision.
    """
    mean = (equity_sum + 2) / (deal_count + 4)
    mean_square = (squared_equity_sum + 2) / (deal_count + 4)
    return sqrt((mean_square - mean**2) / deal_count)


def _build_rows(encoded: EncodedQuery, tally: Tally, by_strength: bool) -> list[Row]:
    entries = encoded.query.evaluator.lookup_table.sorted_entries
    groups = defaultdict[tuple[Category, int | None], dict[int, int]](lambda: defaultdict(int))
    for (strength, pot_shares), deal_count in sorted(tally.items(), reverse=True):
        category = entries[strength - 1].category
        groups[category, strength if by_strength else None][pot_shares] += deal_count
    examples = _find_examples(encoded) if by_strength else {}
    is_exact = encoded.query.is_exact
    return [
        Row(_summarize_deals(deal_counts, is_exact), category, strength, examples.get(strength))
        for (category, strength), deal_counts in groups.items()
    ]


def _find_examples(encoded: EncodedQuery) -> dict[int | None, ExampleHand]:
    """Return, for each strength, the three cards with the fewest wilds that the hero can play."""
    hero, board, evaluator = encoded.seats[0], encoded.board, encoded.query.evaluator
    from_board = evaluator.rules.from_board
    available_mask = build_index_mask(hero.seen_cards + board.seen_cards) | hero.live_mask
    is_possible = (HAND_MASKS & ~available_mask) == 0
    for group, played_count in ((hero, 3 - from_board), (board, from_board)):
        played_seen_counts = np.bitwise_count(HAND_MASKS & build_index_mask(group.seen_cards))
        is_possible &= played_seen_counts <= played_count
        is_possible &= played_seen_counts >= max(played_count - group.unseen_count, 0)
    hand_indices = np.flatnonzero(is_possible)
    hand_indices = hand_indices[np.argsort(encoded.scores.wild_count[hand_indices], kind="stable")]
    strengths, first_indices = np.unique(encoded.scores.strength[hand_indices], return_index=True)
    examples = [
        ExampleHand(
            evaluator.sort_for_display(cards), evaluator.evaluate_three_cards(cards).plays_as
        )
        for cards in decode_hands(hand_indices[first_indices])
    ]
    return dict(zip(strengths.tolist(), examples, strict=True))
