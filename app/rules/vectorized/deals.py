"""Deals and evaluates the arrays of `card_referee.arrays`, one chunk at a time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..cards import DECK
from ..errors import RuleError
from ..ruleset import RuleSet
from ..validation import validate_deal
from .placing import compute_adjusted_scores, compute_place
from .scores import CARD_COUNT, CARDS, BoolArray, IntArray, Scores, get_deck_mask
from .shuffling import DEAL_CHUNK_SIZE, build_decks, draw_cards


class Deals(NamedTuple):
    """The result of `deal`."""

    hands: NDArray[np.int32]
    """Card numbers, with shape (deals, seats, hand size)."""
    board: NDArray[np.int32]
    """Card numbers, with shape (deals, board size)."""


class Showdowns(NamedTuple):
    """The result of `showdown`. Each array has shape (deals, seats)."""

    place: NDArray[np.int32]
    """The finishing position, from 1 (best). A tie gives places such as 1, 1, 3."""
    strength: NDArray[np.int32]
    """The hand's strength, from 1 (worst)."""
    category: NDArray[np.int32]
    """An index into `CATEGORIES`."""


class InvalidDealError(Exception):
    """The deal at `deal_index` of a chunk is invalid, for the reason in `rule_error`."""

    def __init__(self, deal_index: int, rule_error: RuleError) -> None:
        self.deal_index, self.rule_error = deal_index, rule_error


def fill_deals(deals: Deals, rules: RuleSet, rng: np.random.Generator) -> None:
    """Overwrite the arrays of `deals` with random cards."""
    deck = np.arange(rules.deck_size)
    deal_count, seat_count, hand_size = deals.hands.shape
    hand_card_count = seat_count * hand_size
    for start in range(0, deal_count, DEAL_CHUNK_SIZE):
        hands, board = (cards[start : start + DEAL_CHUNK_SIZE] for cards in deals)
        if rules.deck == "per_player":
            for seat_index in range(seat_count):
                hands[:, seat_index] = draw_cards(rng, build_decks(deck, len(hands)), hand_size).T
        else:
            card_count = hand_card_count + board.shape[1]
            drawn_cards = draw_cards(rng, build_decks(deck, len(hands)), card_count)
            hands.reshape(len(hands), -1)[:] = drawn_cards[:hand_card_count].T
            board[:] = drawn_cards[hand_card_count:].T


def fill_showdowns(
    showdowns: Showdowns,
    scores: Scores,
    hands: IntArray,
    board: IntArray,
    *,
    challenger: int | None,
    dealer: int | None,
) -> None:
    """Overwrite the arrays of `showdowns` with the results of one chunk of deals.

    Raise `InvalidDealError` for the first invalid deal.
    """
    # Make the deal the last axis, so that the values of each card position are contiguous.
    hand_cards = np.ascontiguousarray(hands.transpose(1, 2, 0), dtype=np.int64)
    board_cards = np.ascontiguousarray(board.T, dtype=np.int64)
    is_valid = _detect_valid_deals(scores.rules, hand_cards, board_cards)
    if not is_valid.all():
        deal_index = int(is_valid.argmin())
        error = _diagnose_deal(scores.rules, hands[deal_index].tolist(), board[deal_index].tolist())
        raise InvalidDealError(deal_index, error)

    hand_indices = np.array(
        [scores.select_best_hand(list(hand), list(board_cards)) for hand in hand_cards], np.intp
    )
    adjusted_scores = compute_adjusted_scores(
        scores, hand_indices, dealer=dealer, challenger=challenger
    )
    for seat_index, seat_hands in enumerate(hand_indices):
        showdowns.place[:, seat_index] = compute_place(seat_index, adjusted_scores)
        showdowns.strength[:, seat_index] = scores.strength.take(seat_hands)
        showdowns.category[:, seat_index] = scores.category.take(seat_hands)


def _detect_valid_deals(rules: RuleSet, hand_cards: IntArray, board_cards: IntArray) -> BoolArray:
    """Return whether each deal consists of distinct cards of the deck.

    A valid deal sets one mask bit per card. A duplicate or an out-of-range index adds no bit.
    """
    deck_mask = get_deck_mask(rules)
    hand_masks = np.bitwise_or.reduce(1 << hand_cards, axis=1) & deck_mask
    if rules.deck == "per_player":
        return np.asarray((np.bitwise_count(hand_masks) == rules.hand_size).all(axis=0))
    board_mask = np.bitwise_or.reduce(1 << board_cards) & deck_mask
    dealt_mask = np.bitwise_or.reduce(hand_masks) | board_mask
    card_count = len(hand_cards) * rules.hand_size + len(board_cards)
    return np.asarray(np.bitwise_count(dealt_mask) == card_count)


def _diagnose_deal(rules: RuleSet, hands: list[list[int]], board: list[int]) -> RuleError:
    """Return the error for an invalid deal, from `validate_deal` if that detects one."""
    groups = {("hands", index): hand for index, hand in enumerate(hands)} | {("board",): board}
    for location, card_indices in groups.items():
        for card_index in card_indices:
            if not 0 <= card_index < CARD_COUNT:
                message = f"Expected a card number from 0 to {CARD_COUNT - 1}, got {card_index}."
                return RuleError("unknown_card", message, *location)
    try:
        validate_deal(rules, [tuple(CARDS[hand]) for hand in hands], tuple(CARDS[board]))
    except RuleError as error:
        return error
    # Only a wrong joker index remains, because both joker indices decode to the same card.
    field_name = "board" if max(board, default=0) >= len(DECK) else "hands"
    if rules.jokers == 1:
        message = "Expected the joker number 52, because `rules.jokers` is 1, got 53."
        return RuleError("unknown_card", message, field_name)
    message = "Duplicate card: one joker number occurs twice. The two jokers are 52 and 53."
    return RuleError("duplicate_card", message, field_name)
