"""The showdown service, and the dispute record that it returns with `explain`."""

from typing import Annotated, NotRequired, TypedDict, cast

from pydantic import BeforeValidator, Field, StrictBool, with_config

from .. import __version__
from ..rules.cards import Hand
from ..rules.evaluator import Evaluator
from ..rules.games import GAMES
from ..rules.messages.names import get_hand_names
from ..rules.messages.versus import SeatExplainer
from ..rules.notation import SUITED_OR_JOKER_PARSER
from ..rules.showdown import MAX_SEAT_COUNT, Outcome, evaluate_showdown
from ..rules.sort_key import ReasonKind
from .house_rules import GameId, HouseRules, Rules, get_evaluator, serialize_rules
from .narrowing import NarrowedList, ReadOnly
from .request_model import RequestModel
from .results import Reason, build_reason
from .schemas import RESULT_CONFIG, Category, LanguageTag, WrittenHand
from .validators import constrain_integer, parse_with, validate_not_set

DealtHand = Annotated[Hand, parse_with(SUITED_OR_JOKER_PARSER.parse_hand, WrittenHand)]
SeatIndex = Annotated[int, constrain_integer(ge=0)]


class ShowdownRequest(RequestModel):
    game: GameId
    hands: Annotated[
        list[DealtHand],
        Field(min_length=1, max_length=MAX_SEAT_COUNT),
        BeforeValidator(validate_not_set),
    ]
    """From 1 to 17 hands, such as `Ks Kh 7d`. The index of a hand is its seat."""
    rules: HouseRules = None
    board: DealtHand | None = None
    """Up to five community cards, which every seat may use. The rules must have `from_board`, and
    also `hand_size` unless each seat is dealt three cards. If a setting conflicts with the game,
    the error names the setting to change.
    """
    challenger: SeatIndex | None = None
    """The seat that asked for the showdown. That seat loses ties."""
    dealer: SeatIndex | None = None
    """The dealer's seat. It is placed last if its hand is weaker than `dealer_qualifies_with`.
    Without that setting, it changes no place. Each seat's `versus` compares it with the dealer.
    """
    lang: LanguageTag = "en"
    explain: StrictBool = False
    """Whether to return a dispute record, with each seat's reason and all fields for a replay."""


@with_config(RESULT_CONFIG)
class Versus(TypedDict):
    """A seat's result against the dealer, or against the first winner if there is no dealer."""

    seat: int
    """The other seat."""
    outcome: Outcome
    kind: ReasonKind
    text: str
    """An explanation addressed to this seat's player. The wording may change between versions."""


@with_config(RESULT_CONFIG)
class Seat(TypedDict):
    cards: list[str]
    """All cards that were dealt to the seat: jokers first, then the highest rank first."""
    plays_as: list[str]
    """The three cards that play, with each wild replaced to make the strongest hand."""
    wilds: list[str]
    """The wilds among the three cards that play, before they were replaced."""
    name: str
    """The name of the hand in this game's terminology. The wording may change between versions."""
    category: Category
    strength: int
    """The position of the hand in the game's ranking, from 1 (worst). It ignores the number of
    wilds, `suit_order`, 235, the challenger and the dealer.
    """
    place: int
    """The finishing position, from 1 (best). After a tie for first, places are 1, 1, 3."""
    versus: ReadOnly[NotRequired[Versus | None]]
    """Present only with `explain`. It is null for the seat that the others are compared with."""


@with_config(RESULT_CONFIG)
class ShowdownAnswer(TypedDict):
    winners: list[int]
    """The seats in first place."""
    hands: ReadOnly[list[Seat]]
    """One entry for each seat, in the order of the request."""
    reason: Reason | None
    """Why the winner won, or null if there is only one hand."""
    dealer_qualifies: ReadOnly[NotRequired[bool]]
    """Whether the dealer qualifies. Present only if the request has `dealer`."""
    version: ReadOnly[NotRequired[str]]
    """The version of Card Referee. Present only with `explain`."""
    game: ReadOnly[NotRequired[GameId]]
    """Present only with `explain`. To reproduce this response, send this field and the following
    fields, with each seat's `cards` as `hands` and with `"explain": true`.
    """
    rules: ReadOnly[NotRequired[Rules]]
    """All settings that were applied. Present only with `explain`."""
    lang: ReadOnly[NotRequired[str]]
    """Present only with `explain`."""
    board: NotRequired[list[str]]
    """Present only with `explain`, and only if the request has this field."""
    challenger: NotRequired[int]
    """Present only with `explain`, and only if the request has this field."""
    dealer: NotRequired[int]
    """Present only with `explain`, and only if the request has this field."""


