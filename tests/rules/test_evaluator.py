"""Tests of `Evaluator` against the reference implementation, PokerKit and published totals."""

import random
from collections import Counter
from itertools import combinations, pairwise

import pytest
from pokerkit import RhodeIslandHoldemHand

from card_referee.rules.evaluator import Evaluator
from card_referee.rules.games import GAMES
from card_referee.rules.notation.min_hand import parse_min_hand
from tests.rules.factories import get_card_names, make_evaluator, make_rule_set, parse_hand
from tests.utils import reference

ALL_RAW_HANDS = list(combinations(reference.DECK, 3))
ALL_HANDS = [parse_hand(cards) for cards in ALL_RAW_HANDS]
CATEGORIES = ["straight_flush", "trips", "straight", "flush", "pair", "high_card"]


def compute_dense_ranks(keys):
    """Return a dict from each distinct key to its 1-based index in ascending order."""
    return {key: index for index, key in enumerate(sorted(set(keys)), 1)}


def evaluate_with_reference(cards, rules):
    """Return the reference implementation's `Evaluation` of `cards` after wild substitution."""
    return reference.evaluate_cards(reference.substitute_wilds(cards, rules), rules)


def assert_all_hands_match_reference(evaluated_hands, rules):
    """Check the category, strength and order of `evaluated_hands`, the results for `ALL_HANDS`."""
    evaluations = [evaluate_with_reference(cards, rules) for cards in ALL_RAW_HANDS]

    actual_categories = [hand.entry.category for hand in evaluated_hands]
    assert actual_categories == [evaluation.category for evaluation in evaluations]

    strengths_by_key = compute_dense_ranks(
        reference.evaluate_cards(cards, rules).strength for cards in ALL_RAW_HANDS
    )
    expected_strengths = [strengths_by_key[evaluation.strength] for evaluation in evaluations]
    assert [hand.entry.strength for hand in evaluated_hands] == expected_strengths

    actual_keys = [hand.sort_key for hand in evaluated_hands]
    expected_keys = [evaluation.with_suits for evaluation in evaluations]
    actual_order = compute_dense_ranks(actual_keys)
    expected_order = compute_dense_ranks(expected_keys)
    assert [actual_order[key] for key in actual_keys] == [
        expected_order[key] for key in expected_keys
    ]


def evaluate_all_hands(evaluator):
    return [evaluator.evaluate_three_cards(hand) for hand in ALL_HANDS]


@pytest.mark.parametrize("game", [game for game in reference.GAMES if game != "best_of_four"])
def test_evaluate_three_cards_matches_reference_for_all_hands(game):
    rules = reference.GAMES[game]
    evaluated_hands = evaluate_all_hands(GAMES[game].evaluator)
    assert_all_hands_match_reference(evaluated_hands, rules)
    expected_wild_counts = [
        3 - len(reference.get_natural_cards(cards, rules)) for cards in ALL_RAW_HANDS
    ]
    assert [len(hand.wilds) for hand in evaluated_hands] == expected_wild_counts


@pytest.mark.parametrize(
    ("game", "overrides", "expected_totals", "strength_count"),
    [
        ("three_card_poker", {}, [48, 52, 720, 1096, 3744, 16440], 741),
        ("brag", {"a23": "none"}, [44, 52, 660, 1100, 3744, 16500], 741),
        ("poker_time", {}, [44, 52, 660, 0, 3744, 1100 + 16500], 466),
        ("closest_to_999", {}, [0] * 6, 220),
    ],
)
def test_evaluate_three_cards_matches_published_totals(
    game, overrides, expected_totals, strength_count
):
    entries = [hand.entry for hand in evaluate_all_hands(make_evaluator(game, **overrides))]
    category_counts = Counter(entry.category for entry in entries)
    assert [category_counts[category] for category in CATEGORIES] == expected_totals
    assert {entry.strength for entry in entries} == set(range(1, strength_count + 1))


def test_evaluate_three_cards_has_no_ties_with_card_by_card_tie_break():
    rules = reference.GAMES["poker_time"] | {"tie_break": "card_by_card"}
    evaluated_hands = evaluate_all_hands(Evaluator(make_rule_set(rules)))
    assert_all_hands_match_reference(evaluated_hands, rules)
    assert len({hand.sort_key for hand in evaluated_hands}) == 22_100


