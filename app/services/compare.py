"""The rank-only and suited comparison services."""

from typing import Annotated, Literal, TypedDict

from pydantic import with_config

from ..rules import compare
from ..rules.cards import Hand
from ..rules.evaluator import EvaluatedHand
from ..rules.games import RANK_ONLY_GAME
from ..rules.ruleset import TieBreak
from .request_model import RequestModel
from .results import Reason, build_reason
from .schemas import RESULT_CONFIG, Category, LanguageTag, WrittenHand
from .validators import add_error_hint, parse_with

_parse_rank_only_hand = add_error_hint(
    compare.parse_rank_only_hand, "For cards with suits, use the suited comparison."
)
_parse_suited_hand = add_error_hint(
    compare.parse_suited_hand, "For cards without suits, use the rank-only comparison."
)
# The `winner` field, by result code.
_RANK_ONLY_WINNERS: dict[int, Literal["player1", "player2"] | None] = {
    1: "player1",
    -1: "player2",
    0: None,
}
_SUITED_WINNERS: dict[int, Literal["a", "b"] | None] = {1: "a", -1: "b", 0: None}
RankOnlyHand = Annotated[EvaluatedHand, parse_with(_parse_rank_only_hand, WrittenHand)]
SuitedHand = Annotated[Hand, parse_with(_parse_suited_hand, WrittenHand)]


@with_config(RESULT_CONFIG)
class JudgedHand(TypedDict):
    cards: list[str]
    """The cards, with the highest rank first."""
    category: Category


def _serialize_hand(hand: EvaluatedHand) -> JudgedHand:
    high, middle, low = hand.plays_as  # This is faster than `get_card_names`.
    return {"cards": [high.name, middle.name, low.name], "category": hand.entry.category}


class RankOnlyRequest(RequestModel):
    player1: RankOnlyHand
    """Three ranks, such as `KQ3`, `10 K Q` or `[10, "K", "Q"]`."""
    player2: RankOnlyHand
    """The other hand. Both hands come from the same deck."""
    lang: LanguageTag = "en"


@with_config(RESULT_CONFIG)
class RankOnlyAnswer(TypedDict):
    code: int
    """1 if player 1 wins, -1 if player 2 wins, 0 for a draw."""
    winner: Literal["player1", "player2"] | None
    """The winning hand, or null for a draw."""
    player1: JudgedHand
    player2: JudgedHand
    reason: Reason


def compare_rank_only(request: RankOnlyRequest) -> RankOnlyAnswer:
    result = compare.compare_rank_only(request.player1, request.player2)
    code = compare.get_result_code(result)
    return {
        "code": code,
        "winner": _RANK_ONLY_WINNERS[code],
        "player1": _serialize_hand(request.player1),
        "player2": _serialize_hand(request.player2),
        "reason": build_reason(result, RANK_ONLY_GAME.catalogs[request.lang]),
    }


class SuitedRequest(RequestModel):
    a: SuitedHand
    """Three cards, such as `H10 SA D3`, `ThAs3d`, `♥10 ♠A ♦3` or `红桃10 黑桃A 方块3`."""
    b: SuitedHand
    """The other hand. Each hand has its own deck."""
    tie_break: TieBreak = "ranks_first"
    """How hands of the same category are compared. `ranks_first` (the default) compares all three
    ranks before any suit. `card_by_card` compares the rank and suit of each card in turn. Both
    compare a pair before the third card.
    """
    lang: LanguageTag = "en"


@with_config(RESULT_CONFIG)
class SuitedAnswer(TypedDict):
    winner: Literal["a", "b"] | None
    """The winning hand, or null for a draw."""
    verdict: str
    """`Winner is A!`, `Winner is B!` or `Draw!`."""
    a: JudgedHand
    b: JudgedHand
    reason: Reason


def compare_suited(request: SuitedRequest) -> SuitedAnswer:
    result = compare.compare_suited(request.a, request.b, request.tie_break)
    code = compare.get_result_code(result)
    return {
        "winner": _SUITED_WINNERS[code],
        "verdict": compare.VERDICTS[code],
        "a": _serialize_hand(result.hands[0]),
        "b": _serialize_hand(result.hands[1]),
        "reason": build_reason(result, compare.SUITED_GAME.catalogs[request.lang]),
    }
