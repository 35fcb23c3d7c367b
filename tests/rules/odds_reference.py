"""Builds odds queries, and computes their expected results by running every deal's showdown.

`deal_counts` is a `Counter` of deals, keyed by (hero's strength, hero's share of the pot).
"""

from collections import Counter
from itertools import combinations
from math import sqrt

import pytest

from card_referee.rules.evaluator import Evaluator
from card_referee.rules.notation.min_hand import parse_min_hand
from card_referee.rules.odds.engine import compute_odds
from card_referee.rules.odds.query import OddsQuery, Player
from card_referee.rules.showdown import evaluate_showdown
from tests.rules.factories import get_card_names, make_rule_set, parse_hand
from tests.utils import reference

# With only five ranks, ties, trips and 235 are common.
SHORT_DECK = [card for card in reference.DECK if card[1:] in ("A", "2", "3", "5", "4")]
# The maximum number of unseen cards in a group, by the number of groups that have any. These
# limits keep the enumeration fast.
MAX_UNSEEN_COUNTS = {0: 0, 1: 5, 2: 3, 3: 2}
SAMPLE_COUNT = 20_000


def make_query(evaluator, hero, opponents, board="", dead=(), dealer=None):
    """Each opponent is a hand, or a tuple (hand, minimum hand). `dealer` is a seat index."""
    players = []
    for seat_index, opponent in enumerate(opponents, 1):
        cards, raw_min_hand = (opponent, None) if isinstance(opponent, str) else opponent
        min_hand = raw_min_hand and parse_min_hand(raw_min_hand)
        players.append(Player(parse_hand(cards), min_hand, seat_index == dealer))
    return OddsQuery(evaluator, parse_hand(hero), players, parse_hand(board), parse_hand(dead))


def get_outcome_counts(odds_or_row):
    summary = odds_or_row.summary
    return summary.win, summary.tie, summary.lose


def generate_deals(groups, live_cards, has_shared_deck):
    """Yield every way to replace each "?" in `groups` with one of `live_cards`."""
    if not groups:
        yield []
        return
    seen_cards = [card for card in groups[0] if card != "?"]
    deck = live_cards if has_shared_deck else remove_cards(live_cards, seen_cards)
    for drawn_indices in combinations(range(len(deck)), groups[0].count("?")):
        hand = parse_hand(seen_cards + [deck[index] for index in drawn_indices])
        remaining_cards = live_cards
        if has_shared_deck:
            remaining_cards = [
                card for index, card in enumerate(deck) if index not in drawn_indices
            ]
        for other_hands in generate_deals(groups[1:], remaining_cards, has_shared_deck):
            yield [hand, *other_hands]


def count_showdowns(evaluator, seats, min_hands, board, live_cards, dealer=None):
    """Return the `deal_counts` of all deals that satisfy `min_hands`."""
    min_strengths = [
        evaluator.get_min_strength(parse_min_hand(min_hand)) if min_hand else 0
        for min_hand in min_hands
    ]
    has_shared_deck = evaluator.rules.deck == "shared"
    deal_counts = Counter()
    for board_cards, *hands in generate_deals([board, *seats], live_cards, has_shared_deck):
        result = evaluate_showdown(evaluator, hands, board_cards, dealer=dealer)
        strengths = [hand.entry.strength for hand in result.hands]
        if all(
            strength >= min_strength
            for strength, min_strength in zip(strengths, min_strengths, strict=True)
        ):
            deal_counts[strengths[0], (0 in result.winners) / len(result.winners)] += 1
    return deal_counts


def hide_cards(rng, groups, max_count):
    """Replace 1 to `max_count` cards of each group with "?" in place, and return those cards."""
    hidden_cards = []
    for group in groups:
        for index in range(rng.randint(1, min(len(group), max_count))):
            hidden_cards.append(group[index])
            group[index] = "?"
    return hidden_cards


def remove_cards(cards, removed_cards):
    return list((Counter(cards) - Counter(removed_cards)).elements())


