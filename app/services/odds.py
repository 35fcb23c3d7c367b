"""The odds service: the probability that a hand wins, given the cards that have been seen."""

import secrets
from collections.abc import Iterable, Mapping, Set
from functools import cached_property
from math import ceil
from typing import TYPE_CHECKING, Annotated, Literal, NotRequired, TypedDict

from pydantic import Field, StrictBool, TypeAdapter, WithJsonSchema, with_config

from ..rules.cards import UNSEEN, Card, Hand
from ..rules.errors import RuleError, quote_value
from ..rules.games import GAMES
from ..rules.notation import PARTIAL_HAND_PARSER, SUITED_OR_JOKER_PARSER
from ..rules.odds.query import MAX_COST, MAX_SCORING_COST, OddsQuery, Player
from ..rules.showdown import MAX_SEAT_COUNT
from .house_rules import GameId, HouseRules, MinHandField, get_evaluator
from .narrowing import NarrowedList, ReadOnly
from .request_model import RequestModel
from .results import get_card_names
from .schemas import INT64, RESULT_CONFIG, Category, WrittenCards, WrittenHand
from .validators import constrain_integer, parse_with

if TYPE_CHECKING:
    from ..rules.odds import engine

DEFAULT_SAMPLES = 20_000
MAX_SAMPLES = 5_000_000
_DECIMAL_PLACES = 6
_GENERATED_SEED_BITS = 31  # A generated seed fits in a signed 32-bit integer.
_SEED_LIMIT = 2**64  # Exclusive.
# A seed is a uint64, but OpenAPI Generator maps that format to 32 bits in Java and Go. It skips a
# `oneOf` member that has no `type`, so this equivalent schema gives those clients an int64.
_SEED_SCHEMA = WithJsonSchema(
    {
        "type": "integer",
        "oneOf": [
            {"type": "integer", "format": "int64", "minimum": 0, "exclusiveMaximum": 2**63},
            {"format": "uint64", "minimum": 2**63, "exclusiveMaximum": _SEED_LIMIT},
        ],
    }
)

PartialHand = Annotated[Hand, parse_with(PARTIAL_HAND_PARSER.parse_hand, WrittenHand)]
Seed = Annotated[int, constrain_integer(ge=0, lt=_SEED_LIMIT), _SEED_SCHEMA]
Count = Annotated[int, INT64]


class Opponent(RequestModel):
    hand: PartialHand | None = None
    """The opponent's hand, with `?` for each unseen card. By default, all cards are unseen."""
    at_least: MinHandField | None = None
    """A minimum hand: a category, or three cards such as `Q 6 4`. Deals in which this opponent has
    a weaker hand are excluded. With `lowball`, the higher hand is the weaker one.
    """
    dealer: StrictBool = False
    """Whether this opponent is the dealer. The dealer is placed last if their hand is weaker than
    `dealer_qualifies_with`. It has no effect without that setting.
    """


# These two functions select the member of a union, because pydantic would report an error for
# every member.
def _parse_opponent(raw_opponent: object) -> Opponent:
    if isinstance(raw_opponent, Mapping):
        return Opponent.model_validate(raw_opponent)
    return Opponent.model_construct(hand=PARTIAL_HAND_PARSER.parse_hand(raw_opponent))


def _parse_opponents(raw_opponents: object) -> int | list[Opponent]:
    if isinstance(raw_opponents, str | Mapping | Set):
        expected = 'a number, or a list of opponents such as ["Ks ? ?"]'
        raise RuleError("invalid_field", f"Expected {expected}, got {quote_value(raw_opponents)}.")
    if isinstance(raw_opponents, Iterable):
        return _OPPONENT_LIST_ADAPTER.validate_python(raw_opponents)
    return _OPPONENT_COUNT_ADAPTER.validate_python(raw_opponents)


_OpponentCount = Annotated[int, constrain_integer(ge=0, le=MAX_SEAT_COUNT - 1)]
_OpponentList = Annotated[
    list[Annotated[Opponent, parse_with(_parse_opponent, WrittenHand | Opponent)]],
    Field(min_length=1, max_length=MAX_SEAT_COUNT - 1),
]
_OPPONENT_COUNT_ADAPTER = TypeAdapter(_OpponentCount)
_OPPONENT_LIST_ADAPTER = TypeAdapter(_OpponentList)


class OddsRequest(RequestModel):
    game: GameId
    hand: PartialHand
    """Your hand, such as `Ks Kh 7d`. Write `?` for each unseen card: `As Ks ?`."""
    opponents: Annotated[
        int | list[Opponent], parse_with(_parse_opponents, _OpponentCount | _OpponentList)
    ] = 1
    """The number of unknown opponents, or a list of opponents. The default is 1. With 0, the hand
    wins every deal.
    """
    rules: HouseRules = None
    board: PartialHand | None = None
    """Up to five community cards, with `?` for each unseen card. The rules must have `from_board`,
    and also `hand_size` unless each seat is dealt three cards. If a setting conflicts with the
    game, the error names the setting to change.
    """
    dead: (
        Annotated[list[Card], parse_with(SUITED_OR_JOKER_PARSER.parse_cards, WrittenCards)] | None
    ) = None
    """Cards that are known to be neither in the shared deck nor in a hand."""
    breakdown: Literal["category", "strength"] | None = None
    """Adds a row for each category or strength that the hand has in at least one deal."""
    samples: Annotated[int, constrain_integer(ge=1, le=MAX_SAMPLES)] = DEFAULT_SAMPLES
    """The number of deals to sample, if the odds are not exact. The default is 20,000. With many
    seats or a board, the limit on calculation time lowers the maximum.
    """
    seed: Seed | None = None
    """To reproduce a sampled result, send the same request with the `seed` from its response. The
    default is random.
    """

    @cached_property
    def query(self) -> OddsQuery:
        """The validated query. Raises `RuleError` if it is invalid or exceeds the cost limit."""
        evaluator = get_evaluator(self.game, self.rules)
        opponents = self.opponents
        if isinstance(opponents, int):
            opponents = [Opponent()] * opponents
        unseen_hand = (UNSEEN,) * evaluator.rules.hand_size
        players = [
            Player(unseen_hand if seat.hand is None else seat.hand, seat.at_least, seat.dealer)
            for seat in opponents
        ]
        query = OddsQuery(evaluator, self.hand, players, self.board or (), tuple(self.dead or ()))
        query.validate_sample_count(self.samples)
        return query


