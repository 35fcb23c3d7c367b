"""Load generators for a server on the loopback interface. `make soak` runs them at full size."""

import json
import random
import select
import selectors
import socket
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from itertools import cycle

from tests.utils import reference
from tests.utils.client import (
    ODDS_PATH,
    SHOWDOWN_PATH,
    SUITED_PATH,
    VALID_REQUESTS,
    build_raw_request,
)
from tests.utils.server import wait_until

SHOWDOWN_BATCH_PATH = f"{SHOWDOWN_PATH}/batch"
LOAD_START_CPU_TICKS = 20  # 0.2 s, which exceeds the time to read and parse the first requests.
MAX_COST_ODDS_REQUEST = {
    "game": "brag",
    "hand": "???",
    "opponents": 15,
    "samples": 200_000,
    "rules": {"from_board": 2, "jokers": 2},
    "board": "?????",
}
UNSEEN_BOARD_CARD_REQUEST = {
    "game": "brag",
    "hand": "As Ks",
    "opponents": ["7c 2d"],
    "board": "Qs 7h ?",
    "rules": {"hand_size": 2, "from_board": 1},
}


def encode_json(data):
    return json.dumps(data, separators=(",", ":")).encode()


def make_showdown_request(rng, seat_count):
    hands, _ = reference.deal_hands(rng, reference.TEEN_PATTI, seat_count)
    return {"game": "teen_patti", "hands": ["".join(hand) for hand in hands]}


def make_random_rules_request(rng, seat_count=9):
    """Return a showdown with random house rules, which the server is unlikely to have cached."""
    top_categories = rng.sample(
        [reference.TRIPS, reference.STRAIGHT_FLUSH, reference.FLUSH, reference.STRAIGHT], 4
    )
    rules = {
        "order": [*top_categories, "pair", "high_card"],
        "a23": rng.choice(["none", "lowest", "second", "highest"]),
        "suit_order": "".join(rng.sample("SHDC", 4)),
        "lowball": rng.random() < 0.5,
        "wild_ranks": "".join(rng.sample(reference.RANKS, rng.randint(1, 12))),
    }
    return make_showdown_request(rng, seat_count) | {"rules": rules}


def send_batches_without_reading(server, client_count, items):
    """Send a batch of 17-seat showdowns from each client, and read only the response's status.

    Returns the count of each status, and the seconds until the last 503 arrived.
    """
    raw_request = build_raw_request(
        encode_json({"items": [make_showdown_request(random.Random(1), 17)] * items}),
        path=SHOWDOWN_BATCH_PATH,
    )

    def send_batch(connection):
        # The server may reject the request and disconnect before the whole body has been sent.
        with suppress(ConnectionError):
            connection.sendall(raw_request)
        _, status = connection.recv(len(b"HTTP/1.1 200")).split()
        return int(status), time.perf_counter() - start_time

    with ExitStack() as stack, ThreadPoolExecutor(client_count) as pool:
        connections = [stack.enter_context(server.connect()) for _ in range(client_count)]
        start_time = time.perf_counter()
        results = list(pool.map(send_batch, connections))
        wait_until_idle(server)
    rejection_seconds = max((seconds for status, seconds in results if status == 503), default=0)
    return Counter(status for status, _ in results), rejection_seconds


