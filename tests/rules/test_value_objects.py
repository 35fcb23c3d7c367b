"""Tests of cards, hands and rule sets: equality, immutability, pickling and construction."""

import copy
import pickle
from dataclasses import FrozenInstanceError, replace

import pytest

from card_referee.rules.errors import RuleError
from card_referee.rules.evaluator import Evaluator
from card_referee.rules.games import GAMES, get_house_rules_evaluator
from card_referee.rules.showdown import evaluate_showdown
from tests.rules.factories import get_card_names, make_rule_set, parse_hand
from tests.utils import reference

TEEN_PATTI_RULES = GAMES["teen_patti"].rules
FLUSH_FIRST_ORDER = ("trips", "flush", "straight_flush", "straight", "pair", "high_card")


@pytest.mark.parametrize(
    "original", [parse_hand("Ks")[0], parse_hand("Ks JOKER 2d"), GAMES["ak47"].rules]
)
def test_value_object_copy_has_equal_value_and_hash(original):
    for duplicate in (pickle.loads(pickle.dumps(original)), copy.deepcopy(original)):
        assert {duplicate} == {original}


def test_showdown_accepts_unpickled_hands_and_rules():
    rules = replace(TEEN_PATTI_RULES, jokers=1, wild_cards=frozenset(parse_hand("2d")))
    rules, hands = pickle.loads(
        pickle.dumps((rules, [parse_hand("Ks JOKER 2d"), parse_hand("Qs Qh Qd")]))
    )
    actual = evaluate_showdown(Evaluator(rules), hands)
    assert (actual.winners, get_card_names(actual.hands[0].plays_as)) == ([0], ["SK", "HK", "DK"])
    with pytest.raises(RuleError, match=r"already in `hands\[0]`"):
        evaluate_showdown(Evaluator(rules), [hands[0], parse_hand("Ks 9h 9d")])


def test_card_supports_ordering_and_equality():
    king, two = parse_hand("2d Ks")
    assert king < two
    assert parse_hand("Ks 2d") == parse_hand("2D,SK") != parse_hand("Ks 2h")


def test_card_and_rule_set_are_immutable():
    for instance, field_name in ((parse_hand("Ks")[0], "rank"), (TEEN_PATTI_RULES, "lowball")):
        with pytest.raises(FrozenInstanceError):
            setattr(instance, field_name, 1)


@pytest.mark.parametrize("game", reference.GAMES)
def test_game_rule_set_matches_reference(game):
    assert GAMES[game].rules == make_rule_set(reference.GAMES[game])


@pytest.mark.parametrize(
    ("game", "overrides", "expected_setting", "conflict_pattern"),
    [
        ("zhajinhua", {"hand_size": 4}, "hand_size", "special_235"),
        ("zhajinhua", {"from_board": 1}, "from_board", "special_235"),
        ("best_of_four", {"special_235": "beats_aces"}, "special_235", "hand_size"),
        ("best_of_four", {"wild_in_hand": "lowest"}, "wild_in_hand", "hand_size"),
        ("lowest_joker", {"from_board": 2}, "from_board", "wild_in_hand"),
        ("closest_to_999", {"suit_order": "SHDC"}, "suit_order", "number"),
        ("poker_time", {"order": ("number",)}, "order", "suit_order"),
        ("poker_time", {"from_board": 1}, "from_board", "per_player"),
        ("brag", {"hand_size": 2}, "hand_size", "from_board"),
        ("brag", {"hand_size": 1, "from_board": 1}, "hand_size", "from_board"),
        (
            "brag",  # This order classifies every straight flush as a flush.
            {"dealer_qualifies_with": "straight_flush", "order": FLUSH_FIRST_ORDER},
            "dealer_qualifies_with",
            "order",
        ),
        ("poker_time", {"dealer_qualifies_with": "flush"}, "dealer_qualifies_with", "order"),
    ],
)
def test_setting_conflict_names_both_settings_and_points_to_override(
    game, overrides, expected_setting, conflict_pattern
):
    with pytest.raises(RuleError, match=conflict_pattern) as exc_info:
        get_house_rules_evaluator(GAMES[game], **overrides)
    assert exc_info.value.location == ("rules", expected_setting)
    assert expected_setting in str(exc_info.value)
