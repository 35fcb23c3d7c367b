"""Tests of the documented default timeouts, on an event loop with a manual clock."""

import asyncio
import math
import re
import socket
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import pytest
import uvicorn
from uvicorn.server import ServerState

from card_referee.main import app
from card_referee.web import config
from card_referee.web.protocol import Protocol
from tests.utils.client import RANK_ONLY_BODY, build_raw_request, build_request_head

TICK_SECONDS = 0.5
MAX_SECONDS = 700
REQUEST = build_raw_request()
PARTIAL_HEADERS = REQUEST[:20]
PARTIAL_BODY = REQUEST[:-5]
UPLOAD_HEAD = build_request_head("Content-Length: 1000")
CHUNKED_REQUEST = build_request_head("Transfer-Encoding: chunked") + b"%x\r\n%b\r\n0\r\n\r\n" % (
    len(RANK_ONLY_BODY),
    RANK_ONLY_BODY,
)
GET_REQUEST = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
LARGE_RESPONSE_BYTES = 4_000_000


class ManualClockLoop(asyncio.SelectorEventLoop):
    now = 0.0

    def time(self):
        return self.now


class ConnectionResult(NamedTuple):
    received: bytes
    eof_seconds: float  # When the client saw the end of the server's output.
    close_seconds: float  # When the server closed its socket, and so stopped accepting input.

    @property
    def statuses(self):
        return [int(status) for status in re.findall(rb"HTTP/1\.1 (\d+)", self.received)]


async def send_response(send, status, body=b""):
    headers = [(b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})


async def body_reading_app(scope, receive, send):
    while (await receive()).get("more_body"):
        pass
    await send_response(send, 200)


async def slow_app(scope, receive, send):
    await asyncio.sleep(100)
    await body_reading_app(scope, receive, send)


async def rejecting_app(scope, receive, send):
    await send_response(send, 401)


async def large_response_app(scope, receive, send):
    await send_response(send, 200, b" " * LARGE_RESPONSE_BYTES)


async def early_response_app(scope, receive, send):
    await send({"type": "http.response.start", "status": 401})
    await asyncio.sleep(3)
    await send({"type": "http.response.body"})


def build_trickle(data, start_seconds=1, stop_seconds=MAX_SECONDS):
    """Return a schedule that sends `data` once a second."""
    return dict.fromkeys(range(start_seconds, stop_seconds), data)


def run_connection(schedule, **options):
    """Send `schedule[seconds]` at each time, until the server closes the connection."""
    return asyncio.run(simulate_client(schedule, **options), loop_factory=ManualClockLoop)


def make_serve_config(application, **options):
    server_config = uvicorn.Config(
        application, timeout_graceful_shutdown=config.SHUTDOWN_TIMEOUT_SECONDS, **options
    )
    server_config.shutdown_grace_seconds = config.SHUTDOWN_GRACE_SECONDS
    return server_config


async def simulate_client(
    schedule,
    application=app,
    keep_alive_seconds=75,
    shutdown_seconds=None,
    bytes_per_second=10**6,
    make_config=make_serve_config,
):
    loop, (client, accepted) = asyncio.get_running_loop(), socket.socketpair()
    server_config = make_config(
        application, log_config=None, ws="none", timeout_keep_alive=keep_alive_seconds
    )
    state = ServerState()
    transport, protocol = await loop.connect_accepted_socket(
        lambda: Protocol(server_config, state, {}), accepted
    )
    received, eof_seconds = bytearray(), math.inf
    with client:
        client.setblocking(False)
        while loop.now < MAX_SECONDS:
            await run_ready_callbacks()
            if loop.now in schedule and accepted.fileno() >= 0:
                client.sendall(schedule[loop.now])
                await run_ready_callbacks()
            if loop.now == shutdown_seconds:
                protocol.shutdown()
                await run_ready_callbacks()
            with suppress(BlockingIOError):
                if bytes_per_second:
                    received += client.recv(int(bytes_per_second * TICK_SECONDS))
                    if not client.recv(1, socket.MSG_PEEK):
                        eof_seconds = min(eof_seconds, loop.now)
            # uvicorn exits when this set is empty, so it must hold every open socket.
            assert bool(state.connections) == (accepted.fileno() >= 0)
            if not state.connections:
                break
            loop.now += TICK_SECONDS
        transport.abort()
        with suppress(BlockingIOError):
            received += client.recv(LARGE_RESPONSE_BYTES)
    return ConnectionResult(bytes(received), min(eof_seconds, loop.now), loop.now)