# These subtypes tell a type checker which optional keys a call adds. No schema refers to them.
class ExplainedSeat(Seat):
    versus: Versus | None


class DealerShowdown(ShowdownAnswer):
    dealer_qualifies: bool


class DisputeRecord(ShowdownAnswer):
    """The result of a showdown with `explain`."""

    hands: NarrowedList[Seat, ExplainedSeat]
    version: str
    game: GameId
    rules: Rules
    lang: str


class DealerDisputeRecord(DisputeRecord):
    dealer_qualifies: bool


def judge_showdown(request: ShowdownRequest) -> ShowdownAnswer:
    game = GAMES[request.game]
    catalog = game.catalogs[request.lang]
    evaluator = get_evaluator(request.game, request.rules)
    hands, board = request.hands, request.board or ()
    result = evaluate_showdown(evaluator, hands, board, request.challenger, request.dealer)
    hand_names = get_hand_names(result, catalog)
    seats: list[Seat] = []
    for seat_index, evaluated in enumerate(result.hands):
        # Unrolling this list and reusing it for `cards` makes a showdown 8% faster.
        high, middle, low = evaluated.plays_as
        plays_as = [high.name, middle.name, low.name]
        if hands[seat_index] is evaluated.plays_as:
            cards = plays_as.copy()
        else:
            cards = _serialize_cards(hands[seat_index], evaluator)
        seats.append(
            {
                "cards": cards,
                "plays_as": plays_as,
                "wilds": _serialize_cards(evaluated.wilds, evaluator) if evaluated.wilds else [],
                "name": hand_names[seat_index],
                "category": evaluated.entry.category,
                "strength": evaluated.entry.strength,
                "place": result.places[seat_index],
            }
        )
    reason = build_reason(result, catalog) if len(seats) > 1 else None
    output: ShowdownAnswer = {"winners": result.winners, "hands": seats, "reason": reason}
    if request.dealer is not None:
        output = {**output, "dealer_qualifies": result.dealer_qualifies}
    if request.explain:
        explainer = SeatExplainer(result, hands, board, hand_names, game.rules, catalog)
        return _build_record(output, request, evaluator, explainer)
    return output


def _serialize_cards(cards: Hand, evaluator: Evaluator) -> list[str]:
    return [card.name for card in evaluator.sort_for_display(cards)]


def _build_versus(explainer: SeatExplainer, seat_index: int) -> Versus | None:
    if seat_index == explainer.opponent_index:
        return None
    outcome, kind, text = explainer.explain_seat(seat_index)
    return {"seat": explainer.opponent_index, "outcome": outcome, "kind": kind, "text": text}


def _build_record(
    output: ShowdownAnswer, request: ShowdownRequest, evaluator: Evaluator, explainer: SeatExplainer
) -> DisputeRecord:
    """Add the fields that a replay needs. Users store them, so their meaning must never change."""
    seats: list[ExplainedSeat] = [
        {**seat, "versus": _build_versus(explainer, seat_index)}
        for seat_index, seat in enumerate(output["hands"])
    ]
    record: DisputeRecord = {
        **output,
        "hands": cast("NarrowedList[Seat, ExplainedSeat]", seats),
        "version": __version__,
        "game": request.game,
        "rules": serialize_rules(evaluator),
        "lang": request.lang,
    }
    if request.board is not None:
        record["board"] = _serialize_cards(request.board, evaluator)
    if request.challenger is not None:
        record["challenger"] = request.challenger
    if request.dealer is not None:
        record["dealer"] = request.dealer
    return record