# Pydantic does not read the docstrings of fields that a TypedDict inherits.
class Outcomes(TypedDict):
    deals: Annotated[Count, Field(description="The number of deals counted or sampled.")]
    win: Annotated[Count, Field(description="The number of deals that the hand wins alone.")]
    tie: Annotated[Count, Field(description="The number of deals with a shared first place.")]
    lose: Annotated[Count, Field(description="The number of deals that the hand loses.")]
    win_probability: float
    equity: Annotated[float, Field(description="The hand's average share of the pot.")]
    standard_error: Annotated[
        float,
        Field(description="Standard error of `equity`, rounded up. It is 0 only for exact odds."),
    ]


@with_config(RESULT_CONFIG)
class BreakdownRow(Outcomes):
    category: Category
    strength: ReadOnly[NotRequired[int]]
    """Present only in a breakdown by strength."""
    example: ReadOnly[NotRequired[list[str]]]
    """An example of three cards with this strength, before wilds are replaced."""
    plays_as: ReadOnly[NotRequired[list[str]]]
    """The example with each wild replaced. You can use it as `at_least` for this strength."""


@with_config(RESULT_CONFIG)
class OddsAnswer(Outcomes):
    method: Literal["exact", "sampled"]
    tie_probability: float
    seed: Annotated[int, _SEED_SCHEMA] | None
    """The seed that reproduces this result with the same request, or null for exact odds."""
    breakdown: ReadOnly[NotRequired[list[BreakdownRow]]]
    """Present only if the request has `breakdown`. The strongest hands come first, and the rows add
    up to the totals.
    """


# These subtypes tell a type checker which optional keys a call adds. No schema refers to them.
class StrengthRow(BreakdownRow):
    strength: int
    example: list[str]
    plays_as: list[str]


class CategoryBreakdown(OddsAnswer):
    breakdown: list[BreakdownRow]


class StrengthBreakdown(OddsAnswer):
    breakdown: NarrowedList[BreakdownRow, StrengthRow]


def calculate_odds(request: OddsRequest, max_cost: int = MAX_COST) -> OddsAnswer:
    from ..rules.odds.engine import compute_odds  # This imports NumPy, which is slow to load.

    query = request.query
    seed = secrets.randbits(_GENERATED_SEED_BITS) if request.seed is None else request.seed
    summary, rows = compute_odds(query, request.samples, seed, request.breakdown, max_cost)
    # mypy rejects ** if its operand lacks the NotRequired keys of the target.
    result: OddsAnswer = {
        "method": "exact" if query.is_exact else "sampled",
        **_serialize_summary(summary),  # type: ignore[typeddict-item]
        "tie_probability": round(summary.tie / summary.deal_count, _DECIMAL_PLACES),
        "seed": None if query.is_exact else seed,
    }
    if request.breakdown:
        return {**result, "breakdown": [_serialize_row(row) for row in rows]}
    return result


def _serialize_summary(summary: engine.Summary) -> Outcomes:
    scale = 10**_DECIMAL_PLACES
    return {
        "deals": summary.deal_count,
        "win": summary.win,
        "tie": summary.tie,
        "lose": summary.lose,
        "win_probability": round(summary.win / summary.deal_count, _DECIMAL_PLACES),
        "equity": round(summary.equity, _DECIMAL_PLACES),
        "standard_error": ceil(summary.standard_error * scale) / scale,  # A sample's is never 0.
    }


def _serialize_row(row: engine.Row) -> BreakdownRow:
    result: BreakdownRow = {
        "category": row.category,
        **_serialize_summary(row.summary),  # type: ignore[typeddict-item]
    }
    if row.strength is not None:
        result = {**result, "strength": row.strength}
    if row.example is not None:
        example, plays_as = get_card_names(row.example.cards), get_card_names(row.example.plays_as)
        result = {**result, "example": example, "plays_as": plays_as}
    return result


def estimate_cost(request: OddsRequest) -> int:
    """Return the estimated cost of `calculate_odds`, in the unit of `MAX_COST`."""
    from ..rules.vectorized.scores import has_cached_scores

    cost = request.query.estimate_cost(request.samples)
    return cost if has_cached_scores(request.query.evaluator.rules) else cost + MAX_SCORING_COST


def precompute_scores() -> None:
    """Cache the scores of every game, so that the first odds request for each is fast."""
    from ..rules.vectorized.scores import get_scores

    for game in GAMES.values():
        get_scores(game.rules)
