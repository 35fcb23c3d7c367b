"""Checks that heavy loads neither exhaust a server's memory nor delay its low-cost requests.

`make soak` runs this module, which also runs bench/overload.py and bench/mixed.py.
"""

import asyncio
import os
import random
import resource
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from bench import report
from bench.measure import LOAD_CORE
from bench.mixed import run_mixed_load
from bench.overload import run_overload
from bench.servers import SERVE_COMMAND
from bench.workloads import RequestBody
from tests.utils import load
from tests.utils.client import ODDS_PATH, SHOWDOWN_PATH
from tests.utils.server import Server, run_server

MAX_MEMORY_MIB = 350
PROBE_DURATION_SECONDS = 10
rng = random.Random()


def report_peak_memory(server: Server, load_name: str) -> None:
    peak_mib = server.get_memory_mib("VmHWM")
    report.add_measurement(f"{load_name}: peak memory", peak_mib, "MiB", MAX_MEMORY_MIB)


def report_max_latencies(
    server: Server, load_name: str, limit_milliseconds: int, *request_names: str
) -> None:
    """Repeat the named `load.LOW_COST_REQUESTS`, and report the maximum latency of each."""
    max_seconds = dict.fromkeys(request_names, 0.0)
    deadline = time.perf_counter() + PROBE_DURATION_SECONDS
    while time.perf_counter() < deadline:
        for name in request_names:
            seconds = load.measure_latency_seconds(server, *load.LOW_COST_REQUESTS[name])
            max_seconds[name] = max(max_seconds[name], seconds)
    for name, seconds in max_seconds.items():
        label = f"{load_name}: slowest {name}"
        report.add_measurement(label, seconds * 1e3, "ms", limit_milliseconds)


@contextmanager
def run_checked_load(
    server: Server, load_name: str, client_count: int, path: str, requests: list[RequestBody]
) -> Iterator[None]:
    """Run a background load, and report its responses that are neither a 200 nor a 503."""
    with load.run_background_load(server, client_count, path, requests) as status_counts:
        yield
    accepted_count, rejected_count = status_counts[200], status_counts[503]
    failure_count = status_counts.total() - accepted_count - rejected_count
    label = f"{load_name}: failures ({accepted_count} accepted, {rejected_count} rejected)"
    report.add_measurement(label, failure_count, "requests", 0)


def run_unread_batches(server: Server) -> None:
    status_counts, rejection_seconds = load.send_batches_without_reading(
        server, client_count=30, items=10_000
    )
    load_name = (
        "30 unread batches of 17 seats "
        f"({status_counts[200]} accepted, {status_counts[503]} rejected)"
    )
    report_peak_memory(server, load_name)
    report.add_measurement(f"{load_name}: slowest 503", rejection_seconds * 1e3, "ms", 1000)


def run_rate_limited_readers(server: Server) -> None:
    """Read eight responses of 22 MiB each at 100 kB/s, which takes four minutes."""
    client_count, item_count = 8, 10_000
    batch = {"items": [load.make_showdown_request(rng, 17)] * item_count}
    with ThreadPoolExecutor(client_count) as pool:
        bodies = pool.map(
            lambda _: load.read_at_limited_rate(server, batch, 100_000), range(client_count)
        )
        missing_count = sum(item_count - body.count(b'"winners"') for body in bodies)
    load_name = f"{client_count} batches of 17 seats, read at 100 kB/s"
    report.add_measurement(f"{load_name}: missing results", missing_count, "items", 0)
    report_peak_memory(server, load_name)


def run_unread_pipelines(server: Server) -> None:
    load.send_pipelines_without_reading(server, connections=80, megabytes=6)
    report_peak_memory(server, "80 unread pipelines of 6 MB")


def run_idle_connections(server: Server) -> None:
    closed_count = load.hold_idle_connections(server, connection_count=5000, idle_seconds=10)
    load_name = "5,000 keep-alive connections, idle for 10 s"
    report.add_measurement(f"{load_name}: closed by the server", closed_count, "connections", 0)
    report_peak_memory(server, load_name)


def run_uncached_rules_batches(server: Server) -> None:
    batches = [
        {"items": [load.make_random_rules_request(rng, 3) for _ in range(8000)]} for _ in range(4)
    ]
    load_name = "2 batches with uncached rules"
    with run_checked_load(server, load_name, 2, load.SHOWDOWN_BATCH_PATH, batches):
        report_max_latencies(server, load_name, 250, "two-opponent odds", "1,000-item batch")


def run_max_cost_odds(server: Server) -> None:
    load_name = "32 maximum-cost odds requests"
    with run_checked_load(server, load_name, 32, ODDS_PATH, [load.MAX_COST_ODDS_REQUEST]):
        report_max_latencies(server, load_name, 100, "exact odds", "comparison")
        report_max_latencies(
            server, load_name, 250, "odds against five", "odds with a board card to come"
        )


def run_uncached_rules_odds(server: Server) -> None:
    requests = [
        {"game": "brag", "hand": "???", "rules": load.make_random_rules_request(rng)["rules"]}
        for _ in range(1000)
    ]
    load_name = "32 odds requests with uncached rules"
    with run_checked_load(server, load_name, 32, ODDS_PATH, requests):
        report_max_latencies(server, load_name, 100, "exact odds", "comparison")
    report_peak_memory(server, load_name)


def run_uncached_rules_showdowns(server: Server) -> None:
    requests = [load.make_random_rules_request(rng) for _ in range(100_000)]
    load_name = "128 showdowns with uncached rules"
    with run_checked_load(server, load_name, 128, SHOWDOWN_PATH, requests):
        report_max_latencies(server, load_name, 1000, "health check")
    report_peak_memory(server, load_name)


SCENARIOS = [
    run_unread_batches,
    run_rate_limited_readers,
    run_unread_pipelines,
    run_idle_connections,
    run_uncached_rules_batches,
    run_max_cost_odds,
    run_uncached_rules_odds,
    run_uncached_rules_showdowns,
]


def main() -> int:
    """Run each scenario on a new server, and return the exit status."""
    os.sched_setaffinity(0, {LOAD_CORE})
    # The usual soft limit of 1,024 open files is too low. The servers inherit the new limit.
    _, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard_limit, hard_limit))
    has_traceback = False
    for run_scenario in SCENARIOS:
        with run_server(*SERVE_COMMAND) as server:
            run_scenario(server)
            has_traceback |= "Traceback" in server.log
    run_overload()
    report.print_tables()
    mixed_load_passed = asyncio.run(run_mixed_load())
    return 0 if mixed_load_passed and not has_traceback and not report.has_missed_target() else 1


if __name__ == "__main__":
    sys.exit(main())
