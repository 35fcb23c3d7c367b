"""Measures the speed and memory of `card_referee.arrays`."""

from functools import partial

from bench import report
from bench.endpoints import GAME_IDS
from bench.measure import (
    measure_array_deal_seconds,
    measure_interleaved,
    measure_pokerkit_comparison_seconds,
)
from tests.utils.memory import measure_array_overhead_bytes
from tests.utils.server import Server


def benchmark_arrays(_: Server) -> None:
    measure = measure_array_deal_seconds
    rows = {
        "evaluating two seats": (partial(measure, "teen_patti", 2), 250),
        "dealing and evaluating two seats": (
            partial(measure, "teen_patti", 2, include_dealing=True),
            100,
        ),
        "evaluating five seats of AK47": (partial(measure, "ak47", 5), 100),
        "evaluating five seats of Best of Four": (partial(measure, "best_of_four", 5), 50),
        "evaluating two seats, 100 deals per call": (partial(measure, "teen_patti", 2, 100), None),
    }
    seconds = measure_interleaved(
        pokerkit=measure_pokerkit_comparison_seconds,
        **{name: benchmark for name, (benchmark, _) in rows.items()},
    )
    for name, (_, target) in rows.items():
        report.add_throughput(f"Arrays: {name}", seconds[name], seconds["pokerkit"], target)
    for game in GAME_IDS:
        nanoseconds = [
            min(measure(game, 5, deal_count, include_dealing=True) for _ in range(2)) * 1e9
            for deal_count in (100, 1_000_000, 10_000_000)
        ]
        label = f"Time per five-seat deal, in calls of 100, 1 million and 10 million: {game}"
        report.add_series(label, nanoseconds, "ns")
    for game, seat_count in (("teen_patti", 2), ("best_of_four", 13)):
        overhead_mib = measure_array_overhead_bytes(game, seat_count, 10_000_000) / 2**20
        label = f"Working memory for 10 million deals: {seat_count} seats of {game}"
        report.add_measurement(label, overhead_mib, "MiB", 100)
