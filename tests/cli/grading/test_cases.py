"""Tests that the cases of `grade` pass a correct solution, and fail every incorrect one."""

import random
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from card_referee.cli.grading.cases import build_cases
from card_referee.cli.grading.expected import compute_expected
from tests.cli.grading.mutants import generate_mutants
from tests.utils.client import EXAMPLES

RANKS = [*"23456789", "10", *"JQKA"]
SOURCES = {
    exercise: (Path(__file__).parent / f"solutions/{exercise.replace('-', '_')}.py").read_text()
    for exercise in ("rank-only", "suited", "full-house")
}
CONFIGURATIONS = [*((exercise, "ranks_first") for exercise in SOURCES), ("suited", "card_by_card")]


def replace_once(source, old_code, new_code):
    assert source.count(old_code) == 1
    return source.replace(old_code, new_code)


def get_source(exercise, tie_break):
    if tie_break == "ranks_first":
        return SOURCES[exercise]
    order = "(1, 0), (2, 0), (0, 1), (1, 1)", "(0, 1), (1, 0), (1, 1), (2, 0)"
    return replace_once(SOURCES[exercise], *order)


def load_solution(code):
    """Return a function from an input to the words of the output, or to `None` after a crash."""
    namespace = {}
    exec(code, namespace)

    def solve(text):
        try:
            return namespace["solve"](text).split()
        except Exception:
            return None

    return solve


@cache
def get_expected_words_by_input(exercise, tie_break):
    return {
        case.input: compute_expected(exercise, case.input, tie_break).output.split()
        for case in build_cases(exercise, tie_break)
    }


def find_failing_input(solve, expected_words_by_input):
    items = expected_words_by_input.items()
    return next((text for text, expected in items if solve(text) != expected), None)


@pytest.mark.parametrize(("exercise", "tie_break"), CONFIGURATIONS)
def test_cases_pass_correct_solution(exercise, tie_break):
    solve = load_solution(get_source(exercise, tie_break))
    assert find_failing_input(solve, get_expected_words_by_input(exercise, tie_break)) is None


def make_random_input(rng, exercise):
    """Return an input whose result the exercise specifies. Small decks make ties frequent."""
    start = rng.randrange(13)
    ranks = rng.choice([(RANKS * 2)[start:], rng.sample(RANKS, 13)])
    if exercise == "full-house":
        deck = [str(RANKS.index(rank) + 1) for rank in ranks[: rng.randint(2, 13)]] * 4
        cards = rng.sample(deck, rng.randint(6, min(39, len(deck))))
        return f"{len(cards)} {rng.randint(1, 70)}\n{' '.join(cards)}\n"
    suits = rng.sample("HSDC", rng.choice([3, 4])) if exercise == "suited" else [""] * 3
    deck = [suit + rank for rank in ranks[: rng.choice([1, 2, 2, 3, 3, 4, 6])] for suit in suits]
    hands = [rng.sample(deck, 3) for _ in range(2)]
    if rng.random() < 0.1:
        invalid_cards = (
            ["X5", "H1", "HT", *hands[0]] if exercise == "suited" else [*"01T", "", "KK"]
        )
        rng.choice(hands)[rng.randrange(3)] = rng.choice(invalid_cards)
    separators = (" ", "\n") if exercise == "suited" else ("", " ")
    return separators[1].join(map(separators[0].join, hands))


@pytest.mark.parametrize(("exercise", "tie_break"), CONFIGURATIONS)
def test_cases_fail_every_mutant_that_changes_a_result(exercise, tie_break):
    """A mutant that passes must equal the original on random inputs, which the cases do not use."""
    source, rng = get_source(exercise, tie_break), random.Random(1)
    solve_correctly = load_solution(source)
    random_inputs = [make_random_input(rng, exercise) for _ in range(3000)]
    correct_words_by_input = {text: solve_correctly(text) for text in random_inputs}
    failed_count, undetected = 0, []
    for description, code in generate_mutants(source):
        solve = load_solution(code)
        if find_failing_input(solve, get_expected_words_by_input(exercise, tie_break)):
            failed_count += 1
        elif text := find_failing_input(solve, correct_words_by_input):
            undetected.append((description, text))
    assert undetected == []
    assert failed_count > 100


