"""Tests that each invalid request raises an `InputError` with the right kind and pointer."""

from types import MappingProxyType

import numpy as np
import pytest

import card_referee as referee
from card_referee.services import compare, full_house, odds, showdown
from card_referee.services.calls import call_service
from tests.utils import reference

# An operation is a service function and its request model.
RANK_ONLY = compare.compare_rank_only, compare.RankOnlyRequest
SUITED = compare.compare_suited, compare.SuitedRequest
FULL_HOUSE = full_house.find_full_house, full_house.FullHouseRequest
SHOWDOWN = showdown.judge_showdown, showdown.ShowdownRequest
ODDS = odds.calculate_odds, odds.OddsRequest
VALID_REQUESTS = {
    RANK_ONLY: {"player1": "666", "player2": "3Q9"},
    SUITED: {"a": "HQ HK HA", "b": "SQ SK SA"},
    FULL_HOUSE: {"cards": [6, 6, 6, 8, 8]},
    SHOWDOWN: {"game": "brag", "hands": ["Ks Kh 7d", "2c 9c Jc"]},
    ODDS: {"game": "brag", "hand": "Ks Kh 7d"},
}
INVALID_FIELD = "invalid_field"
UNKNOWN_CARD = "unknown_card"
DUPLICATE_CARD = "duplicate_card"
WRONG_CARD_COUNT = "wrong_card_count"
ONE_JOKER = {"rules": {"jokers": 1}}
TWO_FROM_BOARD = {"rules": {"from_board": 2}}
INVALID_ORDERS = [
    [],
    ["trips", "straight", "high_card", "pair"],
    ["trips", "trips", "straight", "pair", "high_card"],
    ["flush", "straight", "pair", "high_card"],
    ["number", "trips", "straight", "pair", "high_card"],
]
INVALID_SETTINGS = [
    ("top_trips", "K"),
    ("a23", "low"),
    ("special_235", True),
    ("deck", None),
    ("jokers", True),
    ("hand_size", 6),
    ("from_board", 3),
    ("wild_in_hand", "low"),
]
AT_LEAST_TRIPS = {"at_least": "trips"}
BEST_OF_FOUR = {"game": "best_of_four", "hand": "Ks Kh 7d 2c"}


def get_field_errors(operation, overrides):
    """Return the errors that `operation` reports for its valid request with `overrides`."""
    with pytest.raises(referee.InputError) as exc_info:
        call_service(*operation, VALID_REQUESTS[operation] | overrides)
    return exc_info.value.errors


