"""Measures showdowns: against Node.js, by variant, and with `explain`."""

from functools import partial

import card_referee as referee
from bench import report, workloads
from bench.endpoints import GAME_IDS
from bench.measure import (
    measure_batch_item_seconds,
    measure_call_seconds,
    measure_interleaved,
    measure_request_seconds,
)
from bench.servers import NODE_BASELINE_COMMAND, run_server_with_api_key
from tests.utils.client import SHOWDOWN_PATH
from tests.utils.server import Server, run_server

FIVE_SEAT_VARIANTS = [
    "teen_patti",
    "wild_rank",
    *(game for game in GAME_IDS if game not in workloads.BASE_GAMES),
    "board",
]


def benchmark_showdowns(server: Server) -> None:
    with (
        run_server(*NODE_BASELINE_COMMAND) as node_server,
        run_server_with_api_key() as protected_server,
    ):
        for name, make_request, target in (
            ("Two seats: classic", partial(workloads.make_classic_request, 2), 1.9),
            ("Five seats: classic", partial(workloads.make_classic_request, 5), 1.9),
            ("Five seats: mixed variations", workloads.make_mixed_variation_request, 5.0),
        ):
            seconds = measure_interleaved(
                referee=partial(
                    measure_request_seconds, protected_server, SHOWDOWN_PATH, make_request
                ),
                node=partial(measure_request_seconds, node_server, "/showdown", make_request),
            )
            label = f"{name}, with a key; Node.js baseline"
            report.add_throughput(label, seconds["referee"], seconds["node"], target)

    measure_request = partial(measure_request_seconds, server, SHOWDOWN_PATH)
    measure_item = partial(measure_batch_item_seconds, server, SHOWDOWN_PATH, batch_size=5000)
    measure_call = partial(measure_call_seconds, referee.showdown)
    for variant in FIVE_SEAT_VARIANTS:
        make_request = partial(workloads.make_five_seat_request, variant)
        durations = [
            measure_request(make_request),
            measure_item(make_request),
            min(measure_call(make_request, call_count=5000) for _ in range(2)),
        ]
        label = f"Five seats of {variant}: request, batch item, Python"
        report.add_series(label, (duration * 1e6 for duration in durations), "µs")

    make_explain_request = partial(workloads.make_mixed_variation_request, explain=True)
    for interface, measure_seconds in (
        ("request", measure_request),
        ("batch item", measure_item),
        ("Python", partial(measure_call, call_count=10_000)),
    ):
        seconds = measure_interleaved(
            default=partial(measure_seconds, workloads.make_mixed_variation_request),
            explain=partial(measure_seconds, make_explain_request),
        )
        label = f"Five seats with explain, relative to without: {interface}"
        report.add_measurement(label, seconds["explain"] / seconds["default"], "times", 2)
