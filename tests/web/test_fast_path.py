"""The fast path of `serve` is on when it should be, and a client cannot observe it."""

import ast
import inspect
import json
import random
import re
import socket
import struct
import sys
import time
from contextlib import ExitStack, contextmanager
from functools import wraps

import fastapi.routing
import pytest
from fastapi import APIRouter, Depends, FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.routing import APIRoute, iter_route_contexts
from starlette.applications import Starlette

from card_referee.main import create_app
from card_referee.web import routes
from card_referee.web.auth import ApiKeyMiddleware
from card_referee.web.instrumentation import find_instrumentation
from card_referee.web.request_queue import SERVICES
from card_referee.web.route_class import RefereeRoute
from tests.utils.client import (
    EXAMPLES,
    RANK_ONLY_BODY,
    RANK_ONLY_PATH,
    SHOWDOWN_PATH,
    VALID_REQUESTS,
    build_raw_request,
)
from tests.utils.matrix import mark_system_cases
from tests.utils.server import COMMAND, run_server, wait_until
from tests.web.sockets import read_response, send_raw_request

REQUESTS = [
    (example["path"], example["request"])
    for example in EXAMPLES.values()
    if "request" in example and example["path"] in SERVICES
    for _ in range(3 if example["status"] == 200 else 1)
]
HEADERS = [
    "Content-Type: application/json",
    "Content-Type: application/x-www-form-urlencoded",
    "Content-Type: application/json; charset=utf-16",
    "Content-Encoding: identity",
    "Content-Encoding: gzip",
    "Accept: text/html",
    "Origin: https://a.example",
    "Origin: https://b.example",
    "Authorization: Bearer other",
    "Connection: Upgrade\r\nUpgrade: h2c",
    "X-Forwarded-For: 192.0.2.1",
    "X-Forwarded-For: 192.0.2.2:99, 127.0.0.1",
    "X-Forwarded-For: [2001:db8::1]:5\r\nX-Forwarded-For: 127.0.0.1",
    "X-Forwarded-For: ",
]
KEY_HEADER = "Authorization: Bearer k1"
ROUTED_MARKER = "Reached the application."
# The script prints a line for each POST that misses the fast path.
SERVE_SCRIPT = f"""
import asyncio, sys
from card_referee.cli.main import main
from card_referee.web import auth, config, fast_path
def report_request(middleware, scope, *arguments, call=auth.ApiKeyMiddleware.__call__):
    if scope.get("method") == "POST":
        print({ROUTED_MARKER!r}, flush=True)
    return call(middleware, scope, *arguments)
auth.ApiKeyMiddleware.__call__ = report_request
%s
sys.exit(main())
"""
WITHOUT_FAST_PATH = "--app=card_referee.main:app"


def run_observed_server(*arguments, setup="", env=None):
    """Run `serve` after the statements in `setup`. Its log has `ROUTED_MARKER` lines."""
    return run_server(sys.executable, "-c", SERVE_SCRIPT % setup, "serve", *arguments, env=env)


def make_random_body(rng, request):
    text = json.dumps(request, ensure_ascii=rng.random() < 0.5, indent=rng.choice([None, 1]))
    variants = [text[:-1], text + text, text[:-1] + ', "lang": "zh"}', text.ljust(20_000), "", "[]"]
    encoding = rng.choice(["utf-8"] * 12 + ["utf-8-sig", "utf-16", "gb18030"])
    return rng.choice([text] * 18 + variants).encode(encoding)


def make_random_request(rng, is_last):
    path, request = rng.choice(REQUESTS)
    body = make_random_body(rng, request)
    method = rng.choice(["POST"] * 20 + ["PUT"])
    path += rng.choice([""] * 20 + ["?", '?a="1"&b=%20', "/"])
    version = rng.choice(["1.1"] * 5 + ["1.0"])
    headers = ["Host: localhost", *rng.sample(HEADERS, rng.choice([0, 1, 1, 2]))]
    headers += rng.choice([[], *[[KEY_HEADER]] * 8, [KEY_HEADER.lower()]])
    if version == "1.1" and rng.random() < 0.05:
        headers.append("Transfer-Encoding: chunked")
        body = (b"%x\r\n%b\r\n" % (len(body), body) if body else b"") + b"0\r\n\r\n"
    else:
        headers.append(f"Content-Length: {rng.choice(['', '', '00'])}{len(body)}")
    if is_last:
        headers += rng.choice([["Connection: close"]] * 8 + [["Connection: close", "No colon"]])
    elif version == "1.0":
        headers.append("Connection: keep-alive")
    rng.shuffle(headers)
    head = "\r\n".join([f"{method} {path} HTTP/{version}", *headers, "", ""]).encode()
    return rng.choice([b""] * 20 + [b"\r\n"]) + head + body


