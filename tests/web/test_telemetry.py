"""Tests of the metrics and traces of `serve`, with the real SDK and a local collector."""

import asyncio
import json
from collections import Counter

import pytest
from fastapi.telemetry._asgi import NativeTelemetry

from card_referee.web.request_metrics import find_duration_histogram
from card_referee.web.request_queue import SERVICES
from tests.utils.client import (
    RANK_ONLY_BODY,
    RANK_ONLY_PATH,
    SHOWDOWN_PATH,
    VALID_REQUESTS,
    build_raw_request,
)
from tests.utils.collector import get_attributes, run_collector
from tests.utils.server import run_server
from tests.web.sockets import send_raw_request
from tests.web.test_fast_path import (
    KEY_HEADER,
    ROUTED_MARKER,
    WITHOUT_FAST_PATH,
    run_observed_server,
)

ONLY_METRICS = {"OTEL_TRACES_EXPORTER": "none", "OTEL_LOGS_EXPORTER": "none"}
FAST_REQUESTS = [
    *(
        build_raw_request(json.dumps(VALID_REQUESTS[path]).encode(), KEY_HEADER, path=path)
        for path in [*SERVICES] * 2
    ),
    build_raw_request(RANK_ONLY_BODY, KEY_HEADER, path=f"{RANK_ONLY_PATH}?a=1"),
    build_raw_request(RANK_ONLY_BODY, KEY_HEADER).replace(b"HTTP/1.1", b"HTTP/1.0"),
    *(
        build_raw_request(RANK_ONLY_BODY, KEY_HEADER, f"X-Forwarded-Proto: {scheme}")
        for scheme in ("https", "ftp", "ws\r\nX-Forwarded-Proto: https")
    ),
]
ROUTED_REQUESTS = [
    build_raw_request(RANK_ONLY_BODY.ljust(20_000), KEY_HEADER),
    build_raw_request(RANK_ONLY_BODY.replace(b"KQ3", b"KQX"), KEY_HEADER),
    build_raw_request(b"{", KEY_HEADER),
    build_raw_request(RANK_ONLY_BODY, "Authorization: Bearer wrong"),
]


def collect_streams(*arguments):
    """Return the description and count of each stream, and the number of routed requests."""
    with run_collector() as collector:
        env = collector.env | ONLY_METRICS | {"CARD_REFEREE_API_KEYS": "k1"}
        setup = "config.LAME_DUCK_SECONDS = 0"
        with run_observed_server(*arguments, setup=setup, env=env) as server:
            requests = FAST_REQUESTS + ROUTED_REQUESTS
            statuses = Counter(send_raw_request(server, request)[0] for request in requests)
            assert statuses == {200: len(FAST_REQUESTS) + 1, 422: 1, 400: 1, 401: 1}
            routed_count = server.log.count(ROUTED_MARKER)
    assert [*collector.payloads_by_path] == ["/v1/metrics"]
    streams = []
    for scope, metric in collector.list_histograms():
        instrument = (
            str(scope.scope),
            scope.schema_url,
            metric.name,
            metric.unit,
            metric.description,
        )
        for point in metric.histogram.data_points:
            assert 0 < point.min <= point.max < 20
            attributes = sorted(get_attributes(point).items())
            streams.append((instrument, [*point.explicit_bounds], attributes, point.count))
    return sorted(streams), routed_count


def test_fast_path_gives_same_metrics_as_application():
    expected, _ = collect_streams(WITHOUT_FAST_PATH)
    actual, routed_count = collect_streams("--access-log")  # Either option trusts a proxy's scheme.
    assert actual == expected
    assert routed_count == len(ROUTED_REQUESTS)
    health_check_count = 1
    assert sum(count for *_, count in actual) == health_check_count + routed_count + len(
        FAST_REQUESTS
    )


def test_fast_path_is_off_if_it_cannot_reproduce_metrics():
    with run_collector() as collector:
        # FastAPI then reports the method of a POST request as _OTHER.
        env = collector.env | ONLY_METRICS | {"OTEL_INSTRUMENTATION_HTTP_KNOWN_METHODS": "GET"}
        with run_server(env=env) as server:
            assert "The fast path is off, because it cannot reproduce the metrics" in server.log


def test_find_duration_histogram_detects_additional_instrument(monkeypatch):
    def record_body_size(telemetry, call=NativeTelemetry._instruments):
        meter = telemetry.config["meter_provider"].get_meter("fastapi")
        meter.create_histogram("http.server.request.body.size").record(2)
        return call(telemetry)

    assert asyncio.run(find_duration_histogram())
    monkeypatch.setattr(NativeTelemetry, "_instruments", record_body_size)
    assert asyncio.run(find_duration_histogram()) is None


@pytest.mark.parametrize("is_enabled", [True, False])
def test_telemetry_exports_route_and_status_only_when_enabled(is_enabled):
    with run_collector() as collector:
        env = collector.env | {"FASTAPI_OTEL_AUTO_CONFIGURE": str(is_enabled)}
        with run_server(env=env) as server:
            send_raw_request(server, build_raw_request())
            send_raw_request(server, build_raw_request(b"{}", path=f"{SHOWDOWN_PATH}/batch"))
            assert ("off, because tracing is enabled" in server.log) == is_enabled
    if not is_enabled:
        assert not collector.payloads_by_path
        return

    points = [
        point for _, metric in collector.list_histograms() for point in metric.histogram.data_points
    ]
    for records in (collector.list_spans(), points):
        actual = {
            (attributes.get("http.route"), attributes.get("http.response.status_code"))
            for attributes in map(get_attributes, records)
        }
        assert actual >= {(RANK_ONLY_PATH, 200), (f"{SHOWDOWN_PATH}/batch", 422)}