async def run_ready_callbacks():
    for _ in range(20):
        await asyncio.sleep(0)


@pytest.mark.parametrize("keep_alive_seconds", [1, 5, 75, 620])
def test_keep_alive_timeout_accepts_any_value(keep_alive_seconds):
    actual = run_connection({0: REQUEST}, keep_alive_seconds=keep_alive_seconds)
    assert (actual.statuses, actual.close_seconds) == ([200], keep_alive_seconds)


@pytest.mark.parametrize("keep_alive_seconds", [5, 75])
@pytest.mark.parametrize(
    ("schedule", "application", "expected_statuses", "idle_start_seconds"),
    [
        pytest.param({0: REQUEST, 3: REQUEST}, app, [200, 200], 3, id="second request"),
        pytest.param({0: REQUEST + b"\r\n"}, app, [200], 0, id="CRLF with request"),
        pytest.param({0: REQUEST, 2: b"\r\n"}, app, [200], 0, id="CRLF after response"),
        pytest.param({0: REQUEST} | build_trickle(b"\r\n"), app, [200], 0, id="CRLF trickle"),
        pytest.param({0: PARTIAL_BODY, 8: REQUEST[-5:]}, rejecting_app, [401], 8, id="late body"),
        pytest.param({0: REQUEST}, slow_app, [200], 100, id="slow response"),
    ],
)
def test_keep_alive_timeout_starts_when_connection_becomes_idle(
    schedule, application, expected_statuses, idle_start_seconds, keep_alive_seconds
):
    actual = run_connection(
        schedule, application=application, keep_alive_seconds=keep_alive_seconds
    )
    assert actual.statuses == expected_statuses
    assert actual.close_seconds == idle_start_seconds + keep_alive_seconds


@pytest.mark.parametrize("keep_alive_seconds", [5, 75])
@pytest.mark.parametrize(
    ("schedule", "expected_statuses", "expected_seconds"),
    [
        pytest.param({}, [], 30, id="no request"),
        pytest.param({20: PARTIAL_HEADERS}, [], 30, id="first request"),
        pytest.param(build_trickle(b"\r\n"), [], 30, id="CRLF trickle"),
        pytest.param({0: PARTIAL_HEADERS} | build_trickle(b"a"), [], 30, id="first trickle"),
        pytest.param({0: REQUEST, 4: PARTIAL_HEADERS}, [200], 34, id="second request"),
        pytest.param({0: REQUEST} | build_trickle(b"A", 4), [200], 34, id="second trickle"),
        pytest.param({0: REQUEST + PARTIAL_HEADERS}, [200], 30, id="pipelined"),
        pytest.param({0: GET_REQUEST + PARTIAL_HEADERS}, [200], 30, id="pipelined after GET"),
        pytest.param({0: CHUNKED_REQUEST + b"P"}, [200], 30, id="pipelined after chunked body"),
    ],
)
def test_header_timeout_closes_connection(
    schedule, expected_statuses, expected_seconds, keep_alive_seconds
):
    actual = run_connection(schedule, keep_alive_seconds=keep_alive_seconds)
    assert (actual.statuses, actual.close_seconds) == (expected_statuses, expected_seconds)


@pytest.mark.parametrize("raw_request", [REQUEST, CHUNKED_REQUEST, GET_REQUEST])
def test_keep_alive_timeout_applies_with_eager_tasks(raw_request):
    async def eager_app(scope, receive, send):
        asyncio.get_running_loop().set_task_factory(asyncio.eager_task_factory)
        await send_response(send, 200)

    actual = run_connection({0: raw_request, 1: raw_request * 2}, application=eager_app)
    assert (actual.statuses, actual.close_seconds) == ([200] * 3, 76)


