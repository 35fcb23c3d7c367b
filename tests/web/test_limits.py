import asyncio
import gc
import json
import threading
import tracemalloc
from itertools import islice
from unittest.mock import Mock

import jiter
import pytest
from fastapi.testclient import TestClient

import card_referee as referee
from card_referee.main import app, create_app
from card_referee.services import compare
from card_referee.services.odds import precompute_scores
from card_referee.web import capacity, config, odds_scheduler
from tests.utils import load, reference
from tests.utils.client import (
    ODDS_PATH,
    SUITED_PATH,
    VALID_REQUESTS,
    add_http_middleware,
    create_client,
    send_request,
)

SUITED_BODY = VALID_REQUESTS[SUITED_PATH]
HIGH_COST_ODDS_BODY = {"game": "brag", "hand": "Ks Kh 7d", "opponents": 16, "samples": 100_000}


async def stream_in_chunks(content):
    for start in range(0, len(content), 50_000):
        await asyncio.sleep(0)
        yield content[start : start + 50_000]


@pytest.fixture(autouse=True)
def shorten_time_slice(monkeypatch):
    """Make a batch span many time slices, even on a fast machine."""
    monkeypatch.setattr(config, "BATCH_TIME_SLICE_SECONDS", 0.0003)


def post_with_reserved_memory(reserved_bytes, path, app=app, **options):
    """POST with `reserved_bytes` already reserved, and assert that no reservation leaks."""

    async def post():
        capacity.get_capacity().reserved_bytes = reserved_bytes
        response = await create_client(app).post(path, **options)
        assert capacity.get_capacity().reserved_bytes == reserved_bytes
        return response

    return asyncio.run(post())


@pytest.mark.parametrize("make_content", [bytes, stream_in_chunks])
@pytest.mark.parametrize(
    ("byte_count", "expected_status"), [(2 * 2**20, 200), (2 * 2**20 + 1, 413)]
)
def test_body_size_limit_is_2_mib(make_content, byte_count, expected_status):
    content = json.dumps(SUITED_BODY).encode().rjust(byte_count)
    response = post_with_reserved_memory(0, SUITED_PATH, content=make_content(content))
    assert response.status_code == expected_status


@pytest.mark.parametrize("middleware_count", [0, 2], ids=["no middleware", "with middleware"])
@pytest.mark.parametrize("chunk_count", [1, 1000], ids=["stalled", "slow"])
def test_body_timeout_returns_408(monkeypatch, chunk_count, middleware_count):
    async def stream_slowly():
        for _ in range(chunk_count):
            yield b" "
            await asyncio.sleep(0.01)
        await asyncio.Event().wait()

    monkeypatch.setattr(config, "BODY_TIMEOUT_SECONDS", 0.05)
    wrapped_app = add_http_middleware(create_app(), middleware_count)
    response = send_request("POST", SUITED_PATH, wrapped_app, content=stream_slowly())
    assert response.json()["status"] == 408


@pytest.mark.parametrize("make_content", [bytes, stream_in_chunks])
def test_memory_budget_rejects_only_bodies_that_do_not_fit(make_content):
    def post(content):
        return post_with_reserved_memory(
            config.MEMORY_BUDGET_BYTES - 192 * 1024, SUITED_PATH, content=make_content(content)
        )

    response = post(b" " * 100_000)
    assert (response.status_code, response.headers["retry-after"]) == (503, "1")
    assert post(b"[0]," * 5000).status_code == 503  # The parsed size exceeds the budget.
    assert post(json.dumps(SUITED_BODY).encode().rjust(90_000)).is_success


@pytest.mark.parametrize("path", [SUITED_PATH, ODDS_PATH, f"{SUITED_PATH}/batch"])
def test_rejected_body_is_freed_without_garbage_collection(path):
    field = {SUITED_PATH: "a", ODDS_PATH: "dead"}.get(path, "items")
    body = json.dumps({field: [[]] * 100_000})
    send_request("POST", path, content=body)
    gc.disable()
    tracemalloc.start()
    try:
        assert send_request("POST", path, content=body).status_code == 422
        retained_bytes, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()
    assert retained_bytes < peak_bytes / 3


@pytest.mark.parametrize("item_count", [1, 1000])
@pytest.mark.parametrize(
    "content_type", ["application/json", "application/x-www-form-urlencoded", "text/plain"]
)
def test_body_is_parsed_once_with_any_content_type(monkeypatch, content_type, item_count):
    monkeypatch.setattr(jiter, "from_json", from_json := Mock(wraps=jiter.from_json))
    body, headers = (
        json.dumps({"items": [SUITED_BODY] * item_count}),
        {"content-type": content_type},
    )
    response = send_request("POST", f"{SUITED_PATH}/batch", content=body, headers=headers)
    assert (len(response.json()["results"]), from_json.call_count) == (item_count, 1)


