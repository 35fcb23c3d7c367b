import random
import re
import tracemalloc
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from math import comb, prod

import pytest

from card_referee.rules.errors import RuleError
from card_referee.rules.odds import sampling
from card_referee.rules.odds.engine import compute_odds
from card_referee.rules.odds.query import MAX_COST
from card_referee.rules.showdown import evaluate_showdown
from card_referee.rules.vectorized.scores import get_scores, has_cached_scores
from tests.rules.factories import get_card_names, make_evaluator, parse_hand
from tests.rules.odds_reference import (
    assert_odds,
    assert_sampled_odds,
    count_showdowns,
    generate_deals,
    get_outcome_counts,
    make_query,
    make_random_query,
)
from tests.utils import reference

POKER = "three_card_poker"
DECK_TYPES = ["shared", "per_player"]


@pytest.mark.parametrize(
    ("game", "hero", "opponents", "expected"),
    [
        ("teen_patti", "Ks Kh 7d", ["???"], (16_521, 3, 1_900)),
        (POKER, "Ks Kh 7s", ["???"], (16_510, 3, 1_911)),
        ("zhajinhua", "As Ah Ad", ["???"], (18_364, 0, 60)),
        ("zhajinhua", "5s 3h 2d", ["???"], (43, 26, 18_355)),
        (POKER, "Ks Kh 7d", ["???", "???"], (224_874_796, 81_624, 54_719_900)),
        (POKER, "Qs 6h 4d", ["Ks ? ?"], (0, 0, 1_128)),
        (POKER, "As Ks ?", ["Qh Qd ?"], (813, 0, 1_443)),
        (POKER, "Ks Kh 7d", [("???", "pair")], (2_858, 3, 1_900)),
        (POKER, "???", ["???"], (203_359_936, 450_528, 203_359_936)),
        (POKER, "???", [("???", "Q 3 2")], (97_417_516, 279_840, 185_663_764)),
    ],
)
def test_compute_odds_matches_known_counts(game, hero, opponents, expected):
    actual = compute_odds(make_query(make_evaluator(game), hero, opponents), 1, 1)
    assert (get_outcome_counts(actual), actual.summary.standard_error) == (expected, 0)


@pytest.mark.parametrize(
    ("hero", "dealer_hand", "expected"),
    [("6c 3d 2s", "Jd ? ?", (440, 0, 688)), ("???", "???", (221_226_796, 279_840, 185_663_764))],
)
def test_compute_odds_matches_known_counts_against_dealer(hero, dealer_hand, expected):
    actual = compute_odds(make_query(make_evaluator(POKER), hero, [dealer_hand], dealer=1), 1, 1)
    assert (get_outcome_counts(actual), actual.summary.standard_error) == (expected, 0)


def test_breakdown_lists_every_hand_strongest_first():
    query = make_query(make_evaluator(POKER), "???", ["???"])
    category_rows = compute_odds(query, 1, 1, "category").rows
    assert category_rows[0].category == "straight_flush"
    assert get_outcome_counts(category_rows[0]) == (883_240, 144, 968)
    hand_counts = [row.summary.deal_count / comb(49, 3) for row in category_rows]
    assert hand_counts == [48, 52, 720, 1096, 3744, 16440]
    strength_rows = compute_odds(query, 1, 1, "strength").rows
    assert [row.strength for row in strength_rows] == [*range(741, 0, -1)]
    assert get_card_names(strength_rows[0].example.cards) == ["SA", "SK", "SQ"]


@pytest.mark.parametrize("seed", range(3))
def test_compute_odds_matches_showdown_of_every_deal(seed):
    rng, covered_cases = random.Random(seed), set()
    # Scoring a rule set takes longer than a query, so each rule set is used for four queries.
    for incomplete_group_counts in [(0, 2), (1, 2), (1, 3)] * 6:
        rules = reference.make_random_rules(rng)
        if 3 in incomplete_group_counts:
            rules["deck"] = "shared"
        # About half of the hands from the short deck are below this qualifier.
        rules["dealer_qualifies_with"] = "5 4 2" if rules["order"] == ["number"] else "4 4 A"
        for incomplete_group_count, has_dealer in product(incomplete_group_counts, [False, True]):
            query, expected = make_random_query(rng, rules, incomplete_group_count, has_dealer)
            if not expected:
                with pytest.raises(RuleError, match="at_least"):
                    compute_odds(query, 20_000, 5)
                continue
            assert_odds(query, expected)
            covered_cases.add((query.method, has_dealer))
    assert covered_cases == set(product(["counting", "enumeration", "sampling"], [False, True]))


