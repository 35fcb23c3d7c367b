"""Tests of the public functions of the `card_referee` package."""

import inspect
import json
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import sqrt
from types import SimpleNamespace
from typing import NamedTuple, get_type_hints

import pytest
from pydantic_core import PydanticUndefined

import card_referee as referee
from card_referee.services import compare, full_house, odds, showdown
from tests.utils import reference
from tests.utils.client import (
    EXAMPLES,
    FULL_HOUSE_PATH,
    ODDS_PATH,
    RANK_ONLY_PATH,
    SHOWDOWN_PATH,
    SUITED_PATH,
)


class Operation(NamedTuple):
    function: Callable
    request_model: type


OPERATIONS_BY_PATH = {
    RANK_ONLY_PATH: Operation(referee.compare_rank_only, compare.RankOnlyRequest),
    SUITED_PATH: Operation(referee.compare_suited, compare.SuitedRequest),
    FULL_HOUSE_PATH: Operation(referee.full_house, full_house.FullHouseRequest),
    SHOWDOWN_PATH: Operation(referee.showdown, showdown.ShowdownRequest),
    ODDS_PATH: Operation(referee.odds, odds.OddsRequest),
}
# Malformed JSON (status 400) has no equivalent in Python, and a missing required field is a
# `TypeError`, so those examples are excluded.
LIBRARY_EXAMPLES = {
    name: example
    for name, example in EXAMPLES.items()
    if example["path"] in OPERATIONS_BY_PATH
    and example["status"] != 400
    and "required" not in str(example)
}
VALID_EXAMPLES = [example for example in LIBRARY_EXAMPLES.values() if example["status"] == 200]


def convert_lists_to_tuples(data):
    if isinstance(data, dict):
        return {key: convert_lists_to_tuples(value) for key, value in data.items()}
    return tuple(map(convert_lists_to_tuples, data)) if isinstance(data, list) else data


def run_example(example):
    """Return the library's result for the example's request, or the `InputError` that it raises."""
    function = OPERATIONS_BY_PATH[example["path"]].function
    try:
        return function(**convert_lists_to_tuples(example["request"]))
    except referee.InputError as error:
        return error


@pytest.mark.parametrize("example_name", LIBRARY_EXAMPLES)
def test_library_result_matches_endpoint_response_after_pickling(example_name):
    example = LIBRARY_EXAMPLES[example_name]
    expected = example["response"]
    actual = pickle.loads(pickle.dumps(run_example(example)))
    if example["status"] == 200:
        # A JSON round trip preserves the repr only if the result consists of built-in JSON types.
        assert repr(actual) == repr(json.loads(json.dumps(actual)))
        assert actual == expected
    else:
        assert isinstance(actual, ValueError)
        assert (actual.errors, str(actual)) == (expected["errors"], expected["detail"])


@pytest.mark.parametrize("path", OPERATIONS_BY_PATH)
def test_library_parameters_and_defaults_match_request_model(path):
    function, request_model = OPERATIONS_BY_PATH[path]
    expected = {
        name: inspect.Parameter.empty if field.default is PydanticUndefined else field.default
        for name, field in request_model.model_fields.items()
    }
    parameters = inspect.signature(function).parameters
    actual = {name: parameter.default for name, parameter in parameters.items()}
    assert actual == expected


def test_games_returns_complete_rules_that_showdown_accepts():
    games = referee.games()["games"]
    assert {game["id"]: game["rules"] for game in games} == reference.GAMES
    for game in games:
        hands = [reference.DECK[start::9][: game["rules"]["hand_size"]] for start in range(9)]
        expected = referee.showdown(game["id"], hands, dealer=0)["hands"]
        actual = referee.showdown("teen_patti", hands, dealer=0, rules=game["rules"])["hands"]
        assert [seat["place"] for seat in actual] == [seat["place"] for seat in expected]


