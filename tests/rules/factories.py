"""Conversions between the reference implementation's strings and dicts and the core's types."""

from card_referee.rules.evaluator import Evaluator
from card_referee.rules.messages import build_game_catalogs
from card_referee.rules.messages.reasons import explain_showdown
from card_referee.rules.notation import PARTIAL_HAND_PARSER, RANK_ONLY_PARSER, SUITED_PARSER
from card_referee.rules.notation.min_hand import parse_min_hand
from card_referee.rules.ruleset import RuleSet
from card_referee.rules.showdown import evaluate_showdown
from tests.utils import reference

parse_hand = PARTIAL_HAND_PARSER.parse_hand


def make_rule_set(rules):
    """Return the `RuleSet` for a rule set of the reference implementation."""
    qualifier = rules["dealer_qualifies_with"]
    parsed_settings = {
        "order": tuple(rules["order"]),
        "wild_ranks": frozenset(
            card.rank for card in RANK_ONLY_PARSER.parse_cards(rules["wild_ranks"])
        ),
        "wild_cards": frozenset(SUITED_PARSER.parse_cards(rules["wild_cards"])),
        "dealer_qualifies_with": None if qualifier is None else parse_min_hand(qualifier),
    }
    return RuleSet(**rules | parsed_settings)


def make_evaluator(game, **overrides):
    return Evaluator(make_rule_set(reference.GAMES[game] | overrides))


def run_showdown(game, hands, board="", challenger=None, dealer=None, **overrides):
    """Return the `ShowdownResult` for `hands`, a string of space-separated hands."""
    parsed_hands = [parse_hand(hand) for hand in hands.split()]
    return evaluate_showdown(
        make_evaluator(game, **overrides), parsed_hands, parse_hand(board), challenger, dealer
    )


def get_reason_kind(showdown_result):
    kind, _ = explain_showdown(showdown_result, build_game_catalogs("poker")["en"])
    return kind


def get_card_names(cards):
    return [card.name for card in cards]
