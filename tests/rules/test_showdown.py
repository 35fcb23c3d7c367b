"""Tests of the places, winners and reason kind of a showdown."""

import random

import pytest

from card_referee.rules.evaluator import Evaluator
from card_referee.rules.showdown import evaluate_showdown
from tests.rules.factories import get_reason_kind, make_rule_set, parse_hand, run_showdown
from tests.utils import reference

ZHAJINHUA = "zhajinhua"
THREE_CARD_POKER = "three_card_poker"


@pytest.mark.parametrize(
    ("game", "hands", "kwargs", "expected_places", "expected_kind"),
    [
        (ZHAJINHUA, "2s3h5d AsAhAd", {}, [1, 2], "special_235"),
        (ZHAJINHUA, "2s3h5d AsAhAd 9s7h4d", {}, [2, 3, 1], "special_235"),
        (ZHAJINHUA, "2s3h5d KsKhKd AsAhAd", {}, [1, 3, 2], "special_235"),
        (ZHAJINHUA, "2s3s5s AsAhAd", {}, [2, 1], "category"),
        (ZHAJINHUA, "2s3h5d 9s7h4d", {}, [2, 1], "rank"),
        (
            ZHAJINHUA,
            "2s3h5d KsKhKd AsAhAd",
            {"special_235": "beats_aces"},
            [2, 1, 3],
            "special_235",
        ),
        (ZHAJINHUA, "2s3h5d AsAhJOKER", {"jokers": 1}, [1, 2], "special_235"),
        (ZHAJINHUA, "2s3h5d AsAhAd", {"wild_ranks": ["5"]}, [2, 1], "category"),
        (ZHAJINHUA, "2s3h5d AsAhAd", {"lowball": True}, [1, 2], "category"),
        (ZHAJINHUA, "Ah9s5d Ac9d5h Kc8d4h", {}, [1, 1, 3], "tie"),
        (ZHAJINHUA, "Ah9s5d Ac9d5h Kc8d4h", {"challenger": 0}, [2, 1, 3], "challenger"),
        (ZHAJINHUA, "Ah9s5d Ac9d5h As9h5c", {"challenger": 1}, [1, 3, 1], "tie"),
        (ZHAJINHUA, "Ah9s5d Ac9d5h", {"challenger": 0, "suit_order": "SHDC"}, [1, 2], "suit"),
        (ZHAJINHUA, "Ah9s5d Ac9d5h", {"suit_order": "SHDC", "lowball": True}, [2, 1], "suit"),
        ("poker_time", "Ah9s5d Ah9s5d", {}, [1, 1], "tie"),
        ("lowest_joker", "AsKhKc AdKd2h", {}, [1, 2], "category"),
        ("best_of_four", "2s2hQsQh 2d2cQcQd", {}, [1, 1], "tie"),
        ("closest_to_999", "9sKh4d 7c6cAc", {}, [1, 2], "rank"),
        ("brag", "KsKhKd Kc2d2h", {"wild_ranks": ["2"]}, [1, 2], "wilds"),
        ("brag", "Ks2d2h KhKdKc", {"wild_ranks": ["2"], "suit_order": "SHDC"}, [2, 1], "wilds"),
        ("brag", "5s4h2d 5h4d9c", {"wild_ranks": ["9"], "lowball": True}, [1, 2], "wilds"),
        ("brag", "KsKhKd Kc2d2h", {"wild_ranks": ["2"], "fewer_wilds_win": False}, [1, 1], "tie"),
        (
            "brag",
            "AsKs 7c2d",
            {"hand_size": 2, "from_board": 1, "board": "Qs7h7d"},
            [1, 2],
            "category",
        ),
        (THREE_CARD_POKER, "6c3d2s Jd9s7c", {"dealer": 1}, [1, 2], "unqualified_dealer"),
        (THREE_CARD_POKER, "6c3d2s Jd9s7c", {}, [2, 1], "rank"),
        (THREE_CARD_POKER, "6c3d2s Qd3s2c", {"dealer": 1}, [2, 1], "rank"),
        (THREE_CARD_POKER, "Js9c7d Jd9s7c", {"dealer": 1}, [1, 2], "unqualified_dealer"),
        (THREE_CARD_POKER, "Ks9c7d Jd9s7c 6c3d2s", {"dealer": 1}, [1, 3, 2], "rank"),
        (
            ZHAJINHUA,  # Both special_235 and the qualifier demote the dealer.
            "2s3h5d KsKhKd",
            {"dealer": 1, "dealer_qualifies_with": "A A A"},
            [1, 2],
            "unqualified_dealer",
        ),
    ],
)
def test_showdown_applies_each_rule(game, hands, kwargs, expected_places, expected_kind):
    actual = run_showdown(game, hands, **kwargs)
    assert (actual.places, get_reason_kind(actual)) == (expected_places, expected_kind)


