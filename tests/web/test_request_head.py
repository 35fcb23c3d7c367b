"""Tests of the fast path's cache of parsed request heads."""

import tracemalloc

import pytest

from card_referee.web.request_head import HeadParser
from tests.utils.client import RANK_ONLY_PATH, build_request_head


def make_parser(key):
    return HeadParser([RANK_ONLY_PATH.encode()], [key], has_cors=False)


def build_head(*headers):
    return build_request_head("Content-Length: 9", "Authorization: Bearer k1", *headers)


def test_parse_head_parses_each_distinct_head_once():
    parser = make_parser(b"k1")
    head = parser.parse_head(build_head())
    assert head.body_length == 9
    assert parser.parse_head(build_head()) is head


def test_parse_head_does_not_share_cache_between_keys():
    assert make_parser(b"k1").parse_head(build_head())
    assert make_parser(b"k2").parse_head(build_head()) is None


@pytest.mark.parametrize(("header_count", "header_length"), [(1, 3900), (4, 15_000)])
def test_parse_head_uses_bounded_memory_for_distinct_heads(header_count, header_length):
    parser = make_parser(b"k1")
    tracemalloc.start()
    for index in range(2000):
        assert parser.parse_head(build_head(*[f"X: {index:0{header_length}}"] * header_count))
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < 3 * 2**20