def test_schedule_odds_bounds_high_cost_queue_without_blocking_low_cost_requests(monkeypatch):
    async def send_concurrent_requests():
        high_cost_tasks = [
            asyncio.create_task(create_client().post(ODDS_PATH, json=HIGH_COST_ODDS_BODY))
            for _ in range(7)
        ]
        await asyncio.wait(high_cost_tasks, return_when=asyncio.FIRST_COMPLETED)
        low_cost_response = await create_client().post(
            ODDS_PATH, json=HIGH_COST_ODDS_BODY | {"samples": 100}
        )
        responses = await asyncio.gather(*high_cost_tasks)
        return low_cost_response.status_code, sorted(response.status_code for response in responses)

    # Each job counts as 2.5 s, so the sixth would wait for more than 10 s.
    monkeypatch.setattr(config, "MIN_ODDS_JOB_SECONDS", 2.5)
    assert asyncio.run(send_concurrent_requests()) == (200, [200] * 5 + [503] * 2)


@pytest.fixture
def finish_jobs(monkeypatch):
    """Make each odds job block its thread until the returned event is set."""
    event = threading.Event()
    monkeypatch.setattr(odds_scheduler, "calculate_odds", lambda *_: event.wait(10) and result)
    result = referee.odds("brag", "Ks Kh 7d")
    yield event
    event.set()


async def send_odds_requests(body, request_count, rejected_count, finish_jobs):
    """Release the jobs only after `rejected_count` responses. Return the sorted statuses."""
    tasks = [
        asyncio.create_task(create_client().post(ODDS_PATH, json=body))
        for _ in range(request_count)
    ]
    async with asyncio.timeout(8):
        for task in islice(asyncio.as_completed(tasks), rejected_count):
            assert (await task).headers["retry-after"] == "1"
    finish_jobs.set()
    return sorted(response.status_code for response in await asyncio.gather(*tasks))


@pytest.mark.parametrize(
    ("body", "accepted_count"),
    [
        pytest.param(load.MAX_COST_ODDS_REQUEST | {"samples": 200_000}, 10, id="about 1 s each"),
        pytest.param(
            HIGH_COST_ODDS_BODY | {"opponents": [{"at_least": "pair"}] * 9, "samples": 200_000},
            6,
            id="up to 2 s each",
        ),
    ],
)
def test_schedule_odds_rejects_wait_over_ten_seconds(finish_jobs, body, accepted_count):
    rejected_count = 20 - accepted_count
    actual = asyncio.run(send_odds_requests(body, 20, rejected_count, finish_jobs))
    assert actual == [200] * accepted_count + [503] * rejected_count


def test_schedule_odds_rejects_request_after_queue_timeout(monkeypatch, finish_jobs):
    monkeypatch.setattr(config, "ODDS_QUEUE_TIMEOUT_SECONDS", 0.5)
    statuses = asyncio.run(send_odds_requests(HIGH_COST_ODDS_BODY, 4, 2, finish_jobs))
    assert statuses == [200, 200, 503, 503]


@pytest.fixture
def get_queues_used(monkeypatch):
    """Return a function that sends an odds request, and returns the queues that it used."""
    queue_names, acquire_thread = [], capacity.JobQueue.acquire_thread

    def spy_acquire_thread(queue, *arguments):
        is_low_cost = queue is capacity.get_capacity().low_cost_queue
        queue_names.append("low_cost" if is_low_cost else "high_cost")
        return acquire_thread(queue, *arguments)

    def send_odds_request(**fields):
        queue_names.clear()
        assert send_request(
            "POST", ODDS_PATH, json={"game": "brag", "hand": "Ks Kh 7d"} | fields
        ).is_success
        return queue_names

    monkeypatch.setattr(capacity.JobQueue, "acquire_thread", spy_acquire_thread)
    precompute_scores()
    return send_odds_request


def test_schedule_odds_selects_queue_by_cost(get_queues_used):
    for game in reference.GAMES.keys() - {"best_of_four"}:
        assert get_queues_used(game=game, opponents=2) == []
    board = {"rules": {"from_board": 1, "wild_ranks": "2 9 J"}, "opponents": ["2c3c4d"]}
    # The first request costs more, because the scores for these rules are not cached yet.
    assert get_queues_used(**board, board="9s ?") == ["low_cost"]
    assert get_queues_used(**board, board="9s ?") == []
    assert get_queues_used(opponents=5) == ["low_cost"]
    assert get_queues_used(opponents=5, samples=1) == ["low_cost"]
    assert get_queues_used(opponents=[{"at_least": "pair"}] * 5) == ["low_cost"]
    assert get_queues_used(hand="???") == ["low_cost"]
    assert get_queues_used(**HIGH_COST_ODDS_BODY) == ["high_cost"]


