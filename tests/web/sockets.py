"""Helpers for tests that use raw sockets."""

import json
import sys
from http.client import HTTPResponse

import pytest

from tests.utils.client import RANK_ONLY_PATH, build_raw_request
from tests.utils.server import is_healthy

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit and /proc")
INVALID_ITEMS_BATCH = build_raw_request(
    b'{"items":[%b]}' % b",".join([b"0"] * 10_000), path=f"{RANK_ONLY_PATH}/batch"
)


def read_response(connection):
    """Return the status and the parsed JSON body of the next response."""
    with HTTPResponse(connection) as response:
        response.begin()
        expected_content_type = (
            "application/json" if response.status == 200 else "application/problem+json"
        )
        assert response.headers["content-type"] == expected_content_type
        return response.status, json.loads(response.read())


def send_raw_request(server, raw_request):
    """Send the bytes on a new connection, and return the status and the parsed JSON body."""
    with server.connect() as connection:
        connection.sendall(raw_request)
        return read_response(connection)


def wait_until_read(server, tls=None):
    """Wait until the event loop has read all earlier input, by a request on a new connection."""
    assert is_healthy(server.port, "/healthz", tls)