def test_evaluate_three_cards_matches_pokerkit_for_three_card_poker():
    evaluated_hands = evaluate_all_hands(GAMES["three_card_poker"].evaluator)
    for cards, actual in zip(ALL_RAW_HANDS, evaluated_hands, strict=True):
        expected = RhodeIslandHoldemHand("".join(card[1:] + card[0].lower() for card in cards))
        assert actual.entry.strength == expected.entry.index + 1


@pytest.mark.parametrize(
    ("game", "hands_descending"),
    [
        (
            "zhajinhua",
            "AsAhAd 3s3h3d AsKsQs 4s3s2s As2s3s AsKsJs 5s3s2s AsKhQd 4s3h2d As2h3d AsAhKd",
        ),
        ("teen_patti", "2s2h2d AsKsQs As2s3s KsQsJs AsKhQd As2h3d KsQhJd AsKsJs 2s2h3d KsAh2d"),
        ("brag", "3s3h3d AsAhAd As2s3s AsKsQs As2h3d AsKhQd 4s3h2d AsKsJs 5s5hKd 5s5hQd"),
        ("muflis", "5s3h2d 5s4h2d AsKhJd 2s2h3d 5s3s2s AsAhAd"),
        ("closest_to_999", "9s9h9d 9s9h8d 9sKh4d 9sTh3d 7c6cAc AsAhAd AsKhQd KsTsJs"),
    ],
)
def test_evaluate_hand_orders_hands_by_game_rules(game, hands_descending):
    evaluator = GAMES[game].evaluator
    sort_keys = [
        evaluator.evaluate_hand(parse_hand(cards)).sort_key for cards in hands_descending.split()
    ]
    assert all(stronger > weaker for stronger, weaker in pairwise(sort_keys))


@pytest.mark.parametrize(
    ("cards", "overrides", "expected_plays_as", "expected_wilds"),
    [
        ("Ks Qh JOKER", {}, "SA SK HQ", "JOKER"),
        ("As 9s JOKER", {}, "SA SK S9", "JOKER"),
        ("2s JOKER JOKER", {"suit_order": "CDHS"}, "C2 D2 S2", "JOKER JOKER"),
        ("2s 3s JOKER", {"lowball": True}, "H5 S3 S2", "JOKER"),
        ("As Kh 4d", {"wild_ranks": ["A", "K", "4", "7"]}, "SA HA DA", "SA HK D4"),
        ("Ad Ac 9s", {"wild_cards": ["Ad", "9d"]}, "DA CA S9", "DA"),
        ("As Ad Ac", {"wild_ranks": ["A"]}, "SA DA CA", "SA DA CA"),
        ("Kd Ac 4d", {"wild_ranks": ["A", "K", "4"]}, "SA HA CA", "CA DK D4"),
        ("As Ad Ac", {"wild_ranks": ["A"], "suit_order": "SHDC"}, "SA HA DA", "SA DA CA"),
        (
            "Ks 5h 3d 2c",
            {"wild_ranks": ["K", "2"], "lowball": True, "hand_size": 4},
            "H5 D3 C2",
            "C2",
        ),
        ("JOKER 9s 4d", {"wild_in_hand": "highest"}, "S4 H4 D4", "JOKER S9"),
        ("As 2h 2d", {"wild_in_hand": "lowest"}, "SA HA DA", "H2 D2"),
        ("9s 9h 9d JOKER", {"hand_size": 4}, "S9 H9 D9", ""),
    ],
)
def test_evaluate_hand_substitutes_best_cards_for_wilds(
    cards, overrides, expected_plays_as, expected_wilds
):
    actual = make_evaluator("teen_patti", jokers=2, **overrides).evaluate_hand(parse_hand(cards))
    assert get_card_names(actual.plays_as) == expected_plays_as.split()
    assert get_card_names(actual.wilds) == expected_wilds.split()