def test_showdown_accepts_one_seat():
    actual = run_showdown(THREE_CARD_POKER, "Jd9s7c", dealer=0)
    assert (actual.places, actual.winners, actual.dealer_qualifies) == ([1], [0], False)


def test_showdown_accepts_seventeen_seats():
    hands, _ = reference.deal_hands(random.Random(1), reference.GAMES["brag"], 17)
    actual = run_showdown("brag", " ".join("".join(cards) for cards in hands))
    assert actual.places == reference.compute_places(hands, reference.GAMES["brag"])


def compute_expected_reason_kind(hands, rules, challenger, dealer, board):
    """Return the kind of the rule that determines the winners in the reference implementation."""

    def compute_winners(overrides):
        places = reference.compute_places(hands, rules | overrides, challenger, dealer, board)
        return [seat_index for seat_index, place in enumerate(places) if place == 1]

    winners = compute_winners({})
    # A demotion rule is the reason if disabling it changes the winners.
    without_qualifier = {"dealer_qualifies_with": None}
    without_235 = {"special_235": "off"}
    for kind, overrides in [
        ("unqualified_dealer", without_qualifier),
        ("special_235", without_235),
        ("unqualified_dealer", without_qualifier | without_235),
    ]:
        if compute_winners(overrides) != winners:
            return kind
    if len(winners) > 1:
        return "tie"
    places = reference.compute_places(hands, rules, challenger, dealer, board)
    winner = reference.evaluate_hand(hands[places.index(1)], rules, board)
    runner_up = reference.evaluate_hand(hands[places.index(2)], rules, board)
    conditions = {
        "category": winner.category != runner_up.category,
        "rank": winner.strength != runner_up.strength,
        "wilds": winner.fewer_wilds_score != runner_up.fewer_wilds_score,
        "suit": winner.with_suits != runner_up.with_suits,
    }
    return next((kind for kind, applies in conditions.items() if applies), "challenger")


def assert_showdown_matches_reference(actual, hands, rules, challenger, dealer, board):
    expected_places = reference.compute_places(hands, rules, challenger, dealer, board)
    assert actual.places == expected_places
    assert actual.winners == [index for index, place in enumerate(expected_places) if place == 1]
    expected_kind = compute_expected_reason_kind(hands, rules, challenger, dealer, board)
    assert get_reason_kind(actual) == expected_kind

    expected_hands = [reference.evaluate_hand(cards, rules, board) for cards in hands]
    expected_wild_counts = [3 - hand.naturals for hand in expected_hands]
    assert [len(hand.wilds) for hand in actual.hands] == expected_wild_counts
    qualifier = rules["dealer_qualifies_with"]
    expected_dealer_qualifies = (
        dealer is None
        or qualifier is None
        or reference.satisfies_min_hand(expected_hands[dealer], qualifier, rules)
    )
    assert actual.dealer_qualifies == expected_dealer_qualifies


@pytest.mark.parametrize("seed", range(2))
def test_showdown_matches_reference_for_random_rules_and_deals(seed):
    rng = random.Random(seed)
    reason_kinds = set()
    for _ in range(12):
        rules = reference.make_random_rules(rng)
        evaluator = Evaluator(make_rule_set(rules))
        for _ in range(50):
            deck = rng.choice(reference.DECKS)
            hands, board = reference.deal_hands(rng, rules, rng.randint(2, 5), deck)
            challenger, dealer = rng.choice([None, 0]), rng.choice([None, 0, 1])
            parsed_hands = [parse_hand(cards) for cards in hands]
            actual = evaluate_showdown(
                evaluator, parsed_hands, parse_hand(board), challenger, dealer
            )
            assert_showdown_matches_reference(actual, hands, rules, challenger, dealer, board)
            reason_kinds.add(get_reason_kind(actual))

            # The result must not depend on the order of the seats or of the cards.
            permutation = rng.sample(range(len(hands)), len(hands))
            shuffled_result = evaluate_showdown(
                evaluator,
                [parse_hand(rng.sample(hands[index], len(hands[index]))) for index in permutation],
                parse_hand(board[::-1]),
                None if challenger is None else permutation.index(challenger),
                None if dealer is None else permutation.index(dealer),
            )
            assert shuffled_result.places == [actual.places[index] for index in permutation]
            assert shuffled_result.hands == [actual.hands[index] for index in permutation]
            assert get_reason_kind(shuffled_result) == get_reason_kind(actual)
    assert len(reason_kinds) >= 7