def make_random_packets(rng):
    """Return the packets of one connection: pipelined requests, of which the last closes it."""
    request_count = rng.choice([1, 1, 2, 5])
    data = b"".join(make_random_request(rng, i == request_count - 1) for i in range(request_count))
    offsets = rng.choices(range(len(data)), k=rng.choice([0, 0, 1, 3]))
    if rng.random() < 0.3:
        offsets.append(data.index(b"\r\n\r\n") + 4)
    offsets.sort()
    return [data[start:end] for start, end in zip([0, *offsets], [*offsets, None], strict=True)]


def exchange_packets(server, packet_lists):
    """Send each list on a concurrent connection, and return each one's responses without dates."""
    with ExitStack() as stack:
        connections = [stack.enter_context(server.connect()) for _ in packet_lists]
        for packet_index in range(max(map(len, packet_lists))):
            for connection, packets in zip(connections, packet_lists, strict=True):
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                if packet_index < len(packets):
                    connection.sendall(packets[packet_index])
            time.sleep(0.003)  # The server should read each packet separately.
        return [re.sub(rb"date: [\w, :]+ GMT", b"date", read_all(c)) for c in connections]


def read_all(connection):
    with connection.makefile("rb") as stream:
        return stream.read()


def parse_access_log(server):
    """Return the sorted POST and PUT lines, without timestamps and ephemeral ports."""
    lines = re.findall(r'INFO: +(.* - "P.*)', server.log)
    return sorted(re.sub(r"^127\.0\.0\.1:\d{4,5}", "client", line) for line in lines)


@pytest.mark.parametrize(
    "env",
    [
        {"CARD_REFEREE_API_KEYS": "k0, k1", "FORWARDED_ALLOW_IPS": "192.0.2.9"},
        *mark_system_cases({}, {"CARD_REFEREE_CORS_ORIGINS": "https://a.example"}),
    ],
    ids=["API key and untrusted proxy", "default", "CORS"],
)
def test_fast_path_matches_application_in_responses_and_access_log(env):
    rng = random.Random(1)
    with (
        run_observed_server("--access-log", env=env) as fast_server,
        run_observed_server("--access-log", WITHOUT_FAST_PATH, env=env) as normal_server,
    ):
        for _ in range(40):
            packet_lists = [make_random_packets(rng) for _ in range(8)]
            expected = exchange_packets(normal_server, packet_lists)
            assert exchange_packets(fast_server, packet_lists) == expected, packet_lists
        assert parse_access_log(fast_server) == parse_access_log(normal_server)
        assert len(parse_access_log(fast_server)) > 500
        assert "Traceback" not in fast_server.log
        routed_count = fast_server.log.count(ROUTED_MARKER)
        assert 100 < routed_count < normal_server.log.count(ROUTED_MARKER) - 100


def test_fast_path_handles_each_endpoint_with_common_options():
    env = {"CARD_REFEREE_API_KEYS": "k1", "CARD_REFEREE_CORS_ORIGINS": "*"}
    headers = KEY_HEADER, "Connection: close", "X-Forwarded-For: 192.0.2.1"
    with run_observed_server("--access-log", env=env) as server:
        for path in SERVICES:
            body = json.dumps(VALID_REQUESTS[path]).encode()
            assert send_raw_request(server, build_raw_request(body, *headers, path=path))[0] == 200
        assert server.log.count('192.0.2.1:0 - "POST') == len(SERVICES) == 4
        assert ROUTED_MARKER not in server.log


def test_cached_head_affects_neither_key_check_nor_body_nor_access_log():
    def send_request(key, query, address, body):
        headers = f"Authorization: Bearer {key}", f"X-Forwarded-For: {address}"
        connection.sendall(build_raw_request(body, *headers, path=f"{RANK_ONLY_PATH}?{query}"))
        status, result = read_response(connection)
        return status, result.get("code")

    other_body = RANK_ONLY_BODY.replace(b"KQ3", b"2Q3")
    with (
        run_observed_server("--access-log", env={"CARD_REFEREE_API_KEYS": "k1"}) as server,
        server.connect() as connection,
    ):
        assert send_request("k1", "a", "192.0.2.1", RANK_ONLY_BODY) == (200, 1)
        assert send_request("k1", "a", "192.0.2.1", other_body) == (200, -1)
        assert send_request("k1", "b", "192.0.2.2", other_body) == (200, -1)
        assert send_request("k2", "a", "192.0.2.1", RANK_ONLY_BODY) == (401, None)
        expected = [("192.0.2.1:0", "a")] * 2 + [("192.0.2.2:0", "b"), ("192.0.2.1:0", "a")]
        for _ in range(2):  # These requests have identical heads, but different clients.
            with server.connect() as other_connection:
                other_connection.sendall(build_raw_request(other_body, KEY_HEADER))
                assert read_response(other_connection)[0] == 200
                expected.append((f"127.0.0.1:{other_connection.getsockname()[1]}", ""))
        assert re.findall(r'(\S+) - "POST [^ ?]+\??(\w?)', server.log) == expected
        assert server.log.count(ROUTED_MARKER) == 1


