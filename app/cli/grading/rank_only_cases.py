"""Constructs the cases of the rank-only exercise."""

from itertools import combinations_with_replacement, product

from ...rules.cards import RANK_NAMES
from ...rules.compare import compare_rank_only, parse_rank_only_hand
from .case import Case
from .comparison_cases import (
    PAIR_MATCHUPS,
    TOO_MANY_OF_RANK,
    ComparisonBuilder,
    insert_at_each_position,
)

_VALID_HAND = "Q", "9", "3"


def build_rank_only_cases() -> list[Case]:
    rank_names = RANK_NAMES.values()
    builder = ComparisonBuilder(
        map(parse_rank_only_hand, combinations_with_replacement(rank_names, 3)),
        compare_rank_only,
        lambda first, second: f"{''.join(first)} {''.join(second)}\n",
    )
    builder.add_category_extremes()
    builder.add_neighbours()

    def add_hands(description: str, *hands: str) -> None:
        first, second = map(parse_rank_only_hand, hands)
        builder.add_hands(first, second, description)

    for hands in PAIR_MATCHUPS:
        add_hands("two different pairs", *hands)
    for hand, other_hand in product(["A-2-3", "K-A-2"], ["2 2 4", "K Q 10"]):
        add_hands(f"{hand}, which is not a straight", hand, other_hand)
    for rank in rank_names:
        kicker = "8" if rank == "5" else "5"
        add_hands(TOO_MANY_OF_RANK, rank * 3, rank * 2 + kicker)
    for other_hand in ("8 5 3", "K 8 3", "K J 8"):
        add_hands("four cards of one rank", "8 8 8", other_hand)

    for character, other_cards in product("01TBIX", [("K", "4"), ("10", "4")]):
        for cards in insert_at_each_position(character, other_cards):
            builder.add_unshuffled("an unknown character", cards, _VALID_HAND)
    for character in "01X":
        for cards in insert_at_each_position(character, ["K", "7", "4"]):
            builder.add_unshuffled("an unknown character beside three cards", cards, _VALID_HAND)
    builder.add_unshuffled("an unknown character", ["K", "X", "4"], ["Y", "9", "3"])
    for text in ("K", "10", "K4", "10K", "K10", "1010"):
        builder.add_unshuffled("too few cards", [text], _VALID_HAND)
    for text in ("K742", "K7410", "10K74", "KJ742", "10101010"):
        builder.add_unshuffled("too many cards", [text], _VALID_HAND)
    builder.add_unshuffled("too many cards", ["K742"], ["Q9"])
    return builder.cases
