"""Measures the Python functions: with uncached house rules, and against PokerKit."""

from functools import partial

import card_referee as referee
from bench import baseline, report, workloads
from bench.endpoints import ENDPOINTS
from bench.measure import (
    measure_call_seconds,
    measure_interleaved,
    measure_pokerkit_comparison_seconds,
)
from bench.workloads import RequestBody
from tests.utils.server import Server


def benchmark_library(_: Server) -> None:
    def make_cached_rules_request() -> RequestBody:
        return workloads.make_showdown_request(9)

    def make_uncached_rules_request() -> RequestBody:
        return workloads.make_showdown_request(9) | {"rules": workloads.make_random_rules()}

    measure_showdown = partial(measure_call_seconds, referee.showdown, call_count=1000)
    measure_showdown(make_cached_rules_request)  # This caches the games' default rules.
    first_run_seconds = measure_showdown(make_uncached_rules_request)
    seconds = measure_interleaved(
        uncached=partial(measure_showdown, make_uncached_rules_request),
        cached=partial(measure_showdown, make_cached_rules_request),
    )
    for name, uncached_seconds in (
        ("first 1,000 calls", first_run_seconds),
        ("later calls", seconds["uncached"]),
    ):
        label = f"Nine seats with uncached rules, relative to cached: {name}"
        report.add_measurement(label, uncached_seconds / seconds["cached"], "times", 5)

    functions = {
        "rank-only": referee.compare_rank_only,
        "suited": referee.compare_suited,
        "full house": referee.full_house,
        "showdown": referee.showdown,
    }
    seconds = measure_interleaved(
        bare=measure_pokerkit_comparison_seconds,
        detailed=partial(
            measure_call_seconds,
            baseline.compare_with_details,
            workloads.make_suited_request,
            20_000,
        ),
        **{
            name: partial(measure_call_seconds, function, ENDPOINTS[name].make_request, 20_000)
            for name, function in functions.items()
        },
    )
    for name in functions:
        label = f"Python: {name}"
        report.add_throughput(f"{label}; same work", seconds[name], seconds["detailed"], 2)
        report.add_throughput(f"{label}; bare comparison", seconds[name], seconds["bare"], None)