def test_fast_path_leaves_100_continue_and_invalid_target_to_application(server):
    with server.connect() as connection:
        connection.sendall(build_raw_request(RANK_ONLY_BODY, "Expect: 100-continue"))
        assert connection.recv(12) == b"HTTP/1.1 100"
    raw_request = build_raw_request().replace(b" HTTP", b"?\xe9 HTTP")
    assert send_raw_request(server, raw_request)[0] == 400


def test_fast_path_waits_for_separately_sent_body():
    setup = """
config.FAST_PATH_BODY_WAIT_SECONDS = 60
def report_read(protocol, data, call=fast_path.FastPathProtocol.data_received):
    call(protocol, data)
    print("Read", data[:4], flush=True)
fast_path.FastPathProtocol.data_received = report_read
"""
    with run_observed_server(setup=setup) as server, server.connect() as connection:
        connection.sendall(build_raw_request().removesuffix(RANK_ONLY_BODY))
        wait_until(lambda: "Read b'POST'" in server.log)
        connection.sendall(RANK_ONLY_BODY)
        assert read_response(connection)[1]["code"] == 1
        assert ROUTED_MARKER not in server.log


# With this setup, requests stay queued until a request with "last" in its body is queued.
HOLD_QUEUE_SETUP = """
config.LAME_DUCK_SECONDS = 0
def process_on_demand(queue, call=fast_path.RequestQueue._process_requests):
    if any(b"last" in request.value for request in queue._requests):
        call(queue)
    else:
        asyncio.get_running_loop().call_later(0.01, queue._process_requests)
def report_queued(queue, *arguments, call=fast_path.RequestQueue.add_request):
    call(queue, *arguments)
    print("Queued.", flush=True)
fast_path.RequestQueue._process_requests = process_on_demand
fast_path.RequestQueue.add_request = report_queued
"""


@contextmanager
def queue_requests(server, raw_requests):
    """Send each request on a new connection, and yield the connections once all are queued."""
    with ExitStack() as stack:
        connections = [stack.enter_context(server.connect()) for _ in raw_requests]
        for queued_count, connection in enumerate(connections, 1):
            connection.sendall(raw_requests[queued_count - 1])
            wait_until(lambda count=queued_count: server.log.count("Queued.") == count)
        yield connections


def build_showdown_request(hands, *headers, game="brag", **fields):
    body = json.dumps({"game": game, "hands": hands, **fields}).encode()
    return build_raw_request(body, *headers, path=SHOWDOWN_PATH)


def test_fast_path_failure_does_not_affect_other_queued_requests():
    setup = f"""{HOLD_QUEUE_SETUP}
import logging
from card_referee.rules.games import GAMES
from card_referee.services import showdown
del GAMES["muflis"]
logging.getLogger("uvicorn.access").addFilter(lambda record: "?fail" not in record.args[2] or 1 / 0)
"""
    valid_request = build_showdown_request(["2s3s4s", "AsAhAd"])
    raw_requests = [
        build_showdown_request(["2s3s4s", "2s5s6s"]),  # The service raises RuleError.
        build_showdown_request(["2s3s4s"], game="muflis"),  # The service raises KeyError.
        valid_request.replace(b" HTTP", b"?fail HTTP"),
        valid_request,
        valid_request,
    ]
    with (
        run_observed_server("--access-log", setup=setup) as server,
        queue_requests(server, raw_requests) as connections,
    ):
        invalid, crashing, unloggable, disconnecting, valid = connections
        disconnecting.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        disconnecting.close()
        assert send_raw_request(server, build_showdown_request(["last"]))[0] == 422
        assert read_response(invalid)[1]["errors"][0]["kind"] == "duplicate_card"
        assert read_response(crashing)[0] == 500
        assert read_response(valid)[1]["winners"] == [1]
        with pytest.raises(ConnectionError):
            read_response(unloggable)
        assert server.log.count(f'"POST {SHOWDOWN_PATH} HTTP/1.1" 200') == 1
        assert server.log.count(ROUTED_MARKER) == 3


