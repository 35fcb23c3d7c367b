"""Measures the time per item at the batch endpoints, with an API key, against both baselines."""

from functools import partial

from bench import report, workloads
from bench.endpoints import ENDPOINTS
from bench.measure import (
    measure_batch_item_seconds,
    measure_interleaved,
    measure_pokerkit_comparison_seconds,
)
from bench.servers import NODE_BASELINE_COMMAND, PYTHON_BASELINE_COMMAND, run_server_with_api_key
from tests.utils.client import SHOWDOWN_PATH
from tests.utils.server import Server, run_server

BATCH_SIZES = 100, 1000, 10_000
measure_full_batch = partial(measure_batch_item_seconds, batch_size=10_000)


def benchmark_batches(_: Server) -> None:
    with run_server_with_api_key() as server:
        with run_server(*PYTHON_BASELINE_COMMAND) as python_server:
            compare_with_python(server, python_server)
        with run_server(*NODE_BASELINE_COMMAND) as node_server:
            compare_with_node(server, node_server)


def compare_with_python(server: Server, python_server: Server) -> None:
    for name, endpoint in ENDPOINTS.items():
        seconds = measure_interleaved(
            bare=measure_pokerkit_comparison_seconds,
            detailed=partial(
                measure_full_batch, python_server, "/compare", workloads.make_suited_request
            ),
            **{
                str(size): partial(measure_batch_item_seconds, server, *endpoint, size)
                for size in BATCH_SIZES
            },
        )
        label, item_seconds = f"Batch: {name}", seconds["10000"]
        report.add_throughput(f"{label}; same work", item_seconds, seconds["detailed"], 2)
        report.add_throughput(f"{label}; bare comparison", item_seconds, seconds["bare"], None)
        label = f"Time per item, in batches of 100, 1,000 and 10,000: {name}"
        report.add_series(label, (seconds[str(size)] * 1e6 for size in BATCH_SIZES), "µs")


def compare_with_node(server: Server, node_server: Server) -> None:
    for name, make_request, target in (
        ("two classic seats", partial(workloads.make_classic_request, 2), 0.95),
        ("five classic seats", partial(workloads.make_classic_request, 5), 1.2),
        ("mixed variations", workloads.make_mixed_variation_request, None),
    ):
        seconds = measure_interleaved(
            referee=partial(measure_full_batch, server, SHOWDOWN_PATH, make_request),
            node=partial(measure_full_batch, node_server, "/showdown", make_request),
        )
        label = f"Batch: {name}; Node.js baseline"
        report.add_throughput(label, seconds["referee"], seconds["node"], target)
