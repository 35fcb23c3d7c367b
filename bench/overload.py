"""A soak test of overload: a burst of expensive odds requests through nginx, to two replicas.

The replicas must reject what they cannot compute in time. If they queue it instead, nginx times
out, marks both as unavailable, and responds to unrelated requests with a 502.
"""

import asyncio
import time
from collections import Counter
from contextlib import ExitStack
from typing import NamedTuple

import httpx

from bench import report
from bench.measure import LOAD_CORE, MEASURED_CORE
from tests.utils import load
from tests.utils.client import ODDS_PATH
from tests.utils.proxy import run_proxy
from tests.utils.server import COMMAND, run_server

REQUEST_COUNT = 200
MAX_RESPONSE_SECONDS = 30  # This is half of nginx's default proxy_read_timeout.
CLIENT_TIMEOUT_SECONDS = MAX_RESPONSE_SECONDS + 5
PROBE_NAMES = ["comparison", "exact odds", "odds against five", "health check"]
PROBE_INTERVAL_SECONDS = 0.1

SUCCESS = "200"
REJECTION = "503 with Retry-After"


class Result(NamedTuple):
    outcome: str  # SUCCESS, REJECTION, another status code, or the name of an exception.
    latency_seconds: float


def is_overload_problem(response: httpx.Response) -> bool:
    """Return whether `response` is the service's 503 problem, and not an error page of nginx."""
    return (
        response.status_code == 503
        and response.headers.get("content-type") == "application/problem+json"
        and response.headers.get("retry-after", "").isdecimal()
    )


async def send_request(client: httpx.AsyncClient, path: str, body: object) -> Result:
    start_time = time.perf_counter()
    try:
        response = await client.request("GET" if body is None else "POST", path, json=body)
    except httpx.TransportError as error:
        outcome = type(error).__name__
    else:
        outcome = REJECTION if is_overload_problem(response) else str(response.status_code)
    return Result(outcome, time.perf_counter() - start_time)


async def send_burst_with_probes(url: str) -> tuple[list[Result], list[Result]]:
    """Return the results of the burst, and of the low-cost requests that are sent during it."""
    async with httpx.AsyncClient(
        base_url=url,
        timeout=CLIENT_TIMEOUT_SECONDS,
        limits=httpx.Limits(max_connections=None),
        trust_env=False,
    ) as client:
        burst = asyncio.gather(
            *(
                send_request(client, ODDS_PATH, load.MAX_COST_ODDS_REQUEST)
                for _ in range(REQUEST_COUNT)
            )
        )
        probe_results = []
        while not burst.done():
            await asyncio.sleep(PROBE_INTERVAL_SECONDS)
            for name in PROBE_NAMES:
                probe_results.append(await send_request(client, *load.LOW_COST_REQUESTS[name]))
        return await burst, probe_results


def report_failures(label: str, results: list[Result], *accepted_outcomes: str) -> None:
    counts = Counter(result.outcome for result in results)
    failure_count = counts.total() - sum(counts[outcome] for outcome in accepted_outcomes)
    summary = ", ".join(f"{outcome}: {count}" for outcome, count in sorted(counts.items()))
    report.add_measurement(f"{label} ({summary})", failure_count, "requests", 0)


def run_overload() -> None:
    with ExitStack() as stack:
        # Each replica has its own core, as in production. The clients use little CPU time.
        replicas = [
            stack.enter_context(run_server("taskset", "-c", str(core), COMMAND, "serve"))
            for core in (MEASURED_CORE, LOAD_CORE)
        ]
        url = stack.enter_context(run_proxy(*(replica.port for replica in replicas)))
        burst_results, probe_results = asyncio.run(send_burst_with_probes(url))
        traceback_count = sum(replica.log.count("Traceback") for replica in replicas)

    label = f"{REQUEST_COUNT} maximum-cost odds requests through nginx"
    report_failures(f"{label}: failures", burst_results, SUCCESS, REJECTION)
    # Without this row, replicas that reject every request would pass.
    rejection_count = sum(result.outcome == REJECTION for result in burst_results)
    report.add_measurement(f"{label}: rejections", rejection_count, "requests", REQUEST_COUNT - 1)
    max_seconds = max(result.latency_seconds for result in burst_results)
    report.add_measurement(f"{label}: slowest response", max_seconds, "s", MAX_RESPONSE_SECONDS)
    report_failures(f"{label}: failures of unrelated requests", probe_results, SUCCESS)
    report.add_measurement(f"{label}: logged errors", traceback_count, "tracebacks", 0)