def test_shutdown_completes_queued_request_and_request_that_awaits_its_body():
    setup = f"{HOLD_QUEUE_SETUP}\nconfig.FAST_PATH_BODY_WAIT_SECONDS = 60"
    with run_observed_server(setup=setup) as server, server.connect() as incomplete:
        incomplete.sendall(build_raw_request().removesuffix(RANK_ONLY_BODY))
        with queue_requests(server, [build_raw_request()]) as (queued,):
            server.process.terminate()
            responses = [read_all(queued)]
        incomplete.sendall(RANK_ONLY_BODY)
        responses.append(read_all(incomplete))
        for response in responses:
            assert re.match(rb'HTTP/1.1 200 .*connection: close.*"code":1', response, re.DOTALL)
        assert server.process.wait(10) == 0
        assert "Traceback" not in server.log


TRACER_PROVIDER_SOURCE = """
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
trace.set_tracer_provider(TracerProvider())
"""


@pytest.mark.parametrize(
    ("arguments", "setup", "expected_cause"),
    [
        ([WITHOUT_FAST_PATH], "", "--app is set"),
        ([], TRACER_PROVIDER_SOURCE, "tracing is enabled"),
    ],
    ids=["--app", "tracer provider"],
)
def test_serve_logs_why_fast_path_is_off(arguments, setup, expected_cause):
    with run_observed_server(*arguments, setup=setup) as server:
        assert send_raw_request(server, build_raw_request())[0] == 200
        assert ROUTED_MARKER in server.log
        assert f"The fast path is off, because {expected_cause}.\n" in server.log


@pytest.mark.system
def test_serve_logs_that_fast_path_is_on_in_each_worker():
    with run_server(COMMAND, "serve", "--workers=2") as server:
        wait_until(lambda: server.log.count("The fast path is on.\n") == 2)


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (Starlette, "__call__"),
        (FastAPI, "build_middleware_stack"),
        (APIRoute, "handle"),
        (fastapi.routing, "get_request_handler"),
        (fastapi.routing, "run_endpoint_function"),
    ],
)
@pytest.mark.parametrize("wrap", [lambda f: wraps(f)(lambda *a: f(*a)), lambda f: print])
def test_find_instrumentation_detects_patch_of_monitoring_agent(monkeypatch, owner, name, wrap):
    app = create_app()
    monkeypatch.setattr(owner, name, wrap(getattr(owner, name)))
    assert find_instrumentation(app) == f"{owner.__name__}.{name} is patched"


def test_find_instrumentation_accepts_inherited_method(monkeypatch):
    monkeypatch.delattr(FastAPI, "build_middleware_stack")
    assert find_instrumentation(create_app()) is None


# These attributes of a route only document it, or are derived from its signature.
INERT_ROUTE_ATTRIBUTES = {
    *("summary", "description", "tags", "responses", "response_fields", "openapi_extra"),
    *("app", "dependant", "body_field", "response_field", "path_regex", "param_convertors"),
    *("dependency_overrides_provider", "generate_unique_id_function", "unique_id"),
}


def list_differences_from_service(app, path):
    """Return each way in which the route for `path` does more than the fast path does."""
    (route,) = [route for route in iter_route_contexts(app.routes) if route.path == path]
    model, service = SERVICES[path]
    plain_router = APIRouter(route_class=RefereeRoute, strict_content_type=False)
    plain_router.post(path)(route.endpoint)
    differences = [
        name
        for name, expected in vars(plain_router.routes[0]).items()
        if name not in INERT_ROUTE_ATTRIBUTES and getattr(route, name, expected) != expected
    ]
    parameters = inspect.signature(route.endpoint).parameters.values()
    if [parameter.annotation for parameter in parameters] != [model]:
        differences.append("parameters")
    (function,) = ast.parse(inspect.getsource(route.endpoint)).body
    module_name = service.__module__.rpartition(".")[2]
    if ast.unparse(function.body) != f"return {module_name}.{service.__name__}(body)":
        differences.append("statements")
    return differences


@pytest.mark.parametrize("path", SERVICES)
def test_route_does_nothing_that_fast_path_skips(path):
    """If this fails, implement the change in fast_path.py too, or remove the path from it."""
    assert list_differences_from_service(create_app(), path) == []


def test_list_differences_from_service_detects_router_dependency():
    app = FastAPI()
    app.include_router(routes.router, dependencies=[Depends(lambda: None)])
    assert list_differences_from_service(app, SHOWDOWN_PATH) == ["dependencies"]


def test_app_has_no_middleware_that_fast_path_skips(monkeypatch):
    monkeypatch.setenv("CARD_REFEREE_CORS_ORIGINS", "*")
    actual = [middleware.cls for middleware in create_app().user_middleware]
    assert actual == [CORSMiddleware, ApiKeyMiddleware]
