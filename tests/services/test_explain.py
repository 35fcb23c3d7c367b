"""Showdowns with `explain`."""

import random
import re
from collections import Counter
from importlib.metadata import version
from itertools import combinations

import pytest

import card_referee as referee
from card_referee.main import create_app
from tests.utils import reference
from tests.utils.client import SHOWDOWN_PATH, post_json, send_request

A23_VALUES = ["none", "lowest", "second", "highest"]


def check_random_deal(rng, game, house_rules):
    """Check a random deal against the reference, and return each seat's `versus.kind`."""
    rules = reference.GAMES[game] | house_rules
    hands, board = reference.deal_hands(rng, rules, rng.randint(1, 4), rng.choice(reference.DECKS))
    challenger, dealer = (rng.choice([None, rng.randrange(len(hands))]) for _ in range(2))
    options = {"board": board, "challenger": challenger, "dealer": dealer}
    options["lang"] = rng.choice(["en", "zh"])
    result = referee.showdown(game, hands, rules=house_rules, explain=True, **options)

    reasons = [seat.pop("versus") for seat in result["hands"]]
    actual = [reason and (reason["seat"], reason["outcome"], reason["kind"]) for reason in reasons]
    assert actual == reference.compute_versus(hands, rules, challenger, dealer, board)
    for seat, reason in zip(result["hands"], reasons, strict=True):
        if reason:
            assert seat["name"] in reason["text"]
            opponent = result["hands"][reason["seat"]]
            assert opponent["name"] in reason["text"]
    for record_field in ("version", "game", "rules", *options):
        result.pop(record_field, None)
    assert referee.showdown(game, hands, rules=house_rules, **options) == result
    return [reason["kind"] for reason in reasons if reason]


@pytest.mark.parametrize("game", reference.GAMES)
def test_versus_matches_reference_in_every_game(game):
    rng = random.Random(game)
    kind_counts = Counter(kind for _ in range(120) for kind in check_random_deal(rng, game, {}))
    assert len(kind_counts) >= 3


def test_versus_matches_reference_under_house_rules():
    rng, kind_counts = random.Random(2), Counter()
    for _ in range(12):
        rules = reference.make_random_rules(rng)
        kind_counts.update(
            kind for _ in range(40) for kind in check_random_deal(rng, "brag", rules)
        )
    kind_counts.update(kind for _ in range(150) for kind in check_random_deal(rng, "zhajinhua", {}))
    assert len(kind_counts) == 8


@pytest.mark.parametrize("game", ["teen_patti", "muflis", "poker_time"])
@pytest.mark.parametrize("a23", A23_VALUES)
def test_reason_mentions_a23_only_if_decisive(game, a23):
    house_rules = {"a23": a23, "deck": "per_player", "suit_order": None}
    rules = reference.GAMES[game] | house_rules
    hands = ["SA S2 S3", "SA H2 D3", "SA HK DQ", "S4 H3 D2", "S9 S8 S7", "SK S9 S4", "S8 H8 D2"]
    for pair in combinations([hand.split() for hand in hands], 2):
        places = [reference.compute_places(pair, rules | {"a23": value}) for value in A23_VALUES]
        is_tie = reference.compute_places(pair, rules) == [1, 1]
        expected = not is_tie and places.count(places[0]) < len(places)
        text = referee.showdown(game, pair, rules=house_rules)["reason"]["text"]
        assert bool(re.search("make A-2-3|A-2-3 is", text)) == expected, pair


def test_record_has_version_and_same_rules_as_game_list():
    for game in referee.games()["games"]:
        hands = [reference.DECK[: game["rules"]["hand_size"]]]
        result = referee.showdown(game["id"], hands, explain=True)
        assert (result["rules"], result["version"]) == (game["rules"], version("card-referee"))


def test_record_is_identical_in_python_http_and_batch():
    rules = {"wild_ranks": "2 t", "wild_cards": "9d,jc", "dealer_qualifies_with": "4d Qs 6h"}
    request = {"game": "brag", "hands": ["2s3s4s", "9dKsKh"], "rules": rules, "explain": True}
    result = referee.showdown(**request)
    actual = [result["rules"][name] for name in rules]
    assert actual == [["10", "2"], ["CJ", "D9"], "SQ H6 D4"]
    assert post_json(f"{SHOWDOWN_PATH}/batch", items=[request]).json() == {"results": [result]}
    assert send_request("POST", SHOWDOWN_PATH, create_app(), json=request).json() == result