# fmt: off
INVALID_REQUEST_CASES = [
    (RANK_ONLY, {"player2": "66K"}, "too_many_of_rank", "player2", "at most 4 cards"),
    (RANK_ONLY, {"player1": 632}, INVALID_FIELD, "player1", "a string or a list"),
    (RANK_ONLY, {"player1": "KQ"}, WRONG_CARD_COUNT, "player1", "got 2"),
    (RANK_ONLY, {"player1": ["2"] * 100}, WRONG_CARD_COUNT, "player1", "at most 54 cards"),
    (RANK_ONLY, {"player1": "HQ HK HA"}, UNKNOWN_CARD, "player1", "the suited comparison"),
    (RANK_ONLY, {"lang": "fr"}, INVALID_FIELD, "lang", "'fr'"),
    (RANK_ONLY, {"a/b~c d": 1}, INVALID_FIELD, "a~1b~0c%20d", "fields are player1, player2, lang"),
    (SUITED, {"a": "KQ3"}, UNKNOWN_CARD, "a", "the rank-only comparison"),
    (SUITED, {"b": "As Ks JOKER"}, UNKNOWN_CARD, "b", "Jokers"),
    (SUITED, {"b": "As Ks Qs Js"}, WRONG_CARD_COUNT, "b", "got 4"),
    (SUITED, {"tie_break": "suits"}, INVALID_FIELD, "tie_break", "card_by_card"),
    *((FULL_HOUSE, {"cards": [card]}, UNKNOWN_CARD, "cards", "1 to 13")
      for card in (0, 14, -1, "X", "-1")),
    *((FULL_HOUSE, {"cards": [card]}, INVALID_FIELD, "cards", "")
      for card in (True, 6.5, None, [6])),
    (FULL_HOUSE, {"cards": [1, "1", "A", "a", "As"]}, "too_many_of_rank", "cards", "rank A"),
    (FULL_HOUSE, {"cards": "6h 6s 6h"}, DUPLICATE_CARD, "cards", "H6 occurs twice"),
    (FULL_HOUSE, {"cards": [2] * 53}, INVALID_FIELD, "cards", "52"),
    (FULL_HOUSE, {"max": 5}, INVALID_FIELD, "max", "valid fields are cards, max_sum."),
    *((FULL_HOUSE, {"max_sum": max_sum}, INVALID_FIELD, "max_sum", "")
      for max_sum in (-1, True, 6.5, "34")),
    (SHOWDOWN, {"game": "holdem"}, INVALID_FIELD, "game", "closest_to_999"),
    (SHOWDOWN, {"hands": []}, INVALID_FIELD, "hands", "empty"),
    (SHOWDOWN, {"hands": ["Ks Kh 7d"] * 18}, INVALID_FIELD, "hands", "17"),
    (SHOWDOWN, {"hands": ["KsKh7d", "2c3c4c5c"]}, WRONG_CARD_COUNT, "hands/1", "3 cards, got 4"),
    (SHOWDOWN, {"game": "best_of_four"}, WRONG_CARD_COUNT, "hands/0", "4 cards, got 3"),
    (SHOWDOWN, {"hands": ["KsKh7d", "2c3c4c", "3c9cJc"]}, DUPLICATE_CARD, "hands/2",
     "in `hands[1]`"),
    (SHOWDOWN, {"game": "poker_time", "hands": ["KsKs7d"]},
     DUPLICATE_CARD, "hands/0", "occurs twice"),
    (SHOWDOWN, {"hands": ["KsKh7d", "2c3cJOKER"]}, UNKNOWN_CARD, "hands/1", "rules.jokers"),
    (SHOWDOWN, {"hands": ["KsKh🃏", "2c3c🃏"]} | ONE_JOKER, DUPLICATE_CARD, "hands/1",
     "is 1, got 2"),
    (SHOWDOWN, {"game": "poker_time", "hands": ["Ks🃏🃏"]} | ONE_JOKER,
     DUPLICATE_CARD, "hands/0", ""),
    (SHOWDOWN, {"hands": ["Ks Kh ?"]}, UNKNOWN_CARD, "hands/0", "odds"),
    (SHOWDOWN, {"board": "2s 3s"}, INVALID_FIELD, "board", "rules.from_board"),
    (SHOWDOWN, TWO_FROM_BOARD, WRONG_CARD_COUNT, "board", "is 2, got 0"),
    (SHOWDOWN, TWO_FROM_BOARD | {"board": "2s"}, WRONG_CARD_COUNT, "board", "got 1"),
    (SHOWDOWN, TWO_FROM_BOARD | {"board": "2s3s4s5s6s7s"}, WRONG_CARD_COUNT, "board", "got 6"),
    (SHOWDOWN, TWO_FROM_BOARD | {"board": "2s 9c"},
     DUPLICATE_CARD, "board", "C9 is already in `hands[1]`"),
    (SHOWDOWN, TWO_FROM_BOARD | {"board": "2s 2s"}, DUPLICATE_CARD, "board", "twice"),
    (SHOWDOWN, TWO_FROM_BOARD | {"board": "2s JOKER"}, UNKNOWN_CARD, "board", "rules.jokers"),
    *((SHOWDOWN, {field: seat_index}, INVALID_FIELD, field, "")
      for field in ("challenger", "dealer") for seat_index in (2, -1)),
    *((SHOWDOWN, {"rules": {"order": order}}, INVALID_FIELD, "rules/order", "")
      for order in INVALID_ORDERS),
    (SHOWDOWN, {"rules": {"suit_order": "SSHD"}}, INVALID_FIELD, "rules/suit_order", "'SSHD'"),
    (SHOWDOWN, {"rules": {"wild_ranks": ["lowest"]}}, UNKNOWN_CARD, "rules/wild_ranks", "_hand"),
    (SHOWDOWN, {"explain": "yes"}, INVALID_FIELD, "explain", "boolean"),
    (SHOWDOWN, {"jokers": 1}, INVALID_FIELD, "jokers", "inside `rules`"),
    (SHOWDOWN, {"rules": {"order": {"number"}}}, INVALID_FIELD, "rules/order", "list"),
    (SHOWDOWN, {"rules": {"wild_cards": "A"}}, UNKNOWN_CARD, "rules/wild_cards",
     "use `wild_ranks`"),
    (SHOWDOWN, {"rules": {"jokers": 3}}, INVALID_FIELD, "rules/jokers", "2"),
    *((SHOWDOWN, {"rules": {name: value}}, INVALID_FIELD, f"rules/{name}", "")
      for name, value in INVALID_SETTINGS),
    (SHOWDOWN, {"hands": ["KsKh", "2c3c"], "board": "9s", "rules": {"from_board": 1}},
     WRONG_CARD_COUNT, "hands/0", "rules.hand_size"),
    (ODDS, {"hand": "KsKh", "board": "9s", "rules": {"from_board": 1}},
     WRONG_CARD_COUNT, "hand", "rules.hand_size"),
    (SHOWDOWN, {"rules": {"lowball": 1}}, INVALID_FIELD, "rules/lowball", "boolean"),
    (SHOWDOWN, {"rules": {"hand_size": 2}}, INVALID_FIELD, "rules/hand_size", "from_board"),
    (SHOWDOWN, {"rules": {"tie_break": 1}}, INVALID_FIELD, "rules/tie_break", "are order, a23"),
    (SHOWDOWN, {"rules": dict.fromkeys(map(str, range(5000)))},
     INVALID_FIELD, "rules", "got 5,000"),
    (ODDS, {"opponents": [dict.fromkeys(range(5000))]},
     INVALID_FIELD, "opponents/0", "got 5,000"),
    (ODDS, {"hand": "Ks Kh"}, WRONG_CARD_COUNT, "hand", "Write ? for"),
    (ODDS, {"hand": "Ks Kh JOKER"}, UNKNOWN_CARD, "hand", "rules.jokers"),
    (ODDS, {"dead": ["Ks"]}, DUPLICATE_CARD, "dead", "in `hand`"),
    (ODDS, {"dead": "2s 2s"}, DUPLICATE_CARD, "dead", "twice"),
    (ODDS, {"dead": "2s ?"}, UNKNOWN_CARD, "dead", "unseen"),
    (ODDS, {"hand": "KsKhJOKER", "dead": ["JOKER"]} | ONE_JOKER, DUPLICATE_CARD, "dead",
     "is 1, got 2"),
    (ODDS, {"game": "poker_time", "dead": ["2s"]}, INVALID_FIELD, "dead", "shared deck"),
    (ODDS, {"opponents": 16, "dead": reference.DECK[:2]}, INVALID_FIELD, "dead", "47 left"),
    (ODDS, BEST_OF_FOUR | {"opponents": 13}, INVALID_FIELD, "opponents", "48 left"),
    *((ODDS, {"opponents": value}, INVALID_FIELD, "opponents", "")
      for value in (-1, 17, True, [], ["???"] * 17)),
    (ODDS, {"opponents": "As ? ?"}, INVALID_FIELD, "opponents", "list of opponents"),
    (ODDS, {"opponents": ["???", "As"]}, WRONG_CARD_COUNT, "opponents/1", "Write ? for"),
    (ODDS, {"opponents": ["Ks ? ?"]}, DUPLICATE_CARD, "opponents/0", "in `hand`"),
    (ODDS, {"opponents": ["As??", "As??"]}, DUPLICATE_CARD, "opponents/1", "`opponents[0]`"),
    (ODDS, {"opponents": [{"hand": "Zx"}]}, UNKNOWN_CARD, "opponents/0/hand", "'Zx'"),
    (ODDS, {"opponents": [{"min": 1}]},
     INVALID_FIELD, "opponents/0/min", "are hand, at_least, dealer."),
    (ODDS, {"opponents": [{"dealer": True}] * 2}, INVALID_FIELD, "opponents/1/dealer",
     "one dealer"),
    (ODDS, {"opponents": [{"dealer": 1}]}, INVALID_FIELD, "opponents/0/dealer", "boolean"),
    (ODDS, {"opponents": [{"at_least": "pairs"}]},
     UNKNOWN_CARD, "opponents/0/at_least", "high_card"),
    (ODDS, {"opponents": [{"at_least": "Q 6"}]}, WRONG_CARD_COUNT, "opponents/0/at_least", "Q 6 4"),
    (ODDS, {"opponents": [{"at_least": "QsQs4d"}]},
     DUPLICATE_CARD, "opponents/0/at_least", "twice"),
    (ODDS, {"opponents": [{"at_least": "number"}]},
     INVALID_FIELD, "opponents/0/at_least", "No possible hand"),
    (ODDS, {"opponents": [AT_LEAST_TRIPS | {"hand": "2s3s4d"}]},
     INVALID_FIELD, "opponents/0/at_least", "No possible hand"),
    (ODDS, {"opponents": [{}, {}, AT_LEAST_TRIPS | {"hand": "2s3s?"}]},
     INVALID_FIELD, "opponents/2/at_least", ""),
    (ODDS, BEST_OF_FOUR | {"opponents": [AT_LEAST_TRIPS | {"hand": "3s4s5s?"}]},
     INVALID_FIELD, "opponents/0/at_least", "No possible hand"),
    (ODDS, {"opponents": [{"at_least": "3 3 3"}] * 2}, INVALID_FIELD, "opponents", "No deal"),
    (ODDS, {"opponents": [{"at_least": "3 3 3"}] * 3}, INVALID_FIELD, "opponents", "cost limit"),
    (ODDS, TWO_FROM_BOARD | {"board": "?"}, WRONG_CARD_COUNT, "board", "Write ? for"),
    (ODDS, TWO_FROM_BOARD | {"board": "2s ?", "dead": "2s"},
     DUPLICATE_CARD, "dead", "in `board`"),
    (ODDS, {"breakdown": "suit"}, INVALID_FIELD, "breakdown", "strength"),
    *((ODDS, {"samples": sample_count}, INVALID_FIELD, "samples", "")
      for sample_count in (0, 5_000_001)),
    *((ODDS, {"seed": seed}, INVALID_FIELD, "seed", "") for seed in (-1, 2**64)),
]
# fmt: on


