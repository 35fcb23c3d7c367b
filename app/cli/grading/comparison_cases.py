"""Constructs the cases that both comparisons have, from the core's ranking of every hand."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations_with_replacement, groupby, pairwise, product
from operator import attrgetter
from random import Random

from ...rules.errors import RuleError
from ...rules.evaluator import EvaluatedHand
from ...rules.ruleset import Category
from ...rules.showdown import ShowdownResult
from .case import Case

type CardNames = Sequence[str]

TOO_MANY_OF_RANK = "five or six cards of one rank"
# Each kicker is above, between or below the pairs, because many solutions have a branch for each.
PAIR_MATCHUPS = [
    (f"9 9 {first_kicker}", f"6 6 {second_kicker}")
    for first_kicker, second_kicker in product("Q83", "K74")
]
_CARD_POSITIONS = "the highest card", "the middle card", "the lowest card"
_PAIR_POSITIONS = "the pair", "the pair's second card", "the kicker"


class ComparisonBuilder:
    """Collects cases of two hands in `cases`.

    Among the cases with one description, the hands alternate between the two sides, because many
    solutions have separate code for each side.
    """

    def __init__(
        self,
        hands: Iterable[EvaluatedHand],
        compare_hands: Callable[[EvaluatedHand, EvaluatedHand], ShowdownResult],
        format_input: Callable[[CardNames, CardNames], str],
    ) -> None:
        self.cases: list[Case] = []
        self._compare_hands, self._format_input = compare_hands, format_input
        self._counts_by_description = Counter[str]()
        self._rng = Random(0)
        # Each group has the hands that differ only in their suits. The weakest come first.
        ranked_hands = sorted(hands, key=attrgetter("entry.strength", "sort_key"))
        self._groups = [list(group) for _, group in groupby(ranked_hands, attrgetter("entry"))]

    def add_neighbours(self) -> None:
        """Add each group against the next weaker one, with the best suits that still lose."""
        for weaker_group, stronger_group in pairwise(self._groups):
            loser = weaker_group[-1]
            winner = next(hand for hand in stronger_group if hand.sort_key > loser.sort_key)
            self._add_shuffled(self._describe_hands(winner, loser), winner, loser)

    def add_category_extremes(self) -> None:
        """Add each pair of the categories' weakest and strongest hands, including the draws."""
        extremes = []
        for _, category_groups in groupby(self._groups, lambda group: group[0].entry.category):
            groups = list(category_groups)
            extremes += [groups[0][0], groups[-1][-1]]
        for weaker, stronger in combinations_with_replacement(extremes, 2):
            self.add_hands(stronger, weaker)

    def add_hands(self, first: EvaluatedHand, second: EvaluatedHand, description: str = "") -> None:
        """Add two cases, so that each hand is once on each side."""
        for _ in range(2):
            self._add_shuffled(description or self._describe_hands(first, second), first, second)

    def add_unshuffled(self, description: str, first: CardNames, second: CardNames) -> None:
        """Like `add_hands`, but the cards keep their order, and may be invalid."""
        for _ in range(2):
            self._add_case(description, first, second)

    def _add_shuffled(self, description: str, *hands: EvaluatedHand) -> None:
        first, second = ([card.name for card in self._rng.sample(hand.dealt, 3)] for hand in hands)
        self._add_case(description, first, second)

    def _add_case(self, description: str, first: CardNames, second: CardNames) -> None:
        self._counts_by_description[description] += 1
        if self._counts_by_description[description] % 2 == 0:
            first, second = second, first
        self.cases.append(Case(description, self._format_input(first, second)))

    def _describe_hands(self, first: EvaluatedHand, second: EvaluatedHand) -> str:
        try:
            kind, card_index = self._compare_hands(first, second).find_difference(0, 1)
        except RuleError:
            return TOO_MANY_OF_RANK
        category = first.entry.category
        text = f"{_name_category(category)} against {_name_category(second.entry.category)}"
        if kind in ("rank", "suit"):
            positions = _PAIR_POSITIONS if category == "pair" else _CARD_POSITIONS
            return f"{text}, decided by the {kind} of {positions[card_index]}"
        return f"{text}, a draw" if kind == "tie" else text


def _name_category(category: Category) -> str:
    name = category.replace("_", " ")
    return name if category in ("trips", "high_card") else f"a {name}"


def insert_at_each_position(card: str, other_cards: CardNames) -> list[CardNames]:
    indices = range(len(other_cards) + 1)
    return [[*other_cards[:index], card, *other_cards[index:]] for index in indices]
