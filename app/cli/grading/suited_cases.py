"""Constructs the cases of the suited exercise."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, permutations, product

from ...rules.cards import DECK, sort_for_tie_break
from ...rules.compare import (
    SUITED_GAME,
    SUITED_GAMES_BY_TIE_BREAK,
    compare_suited,
    parse_rank_only_hand,
    parse_suited_hand,
)
from ...rules.evaluator import EvaluatedHand
from ...rules.ruleset import TieBreak
from .case import Case
from .comparison_cases import PAIR_MATCHUPS, ComparisonBuilder, insert_at_each_position

_VALID_HAND = "SQ", "H9", "D3"
_EQUAL_RANKS = "Q J 10", "7 7 7", "9 9 K", "9 9 4", "K 10 4"
# The second hand has the higher ranks, but only after a position in which a suit could decide.
_DIFFERENT_RANKS = ("9 9 4", "9 9 K"), ("K 9 4", "K 10 3"), ("K 10 4", "K 10 5")
_PARTLY_SUITED_STRAIGHTS = [
    f"{high}9 {middle}8 {low}7"
    for other_suit, suit in [*permutations("HS"), *permutations("DC")]
    for high, middle, low in insert_at_each_position(other_suit, [suit, suit])
]
_OPPONENTS_BY_HAND_BY_DESCRIPTION = {
    "a flush that is not a straight": {
        "H9 H8 H6": ["C2 D2 C4", "C2 D3 S4", "C10 D5 S2", "C9 D8 S5"],
        "H6 H4 H2": ["C2 D2 C4"],
        "H9 H7 H6": ["C2 D2 C4"],
        "CA CK CJ": ["C2 D2 C4", "SA DK CJ", "DA DK DJ"],
    },
    "a straight with two cards of one suit": {
        hand: ["C2 D2 S2"] for hand in _PARTLY_SUITED_STRAIGHTS
    },
    "a straight of three suits": {hand: ["C2 D2 S2"] for hand in ("H9 S8 D7", "C9 D8 S7")},
    "A-2-3, which is not a straight": {
        hand: ["C2 D2 C4", "SK DQ C10"] for hand in ("HA S2 D3", "HA H2 H3")
    },
    "K-A-2, which is not a straight": {
        hand: ["C2 D2 C4", "SK DQ C10"] for hand in ("HK SA D2", "HK HA H2")
    },
}


def build_suited_cases(tie_break: TieBreak) -> list[Case]:
    evaluate_hand = SUITED_GAMES_BY_TIE_BREAK[tie_break].evaluator.evaluate_three_cards
    # Flushes have their own cases. Otherwise they would be the extremes of all high-card groups.
    hands = [
        hand
        for hand in map(evaluate_hand, combinations(DECK.values(), 3))
        if not (hand.entry.category == "high_card" and hand.lookup_key[-1])
    ]
    builder = ComparisonBuilder(
        hands,
        lambda first, second: compare_suited(first.dealt, second.dealt, tie_break),
        lambda first, second: f"{' '.join(first)}\n{' '.join(second)}\n",
    )
    builder.add_category_extremes()
    for ranks in _EQUAL_RANKS:
        for first, second in _find_suit_decisions(hands, ranks, ranks):
            builder.add_hands(first, second)
    for first, second in combinations(_select_hands(hands, "J J J"), 2):
        builder.add_hands(second, first)
    for lower_ranks, higher_ranks in _DIFFERENT_RANKS:
        for first, second in _find_suit_decisions(hands, lower_ranks, higher_ranks):
            builder.add_hands(first, second, "a better suit against a higher rank in a later card")
    for first_ranks, second_ranks in PAIR_MATCHUPS:
        first, second = _select_hands(hands, first_ranks)[0], _select_hands(hands, second_ranks)[0]
        builder.add_hands(first, second, "two different pairs")
    for description, opponents_by_hand in _OPPONENTS_BY_HAND_BY_DESCRIPTION.items():
        for hand, opponents in opponents_by_hand.items():
            for opponent in opponents:
                first, second = (
                    evaluate_hand(parse_suited_hand(text)) for text in (hand, opponent)
                )
                builder.add_hands(first, second, description)
    builder.add_neighbours()
    _add_invalid_cases(builder)
    return builder.cases


def _find_suit_decisions(
    hands: list[EvaluatedHand], first_ranks: str, second_ranks: str
) -> Iterator[tuple[EvaluatedHand, EvaluatedHand]]:
    """Yield a pair for each category, position and two adjacent suits that can decide card by card.

    The first hand has the better suit there, and as many later suits as possible favour the second.
    """
    candidates = defaultdict(list)
    for first, second in product(
        _select_hands(hands, first_ranks), _select_hands(hands, second_ranks)
    ):
        result = compare_suited(first.dealt, second.dealt, "card_by_card")
        kind, index = result.find_difference(0, 1)
        first_suits, second_suits = _list_suit_indices(first), _list_suit_indices(second)
        if kind == "suit" and first_suits[index] + 1 == second_suits[index]:
            favouring_count = sum(a > b for a, b in zip(first_suits, second_suits, strict=True))
            key = first.entry.category, index, first_suits[index]
            candidates[key].append((favouring_count, first, second))
    for pairs in candidates.values():
        _, first, second = max(pairs, key=lambda pair: pair[0])
        yield first, second


def _select_hands(hands: list[EvaluatedHand], ranks: str) -> list[EvaluatedHand]:
    """Return the hands that have `ranks`, in any suits."""
    expected_ranks = parse_rank_only_hand(ranks).entry.ranks
    return [hand for hand in hands if hand.entry.ranks == expected_ranks]


def _list_suit_indices(hand: EvaluatedHand) -> list[int]:
    """Return each card's suit in tie-break order, where 0 is the best suit."""
    best_suits = SUITED_GAME.evaluator.best_suits
    return [best_suits.index(card.suit) for card in sort_for_tie_break(hand.plays_as)]


def _add_invalid_cases(builder: ComparisonBuilder) -> None:
    def add_card(description: str, card: str, *other_cards: str) -> None:
        for cards in insert_at_each_position(card, other_cards):
            builder.add_unshuffled(description, cards, _VALID_HAND)

    for rank in ("5", "10"):
        for card in ("X5", "A10"):
            add_card("an unknown suit", card, f"D{rank}", "CK")
        for card in ("H0", "H1", "H11", "H20", "H100", "HT", "HB"):
            add_card("an unknown rank", card, f"D{rank}", "CK")
        for card in ("DK", "D2", f"S{rank}"):
            add_card("a duplicate card", card, f"H{rank}", f"H{rank}")
    builder.add_unshuffled("a duplicate card", ["C7"] * 3, ["D8"] * 3)
