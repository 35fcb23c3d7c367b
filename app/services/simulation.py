"""The services behind `card_referee.arrays`, which deal and evaluate arrays of card numbers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import WrapValidator

from ..rules.cards import MAX_JOKERS, Card
from ..rules.errors import RuleError, pluralize_noun
from ..rules.notation import SUITED_OR_JOKER_PARSER
from ..rules.ruleset import MAX_BOARD_SIZE
from ..rules.showdown import MAX_SEAT_COUNT
from ..rules.validation import validate_board_size, validate_hand_size, validate_seat_index
from ..rules.vectorized.deals import Deals, InvalidDealError, Showdowns, fill_deals, fill_showdowns
from ..rules.vectorized.placing import EVALUATION_CHUNK_SIZE
from ..rules.vectorized.scores import encode_seen_cards, get_scores
from .card_arrays import CardArray
from .house_rules import GameId, HouseRules, get_evaluator
from .odds import Seed
from .request_model import RequestModel
from .schemas import WrittenCards
from .showdown import SeatIndex
from .validators import constrain_integer, parse_with

MAX_RESULT_BYTES = 8 * 2**30
# A narrower type would overflow in a caller's ordinary arithmetic, such as `hands * 52`.
_RESULT_DTYPE = np.dtype(np.int32)

NumpySeed = np.random.Generator | np.random.BitGenerator | np.random.SeedSequence


class NumbersRequest(RequestModel):
    cards: Annotated[list[Card], parse_with(SUITED_OR_JOKER_PARSER.parse_cards, WrittenCards)]


def encode_cards(request: NumbersRequest) -> NDArray[np.int32]:
    joker_count = sum(card.is_joker for card in request.cards)
    if joker_count > MAX_JOKERS:
        message = f"Expected at most {MAX_JOKERS} jokers, got {joker_count}."
        raise RuleError("duplicate_card", message, "cards")
    (card_indices,) = encode_seen_cards([tuple(request.cards)])
    return np.array(card_indices, _RESULT_DTYPE)


def _accept_numpy_seed(seed: object, validate_integer: Callable[[object], object]) -> object:
    """Skip validation for NumPy's own seed types. A union would report an error for each type."""
    return seed if isinstance(seed, NumpySeed) else validate_integer(seed)


class DealRequest(RequestModel):
    game: GameId
    deals: Annotated[int, constrain_integer(ge=0)]
    seats: Annotated[int, constrain_integer(ge=1, le=MAX_SEAT_COUNT)]
    rules: HouseRules
    board: Annotated[int, constrain_integer(ge=0, le=MAX_BOARD_SIZE)]
    seed: Annotated[Seed | None, WrapValidator(_accept_numpy_seed)]


def generate_deals(request: DealRequest) -> Deals:
    rules = get_evaluator(request.game, request.rules).rules
    validate_board_size(rules, request.board)
    card_count = request.seats * rules.hand_size + request.board
    if rules.deck == "shared" and card_count > rules.deck_size:
        message = f"A deal needs {card_count} cards, but the deck has only {rules.deck_size}."
        raise RuleError("invalid_field", message, "seats")
    with _limit_allocation(request.deals * card_count, "deals"):
        deals = Deals(
            hands=np.empty((request.deals, request.seats, rules.hand_size), _RESULT_DTYPE),
            board=np.empty((request.deals, request.board), _RESULT_DTYPE),
        )
    fill_deals(deals, rules, np.random.default_rng(request.seed))
    return deals


class ShowdownsRequest(RequestModel):
    # `hands` and `board` are validated in chunks, because a full copy might not fit in memory.
    game: GameId
    hands: Any
    rules: HouseRules
    board: Any
    challenger: SeatIndex | None
    dealer: SeatIndex | None


def evaluate_showdowns(request: ShowdownsRequest) -> Showdowns:
    rules = get_evaluator(request.game, request.rules).rules
    hands = CardArray("hands", request.hands)
    hands.validate("deals", "seats", "hand size")
    deal_count, seat_count, hand_size = hands.shape
    board = _parse_board(request.board, deal_count)
    if not 1 <= seat_count <= MAX_SEAT_COUNT:
        message = f"Expected 1 to {MAX_SEAT_COUNT} seats, got {seat_count}."
        raise RuleError("invalid_field", message, "hands")
    validate_hand_size(rules, hand_size, "hands")
    validate_board_size(rules, board.shape[1])
    for field_name, seat_index in (("challenger", request.challenger), ("dealer", request.dealer)):
        if seat_index is not None:
            validate_seat_index(seat_index, seat_count, field_name)

    with _limit_allocation(deal_count * seat_count * len(Showdowns._fields), "hands"):
        result = Showdowns(
            place=np.empty((deal_count, seat_count), _RESULT_DTYPE),
            strength=np.empty((deal_count, seat_count), _RESULT_DTYPE),
            category=np.empty((deal_count, seat_count), _RESULT_DTYPE),
        )
    scores = get_scores(rules)
    for start in range(0, deal_count, EVALUATION_CHUNK_SIZE):
        chunk = slice(start, start + EVALUATION_CHUNK_SIZE)
        try:
            fill_showdowns(
                Showdowns(*(array[chunk] for array in result)),
                scores,
                hands[chunk],
                board[chunk],
                challenger=request.challenger,
                dealer=request.dealer,
            )
        except InvalidDealError as error:
            raise _add_deal_index(error.rule_error, start + error.deal_index) from None
    return result


def _parse_board(raw_board: object, deal_count: int) -> CardArray:
    board = CardArray("board", [] if raw_board is None else raw_board)
    if board.shape == (0,):
        return CardArray("board", np.empty((deal_count, 0), np.int8))
    board.validate("deals", "cards")
    if board.shape[0] != deal_count:
        expected = f"{deal_count:,} {pluralize_noun('deal', deal_count)}"
        message = f"Expected {expected}, as in `hands`, got {board.shape[0]:,}."
        raise RuleError("invalid_field", message, "board")
    return board


def _add_deal_index(error: RuleError, deal_index: int) -> RuleError:
    """Return a copy of `error` with `deal_index` in its message and its location."""
    field_name, *seat_location = error.location
    message = f"In deal {deal_index}: {error}"
    return RuleError(error.kind, message, field_name, deal_index, *seat_location)


@contextmanager
def _limit_allocation(element_count: int, field_name: str) -> Iterator[None]:
    """Raise `RuleError` if `element_count` values exceed `MAX_RESULT_BYTES`, or allocation fails.

    `MemoryError` alone is not reliable, because the operating system may overcommit memory.
    """
    hint = "Split the deals into several calls."
    if element_count * _RESULT_DTYPE.itemsize > MAX_RESULT_BYTES:
        message = f"The result would exceed the limit of {MAX_RESULT_BYTES // 2**30} GiB. {hint}"
        raise RuleError("invalid_field", message, field_name)
    try:
        yield
    except MemoryError:
        message = f"The result does not fit in memory. {hint}"
        raise RuleError("invalid_field", message, field_name) from None
