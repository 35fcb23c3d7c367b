"""Apart from limits, errors and API keys, our route behaves like a stock `APIRoute`."""

import asyncio
import json
from functools import cache

import pytest
from fastapi import APIRouter, HTTPException
from pydantic import BaseModel

import card_referee as referee
from card_referee.main import router
from tests.utils.client import ODDS_PATH, SUITED_PATH, VALID_REQUESTS, create_client
from tests.web import parent_apps

BATCH_PATH = f"{SUITED_PATH}/batch"
SAMPLED_ODDS = {"game": "brag", "hand": "Ks Kh 7d", "opponents": 5, "seed": 1}
REQUESTS = {
    "valid": (SUITED_PATH, json.dumps(VALID_REQUESTS[SUITED_PATH])),
    "missing field": (SUITED_PATH, '{"a": "As Ks Qs"}'),
    "not an object": (SUITED_PATH, "[]"),
    "invalid card": (SUITED_PATH, '{"a": "As Ks Qs", "b": "Zz"}'),
    "duplicate key": (SUITED_PATH, '{"a": "AsKsQs", "b": [{"suit": "S", "suit": "H"}]}'),
    "batch": (BATCH_PATH, json.dumps({"items": [VALID_REQUESTS[SUITED_PATH]] * 3})),
    "large batch": (BATCH_PATH, json.dumps({"items": [VALID_REQUESTS[SUITED_PATH]] * 1000})),
    "invalid batch": (BATCH_PATH, '{"items": 1}'),
    "sampled odds": (ODDS_PATH, json.dumps(SAMPLED_ODDS)),
    "impossible odds": (ODDS_PATH, json.dumps(SAMPLED_ODDS | {"dead": "Ks"})),
}
baseline_router = APIRouter()
ROUTERS = {"referee": router, "stock": baseline_router}


class CompareBody(BaseModel):
    a: object
    b: object


class BatchBody(BaseModel):
    items: list[CompareBody]


def call_library(function, fields):
    try:
        return function(**fields)
    except referee.InputError:
        raise HTTPException(422) from None


@baseline_router.post(SUITED_PATH)
async def compare_hands(body: CompareBody) -> dict:
    return call_library(referee.compare_suited, dict(body))


@baseline_router.post(BATCH_PATH)
async def compare_batch(body: BatchBody) -> dict:
    return {"results": [await compare_hands(item) for item in body.items]}


@baseline_router.post(ODDS_PATH)
def calculate_odds(body: dict) -> dict:
    return call_library(referee.odds, body)


@cache  # Including a router takes ten times as long as a request.
def create_parent_app(make_app, router_name):
    recorded_calls = []
    parent_app = make_app(recorded_calls)
    parent_app.include_router(ROUTERS[router_name], prefix="/cards")
    return parent_app, recorded_calls


def send_to_parent_app(make_app, router_name, path, body):
    """Return what the parent application recorded, and the response."""
    parent_app, recorded_calls = create_parent_app(make_app, router_name)
    recorded_calls.clear()
    headers = {"content-type": "application/json"}
    pending_response = create_client(parent_app).post(
        f"/cards{path}", content=body, headers=headers
    )
    return recorded_calls, asyncio.run(asyncio.wait_for(pending_response, 10))


@pytest.mark.parametrize("make_app", parent_apps.APP_FACTORIES)
@pytest.mark.parametrize("name", REQUESTS)
def test_referee_route_matches_stock_api_route(make_app, name):
    path, body = REQUESTS[name]
    recorded_calls, actual = send_to_parent_app(make_app, "referee", path, body)
    expected_calls, expected = send_to_parent_app(make_app, "stock", path, body)
    assert (recorded_calls, actual.status_code) == (expected_calls, expected.status_code)
    for header in ("set-cookie", "content-encoding", "x-middleware"):
        assert actual.headers.get(header) == expected.headers.get(header)
    if expected.status_code == 422:
        assert actual.headers["content-type"] == "application/problem+json"
    elif expected.is_success:
        assert actual.json() == expected.json()
        if path != BATCH_PATH:  # A batch is streamed with any response class.
            assert len(actual.text) == len(expected.text)
    else:
        assert actual.text == expected.text


@pytest.mark.parametrize("body", ["{", '{"a": NaN}', '{"a": "AsKsQs", "a": "2s3s4s"}'])
@pytest.mark.parametrize(
    "make_app", [parent_apps.create_app_with_json_reader, parent_apps.create_app_with_transaction]
)
def test_referee_route_rejects_invalid_json_before_dependencies(make_app, body):
    recorded_calls, response = send_to_parent_app(make_app, "referee", SUITED_PATH, body)
    assert (recorded_calls, response.status_code) == ([], 422 if "2s" in body else 400)