def test_header_timeout_of_pipelined_request_starts_after_previous_response():
    actual = run_connection({0: REQUEST, 1: PARTIAL_HEADERS}, application=slow_app)
    assert (actual.statuses, actual.close_seconds) == ([200], 130)


@pytest.mark.parametrize("first_request", [REQUEST, CHUNKED_REQUEST, GET_REQUEST])
def test_protocol_ignores_empty_line_between_requests_wherever_input_is_split(first_request):
    data = first_request + b"\r\n" + GET_REQUEST + b"\r\n"
    for index in range(1, len(data)):
        actual = run_connection({0: data[:index], 0.5: data[index:]}, keep_alive_seconds=1)
        assert actual.statuses == [200, 200], index
        assert actual.close_seconds <= 1.5, index


@pytest.mark.parametrize(
    ("schedule", "application", "expected_seconds"),
    [
        pytest.param({0: PARTIAL_BODY}, app, 10, id="partial body"),
        pytest.param({0: UPLOAD_HEAD} | build_trickle(b" "), app, 10, id="trickle"),
        pytest.param({0: PARTIAL_BODY}, body_reading_app, 11, id="parent application"),
        pytest.param({0: UPLOAD_HEAD, 9: b" "}, body_reading_app, 20, id="between two reads"),
        pytest.param(
            {0: build_request_head("Content-Length: 9", "Expect: 100-continue")},
            slow_app,
            111,
            id="after late 100 Continue",
        ),
    ],
)
def test_body_timeout_returns_408(schedule, application, expected_seconds):
    actual = run_connection(schedule, application=application)
    assert (actual.statuses[-1], actual.eof_seconds) == (408, expected_seconds)
    assert b"connection: close" in actual.received


@pytest.mark.parametrize(
    ("trickle", "expected_close_seconds"), [({}, 12), (build_trickle(b" "), 14)]
)
def test_body_timeout_limits_discarded_body(trickle, expected_close_seconds):
    actual = run_connection({0: UPLOAD_HEAD} | trickle, application=rejecting_app)
    assert actual.statuses == [401]
    assert (actual.eof_seconds, actual.close_seconds) == (10, expected_close_seconds)


@pytest.mark.parametrize(
    ("bytes_per_second", "min_seconds", "max_seconds"), [(0, 30, 31), (20_000, 40, 55)]
)
def test_write_timeout_closes_connection_of_slow_reader(bytes_per_second, min_seconds, max_seconds):
    """At 40% of the minimum rate, a client is 30 s behind after 50 s. The kernel adds bursts."""
    actual = run_connection(
        {0: REQUEST}, application=large_response_app, bytes_per_second=bytes_per_second
    )
    assert min_seconds <= actual.close_seconds <= max_seconds
    assert len(actual.received) < LARGE_RESPONSE_BYTES


@pytest.mark.parametrize(
    "raw_request",
    [REQUEST, PARTIAL_BODY, build_raw_request(b"", "Connection: close") + b"\r\n"],
    ids=["idle", "discarding body", "lingering"],
)
def test_read_timeouts_do_not_truncate_response_at_documented_rate(raw_request):
    actual = run_connection(
        {0: raw_request},
        application=large_response_app,
        keep_alive_seconds=1,
        bytes_per_second=100_000,
    )
    assert len(actual.received.partition(b"\r\n\r\n")[2]) == LARGE_RESPONSE_BYTES


@pytest.mark.parametrize(
    ("name", "schedule", "application", "expected_seconds"),
    [
        ("HEADER_TIMEOUT_SECONDS", {0: PARTIAL_HEADERS}, app, 3),
        ("BODY_TIMEOUT_SECONDS", {0: PARTIAL_BODY}, rejecting_app, 5),
        ("WRITE_TIMEOUT_SECONDS", {0: REQUEST}, large_response_app, 4),
    ],
)
def test_protocol_reads_timeout_from_config(
    monkeypatch, name, schedule, application, expected_seconds
):
    monkeypatch.setattr(config, name, 3)
    actual = run_connection(schedule, application=application, bytes_per_second=0)
    assert actual.close_seconds == expected_seconds


