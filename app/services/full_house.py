"""The service that finds the best full house whose sum is at most a maximum."""

from typing import Annotated, TypedDict

from pydantic import with_config

from ..rules.cards import DECK, Card
from ..rules.errors import RuleError
from ..rules.full_house import find_best_full_house
from ..rules.notation import NUMBERED_PARSER
from ..rules.notation.parser import convert_to_list
from .request_model import RequestModel
from .schemas import RESULT_CONFIG, WrittenCards
from .validators import constrain_integer, parse_with


def _parse_cards(raw_cards: object) -> list[Card]:
    if not isinstance(raw_cards, str):
        raw_cards = convert_to_list(raw_cards)
        if len(raw_cards) > len(DECK):
            message = f"Expected at most {len(DECK)} cards, got a longer list."
            raise RuleError("invalid_field", message)
    return NUMBERED_PARSER.parse_cards(raw_cards)


class FullHouseRequest(RequestModel):
    cards: Annotated[list[Card], parse_with(_parse_cards, WrittenCards)]
    """Values from 1 to 13, ranks or suited cards. There can be at most four cards of each rank."""
    max_sum: Annotated[int, constrain_integer(ge=0)] | None = None
    """The maximum sum of the five card values. If it is omitted, there is no maximum."""


@with_config(RESULT_CONFIG)
class FullHouseAnswer(TypedDict):
    found: bool
    """Whether the cards contain a full house within `max_sum`."""
    triple: int
    """The card value of the triple, or 0 if nothing was found."""
    pair: int
    """The card value of the pair, or 0 if nothing was found."""
    sum: int
    """The sum of the five card values, or 0 if nothing was found."""
    cards: list[int]
    """The values of the triple and then the pair. The list is empty if nothing was found."""


def find_full_house(request: FullHouseRequest) -> FullHouseAnswer:
    full_house = find_best_full_house(request.cards, request.max_sum)
    if full_house is None:
        return {"found": False, "triple": 0, "pair": 0, "sum": 0, "cards": []}
    triple, pair = full_house
    cards = [triple, triple, triple, pair, pair]
    return {"found": True, "triple": triple, "pair": pair, "sum": sum(cards), "cards": cards}