@pytest.mark.parametrize("setting", ["order", "wild_ranks", "wild_cards"])
def test_showdown_uses_game_default_for_null_list_setting(setting):
    def get_effective_rules(value):
        result = referee.showdown("ak47", ["Ts Td 3c"], rules={setting: value}, explain=True)
        return result["rules"]

    assert get_effective_rules(None) == reference.GAMES["ak47"]
    if setting != "order":
        assert get_effective_rules([])[setting] == []


def test_library_results_share_no_mutable_state():
    def clear_recursively(container):
        for item in container.values() if isinstance(container, dict) else container:
            if isinstance(item, dict | list):
                clear_recursively(item)
        container.clear()

    for example in VALID_EXAMPLES:
        clear_recursively(run_example(example))
        assert run_example(example) == example["response"]
    clear_recursively(referee.games())
    assert referee.games() == EXAMPLES["games/01-games"]["response"]


def test_library_is_thread_safe():
    examples = VALID_EXAMPLES * 4
    with ThreadPoolExecutor(8) as executor:
        actual = list(executor.map(run_example, examples))
    assert actual == [example["response"] for example in examples]


def test_showdown_sorts_seat_cards_by_suit_order():
    rules = {"hand_size": 4, "suit_order": "CDHS", "wild_ranks": "2", "top_trips": 3}
    (seat,) = referee.showdown("teen_patti", ["2s 9h 2c 4d"], rules=rules)["hands"]
    assert seat["cards"] == ["H9", "D4", "C2", "S2"]
    assert (seat["plays_as"], seat["wilds"]) == (["C9", "D9", "H9"], ["C2", "S2"])


@pytest.mark.parametrize(("dealer", "expected"), [(None, "absent"), (0, False), (1, True)])
def test_showdown_accepts_dealer_at_any_seat(dealer, expected):
    result = referee.showdown("three_card_poker", ["Jd 9s 7c", "Qc 3d 2s"], dealer=dealer)
    assert result.get("dealer_qualifies", "absent") == expected


def test_odds_breakdown_example_has_fewest_wilds():
    rows = referee.odds("ak47", "? ? ?", breakdown="strength")["breakdown"]
    example_ranks = {"".join(card[1:] for card in row["example"]) for row in rows[:13]}
    assert example_ranks >= {"QQQ", "JJJ", "222"}


def test_odds_breakdown_example_includes_board_cards():
    rules = {"hand_size": 2, "from_board": 1}
    result = referee.odds(
        "brag", "Kc Kd", ["3c 8d"], rules=rules, board="Ks Kh", breakdown="strength"
    )
    assert result["breakdown"][0]["example"][1:] == ["DK", "CK"]
    result = referee.odds(
        "brag", "KsKhKd", ["3c8d2c"], rules={"from_board": 1}, board="?", breakdown="strength"
    )
    assert "CK" in result["breakdown"][0]["example"]


def test_odds_generates_unique_int32_seed_that_reproduces_result():
    results = [referee.odds("brag", "Ks Kh 7d", 16, samples=300) for _ in range(40)]
    seeds = {result["seed"] for result in results}
    assert len(seeds) == 40
    assert max(seeds) < 2**31
    assert referee.odds("brag", "Ks Kh 7d", 16, samples=300, seed=results[0]["seed"]) == results[0]


def test_odds_result_depends_on_seed():
    seeds = (0, 1, 2**64 - 1)
    win_counts = {referee.odds("brag", "Ks Kh 7d", 16, seed=seed)["win"] for seed in seeds}
    assert len(win_counts) > 1


@pytest.mark.parametrize("seed", [0, 2**64 - 1])
def test_odds_uses_explicit_seed(seed):
    first_result, second_result = (
        referee.odds("brag", "Ks Kh 7d", 16, seed=seed) for _ in range(2)
    )
    assert first_result["seed"] == seed
    assert first_result == second_result


