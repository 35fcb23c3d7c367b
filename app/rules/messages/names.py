"""The names of hands, such as "Pair of kings"."""

from functools import cache

from ..lookup import Ranks
from ..ruleset import Category
from ..showdown import ShowdownResult
from .catalog import GameCatalog


def get_hand_names(result: ShowdownResult, catalog: GameCatalog) -> list[str]:
    has_demoted_trips = "special_235" in result.demoted_seats_by_rule
    names = []
    for hand in result.hands:
        if has_demoted_trips and result.evaluator.is_235(hand):
            names.append(catalog.messages.name_of_235)
        else:
            names.append(_format_hand_name(hand.entry.category, hand.entry.ranks, catalog))
    return names


def format_ranks(category: Category, ranks: Ranks, catalog: GameCatalog) -> str:
    """Format ranks as K-K-7, or as 940 for the category "number"."""
    return (
        "".join(map(str, ranks)) if category == "number" else catalog.messages.format_ranks(ranks)
    )


def capitalize_first(text: str) -> str:
    return text[0].upper() + text[1:]


@cache  # Without this cache, a five-seat showdown executes 27% more instructions.
def _format_hand_name(category: Category, ranks: Ranks, catalog: GameCatalog) -> str:
    cards = format_ranks(category, ranks, catalog)
    if category == "number":
        return cards
    messages, top_rank = catalog.messages, ranks[0]
    template = catalog.labels[category].name
    return capitalize_first(
        template.format(
            rank=messages.rank_names[top_rank],
            ranks=messages.plural_rank_names[top_rank],
            cards=cards,
        )
    )
