"""Tests of the rank-only and suited comparisons of two hands."""

from itertools import combinations_with_replacement, pairwise, permutations, product

import pytest

from card_referee.rules.compare import (
    compare_rank_only,
    compare_suited,
    get_result_code,
    parse_rank_only_hand,
    parse_suited_hand,
)
from card_referee.rules.errors import RuleError
from tests.rules.factories import get_reason_kind
from tests.utils import reference

PUBLISHED_HANDS_DESCENDING = [
    "HQ HK HA",
    "SQ SK SA",
    "C5 C6 C7",
    "D2 D3 D4",
    "HA DA CA",
    "SA DA CA",
    "HJ HQ DK",
    "SJ HQ DK",
    "CA SA C2",
    "HQ CQ DJ",
    "HJ HQ HA",
]


def parse_and_compare_suited(hand_a, hand_b, tie_break="ranks_first"):
    return compare_suited(parse_suited_hand(hand_a), parse_suited_hand(hand_b), tie_break)


@pytest.mark.parametrize(
    ("player1", "player2", "expected"),
    [
        ("KQ3", "3Q9", 1),
        ("10QA", "6102", 1),
        ("5810", "7KK", -1),
        ("632", "74J", -1),
        ("10102", "K77", 1),
        ("JKJ", "926", 1),
        ("68K", "27A", -1),
        ("AAA", "KKK", 1),
        ("QAK", "534", 1),
        ("QQ2", "10104", 1),
        ("37K", "89Q", 1),
        ("55K", "55Q", 1),
    ],
)
def test_compare_rank_only_matches_published_samples(player1, player2, expected):
    result = compare_rank_only(parse_rank_only_hand(player1), parse_rank_only_hand(player2))
    assert get_result_code(result) == expected


def test_compare_rank_only_matches_reference_for_all_pairs_of_hands():
    hands = [
        (ranks, parse_rank_only_hand(ranks), reference.get_rank_only_key(ranks))
        for ranks in combinations_with_replacement(reference.RANKS, 3)
    ]
    assert len(hands) == 455
    for (ranks1, hand1, key1), (ranks2, hand2, key2) in product(hands, repeat=2):
        if max(map((ranks1 + ranks2).count, ranks1)) > 4:
            with pytest.raises(RuleError, match="at most 4 cards"):
                compare_rank_only(hand1, hand2)
        else:
            actual = get_result_code(compare_rank_only(hand1, hand2))
            assert actual == reference.compare_keys(key1, key2)


@pytest.mark.parametrize("tie_break", ["ranks_first", "card_by_card"])
def test_compare_suited_matches_published_order(tie_break):
    for stronger, weaker in pairwise(PUBLISHED_HANDS_DESCENDING):
        matchups = (stronger, weaker), (weaker, stronger), (weaker, weaker)
        actual = [
            get_result_code(parse_and_compare_suited(*hands, tie_break)) for hands in matchups
        ]
        assert actual == [1, -1, 0]


@pytest.mark.parametrize(("hand_a", "hand_b"), [("HA S9 D3", "SA HK D3"), ("H9 S9 C2", "D9 C9 CK")])
def test_compare_suited_winner_depends_on_tie_break(hand_a, hand_b):
    ranks_first = parse_and_compare_suited(hand_a, hand_b)
    card_by_card = parse_and_compare_suited(hand_a, hand_b, "card_by_card")
    assert (ranks_first.winners, get_reason_kind(ranks_first)) == ([1], "rank")
    assert (card_by_card.winners, get_reason_kind(card_by_card)) == ([0], "suit")


@pytest.mark.parametrize(
    ("hand", "expected"),
    [
        ("10c 2d 6s", "high_card"),
        ("10s Jd Qc", "straight"),
        ("10s 10d 10c", "trips"),
        ("Kh Qh Js", "straight"),
        ("Qh Ks Ad", "straight"),
        ("Kh As 2d", "high_card"),
        ("Ah 2s 3d", "high_card"),
        ("5h 5s Kd", "pair"),
        ("2h 9h Jh", "high_card"),
    ],
)
def test_comparisons_classify_hand_in_any_card_order(hand, expected):
    for cards in permutations(hand.split()):
        suited_result = parse_and_compare_suited("".join(cards), "4s 7h 8d")
        assert suited_result.hands[0].entry.category == expected
        rank_only_hand = parse_rank_only_hand("".join(card[:-1] for card in cards))
        assert rank_only_hand.entry.category == expected


@pytest.mark.parametrize("hand", ["As As Kd", "2s Kd S2", "As Kd Kd", "As As As"])
def test_parse_suited_hand_rejects_duplicate_card(hand):
    with pytest.raises(RuleError, match="occurs twice"):
        parse_suited_hand(hand)