@pytest.mark.parametrize("dealer", [None, 1])
@pytest.mark.parametrize("special_235", ["beats_trips", "beats_aces"])
@pytest.mark.parametrize(
    "hands",
    [
        *("S2H3D5 ??? ???", "SAHADA ??? ???", "??? ???", "??? SAHADA ???", "SA?? S2H3D5 ???"),
        *("SKHKDK S2?? ???", "SAHA? S2H3? D5??", "SAHADA S2?? ??? SK??", "??? S2H3D5"),
    ],
)
def test_compute_odds_applies_235_to_seen_and_unseen_hands(special_235, hands, dealer):
    evaluator = make_evaluator("zhajinhua", special_235=special_235, dealer_qualifies_with="pair")
    seats = [get_card_names(parse_hand(hand)) for hand in hands.split()]
    deck = ["SA", "HA", "DA", "SK", "HK", "DK", "S2", "H3", "D5", "C3", "C2", "S5"]
    live_cards = [card for card in deck if not any(card in seat for seat in seats)][-9:]
    dead_cards = list(set(reference.DECK).difference(live_cards, *seats))
    opponents = [(seat, None) for seat in seats[1:]]
    query = make_query(evaluator, seats[0], opponents, dead=dead_cards, dealer=dealer)
    expected = count_showdowns(evaluator, seats, [None] * len(seats), [], live_cards, dealer)
    assert_odds(query, expected)


@pytest.mark.parametrize(
    ("hero", "min_hands"),
    [
        (["S9", "H9", "D9"], ("trips", "pair", None)),
        (["S9", "H10", "DJ"], ("pair", "pair", "pair")),
        (["SK", "HK", "D7"], ("A 5 2", "straight", "5 4 2")),
    ],
    ids=["small_range", "overlapping_ranges", "mixed"],
)
def test_sampling_is_unbiased_with_min_hands(hero, min_hands):
    evaluator = make_evaluator("brag")
    live_cards = ["SA", "HA", "DA", "CA", "S2", "H2", "S3", "D3", "C5", "S4"]
    dead_cards = [card for card in reference.DECK if card not in live_cards + hero]
    opponents = [("???", min_hand) for min_hand in min_hands]
    seats = [hero, *[["?"] * 3] * 3]
    expected = count_showdowns(evaluator, seats, [None, *min_hands], [], live_cards)
    assert_sampled_odds(make_query(evaluator, hero, opponents, dead=dead_cards), expected)


def group_equivalent_hands(evaluator, cards, min_hand):
    """Return a seat's possible hands, in lists of those that a showdown cannot distinguish."""
    groups = {}
    for (hand,) in generate_deals([cards], [*reference.DECK, "JOKER"], has_shared_deck=False):
        evaluated = evaluator.evaluate_three_cards(hand)
        if not min_hand or evaluated.entry.strength >= evaluator.get_min_strength(min_hand):
            groups.setdefault((evaluated.sort_key, evaluator.is_235(evaluated)), []).append(hand)
    return groups.values()


@pytest.mark.parametrize("batch_size", [3000, 200_000])
def test_sampling_uses_separate_deck_per_player(monkeypatch, batch_size):
    monkeypatch.setattr(sampling, "_PER_PLAYER_BATCH_SIZE", batch_size)
    evaluator = make_evaluator("zhajinhua", deck="per_player", jokers=1)
    hero = "SA SK SQ"
    opponents = [
        (["SK", "HK", "?"], None),
        (["S2", "H3", "?"], None),
        (["SA", "JOKER", "?"], "flush"),
    ]
    # The seats are independent, so one showdown covers a whole product of groups.
    expected = Counter()
    for groups in product(*(group_equivalent_hands(evaluator, *seat) for seat in opponents)):
        hands = [parse_hand(hero), *(group[0] for group in groups)]
        winners = evaluate_showdown(evaluator, hands).winners
        expected[0, (0 in winners) / len(winners)] += prod(map(len, groups))
    assert_sampled_odds(make_query(evaluator, hero, opponents), expected)


@pytest.mark.parametrize(
    ("game", "overrides", "hands", "board", "expected"),
    [
        ("brag", {}, "??? ??? 2s3s4s 2h3h4h", "", "counting"),
        ("brag", {}, "As?? ??? 2s3s?", "", "sampling"),
        ("best_of_four", {"jokers": 2}, "AsKsQsJs ????", "", "enumeration"),
        ("best_of_four", {"deck": "per_player", "jokers": 2}, "AsKsQsJs ????", "", "enumeration"),
        ("best_of_four", {}, "AsKsQs? 2s3s4s?", "", "sampling"),
        ("brag", {"hand_size": 5}, "AsKsQsJsTs ?????", "", "sampling"),
        ("brag", {"from_board": 1}, "AsKsQs 2s3s4s", "9h????", "enumeration"),
    ],
)
def test_query_selects_method(game, overrides, hands, board, expected):
    hero, *opponents = hands.split()
    assert make_query(make_evaluator(game, **overrides), hero, opponents, board).method == expected


