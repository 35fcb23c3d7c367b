"""Small versions of the `make soak` scenarios. They check ordering and memory, not duration."""

import random
import sys

import pytest

from tests.utils import load
from tests.utils.client import ODDS_PATH, SHOWDOWN_PATH
from tests.utils.server import build_serve_command, run_server

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def test_memory_budget_rejects_excess_non_reading_clients():
    with run_server(*build_serve_command(config__MEMORY_BUDGET_BYTES=24 * 2**20)) as server:
        initial_memory_mib = server.get_memory_mib()
        statuses, _ = load.send_batches_without_reading(server, client_count=8, items=3000)
        assert set(statuses) == {200, 503}
        assert server.get_memory_mib("VmHWM") - initial_memory_mib < 30
        load.measure_latency_seconds(server, *load.LOW_COST_REQUESTS["1,000-item batch"])


def test_flow_control_bounds_memory_of_pipelined_requests():
    with run_server() as server:
        initial_memory_mib = server.get_memory_mib()
        load.send_pipelines_without_reading(server, connections=3, megabytes=20)
        assert server.get_memory_mib("VmHWM") - initial_memory_mib < 15


def test_low_cost_requests_finish_before_batches_with_uncached_rules(server):
    rng = random.Random(1)
    batch = {"items": [load.make_random_rules_request(rng, 4) for _ in range(8000)]}
    with load.run_background_load(server, 3, load.SHOWDOWN_BATCH_PATH, [batch]) as status_counts:
        for name in ("comparison", "two-opponent odds", "1,000-item batch"):
            load.measure_latency_seconds(server, *load.LOW_COST_REQUESTS[name])
        assert not status_counts


def test_low_cost_requests_do_not_queue_behind_max_cost_odds(server):
    with load.run_background_load(
        server, 16, ODDS_PATH, [load.MAX_COST_ODDS_REQUEST]
    ) as status_counts:
        for name in (
            "comparison",
            "exact odds",
            "odds against five",
            "odds with a board card to come",
        ):
            load.measure_latency_seconds(server, *load.LOW_COST_REQUESTS[name])
        assert status_counts[200] < 4


def test_health_check_is_not_starved_by_showdowns_with_uncached_rules(server):
    rng = random.Random(2)
    bodies = [load.make_random_rules_request(rng) for _ in range(1000)]
    with load.run_background_load(server, 32, SHOWDOWN_PATH, bodies) as status_counts:
        for _ in range(10):
            previous_count = status_counts.total()
            load.measure_latency_seconds(server, "/healthz")
            assert status_counts.total() - previous_count < 20 * 32
    assert set(status_counts) == {200}
