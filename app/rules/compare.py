"""The rank-only and suited comparisons, with the outputs that their exercises specify."""

from typing import Final, get_args

from .cards import Hand
from .evaluator import EvaluatedHand
from .games import GAMES, RANK_ONLY_GAME
from .notation import RANK_ONLY_PARSER, SUITED_PARSER
from .ruleset import TieBreak
from .showdown import ShowdownResult
from .validation import count_ranks, validate_card_count, validate_unique_cards

INVALID_CODE: Final = -2
INVALID_VERDICT: Final = "Input Error!"
VERDICTS = {1: "Winner is A!", -1: "Winner is B!", 0: "Draw!"}  # By result code.

SUITED_GAME = GAMES["poker_time"]
SUITED_GAMES_BY_TIE_BREAK = {
    tie_break: SUITED_GAME.make_variation(tie_break, tie_break=tie_break)
    for tie_break in get_args(TieBreak)
}


def parse_rank_only_hand(raw_cards: object) -> EvaluatedHand:
    hand = RANK_ONLY_PARSER.parse_hand(raw_cards)
    validate_card_count(len(hand), 3)
    return RANK_ONLY_GAME.evaluator.evaluate_three_cards(hand)


def parse_suited_hand(raw_cards: object) -> Hand:
    return validate_suited_hand(SUITED_PARSER.parse_hand(raw_cards))


def validate_suited_hand(hand: Hand) -> Hand:
    """Return `hand`, or raise `RuleError` unless it has three different cards."""
    # Shortcut, which gains 8%: in a sorted hand, any duplicate includes the middle card.
    if len(hand) != 3 or hand[1] is hand[0] or hand[1] is hand[2]:
        validate_card_count(len(hand), 3)
        validate_unique_cards(hand)
    return hand


def compare_rank_only(player1: EvaluatedHand, player2: EvaluatedHand) -> ShowdownResult:
    """Compare two hands from one deck. Raise `RuleError` if they hold five cards of one rank."""
    # Five cards of a rank require trips and a pair, so that rank would come first in both hands.
    if player1.entry.ranks[0] == player2.entry.ranks[0]:
        count_ranks(player1.plays_as + player2.plays_as, "player2")
    return ShowdownResult(RANK_ONLY_GAME.evaluator, (player1, player2))


def compare_suited(a: Hand, b: Hand, tie_break: TieBreak) -> ShowdownResult:
    evaluator = SUITED_GAMES_BY_TIE_BREAK[tie_break].evaluator
    hands = evaluator.evaluate_three_cards(a), evaluator.evaluate_three_cards(b)
    return ShowdownResult(evaluator, hands)


def get_result_code(result: ShowdownResult) -> int:
    """Return 1 if the first hand wins, -1 if the second hand wins, and 0 for a draw."""
    first_place, second_place = result.places
    return second_place - first_place
