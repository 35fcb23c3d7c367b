"""Tests of the search for the best full house whose sum is at most `max_sum`."""

import random
from itertools import permutations

import pytest

from card_referee.rules.full_house import analyze_full_houses, find_best_full_house
from card_referee.rules.messages import LANGUAGES
from card_referee.rules.messages.full_house import explain_full_house
from card_referee.rules.notation import NUMBERED_PARSER
from tests.utils import reference


@pytest.mark.parametrize(
    ("cards", "max_sum", "expected"),
    [
        ("6 6 6 8 8 8 5 5 1", 34, (8, 5)),
        ("9 9 9 9 6 6 6 6 13", 37, (6, 9)),
        ("1 11 13 12 7 8 11 5 6", 40, None),
        ("13 13 13 1 1 1", 50, (1, 13)),
        pytest.param("5 5 5 13 13 1 1", None, (5, 1), id="ace_is_highest_pair"),
        pytest.param("1 1 1 13 13 2 2 2", 7, (1, 2), id="max_sum_excludes_best_pair"),
        pytest.param("1 1 1 2 2 2", 6, None, id="max_sum_excludes_all"),
        pytest.param("1 1 13 13 13 2 2 2 3 3", 12, (2, 1), id="max_sum_excludes_best_triple"),
        pytest.param("6h 6s 6 8c 8d", None, (6, 8), id="suited_cards"),
        pytest.param("13 13 13 12 12", None, (13, 12), id="highest_sum"),
        ([], 0, None),
    ],
)
def test_find_best_full_house_matches_published_samples_and_edge_cases(cards, max_sum, expected):
    assert find_best_full_house(NUMBERED_PARSER.parse_cards(cards), max_sum) == expected


def test_find_best_full_house_matches_reference_for_random_cards():
    rng = random.Random(1)
    full_house_count = 0
    for _ in range(2000):
        cards = rng.sample(rng.sample(range(1, 14), 6) * 4, rng.randint(0, 14))
        max_sum = rng.choice([None, rng.randint(0, 70), rng.randint(10, 40)])
        actual = find_best_full_house(NUMBERED_PARSER.parse_cards(cards), max_sum)
        assert (actual or (0, 0)) == reference.find_full_house(cards, max_sum)
        if actual is not None:
            full_house_count += 1
    assert full_house_count > 500


def test_analyze_full_houses_matches_exhaustive_search():
    rng = random.Random(2)
    values_best_first = [1, *range(13, 1, -1)]
    excluded_count = 0
    for _ in range(1000):
        cards = rng.sample(rng.sample(range(1, 14), 5) * 4, rng.randint(0, 12))
        max_sum = rng.randint(0, 65)
        excluded = [
            (triple, pair)
            for triple, pair in permutations(values_best_first, 2)
            if cards.count(triple) >= 3 and cards.count(pair) >= 2
            if sum([triple, triple, triple, pair, pair]) > max_sum
        ]
        actual = analyze_full_houses(NUMBERED_PARSER.parse_cards(cards), max_sum)
        assert (actual.best_allowed or (0, 0)) == reference.find_full_house(cards, max_sum)
        assert actual.best_excluded == (excluded[0] if excluded else None)
        assert actual.has_triple == any(cards.count(value) >= 3 for value in cards)
        excluded_count += bool(excluded)
    assert excluded_count > 100


@pytest.mark.parametrize(
    ("cards", "max_sum", "expected_english", "expected_chinese"),
    [
        (
            "6 6 6 8 8 8 5 5 1",
            34,
            "The best allowed full house is 8 8 8 5 5 (sum 34). "
            "The best one with a sum above 34 is 8 8 8 6 6 (sum 36).",
            "符合条件的最大葫芦是8 8 8 5 5（和为34）。"
            "超过上限34的葫芦中，最大的是8 8 8 6 6（和为36）。",
        ),
        (
            "K K K A A A",
            50,
            "The best allowed full house is 1 1 1 13 13 (sum 29).",
            "符合条件的最大葫芦是1 1 1 13 13（和为29）。",
        ),
        (
            "4 4 4 2 2",
            15,
            "The sum of every full house exceeds max. "
            "The best one with a sum above 15 is 4 4 4 2 2 (sum 16).",
            "所有葫芦的牌面值之和都超过上限。超过上限15的葫芦中，最大的是4 4 4 2 2（和为16）。",
        ),
        (
            "4 4 2 2 3",
            99,
            "There is no full house: no rank occurs three times.",
            "组不成葫芦：没有三张点数相同的牌。",
        ),
        (
            "4 4 4 4 3",
            99,
            "There is no full house: the cards have a triple, but no pair of another rank.",
            "组不成葫芦：有三张点数相同的牌，但没有其他点数的对子。",
        ),
    ],
    ids=["some_excluded", "none_excluded", "all_excluded", "no_triple", "no_pair"],
)
def test_explain_full_house_gives_cards_sums_and_cause(
    cards, max_sum, expected_english, expected_chinese
):
    analysis = analyze_full_houses(NUMBERED_PARSER.parse_cards(cards), max_sum)
    assert explain_full_house(analysis, max_sum, LANGUAGES["en"]) == expected_english
    assert explain_full_house(analysis, max_sum, LANGUAGES["zh"]) == expected_chinese