@pytest.mark.parametrize("seed", range(16))
def test_evaluate_hand_wild_substitution_matches_exhaustive_search(seed):
    rng = random.Random(seed)
    rules = reference.make_random_rules(rng) | {
        "hand_size": 3,
        "from_board": 0,
        "wild_in_hand": "none",
        "jokers": 2,
        "wild_ranks": ["7"],
        "wild_cards": [],
        "lowball": seed % 2 == 1,
    }
    evaluator = Evaluator(make_rule_set(rules))
    natural_deck = [card for card in reference.DECK if card[1:] != "7"]
    for wild_count in [1] * 100 + [2] * 8 + [3]:
        cards = rng.sample(["JOKER", "JOKER", "H7"], wild_count)
        cards += rng.sample(natural_deck, 3 - wild_count)
        plays_as = get_card_names(evaluator.evaluate_hand(parse_hand(cards)).plays_as)
        assert reference.evaluate_cards(plays_as, rules) == evaluate_with_reference(cards, rules)
        assert len(set(plays_as)) == 3
        assert set(plays_as) >= set(reference.get_natural_cards(cards, rules))
        assert plays_as == reference.sort_for_display(plays_as, rules)


@pytest.mark.parametrize(
    ("game", "overrides"),
    [
        ("ak47", {}),
        ("three_card_poker", {"wild_ranks": ["A", "K", "Q"]}),
        ("muflis", {"wild_ranks": ["2", "3", "5"]}),
        ("poker_time", {"wild_in_hand": "highest", "suit_order": None, "lowball": True}),
        ("closest_to_999", {"wild_ranks": ["J", "9"], "lowball": True}),
    ],
)
def test_evaluate_hand_maximizes_wilds_that_retain_face_value(game, overrides):
    rng = random.Random(1)
    rules = reference.GAMES[game] | overrides
    evaluator = Evaluator(make_rule_set(rules))
    ranks = {"A", "K", "Q", "J", "9", "5", "3", "2"}
    deck = [card for card in reference.DECK if card[1:] in ranks]

    def compute_best_key(fixed_cards):
        three_cards = reference.find_best_completion(fixed_cards, rules)
        return reference.evaluate_cards(three_cards, rules).with_suits

    for _ in range(150):
        cards = rng.sample(deck, 3)
        natural_cards = reference.get_natural_cards(cards, rules)
        expected_key = compute_best_key(natural_cards)
        expected_retained_count = max(
            len(retained_cards)
            for card_count in range(4)
            for retained_cards in combinations(cards, card_count)
            if set(retained_cards) >= set(natural_cards)
            and compute_best_key(retained_cards) == expected_key
        )
        plays_as = get_card_names(evaluator.evaluate_hand(parse_hand(cards)).plays_as)
        assert reference.evaluate_cards(plays_as, rules).with_suits == expected_key
        assert len(set(plays_as) & set(cards)) == expected_retained_count


@pytest.mark.parametrize("hand_size", [4, 5])
@pytest.mark.parametrize(
    "overrides", [{}, {"lowball": True}, {"wild_ranks": ["2"], "suit_order": "DCHS"}]
)
def test_evaluate_hand_selects_best_three_card_subset(hand_size, overrides):
    rng = random.Random(hand_size)
    evaluator = make_evaluator("brag", hand_size=hand_size, **overrides)
    subset_evaluator = make_evaluator("brag", **overrides)
    for _ in range(500):
        cards = rng.sample(reference.DECK, hand_size)
        expected = max(
            subset_evaluator.evaluate_hand(parse_hand(subset)).sort_key
            for subset in combinations(cards, 3)
        )
        assert evaluator.evaluate_hand(parse_hand(cards)).sort_key == expected


@pytest.mark.parametrize(
    ("game", "min_hand", "expected"),
    [
        ("three_card_poker", "high card", 1),
        ("three_card_poker", "Pair", 274 + 1),
        ("three_card_poker", "flush", 274 + 156 + 1),
        ("three_card_poker", "5s 3s 2s", 274 + 156 + 1),
        ("three_card_poker", [5, 3, 2], 1),
        ("muflis", "high_card", 741 - 274 + 1),
        ("ak47", "A A A", 741),
        ("ak47", "5 4 2", 2),
    ],
)
def test_get_min_strength_uses_weakest_hand_of_category_or_face_values(game, min_hand, expected):
    assert GAMES[game].evaluator.get_min_strength(parse_min_hand(min_hand)) == expected