@pytest.mark.parametrize(
    ("schedule", "application", "expected_close_seconds"),
    [
        pytest.param({0: PARTIAL_HEADERS}, app, 8, id="partial headers"),
        pytest.param({0: PARTIAL_BODY}, app, 8, id="partial body"),
        pytest.param({0: REQUEST}, slow_app, 8, id="slow response"),
        pytest.param({0: UPLOAD_HEAD} | build_trickle(b" ", 1, 8), app, 9, id="upload ends"),
        pytest.param({0: UPLOAD_HEAD} | build_trickle(b" "), app, 10, id="upload continues"),
    ],
)
def test_shutdown_returns_503_after_grace_period(schedule, application, expected_close_seconds):
    actual = run_connection(schedule, application=application, shutdown_seconds=0)
    assert (actual.statuses, actual.eof_seconds) == ([503], 6)
    assert actual.close_seconds == expected_close_seconds < config.SHUTDOWN_TIMEOUT_SECONDS
    assert b"connection: close" in actual.received


@pytest.mark.parametrize(
    ("timeout_seconds", "expected_status", "expected_seconds"),
    [(None, 200, 100), (120, 200, 100), (30, 503, 29.5), (2, 503, 1.5), (0, 503, 0)],
)
def test_shutdown_follows_graceful_timeout_of_plain_uvicorn(
    timeout_seconds, expected_status, expected_seconds
):
    actual = run_connection(
        {0: REQUEST},
        application=slow_app,
        shutdown_seconds=0,
        make_config=partial(uvicorn.Config, timeout_graceful_shutdown=timeout_seconds),
    )
    assert (actual.statuses, actual.eof_seconds) == ([expected_status], expected_seconds)


@pytest.mark.parametrize(
    ("schedule", "expected_statuses", "expected_seconds"),
    [
        pytest.param({}, [], 0, id="no request"),
        pytest.param({0: REQUEST}, [200], 0, id="idle"),
        pytest.param({0: PARTIAL_HEADERS, 2: REQUEST[20:]}, [200], 2, id="partial headers"),
        pytest.param({0: PARTIAL_BODY, 2: REQUEST[-5:]}, [200], 2, id="partial body"),
        pytest.param(
            {0: build_raw_request(RANK_ONLY_BODY, "Expect: 100-continue")[:-5], 2: REQUEST[-5:]},
            [100, 200],
            2,
            id="100 Continue",
        ),
    ],
)
def test_shutdown_closes_connection_after_current_request(
    schedule, expected_statuses, expected_seconds
):
    actual = run_connection(schedule, shutdown_seconds=0)
    assert (actual.statuses, actual.close_seconds) == (expected_statuses, expected_seconds)


@pytest.mark.parametrize("raw_request", [REQUEST, PARTIAL_BODY], ids=["closing", "lingering"])
def test_shutdown_does_not_wait_for_non_reading_client(raw_request):
    actual = run_connection(
        {0: raw_request}, application=large_response_app, shutdown_seconds=0, bytes_per_second=0
    )
    assert 6 <= actual.close_seconds <= 8


@pytest.mark.parametrize(
    ("raw_request", "options", "expected_status"),
    [
        (b"not HTTP\r\n\r\n", {}, 400),
        (b"GET /\xff HTTP/1.1\r\nHost: localhost\r\n\r\n", {}, 400),
        (PARTIAL_BODY, {"application": body_reading_app}, 408),
        (PARTIAL_BODY, {"shutdown_seconds": 0}, 503),
    ],
)
def test_protocol_error_response_has_date_header(raw_request, options, expected_status):
    actual = run_connection({0: raw_request}, **options)
    assert actual.statuses == [expected_status]
    assert re.search(rb"\r\ndate: \w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT\r\n", actual.received)


@pytest.mark.parametrize(("headers", "expected_seconds"), [([], 78), (["Expect: 100-continue"], 3)])
def test_response_that_precedes_100_continue_closes_connection(headers, expected_seconds):
    """The body arrives after the response has started, and before it ends."""
    schedule = {0: build_request_head("Content-Length: 2", *headers), 1: b"{}"}
    actual = run_connection(schedule, application=early_response_app)
    assert (actual.statuses, actual.eof_seconds) == ([401], expected_seconds)
