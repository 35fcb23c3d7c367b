"""Measures the throughput of single requests against both baselines."""

from functools import partial
from typing import NamedTuple

from bench import report, workloads
from bench.endpoints import ENDPOINTS, Endpoint
from bench.measure import measure_interleaved, measure_request_seconds
from bench.servers import (
    NODE_BASELINE_COMMAND,
    PYTHON_BASELINE_COMMAND,
    SERVE_COMMAND,
    run_server_with_api_key,
)
from tests.utils.client import SUITED_PATH
from tests.utils.server import Server, run_server

MAIN_ENDPOINT_NAMES = ["rank-only", "suited", "full house"]


class RequestRow(NamedTuple):
    """A load on one server, and its target speedups over the two baselines."""

    server: Server
    endpoint: Endpoint
    python_target: float | None = None
    node_target: float | None = None


def benchmark_requests(server: Server) -> None:
    with (
        run_server(*PYTHON_BASELINE_COMMAND) as python_server,
        run_server(*NODE_BASELINE_COMMAND) as node_server,
        run_server_with_api_key() as protected_server,
        run_server(*SERVE_COMMAND, "--app", "bench.embedded:app") as embedded_server,
    ):
        rows = {}
        for name in MAIN_ENDPOINT_NAMES:
            rows[f"{name}, with a key"] = RequestRow(
                protected_server, ENDPOINTS[name], python_target=6.0, node_target=2.0
            )
        for name in MAIN_ENDPOINT_NAMES:
            rows[f"{name}, embedded"] = RequestRow(
                embedded_server, ENDPOINTS[name], python_target=1.15
            )
        rows["showdown, with a key"] = RequestRow(
            protected_server, ENDPOINTS["showdown"], node_target=1.5
        )
        rows["suited, no key"] = RequestRow(server, ENDPOINTS["suited"])
        rows["suited, other notations"] = RequestRow(
            server, Endpoint(SUITED_PATH, workloads.make_other_notation_request)
        )
        baseline_endpoint = Endpoint("/compare", workloads.make_suited_request)
        seconds = measure_interleaved(
            python=partial(measure_request_seconds, python_server, *baseline_endpoint),
            node=partial(measure_request_seconds, node_server, *baseline_endpoint),
            **{
                name: partial(measure_request_seconds, row.server, *row.endpoint)
                for name, row in rows.items()
            },
        )
    for name, row in rows.items():
        label = f"Request: {name}; Python baseline"
        report.add_throughput(label, seconds[name], seconds["python"], row.python_target)
        label = f"Request: {name}; Node.js baseline"
        report.add_throughput(label, seconds[name], seconds["node"], row.node_target)
    report.add_measurement("Time to the first response", server.startup_seconds, "s", 1.5)
    peak_mib = server.get_memory_mib("VmHWM")
    report.add_measurement("Peak memory under single requests", peak_mib, "MiB", 100)
