"""The parts of a result that several services build."""

from collections.abc import Iterable
from typing import TypedDict

from pydantic import with_config

from ..rules.cards import Card
from ..rules.messages.catalog import GameCatalog
from ..rules.messages.reasons import explain_showdown
from ..rules.showdown import ShowdownResult
from ..rules.sort_key import ReasonKind
from .schemas import RESULT_CONFIG


@with_config(RESULT_CONFIG)
class Reason(TypedDict):
    """The rule that decided the result."""

    kind: ReasonKind
    text: str
    """An explanation for players. The wording may change between versions."""


def get_card_names(cards: Iterable[Card]) -> list[str]:
    return [card.name for card in cards]


def build_reason(result: ShowdownResult, catalog: GameCatalog) -> Reason:
    kind, text = explain_showdown(result, catalog)
    return {"kind": kind, "text": text}