def test_odds_breakdown_rows_sum_to_totals_and_match_their_examples():
    result = referee.odds("ak47", "As ? ?", [{"hand": None}], breakdown="strength")
    for field in ("deals", "win", "tie", "lose"):
        assert sum(row[field] for row in result["breakdown"]) == result[field]
    for row in result["breakdown"]:
        (seat,) = referee.showdown("ak47", [row["example"]])["hands"]
        assert (seat["strength"], seat["category"]) == (row["strength"], row["category"])
        assert "SA" in row["example"]


def test_odds_breakdown_computes_sampled_statistics_per_row():
    rows = referee.odds("brag", "???", 2, breakdown="strength", seed=1)["breakdown"]
    # In a row without ties, the equity of each deal is 0 or 1.
    rows = [row for row in rows if not row["tie"]]
    assert len(rows) > 500
    for row in rows:
        win_rate = row["win"] / row["deals"]
        # The standard error adds two wins and two losses (the Agresti-Coull adjustment).
        adjusted_rate = (row["win"] + 2) / (row["deals"] + 4)
        expected = [win_rate, win_rate, sqrt(adjusted_rate * (1 - adjusted_rate) / row["deals"])]
        actual = [row["win_probability"], row["equity"], row["standard_error"]]
        assert actual == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("game", "hand", "expected_deal_counts"),
    [
        ("three_card_poker", "? ? ?", [48, 52, 720, 1096, 3744, 16440]),
        ("poker_time", "As Ah ?", [2, 48]),
        ("teen_patti", "As Ah 2d", [1]),
        ("best_of_four", "As Ah 2d ?", [2, 4, 43]),
    ],
)
def test_odds_breakdown_without_opponents_counts_deals_per_category(
    game, hand, expected_deal_counts
):
    result = referee.odds(game, hand, 0, breakdown="category")
    assert [row["deals"] for row in result["breakdown"]] == expected_deal_counts
    assert (result["method"], result["win"], result["equity"]) == (
        "exact",
        sum(expected_deal_counts),
        1,
    )


def test_library_imports_numpy_only_for_odds_and_never_imports_web_packages():
    script = """
import sys
import card_referee as referee

def print_imported_packages():
    print(*sorted({"numpy", "fastapi", "starlette", "uvicorn"} & set(sys.modules)))

referee.showdown("brag", ["Ks Kh 7d"])
referee.full_house([])
referee.games()
print_imported_packages()
referee.odds("brag", "Ks Kh 7d")
print_imported_packages()
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\nnumpy\n"


def test_package_exports_public_functions_and_result_types():
    assert {"InputError", "showdown", "odds"} <= set(dir(referee))
    assert not hasattr(referee, "judge")
    functions = [referee.games, *(operation.function for operation in OPERATIONS_BY_PATH.values())]
    for function in functions:
        result_type = get_type_hints(function)["return"]
        assert getattr(referee, result_type.__name__) is result_type
    assert all(hasattr(referee, name) for name in referee.__all__)


@pytest.mark.parametrize("field", ["dealer", "challenger"])
def test_showdown_rejects_seat_index_that_is_too_long_to_format(field):
    with pytest.raises(referee.InputError, match=f"^{field}: Expected a seat index from 0 to 0"):
        referee.showdown("brag", ["As Ks Qs"], **{field: 10**5000})


class MappingWithMissingKey:
    def keys(self):
        return ["rank"]

    def __getitem__(self, key):
        raise KeyError(key)


class CardWithFailingRank:
    rank = property(lambda _: 1 / 0)


@pytest.mark.parametrize(
    "cards",
    [
        [dict],
        [SimpleNamespace],
        [MappingWithMissingKey()],
        MappingWithMissingKey(),
        [CardWithFailingRank()],
    ],
)
def test_full_house_raises_input_error_for_unreadable_object(cards):
    with pytest.raises(referee.InputError, match=r"^cards: "):
        referee.full_house(cards)