SUITS_FIRST = "    if a_category == 5 and a[0][1] != b[0][1]:\n        return a[0][1] - b[0][1]\n"
ONE_SUIT = "    if a_category == 4 and a[0][0] == b[0][0]:\n        return a[0][1] - b[0][1]\n"
PAIR_BRANCH = "    if a_category == 2:\n"
# Each bug replaces the first string of its pair with the second.
BUGS = {
    "rank-only": {
        "AAA loses to KKK": (
            "return sorted(ranks)",
            "return [1] * 3 if ranks == [14] * 3 else sorted(ranks)",
        ),
        "A-2-3 is a straight": ("+ 1 == hand[2]:", "+ 1 == hand[2] or hand == [2, 3, 14]:"),
        "K-A-2 is a straight": ("+ 1 == hand[2]:", "+ 1 == hand[2] or hand == [2, 13, 14]:"),
        "six cards of a rank are valid": ("> 4", "== 5"),
        "a stray 0 is skipped": ('replace("10", "T")', 'replace("10", "T").replace("0", "")'),
        "I is a jack": ('replace("10", "T")', 'replace("10", "T").replace("I", "J")'),
        "a fourth card is ignored": ('"T")]', '"T")][:3]'),
    },
    "suited": {
        "trips beat a straight flush": ("return 4", "return 6"),
        "straight flushes are compared by suit first": (PAIR_BRANCH, SUITS_FIRST + PAIR_BRANCH),
        "equal trips are compared by one suit": (PAIR_BRANCH, ONE_SUIT + PAIR_BRANCH),
        "a flush beats high card": (
            "    return 1\n\n",
            "    return 1 + (len({*suits}) == 1) / 2\n",
        ),
        "a flush is a straight flush": ("if is_straight and suits", "if suits"),
        "the middle suit of trips is ignored": (
            "    for index, part in [",
            "    if a_category == 4:\n        a, b = [a[0], a[0], a[2]], [b[0], b[0], b[2]]\n"
            "    for index, part in [",
        ),
        "an evenly spaced flush is a straight flush": (
            "if is_straight and suits",
            "if ranks[0] + ranks[2] == 2 * ranks[1] and suits",
        ),
        "evenly spaced suits are a flush": (
            "suits[0] == suits[1] and suits[1] == suits[2]",
            "suits[0] + suits[2] == 2 * suits[1]",
        ),
        "20 is a ten": ("line.split()", "line.replace('20', '10').split()"),
        "100 is a ten": ("line.split()", "line.replace('100', '10').split()"),
        "diamonds beat spades": ('"D": 4', '"D": 7'),
        "the hands share a deck": ("not a or not b", "not a or not b or {*a} & {*b}"),
    },
    "full-house": {
        "only 26 cards are read": ("range(0, card_count)", "range(min(26, card_count))"),
        "only 38 cards are read": ("range(0, card_count)", "range(min(38, card_count))"),
        "the ace counts 14": ("3 * triple + 2 * pair", "3 * get_rank(triple) + 2 * get_rank(pair)"),
        "the score is 10 * triple + pair": (
            "get_rank(triple) > get_rank(best_triple)\n"
            "                or (triple == best_triple and get_rank(pair) > get_rank(best_pair))",
            "10 * get_rank(triple) + get_rank(pair)\n"
            "> 10 * get_rank(best_triple) + get_rank(best_pair)",
        ),
        "the highest sum wins": (
            "get_rank(triple) > get_rank(best_triple)",
            "3 * triple + 2 * pair > 3 * best_triple + 2 * best_pair or triple == 1",
        ),
    },
}


@pytest.mark.parametrize(("exercise", "name"), [(key, name) for key in BUGS for name in BUGS[key]])
def test_constructed_cases_fail_solution_with_typical_bug(exercise, name):
    solve = load_solution(replace_once(SOURCES[exercise], *BUGS[exercise][name]))
    items = [*get_expected_words_by_input(exercise, "ranks_first").items()]
    text = find_failing_input(solve, dict(items[count_published_examples(exercise) :]))
    assert text
    assert solve(text)  # The bug is a wrong result, not a crash.


def count_published_examples(exercise):
    return sum(
        name.startswith(f"{exercise}/") and example["summary"].startswith("Published")
        for name, example in EXAMPLES.items()
    )


@pytest.mark.parametrize(("exercise", "tie_break"), CONFIGURATIONS)
def test_build_cases_is_repeatable_and_starts_with_published_examples(exercise, tie_break):
    cases = build_cases(exercise, tie_break)
    assert [*dict.fromkeys(case.input for case in cases)] == [
        *get_expected_words_by_input(exercise, tie_break)
    ]
    example_count = count_published_examples(exercise)
    assert {case.description for case in cases[:example_count]} == {"an example of the exercise"}
    assert len(cases) <= 1000


@pytest.mark.parametrize(
    ("exercise", "tie_break", "first_output", "second_output"),
    [
        ("rank-only", "ranks_first", "1", "-1"),
        ("suited", "ranks_first", "Winner is A!", "Winner is B!"),
        ("suited", "card_by_card", "Winner is A!", "Winner is B!"),
    ],
)
def test_each_side_wins_about_equally_often(exercise, tie_break, first_output, second_output):
    outputs = get_expected_words_by_input(exercise, tie_break).values()
    counts = Counter(" ".join(words[:3]) for words in outputs)
    assert counts[first_output] == pytest.approx(counts[second_output], rel=0.1)
    assert counts[first_output] > 200


def test_cases_avoid_what_exercises_leave_open():
    for text in get_expected_words_by_input("rank-only", "ranks_first"):
        assert re.fullmatch(r"[0-9A-Z]+ [0-9A-Z]+\n", text)
    for text in get_expected_words_by_input("suited", "ranks_first"):
        assert re.fullmatch(r"([0-9A-Z]+ [0-9A-Z]+ [0-9A-Z]+\n){2}", text)
    card_counts = set()
    for text in get_expected_words_by_input("full-house", "ranks_first"):
        card_count, max_sum, *cards = map(int, text.split())
        card_counts.add(card_count)
        assert (len(cards), 1 <= max_sum <= 99) == (card_count, True)
        assert Counter(cards) <= Counter([*range(1, 14)] * 4)
    assert card_counts == set(range(6, 40))