def send_pipelines_without_reading(server, connections, megabytes):
    """Pipeline up to `megabytes` of small requests on each connection, and read no response.

    Sending ends early if the server stops reading.
    """
    raw_request = build_raw_request(
        encode_json(make_showdown_request(random.Random(1), 17)), path=SHOWDOWN_PATH
    )
    pipeline = memoryview(raw_request * (megabytes * 10**6 // len(raw_request)))
    with ExitStack() as stack:
        unsent_data = {stack.enter_context(server.connect()): pipeline for _ in range(connections)}
        while unsent_data:
            _, writable_connections, _ = select.select([], unsent_data, [], 0.3)
            if not writable_connections:
                break
            for connection in writable_connections:
                sent_byte_count = connection.send(unsent_data[connection][:65536])
                unsent_data[connection] = unsent_data[connection][sent_byte_count:]
                if not unsent_data[connection]:
                    del unsent_data[connection]
        wait_until_idle(server)


def read_at_limited_rate(server, batch, bytes_per_second):
    """Send a batch of showdowns, and return the response body, read at `bytes_per_second`."""
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        connection.request("POST", SHOWDOWN_BATCH_PATH, encode_json(batch))
        response = connection.getresponse()
        body = bytearray()
        start_time = time.perf_counter()
        while chunk := response.read(16384):
            body += chunk
            time.sleep(max(0, start_time + len(body) / bytes_per_second - time.perf_counter()))
    return body


def hold_idle_connections(server, connection_count, idle_seconds):
    """Send one request on each of many connections, and then leave them all idle.

    Returns the number of connections that the server has closed after `idle_seconds`.
    """
    body = encode_json(VALID_REQUESTS[SUITED_PATH])
    with ExitStack() as stack, selectors.DefaultSelector() as selector:
        for _ in range(connection_count):
            connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
            stack.callback(connection.close)
            connection.request("POST", SUITED_PATH, body)
            response = connection.getresponse()
            response_body = response.read()
            assert response.status == 200, response_body
            selector.register(connection.sock, selectors.EVENT_READ)
        time.sleep(idle_seconds)
        # An idle connection becomes readable only when the server closes it.
        return len(selector.select(timeout=0))


def wait_until_idle(server):
    """Wait until the server has used no CPU time for 0.1 s."""
    for _ in range(600):
        previous_ticks = server.get_cpu_ticks()
        time.sleep(0.1)
        if server.get_cpu_ticks() == previous_ticks:
            return
    raise TimeoutError("The server was still using CPU time after 60 s.")


@contextmanager
def run_background_load(server, client_count, path, requests):
    """Send `requests` repeatedly from concurrent clients, and yield a live count of each status.

    The block starts once the server is working on the load. A client that receives a 503 waits for
    the time in its Retry-After header.
    """
    bodies = cycle([encode_json(request) for request in requests])
    status_counts = Counter()
    stop_event, started_connections = threading.Event(), set()
    connections = [
        HTTPConnection("127.0.0.1", server.port, timeout=120) for _ in range(client_count)
    ]

    def run_client(connection):
        try:
            while not stop_event.is_set():
                connection.request("POST", path, next(bodies))
                started_connections.add(connection)
                response = connection.getresponse()
                response.read()
                status_counts[response.status] += 1
                if response.status == 503:
                    stop_event.wait(int(response.headers["Retry-After"]))
        except OSError, HTTPException:
            if not stop_event.is_set():
                raise
        finally:
            connection.close()

    for connection in connections:
        connection.connect()
    with ThreadPoolExecutor(client_count) as pool:
        futures = [pool.submit(run_client, connection) for connection in connections]
        try:
            wait_until(lambda: len(started_connections) == client_count)
            start_ticks = server.get_cpu_ticks()
            wait_until(lambda: server.get_cpu_ticks() - start_ticks >= LOAD_START_CPU_TICKS)
            yield status_counts
        finally:
            stop_event.set()
            for connection in connections:
                # Interrupt the pending read. `sock` is None if the connection has been closed.
                if client_socket := connection.sock:
                    with suppress(OSError):
                        client_socket.shutdown(socket.SHUT_RDWR)
    for future in futures:
        future.result()  # This raises if the server disconnected a client during the load.


def measure_latency_seconds(server, path, body=None):
    """Return the latency of one request on a new connection: a POST of `body`, or else a GET."""
    method, content = ("GET", None) if body is None else ("POST", encode_json(body))
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        start_time = time.perf_counter()
        connection.request(method, path, content)
        response = connection.getresponse()
        response_body = response.read()
        assert response.status == 200, response_body
        return time.perf_counter() - start_time


# Each value is the `path` and `body` for `measure_latency_seconds`.
LOW_COST_REQUESTS = {
    "comparison": (SUITED_PATH, VALID_REQUESTS[SUITED_PATH]),
    "exact odds": (ODDS_PATH, VALID_REQUESTS[ODDS_PATH]),
    "two-opponent odds": (ODDS_PATH, VALID_REQUESTS[ODDS_PATH] | {"opponents": 2}),
    "odds against five": (ODDS_PATH, VALID_REQUESTS[ODDS_PATH] | {"opponents": 5}),
    "odds with a board card to come": (ODDS_PATH, UNSEEN_BOARD_CARD_REQUEST),
    "1,000-item batch": (
        SHOWDOWN_BATCH_PATH,
        {"items": [make_showdown_request(random.Random(seed), 2) for seed in range(1000)]},
    ),
    "health check": ("/healthz", None),
}