def test_has_cached_scores_after_concurrent_builds():
    rules = make_evaluator("brag", suit_order="DCSH", wild_ranks=["9"]).rules
    with ThreadPoolExecutor(2) as executor:
        assert all(executor.map(lambda _: bool(get_scores(rules)), range(2)))
    get_scores(rules)
    assert has_cached_scores(rules)


def test_query_requires_one_live_card_per_unseen_card():
    evaluator, opponents = make_evaluator("brag"), ["???"] * 16
    query = make_query(evaluator, "KsKh7d", opponents, dead="2s")
    assert compute_odds(query, 9, 1).summary.deal_count == 9
    with pytest.raises(RuleError, match="has 48 unseen cards, but the deck has only 47 left"):
        make_query(evaluator, "KsKh7d", opponents, dead="2s 2h")


def test_sampling_rejects_low_acceptance_rate_and_suggests_sample_count():
    query = make_query(make_evaluator("brag"), "KsKh7d", [("???", "pair")] * 6)
    with pytest.raises(RuleError, match="would exceed the cost limit") as error_info:
        compute_odds(query, 200_000, 1, max_cost=5_000_000)
    suggested_count = int(
        re.search(r"Set `samples` to ([\d,]+)", str(error_info.value))[1].replace(",", "")
    )
    actual = compute_odds(query, suggested_count, 1, max_cost=5_000_000)
    assert actual.summary.deal_count == suggested_count > 1000


def test_sampling_accepts_most_expensive_query_without_min_hands():
    evaluator = make_evaluator("brag", from_board=2, jokers=2)
    query = make_query(evaluator, "???", ["???"] * 15, "?????")
    assert compute_odds(query, 200_000, 1).summary.deal_count == 200_000


def test_validate_sample_count_accepts_200_000_for_every_hand_and_board_size():
    deck = [*reference.DECK, "JOKER", "JOKER"]
    max_cost = 0
    for hand_size, from_board, deck_type in product(range(1, 6), range(3), DECK_TYPES):
        if hand_size + from_board < 3 or (from_board and deck_type == "per_player"):
            continue
        evaluator = make_evaluator(
            "brag", hand_size=hand_size, from_board=from_board, deck=deck_type, jokers=2
        )
        for board_size in range(from_board, 6) if from_board else [0]:
            max_seat_count = (54 - board_size) // hand_size if deck_type == "shared" else 17
            seat_count = min(max_seat_count, 17)
            for seen_count, is_board_seen in product(range(hand_size), [False, True]):
                cards = iter(deck * 2)
                board = [next(cards) if is_board_seen else "?" for _ in range(board_size)]
                hands = [
                    [next(cards) if index < seen_count else "?" for index in range(hand_size)]
                    for _ in range(seat_count)
                ]
                opponents = [(hand, "pair") for hand in hands[1:]]
                query = make_query(evaluator, hands[0], opponents, board)
                query.validate_sample_count(200_000)
                max_cost = max(max_cost, query.estimate_cost(200_000))
    assert max_cost > MAX_COST / 2


def test_sampling_without_rejections_does_not_split_cost_limit_between_decks():
    """Each deck with unseen cards costs more than an equal share of `max_cost`."""
    evaluator = make_evaluator("brag", deck="per_player")
    query = make_query(evaluator, "???", ["???", ("???", "pair"), *["2s3h5d"] * 14])
    actual = compute_odds(query, 50_000, 1, max_cost=query.estimate_cost(50_000))
    assert actual.summary.deal_count == 50_000


@pytest.mark.parametrize("deck_type", DECK_TYPES)
@pytest.mark.parametrize(
    ("hand_size", "min_hand"),
    [(3, None), (3, "pair"), (5, "pair")],
    ids=["no_min_hand", "sampled_from_range", "rejected_after_dealing"],
)
def test_sampling_memory_does_not_grow_with_sample_count(deck_type, hand_size, min_hand):
    evaluator = make_evaluator("brag", deck=deck_type, hand_size=hand_size)
    hand = "?" * hand_size
    query = make_query(evaluator, hand, [hand, (hand, min_hand)])
    get_scores(evaluator.rules)

    def measure_peak_bytes(sample_count):
        tracemalloc.start()
        actual = compute_odds(query, sample_count, 1)
        _, peak_bytes = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert actual.summary.deal_count == sample_count
        return peak_bytes

    assert measure_peak_bytes(1_300_000) < measure_peak_bytes(500_000) + 2**20
