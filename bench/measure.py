"""Functions that time a server, a command or a Python call.

The code under measurement runs on one core, and the load generator on another.
"""

import json
import os
import select
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import mean, median

from pokerkit import Card, Deck, RhodeIslandHoldemHand, calculate_equities

from bench import workloads
from bench.workloads import RequestBody, RequestFactory
from card_referee import arrays
from tests.utils.client import build_request_head
from tests.utils.server import COMMAND, Server

MEASURED_CORE, LOAD_CORE = sorted(os.sched_getaffinity(0))[:2]
TASKSET_PREFIX = ["taskset", "-c", str(MEASURED_CORE)]
ROUND_COUNT = 5
WRK_DURATION_SECONDS = 2
WRK_BODY_COUNT = 30_000
BATCH_ITEMS_PER_ROUND = 20_000
# The baselines ignore this header, but every server must receive the same bytes.
AUTHORIZATION = f"Bearer {workloads.API_KEY}"


def measure_interleaved(**benchmarks: Callable[[], float]) -> dict[str, float]:
    """Return each benchmark's median over `ROUND_COUNT` interleaved rounds, after one warm-up."""
    _warm_up, *rounds = [
        {name: benchmark() for name, benchmark in benchmarks.items()}
        for _ in range(ROUND_COUNT + 1)
    ]
    return {name: median(results[name] for results in rounds) for name in benchmarks}


def measure_request_seconds(server: Server, path: str, make_request: RequestFactory) -> float:
    return measure_url_seconds(server.url, path, make_request)


def measure_url_seconds(
    base_url: str, path: str, make_request: RequestFactory, *, has_request_id: bool = False
) -> float:
    """Return the seconds per request (the inverse of throughput) under wrk, on 32 connections."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as bodies_file:
        for _ in range(WRK_BODY_COUNT):
            print(json.dumps(make_request(), ensure_ascii=False), file=bodies_file)
        bodies_file.flush()
        script = Path(__file__).with_name("replay.lua")
        command = ["wrk", "-t1", "-c32", f"-d{WRK_DURATION_SECONDS}s", "-s", script]
        command += ["-H", f"Authorization: {AUTHORIZATION}"]
        command += [base_url + path, "--", bodies_file.name]
        command += ["X-Request-Id"] if has_request_id else []
        output = subprocess.check_output(command, text=True)
    summary = json.loads(output.splitlines()[-1])
    if summary["error_count"]:
        raise RuntimeError(f"{summary['error_count']} requests to {path} failed:\n{output}")
    return 1 / summary["requests_per_second"]


def measure_split_request_seconds(
    server: Server, path: str, make_request: RequestFactory, connection_count: int
) -> float:
    """Return the seconds per request if headers and body are separate packets, as wrk cannot do."""
    bodies = [json.dumps(make_request()).encode() for _ in range(WRK_BODY_COUNT)]
    headers = "Content-Type: application/json", f"Authorization: {AUTHORIZATION}"
    unsent_requests = [
        (build_request_head(f"Content-Length: {len(body)}", *headers, path=path), body)
        for body in bodies
    ]

    def send_request(connection: socket.socket) -> None:
        for packet in unsent_requests.pop():
            connection.sendall(packet)

    with ExitStack() as stack, select.epoll() as poller:
        connections = {}
        for _ in range(connection_count):
            connection = stack.enter_context(server.connect())
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.setblocking(False)
            connections[connection.fileno()] = connection
            poller.register(connection, select.EPOLLIN)
        start_time, response_count = time.perf_counter(), 0
        for connection in connections.values():
            send_request(connection)
        while response_count < len(bodies):
            if not (events := poller.poll(10)):
                raise TimeoutError(f"POST {path} got no response within 10 s.")
            for descriptor, _ in events:
                response = connections[descriptor].recv(4096)  # Each server sends one packet.
                if not response.startswith(b"HTTP/1.1 200"):
                    raise RuntimeError(f"POST {path} failed: {response!r}")
                response_count += 1
                if unsent_requests:
                    send_request(connections[descriptor])
        return (time.perf_counter() - start_time) / response_count


def measure_latencies(server: Server, path: str, requests: Iterable[RequestBody]) -> list[float]:
    """Send `requests` sequentially, and return the seconds until each response has been read."""
    bodies = [json.dumps(request).encode() for request in requests]
    headers = {"Content-Type": "application/json", "Authorization": AUTHORIZATION}
    latencies = []
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        for body in bodies:
            start_time = time.perf_counter()
            connection.request("POST", path, body, headers)
            response = connection.getresponse()
            content = response.read()
            latencies.append(time.perf_counter() - start_time)
            if response.status != 200 or b'"error"' in content:
                raise RuntimeError(
                    f"POST {path} failed with status {response.status}: {content[:300]!r}"
                )
    return latencies


def measure_batch_item_seconds(
    server: Server, path: str, make_request: RequestFactory, batch_size: int
) -> float:
    """Return the seconds per item at the batch endpoint of `path`."""
    batches = (
        {"items": [make_request() for _ in range(batch_size)]}
        for _ in range(BATCH_ITEMS_PER_ROUND // batch_size)
    )
    return mean(measure_latencies(server, f"{path}/batch", batches)) / batch_size


def measure_cli_seconds(command: str, input_file: Path) -> float:
    start_time = time.perf_counter()
    subprocess.run(
        [*TASKSET_PREFIX, COMMAND, command, input_file], stdout=subprocess.DEVNULL, check=True
    )
    return time.perf_counter() - start_time


@contextmanager
def _pin_to_measured_core() -> Iterator[None]:
    os.sched_setaffinity(0, {MEASURED_CORE})
    yield
    os.sched_setaffinity(0, {LOAD_CORE})


def measure_call_seconds(
    function: Callable[..., object], make_request: RequestFactory, call_count: int
) -> float:
    """Return the seconds per call of `function`, with a request's fields as keyword arguments."""
    requests = [make_request() for _ in range(call_count)]
    with _pin_to_measured_core():
        start_time = time.perf_counter()
        for request in requests:
            function(**request)
        return (time.perf_counter() - start_time) / call_count


