"""The sample limits of an odds breakdown, and the statistics and example hands in its rows."""

import re
from math import sqrt

import pytest

import card_referee as referee
from card_referee.rules.errors import RuleError
from card_referee.services.odds import OddsRequest, estimate_cost
from tests.utils import reference
from tests.utils.client import ODDS_PATH, send_request


def test_breakdown_for_six_seats_has_every_row_at_three_million_samples():
    actual = referee.odds("brag", "???", 5, breakdown="strength", samples=3_000_000, seed=1)
    assert len(actual["breakdown"]) == 741
    assert max(row["standard_error"] for row in actual["breakdown"]) < 0.025
    assert actual["equity"] == pytest.approx(1 / 6, abs=4 * actual["standard_error"])


def test_odds_accepts_up_to_five_million_samples():
    hands = ("As Ks ?", ["Qh Qd ?", "2c 2d ?"])
    assert referee.odds("brag", *hands, samples=5_000_000)["deals"] == 5_000_000
    with pytest.raises(referee.InputError, match="samples"):
        referee.odds("brag", *hands, samples=5_000_001)


def test_odds_ignores_cost_of_samples_if_exact():
    known_hands = [f"{rank}s {rank}h {rank}d" for rank in "23456789TJ"]
    actual = referee.odds("brag", "???", ["???", *known_hands], samples=5_000_000)
    assert actual["method"] == "exact"


@pytest.mark.parametrize(
    "fields",
    [
        {"opponents": 16},
        {"opponents": 16, "rules": {"deck": "per_player"}},
        {"opponents": [{"at_least": "pair"}, *[{}] * 9]},
    ],
)
def test_odds_rejects_samples_above_cost_limit_and_reports_maximum(fields):
    body = {"game": "brag", "hand": "???", **fields}
    response = send_request("POST", ODDS_PATH, json=body | {"samples": 5_000_000})
    (error,) = response.json()["errors"]
    assert (response.status_code, error["pointer"]) == (422, "#/samples")
    max_count = int(re.search(r"at most ([\d,]+)", error["detail"])[1].replace(",", ""))
    assert referee.odds(**body, samples=max_count)["deals"] == max_count
    # The scheduler estimates the cost first, so a rejected request never enters a queue.
    with pytest.raises(RuleError, match=f"at most {max_count:,} .* got {max_count + 1:,}"):
        estimate_cost(OddsRequest(**body, samples=max_count + 1))


@pytest.mark.parametrize("sample_count", [300, 3000, 20_000, 200_000])
@pytest.mark.parametrize("game", ["teen_patti", "ak47", "closest_to_999"])
def test_standard_error_covers_true_equity_in_most_rows(game, sample_count):
    rules = {"deck": "per_player"}
    heads_up_rows = referee.odds(game, "???", 1, rules=rules, breakdown="strength")["breakdown"]
    # Per-player decks make the opponents independent, so the exact heads-up odds determine the
    # equity against two opponents.
    expected_equities = {}
    for row in heads_up_rows:
        win, tie = row["win"] / row["deals"], row["tie"] / row["deals"]
        expected_equities[row["strength"]] = win**2 + win * tie + tie**2 / 3
    actual = referee.odds(
        game, "???", 2, rules=rules, breakdown="strength", samples=sample_count, seed=sample_count
    )
    rows = actual["breakdown"]
    covered_count = sum(
        abs(row["equity"] - expected_equities[row["strength"]]) <= 2 * row["standard_error"]
        for row in rows
    )
    assert actual["method"] == "sampled"
    assert min(row["standard_error"] for row in rows) > 0
    assert covered_count >= 0.92 * len(rows)


@pytest.mark.parametrize("sample_count", [1, 200_000, 5_000_000])
def test_standard_error_is_positive_when_all_samples_win(sample_count):
    actual = referee.odds("teen_patti", "As Ah Ad", 3, samples=sample_count)
    assert actual["equity"] == 1
    assert actual["standard_error"] > 0


@pytest.mark.parametrize(
    ("hand", "opponent_count"), [("Ks Kh Kd", 9), ("Ks Kh 7d", 9), ("Js 9h 2d", 3)]
)
def test_standard_error_matches_binomial_formula_for_large_counts(hand, opponent_count):
    actual = referee.odds("poker_time", hand, opponent_count, seed=1)
    probability = actual["win_probability"]
    expected = sqrt(probability * (1 - probability) / actual["deals"])
    assert min(actual["win"], actual["lose"]) >= 100
    assert actual["standard_error"] == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize(
    ("game", "house_rules"),
    [
        ("ak47", {}),
        ("lowest_joker", {"suit_order": "CDHS"}),
        ("muflis", {"jokers": 2, "wild_ranks": ["5"]}),
        ("closest_to_999", {"wild_ranks": ["9"]}),
    ],
)
def test_breakdown_plays_as_matches_showdown_and_works_as_at_least(game, house_rules):
    rules = reference.GAMES[game] | house_rules
    rows = referee.odds(game, "???", 0, rules=house_rules, breakdown="strength")["breakdown"]
    for row in rows:
        (seat,) = referee.showdown(game, [row["example"]], rules=house_rules)["hands"]
        assert row["plays_as"] == seat["plays_as"]
        assert reference.evaluate_cards(row["plays_as"], rules).strength == (
            reference.evaluate_hand(row["example"], rules).strength
        )
    for row in rows[:: len(rows) // 8]:
        opponent = {"at_least": row["plays_as"]}
        actual = referee.odds(game, "2s 3s 6d", [opponent], rules=rules | {"deck": "per_player"})
        expected = sum(other["deals"] for other in rows if other["strength"] >= row["strength"])
        assert actual["deals"] == expected


@pytest.mark.parametrize(
    ("deck_type", "min_hand", "expected"),
    [
        ("shared", None, (66097, 862)),
        ("shared", "pair", (58124, 963)),
        ("per_player", None, (65829, 1555)),
        ("per_player", "pair", (57766, 1677)),
    ],
)
def test_odds_reproduces_seeded_results_of_version_4(deck_type, min_hand, expected):
    rules, opponents = {"deck": deck_type, "hand_size": 5}, [{}, {"at_least": min_hand}]
    actual = referee.odds("brag", "?????", opponents, rules=rules, samples=200_000, seed=1)
    assert (actual["win"], actual["tie"]) == expected