def make_random_query(rng, rules, incomplete_group_count, has_dealer):
    """Return a query that has `incomplete_group_count` hands or boards with unseen cards, and its
    `deal_counts`.
    """
    seat_count = rng.randint(max(2, incomplete_group_count), 4)
    seats, board = reference.deal_hands(rng, rules, seat_count, SHORT_DECK)
    groups = [*seats, board] if board else seats
    incomplete_groups = rng.sample(groups, incomplete_group_count)
    jokers = ["JOKER"] * rules["jokers"]
    if rules["deck"] == "shared":
        max_unseen_count = MAX_UNSEEN_COUNTS[incomplete_group_count]
        dealt_cards = [card for group in groups for card in group]
        undealt_cards = remove_cards(SHORT_DECK + jokers, dealt_cards)
        extra_cards = rng.sample(undealt_cards, min(len(undealt_cards), max_unseen_count))
        live_cards = hide_cards(rng, incomplete_groups, max_unseen_count) + extra_cards
        dead_cards = remove_cards(reference.DECK + jokers, dealt_cards + extra_cards)
    else:  # Per-player decks allow no dead cards, so fewer cards must be unseen.
        hide_cards(rng, incomplete_groups, 2 if incomplete_group_count == 1 else 1)
        live_cards, dead_cards = reference.DECK + jokers, []

    evaluator = Evaluator(make_rule_set(rules))
    min_hands = [rng.choice([None, reference.make_random_min_hand(rng, rules)]) for _ in seats[1:]]
    dealer = rng.randrange(1, len(seats)) if has_dealer else None
    opponents = zip(seats[1:], min_hands, strict=True)
    query = make_query(evaluator, seats[0], opponents, board, dead_cards, dealer)
    return query, count_showdowns(evaluator, seats, [None, *min_hands], board, live_cards, dealer)


def sum_outcomes(deal_counts):
    """Return the numbers of wins, ties and losses."""
    win = sum(count for (_, share), count in deal_counts.items() if share == 1)
    lose = sum(count for (_, share), count in deal_counts.items() if share == 0)
    return win, deal_counts.total() - win - lose, lose


def compute_mean_share(deal_counts, power=1):
    total = sum(share**power * count for (_, share), count in deal_counts.items())
    return total / deal_counts.total()


def assert_exact_odds(query, deal_counts):
    actual = compute_odds(query, 1, 1, "strength")
    assert get_outcome_counts(actual) == sum_outcomes(deal_counts)
    assert actual.summary.equity == pytest.approx(compute_mean_share(deal_counts))
    assert actual.summary.standard_error == 0
    expected_strengths = sorted({strength for strength, _ in deal_counts}, reverse=True)
    assert [row.strength for row in actual.rows] == expected_strengths
    counts_by_category = {}
    for row in actual.rows:
        row_counts = Counter(
            {
                (strength, share): count
                for (strength, share), count in deal_counts.items()
                if strength == row.strength
            }
        )
        example = parse_hand(get_card_names(row.example.cards))
        entry = query.evaluator.evaluate_three_cards(example).entry
        assert get_outcome_counts(row) == sum_outcomes(row_counts)
        assert (row.category, row.strength) == (entry.category, entry.strength)
        assert row.summary.equity == pytest.approx(compute_mean_share(row_counts))
        assert row.summary.standard_error == 0
        counts_by_category.setdefault(row.category, Counter()).update(row_counts)
    category_rows = compute_odds(query, 1, 1, "category").rows
    assert [(row.category, *get_outcome_counts(row)) for row in category_rows] == [
        (category, *sum_outcomes(counts)) for category, counts in counts_by_category.items()
    ]


def assert_sampled_odds(query, deal_counts):
    actual = compute_odds(query, SAMPLE_COUNT, 5).summary
    expected_equity = compute_mean_share(deal_counts)
    variance = max(compute_mean_share(deal_counts, power=2) - expected_equity**2, 0)
    expected_error = sqrt(variance / SAMPLE_COUNT)
    assert actual.deal_count == SAMPLE_COUNT
    assert actual.equity == pytest.approx(expected_equity, abs=4 * expected_error + 1e-9)
    assert actual.standard_error == pytest.approx(expected_error, rel=0.3, abs=1e-4)
    assert actual.standard_error > 0


def assert_odds(query, deal_counts):
    if query.is_exact:
        assert_exact_odds(query, deal_counts)
    else:
        assert_sampled_odds(query, deal_counts)