def measure_array_deal_seconds(
    game: str, seat_count: int, deal_count: int = 1_000_000, include_dealing: bool = False
) -> float:
    """Return the seconds per deal of `arrays.showdown`, plus `arrays.deal` if `include_dealing`."""
    call_count = max(1, 100_000 // deal_count)
    total_seconds = 0.0
    with _pin_to_measured_core():
        for _ in range(call_count):
            deal_start_time = time.perf_counter()
            hands, _ = arrays.deal(game, deal_count, seat_count)
            showdown_start_time = time.perf_counter()
            arrays.showdown(game, hands)
            start_time = deal_start_time if include_dealing else showdown_start_time
            total_seconds += time.perf_counter() - start_time
    return total_seconds / call_count / deal_count


def measure_pokerkit_comparison_seconds() -> float:
    """Return the seconds that PokerKit takes to parse and compare two hands."""
    hand_pairs = [workloads.deal_hands(2) for _ in range(20_000)]
    with _pin_to_measured_core():
        start_time = time.perf_counter()
        for hand_a, hand_b in hand_pairs:
            _ = RhodeIslandHoldemHand(hand_a) > RhodeIslandHoldemHand(hand_b)
        return (time.perf_counter() - start_time) / len(hand_pairs)


def measure_pokerkit_equity_seconds(opponent_count: int, sample_count: int) -> float:
    """Return the seconds that PokerKit takes to estimate a hand's equity against unknown hands."""
    (hero_hand,) = workloads.deal_hands(1)
    hero_range, unknown_range = [list(Card.parse(hero_hand))], [[]]
    ranges = [hero_range] + [unknown_range] * opponent_count
    with _pin_to_measured_core():
        start_time = time.perf_counter()
        calculate_equities(
            ranges, [], 3, 0, Deck.STANDARD, [RhodeIslandHoldemHand], sample_count=sample_count
        )
        return time.perf_counter() - start_time