@pytest.mark.parametrize(
    ("operation", "overrides", "expected_kind", "field_path", "detail_substring"),
    INVALID_REQUEST_CASES,
)
def test_field_error_has_kind_pointer_and_detail(
    operation, overrides, expected_kind, field_path, detail_substring
):
    (error,) = get_field_errors(operation, overrides)
    assert error["kind"] == expected_kind
    assert error["pointer"] == f"#/{field_path}"
    assert detail_substring in error["detail"]


def test_full_house_accepts_integral_floats():
    assert referee.full_house([6.0, 6, 6, 8, 8], 34.0)["sum"] == 34
    assert not referee.full_house([6.0, 6, 6, 8, 8], 33.0)["found"]


def test_full_house_accepts_numpy_integers():
    assert referee.full_house(list(np.array([6, 6, 6, 8, 8])), np.int64(34))["sum"] == 34


def test_odds_accepts_any_mapping():
    opponent = MappingProxyType({"hand": [MappingProxyType({"rank": "K", "suit": "s"}), "?", "?"]})
    assert referee.odds("brag", "Qs 6h 4d", [opponent], rules=MappingProxyType({}))["lose"] == 1128


def test_showdown_rejects_set_of_hands():
    with pytest.raises(referee.InputError, match="hands: Expected a list, got a set"):
        referee.showdown("brag", {"Ks Kh 7d", "2c 9c Jc"})


def test_input_error_limits_error_count_and_quoted_input_length():
    unknown_fields = {f"{'x' * 100}{index}": 0 for index in range(500)}
    for overrides in (unknown_fields, {"rules": unknown_fields}):
        errors = get_field_errors(SHOWDOWN, overrides)
        assert len(errors) == 20
        assert "x" * 65 not in str(errors)
    assert "x" * 65 not in str(get_field_errors(FULL_HOUSE, {"cards": "x" * 1000}))


@pytest.mark.parametrize(("field", "expected"), [("玩家", "玩家: Unknown"), ("\n", "%0A: Unknown")])
def test_input_error_escapes_only_unprintable_field_names(field, expected):
    with pytest.raises(referee.InputError, match=expected):
        referee.showdown("brag", ["Ks Kh 7d"], rules={field: 1})


@pytest.mark.parametrize(("field", "value"), [("dealer", True), ("at_least", "pair")])
def test_odds_says_that_top_level_field_belongs_in_opponent(field, value):
    with pytest.raises(referee.InputError, match="It belongs in an opponent"):
        call_service(*ODDS, {"game": "brag", "hand": "As Ks Qs", field: value})
