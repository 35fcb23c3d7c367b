"""Measures the latency of odds requests against PokerKit's sampled estimate."""

from functools import partial
from statistics import mean, median
from typing import NamedTuple

from bench import report, workloads
from bench.measure import measure_interleaved, measure_latencies, measure_pokerkit_equity_seconds
from bench.workloads import RequestBody, RequestFactory
from tests.utils.client import ODDS_PATH
from tests.utils.server import Server

DEFAULT_SAMPLE_COUNT = 20_000
POKERKIT_SAMPLE_COUNT = 2000


class ExactOddsRow(NamedTuple):
    make_request: RequestFactory
    request_count: int
    target_speedup: float


def benchmark_odds(server: Server) -> None:
    def measure_mean_seconds(make_request: RequestFactory, request_count: int) -> float:
        requests = (make_request() for _ in range(request_count))
        return mean(measure_latencies(server, ODDS_PATH, requests))

    def measure_uncached_milliseconds(game: str, **rule_overrides: None) -> float:
        requests = (
            workloads.make_odds_request(1, game)
            | {"rules": workloads.make_random_rules() | rule_overrides}
            for _ in range(9)
        )
        return median(measure_latencies(server, ODDS_PATH, requests)) * 1e3

    def make_min_hands_request() -> RequestBody:
        return workloads.make_odds_request([workloads.make_min_hand_opponent() for _ in range(5)])

    exact_rows = {
        "exact, one opponent": ExactOddsRow(partial(workloads.make_odds_request, 1), 1000, 150),
        "exact, a known card or minimum hand": ExactOddsRow(
            workloads.make_constrained_odds_request, 1000, 100
        ),
        "exact, two opponents": ExactOddsRow(partial(workloads.make_odds_request, 2), 100, 10),
        "chart of every strength": ExactOddsRow(workloads.make_chart_request, 20, 2),
    }
    sampled_rows = {
        "sampled, five opponents": partial(workloads.make_odds_request, 5),
        "sampled, five with minimum hands": make_min_hands_request,
        "sampled, five in Best of Four": partial(workloads.make_odds_request, 5, "best_of_four"),
    }
    seconds = measure_interleaved(
        pokerkit_one_opponent=partial(measure_pokerkit_equity_seconds, 1, POKERKIT_SAMPLE_COUNT),
        pokerkit_five_opponents=partial(measure_pokerkit_equity_seconds, 5, POKERKIT_SAMPLE_COUNT),
        **{
            name: partial(measure_mean_seconds, row.make_request, row.request_count)
            for name, row in exact_rows.items()
        },
        **{
            name: partial(measure_mean_seconds, make_request, 30)
            for name, make_request in sampled_rows.items()
        },
    )
    for name, row in exact_rows.items():
        report.add_speedup(
            f"Odds: {name}",
            f"{seconds[name] * 1e3:.3g} ms",
            f"{seconds['pokerkit_one_opponent'] * 1e3:.0f} ms",
            seconds["pokerkit_one_opponent"] / seconds[name],
            row.target_speedup,
        )
    for name in sampled_rows:
        report.add_throughput(
            f"Odds: {name}",
            seconds[name] / DEFAULT_SAMPLE_COUNT,
            seconds["pokerkit_five_opponents"] / POKERKIT_SAMPLE_COUNT,
            100,
        )

    for game in ("teen_patti", "lowest_joker", "best_of_four", "closest_to_999"):
        milliseconds = [measure_uncached_milliseconds(game, suit_order=None)]
        if game != "closest_to_999":  # That game ignores suits.
            milliseconds.append(measure_uncached_milliseconds(game))
        label = f"Odds with uncached rules, without and with suit_order: {game}"
        report.add_series(label, milliseconds, "ms")
