"""Constructs the cases of the full-house exercise. All of them are within its limits."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from random import Random

from ...rules.cards import ACE_LOW_VALUES
from ...rules.full_house import FullHouse
from .case import Case

_MIN_CARD_COUNT, _MAX_CARD_COUNT, _MAX_SUM = 6, 39, 99
_VALUES = list(ACE_LOW_VALUES.values())  # From the highest rank.


def format_full_house_input(cards: Sequence[int], max_sum: int) -> str:
    return f"{len(cards)} {max_sum}\n{' '.join(map(str, cards))}\n"


def build_full_house_cases() -> list[Case]:
    rng = Random(0)
    cases = [
        Case(description, format_full_house_input(rng.sample(cards, len(cards)), max_sum))
        for description, cards, max_sum in _generate_hands()
    ]
    ace, king, *lower_values = _VALUES
    for card_count in range(_MIN_CARD_COUNT, _MAX_CARD_COUNT + 1):
        best_cards = rng.sample(_list_cards((ace, king)), 5)
        other_cards = rng.sample(lower_values * 4, card_count - 5)
        for position, cards in (
            ("last", other_cards + best_cards),
            ("first", best_cards + other_cards),
        ):
            text = format_full_house_input(cards, _MAX_SUM)
            cases.append(Case(f"the deciding cards come {position}", text))
    return cases


def _generate_hands() -> Iterator[tuple[str, list[int], int]]:
    """Yield a description, the cards and the maximum sum of each case."""
    full_houses = [(triple, pair) for triple, pair in permutations(_VALUES, 2)]  # From the best.
    for full_house in full_houses:
        cards = _list_cards(full_house)
        extra_card = next(value for value in _VALUES if value not in cards)
        yield "the sum equals the maximum", [*cards, extra_card], sum(cards)
        yield "the sum is one above the maximum", [*cards, extra_card], sum(cards) - 1
    for better, worse in pairwise(full_houses):
        counts = Counter(_list_cards(better)) | Counter(_list_cards(worse))
        yield "several full houses are allowed", list(counts.elements()), _MAX_SUM
    for value in range(2, 12):
        cards, max_sum = [value, value + 1] * 3 + [13, 13], sum(_list_cards((value, 13)))
        yield "a higher triple against a higher pair", cards, max_sum
    for max_sum in range(1, sum(_list_cards((13, 12))) + 1):
        yield "the maximum selects among all full houses", _VALUES * 3, max_sum
    for value, other_value in pairwise([*_VALUES, _VALUES[0]]):
        yield "four of a rank as the triple", [value] * 4 + [other_value] * 2, _MAX_SUM
        max_sum = sum(_list_cards((other_value, value)))
        yield "four of a rank beside a triple", [value] * 4 + [other_value] * 3, max_sum
        for count in (3, 4):
            yield "a triple, but no pair", _VALUES + [value] * (count - 1), _MAX_SUM
    yield "no triple", _VALUES, _MAX_SUM
    yield "no triple", _VALUES * 2, _MAX_SUM


def _list_cards(full_house: FullHouse) -> list[int]:
    triple_value, pair_value = full_house
    return [triple_value] * 3 + [pair_value] * 2
