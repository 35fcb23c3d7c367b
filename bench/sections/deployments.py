"""Measures suited comparisons through other clients, launchers and monitoring, against Node.js."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from bench import report, workloads
from bench.measure import (
    TASKSET_PREFIX,
    measure_interleaved,
    measure_split_request_seconds,
    measure_url_seconds,
)
from bench.servers import API_KEY_ENV, NODE_BASELINE_COMMAND, SERVE_COMMAND
from tests.utils.client import SUITED_PATH
from tests.utils.collector import run_collector
from tests.utils.proxy import run_proxy
from tests.utils.server import BIN_DIRECTORY, Server, reserve_port, run_server

NODE_PATH = "/compare"
measure_url = partial(measure_url_seconds, make_request=workloads.make_suited_request)
measure_split = partial(measure_split_request_seconds, make_request=workloads.make_suited_request)


def compare_with_node[Target](
    label: str,
    measure: Callable[[Target, str], float],
    target: Target,
    node_target: Target,
    target_speedup: float | None = None,
) -> None:
    seconds = measure_interleaved(
        referee=partial(measure, target, SUITED_PATH),
        node=partial(measure, node_target, NODE_PATH),
    )
    label = f"Request: suited, {label}; Node.js baseline"
    report.add_throughput(label, seconds["referee"], seconds["node"], target_speedup)


def benchmark_deployments(_: Server) -> None:
    with ExitStack() as stack:

        def start_server(*command: object, port: int | None = None) -> Server:
            return stack.enter_context(run_server(*command, port=port, env=API_KEY_ENV))

        node_server = start_server(*NODE_BASELINE_COMMAND)
        proxy_urls = [
            stack.enter_context(run_proxy(server.port, server.port))
            for server in (start_server(*SERVE_COMMAND, "--access-log"), node_server)
        ]
        compare_with_node("access log behind nginx", measure_url, *proxy_urls)

        server = start_server(*SERVE_COMMAND)
        for connection_count in (32, 1):
            label = f"separate headers and body, connections: {connection_count}"
            measure = partial(measure_split, connection_count=connection_count)
            compare_with_node(label, measure, server, node_server)

        port = reserve_port()
        uvicorn_command = BIN_DIRECTORY / "uvicorn", "card_referee.main:app", "--no-access-log"
        for label, server in {
            "serve --app": start_server(*SERVE_COMMAND, "--app=card_referee.main:app"),
            "uvicorn": start_server(*TASKSET_PREFIX, *uvicorn_command, f"--port={port}", port=port),
        }.items():
            compare_with_node(label, measure_url, server.url, node_server.url)


def benchmark_monitoring(_: Server) -> None:
    json_log_options = "--access-log", "--log-format=json"
    with run_collector() as collector:
        metrics_env = collector.env | {"OTEL_TRACES_EXPORTER": "none"}
        for label, env, options, node_options, has_request_id, target_speedup in (
            ("a different request id each time", {}, (), (), True, 1.65),
            ("metrics", metrics_env, (), ["--metrics"], False, 1.5),
            (
                "metrics and a JSON access log",
                *(metrics_env, json_log_options, ["--metrics", "--access-log"], False, 1.15),
            ),
            ("metrics and traces", collector.env, (), ["--metrics"], False, None),
        ):
            with (
                run_server(*SERVE_COMMAND, *options, env=API_KEY_ENV | env) as server,
                run_server(*NODE_BASELINE_COMMAND, *node_options) as node_server,
            ):
                measure = partial(measure_url, has_request_id=has_request_id)
                compare_with_node(label, measure, server.url, node_server.url, target_speedup)