def test_low_acceptance_rate_retries_with_high_cost_queue(get_queues_used):
    low_acceptance_fields = {"opponents": [{"at_least": "pair"}] * 9, "samples": 2000, "seed": 1}
    assert get_queues_used(**low_acceptance_fields) == ["low_cost", "high_cost"]
    body = {"game": "brag", "hand": "Ks Kh 7d"} | low_acceptance_fields
    assert send_request("POST", ODDS_PATH, json=body).json() == referee.odds(**body)


def test_app_supports_multiple_event_loops():
    """Used without `with`, a TestClient starts a loop for each request."""
    requests = [
        (ODDS_PATH, HIGH_COST_ODDS_BODY | {"samples": 5000}),
        (f"{SUITED_PATH}/batch", {"items": [SUITED_BODY] * 300}),
    ]
    shared_client, statuses = TestClient(create_app()), []

    def send_requests():
        statuses.extend(
            shared_client.post(path, json=body).status_code for path, body in requests * 5
        )

    threads = [threading.Thread(target=send_requests, daemon=True) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(15)
    assert statuses == [200] * 40


async def send_and_disconnect(path, body, http_version="1.1", app=app):
    messages = [{"type": "http.request", "body": json.dumps(body).encode()}]

    async def receive():
        return messages.pop() if messages else {"type": "http.disconnect"}

    async def send(message):
        await asyncio.sleep(0)

    scope = {"type": "http", "http_version": http_version, "method": "POST", "path": path}
    await app(scope | {"headers": [], "query_string": b""}, receive, send)


@pytest.mark.parametrize("http_version", ["1.1", "1.0"])
def test_batch_stops_on_client_disconnect(monkeypatch, http_version):
    recorded_calls = []
    monkeypatch.setattr(compare, "build_reason", lambda *_: recorded_calls.append(1))
    asyncio.run(
        send_and_disconnect(f"{SUITED_PATH}/batch", {"items": [SUITED_BODY] * 10_000}, http_version)
    )
    assert len(recorded_calls) < 3000
    assert send_request(
        "POST", f"{SUITED_PATH}/batch", json={"items": [SUITED_BODY] * 10_000}
    ).is_success
    assert len(recorded_calls) >= 10_000


@pytest.mark.parametrize(("items", "expected_status"), [([0] * 100, 200), ([0] * 5000, 503)])
def test_batch_reserves_memory_for_buffered_http_1_0_response(monkeypatch, items, expected_status):
    async def http_1_0_app(scope, receive, send):
        await app(scope | {"http_version": "1.0"}, receive, send)

    def post(reserved_bytes):
        return post_with_reserved_memory(
            reserved_bytes, f"{SUITED_PATH}/batch", http_1_0_app, json={"items": items}
        )

    assert post(config.MEMORY_BUDGET_BYTES - 2**19).status_code == expected_status
    assert post(0).is_success


@pytest.mark.parametrize("middleware_count", [0, 2], ids=["no middleware", "with middleware"])
def test_schedule_odds_cancels_queued_requests_on_client_disconnect(monkeypatch, middleware_count):
    async def send_concurrent_requests():
        running_tasks = [
            asyncio.create_task(create_client(app).post(ODDS_PATH, json=HIGH_COST_ODDS_BODY))
            for _ in range(2)
        ]
        await asyncio.to_thread(both_started.wait, 10)
        disconnecting_requests = [
            send_and_disconnect(ODDS_PATH, HIGH_COST_ODDS_BODY, app=app) for _ in range(16)
        ]
        await asyncio.wait_for(asyncio.gather(*disconnecting_requests), 10)
        may_finish.set()
        return [response.status_code for response in await asyncio.gather(*running_tasks)]

    def calculate_odds(body, max_cost):
        started_bodies.append(body)
        both_started.wait(10)
        may_finish.wait(11)
        return referee.odds("brag", "Ks Kh 7d")

    app = add_http_middleware(create_app(), middleware_count)
    started_bodies = []
    may_finish = threading.Event()
    both_started = threading.Barrier(3)
    monkeypatch.setattr(odds_scheduler, "calculate_odds", calculate_odds)
    assert (asyncio.run(send_concurrent_requests()), len(started_bodies)) == ([200, 200], 2)


@pytest.mark.parametrize(
    ("path", "high_cost_body"),
    [(ODDS_PATH, HIGH_COST_ODDS_BODY), (f"{SUITED_PATH}/batch", {"items": [SUITED_BODY] * 10_000})],
)
def test_low_cost_requests_complete_during_high_cost_request(path, high_cost_body):
    async def count_concurrent_responses():
        high_cost_task = asyncio.create_task(create_client().post(path, json=high_cost_body))
        success_count = 0
        while not high_cost_task.done():
            await asyncio.sleep(0)
            response = await create_client().post(SUITED_PATH, json=SUITED_BODY)
            success_count += response.status_code == 200
        return high_cost_task.result().status_code, success_count

    status, success_count = asyncio.run(count_concurrent_responses())
    assert status == 200
    assert success_count > 8
