"""Stored dispute records replay to the same places in every later release.

Do not regenerate the files in records/. Format 1 was written by 3.0.0, and format 2 by 4.0.0.
The pickle was written by 5.0.0.
"""

import base64
import json
import pickle
import random
import re
from pathlib import Path

import pytest

import card_referee as referee
from card_referee import arrays
from tests.utils import reference
from tests.utils.client import SHOWDOWN_PATH, post_json

REQUEST_FIELDS = ("game", "rules", "board", "challenger", "dealer", "lang")


def load_records(file_name):
    path = Path(__file__).with_name("records") / file_name
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def build_replay_request(record):
    fields = {key: record[key] for key in REQUEST_FIELDS if key in record}
    return fields | {"hands": [seat["cards"] for seat in record["hands"]], "explain": True}


def assert_record_matches(expected, actual):
    """Assert that `actual` has every value of `expected`, except texts, names and the version."""
    if not isinstance(expected, dict | list):
        assert actual == expected
    elif isinstance(expected, list):
        for expected_item, actual_item in zip(expected, actual, strict=True):
            assert_record_matches(expected_item, actual_item)
    else:
        for key in expected.keys() - {"text", "name", "version"}:
            assert_record_matches(expected[key], actual[key])


@pytest.mark.parametrize("case", load_records("format-1.jsonl"))
def test_format_1_record_replays_with_original_request(case):
    request = case["request"] | build_replay_request(case["record"])
    assert_record_matches(case["record"], post_json(SHOWDOWN_PATH, **request).json())


@pytest.mark.parametrize("record", load_records("format-2.jsonl"))
def test_format_2_record_is_self_contained(record):
    assert_record_matches(record, post_json(SHOWDOWN_PATH, **build_replay_request(record)).json())


@pytest.mark.parametrize("game", reference.GAMES)
def test_record_replays_to_identical_record(game):
    rng = random.Random(game)
    for _ in range(150):
        house_rules = reference.make_random_rules(rng) if rng.random() < 0.5 else {}
        rules = reference.GAMES[game] | house_rules
        hands, board = reference.deal_hands(
            rng, rules, rng.randint(1, 4), rng.choice(reference.DECKS)
        )
        options = {role: rng.choice([None, 0, len(hands) - 1]) for role in ("challenger", "dealer")}
        options["board"] = board or None
        lang = rng.choice(["en", "EN-gb", "zh-CN"])
        result = referee.showdown(
            game, hands, rules=house_rules, lang=lang, explain=True, **options
        )

        record = json.loads(json.dumps(result))
        assert referee.showdown(**build_replay_request(record)) == record
        assert (record["game"], record["lang"]) == (game, lang[:2].lower())
        options["board"] = reference.sort_for_display(board, rules) or None
        expected = {key: value for key, value in options.items() if value is not None}
        assert {key: record[key] for key in options if key in record} == expected


def load_objects_from_version_5():
    path = Path(__file__).with_name("records") / "objects-5.0.0.pickle.base64"
    return pickle.loads(base64.b64decode(path.read_text()))


def test_pickle_from_version_5_loads():
    error, deals, showdowns = load_objects_from_version_5()
    assert [*map(type, (error, deals, showdowns))] == [
        referee.InputError,
        arrays.Deals,
        arrays.Showdowns,
    ]
    assert str(error) == "player1: Expected 3 cards, got 2."
    assert (deals.hands.tolist(), showdowns.place.tolist()) == ([[[0, 1, 2], [4, 9, 51]]], [[1, 2]])


def test_pickle_names_only_public_modules():
    data = pickle.dumps(load_objects_from_version_5(), protocol=0)
    assert set(re.findall(rb"card_referee[\w.]*", data)) == {
        b"card_referee",
        b"card_referee.arrays",
    }
