import gzip
import json
from datetime import date
from http import HTTPStatus
from itertools import permutations

import pytest
from fastapi import Depends, FastAPI, HTTPException
from fastapi.exceptions import RequestValidationError

from card_referee.main import create_app, router
from card_referee.services import compare
from card_referee.web import problems
from tests.utils.client import (
    FULL_HOUSE_PATH,
    ODDS_PATH,
    POST_PATHS,
    RANK_ONLY_PATH,
    SHOWDOWN_PATH,
    SUITED_PATH,
    VALID_REQUESTS,
    get_first_validation_error,
    post_json,
    send_request,
)


@pytest.mark.parametrize("path", POST_PATHS)
@pytest.mark.parametrize(
    ("body", "status"),
    [
        *((body, 400) for body in (b"", b"{", b"\xff\xfe{\0", b'{"a": "\xff"}', b"{} {}")),
        *((body, 400) for body in (b'{"a": "\\ud800"}', b'{"max_sum": NaN}')),
        pytest.param(b"[" * 100_000, 400, id="deep"),
        *((body, 422) for body in (b"null", b"[]", b'"x"', b"{}", b'{"max_sum": 1e999}')),
    ],
)
def test_post_rejects_invalid_body_with_exercise_fields(path, body, status):
    response = send_request("POST", path, content=body)
    problem = response.json()
    assert response.status_code == problem["status"] == status
    assert problem["errors"][0]["kind"] == {400: "malformed_json", 422: "invalid_field"}[status]
    assert problem.get("code") == (-2 if RANK_ONLY_PATH in path else None)
    assert problem.get("verdict") == ("Input Error!" if SUITED_PATH in path else None)


@pytest.mark.parametrize("path", POST_PATHS)
def test_post_rejects_compressed_body(path):
    body = json.dumps(VALID_REQUESTS[path]).encode()
    response = send_request(
        "POST", path, content=gzip.compress(body), headers={"content-encoding": "gzip"}
    )
    assert (response.status_code, response.json()["title"]) == (415, "Unsupported Media Type")
    assert "Content-Encoding" in response.json()["detail"]
    assert send_request(
        "POST", path, content=body, headers={"content-encoding": "identity"}
    ).is_success


@pytest.mark.parametrize("content_type", ["application/x-www-form-urlencoded", "text/plain", ""])
def test_post_parses_json_with_any_content_type_and_bom(content_type):
    body = json.dumps(VALID_REQUESTS[RANK_ONLY_PATH]).encode("utf-8-sig")
    response = send_request(
        "POST", RANK_ONLY_PATH, content=body, headers={"content-type": content_type}
    )
    assert response.json()["code"] == 1


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/<b>", 404),
        ("GET", "/assets/none", 404),
        ("GET", SUITED_PATH, 405),
        ("PUT", "/docs", 405),
    ],
)
def test_routing_error_returns_problem(method, path, status):
    response = send_request(method, path)
    assert response.headers["content-type"] == "application/problem+json"
    assert response.status_code == response.json()["status"] == status
    assert ("allow" in response.headers) == (status == 405)
    assert {404: "/docs", 405: "Allow"}[status] in response.json()["detail"]


@pytest.mark.parametrize(
    ("make_error", "status", "headers"),
    [
        (problems.make_invalid_http_error, 400, {}),
        (problems.make_disconnect_error, 400, {}),
        (
            problems.make_unauthorized_error,
            401,
            {"www-authenticate": 'Bearer realm="card-referee"'},
        ),
        (problems.make_timeout_error, 408, {"connection": "close"}),
        (problems.make_too_large_error, 413, {}),
        (problems.make_encoding_error, 415, {"accept-encoding": "identity"}),
        (problems.make_overloaded_error, 503, {"retry-after": "1"}),
        (problems.make_shutdown_error, 503, {"retry-after": "1"}),
    ],
)
def test_problem_error_has_status_and_headers(make_error, status, headers):
    response = make_error().to_response()
    problem = json.loads(response.body)
    assert problem.pop("detail")
    expected = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
    assert problem == expected | {"errors": []}
    del response.headers["content-length"]
    assert dict(response.headers) == headers | {"content-type": "application/problem+json"}


def create_rejecting_app(error):
    def reject_request():
        raise error

    return create_app([Depends(reject_request)])


@pytest.mark.parametrize(
    ("detail", "expected"),
    [
        ({"code": "banned"}, {"code": "banned"}),
        ({1: "one"}, {"1": "one"}),
        ([date(2020, 1, 2)], ["2020-01-02"]),
        (7, 7),
    ],
)
def test_http_exception_with_structured_detail_becomes_json_string(detail, expected):
    response = send_request("GET", "/v1/games", create_rejecting_app(HTTPException(403, detail)))
    assert (response.status_code, json.loads(response.json()["detail"])) == (403, expected)


@pytest.mark.parametrize("errors", [[], [{"msg": "Rejected"}], ["Rejected"]])
def test_validation_error_from_dependency_in_any_format_returns_422(errors):
    app = create_rejecting_app(RequestValidationError(errors))
    assert send_request("GET", "/v1/games", app).json()["status"] == 422


def test_http_exception_with_status_304_has_no_body():
    app = create_rejecting_app(HTTPException(304, headers={"etag": "1"}))
    response = send_request("GET", "/v1/games", app)
    assert (response.status_code, response.content, response.headers["etag"]) == (304, b"", "1")


def test_error_fields_do_not_depend_on_route_path():
    parent_app = FastAPI()
    route = next(route for route in router.routes if route.path == SUITED_PATH)
    parent_app.router.add_api_route(
        "/renamed", route.endpoint, methods=["POST"], route_class_override=type(route)
    )
    assert send_request("POST", "/renamed", parent_app, json={}).json()["verdict"] == "Input Error!"


@pytest.mark.parametrize(
    ("body", "detail"),
    [
        ("", "body: Invalid JSON: the body is empty."),
        ('{"a": 1,}', "body: Invalid JSON: trailing comma at line 1 column 9."),
        (b'{"a": "\xff"}', "body: Expected JSON in UTF-8, got an invalid byte at offset 7."),
        ("{", "body: Invalid JSON: EOF while parsing an object at line 1 column 1."),
        ("[]", "body: Expected a JSON object with the fields game, hands, "),
        ('{"game": 1, "game": 2}', "body: Duplicate key 'game' with different values."),
        (
            '{"game": "brag", "hands": ["KsKh7d"], "jokers": 1}',
            "jokers: Unknown field. The valid fields are game, hands, rules, board, challenger, "
            "dealer, lang, explain. This is a house rule, so put it inside `rules`.",
        ),
    ],
)
def test_post_returns_expected_error_detail(body, detail):
    assert send_request("POST", SHOWDOWN_PATH, content=body).json()["detail"].startswith(detail)


def test_unexpected_error_returns_problem_without_details(monkeypatch):
    monkeypatch.setattr(compare, "build_reason", lambda *_: {}["secret"])
    response = post_json(SUITED_PATH, **VALID_REQUESTS[SUITED_PATH])
    assert response.status_code == response.json()["status"] == 500
    assert "secret" not in response.text


DUPLICATE_RANK_CARDS = '[{"rank": "K", "rank": "Q", "suit": "h"}, "2s", "3s"]'


@pytest.mark.parametrize(
    ("path", "body", "pointer", "key"),
    [
        (RANK_ONLY_PATH, '{"player1": "KQ3", "player2": "3Q9", "player1": "234"}', "#", "player1"),
        (SUITED_PATH, f'{{"a": {DUPLICATE_RANK_CARDS}, "b": "As Ks Qs"}}', "#/a", "rank"),
        (
            SHOWDOWN_PATH,
            f'{{"game": "brag", "hands": [{DUPLICATE_RANK_CARDS}]}}',
            "#/hands/0",
            "rank",
        ),
        (
            ODDS_PATH,
            '{"game": "brag", "hand": "???", "rules": {"jokers": 1, "jokers": 2}}',
            "#/rules",
            "jokers",
        ),
        (
            ODDS_PATH,
            '{"game": "brag", "hand": "???", "opponents": [{"hand": "As??", "hand": "???"}]}',
            "#/opponents/0",
            "hand",
        ),
        (
            ODDS_PATH,
            '{"game": "brag", "hand": "???", "samples": 1, "samples": true}',
            "#",
            "samples",
        ),
        (SUITED_PATH, '{"a": [1, 1], "a": [1, true]}', "#", "a"),
    ],
)
def test_post_rejects_conflicting_duplicate_key(path, body, pointer, key):
    response = send_request("POST", path, content=body)
    assert get_first_validation_error(response) == ("invalid_field", pointer)
    assert f"Duplicate key '{key}'" in response.json()["detail"]


@pytest.mark.parametrize(
    ("key", "first", "second", "status"),
    [
        ("max_sum", "50", "50.0", 200),
        ("max_sum", "50", "5e1", 200),
        ("max_sum", "true", "1", 422),
        ("cards", '[{"rank": 5, "suit": "S"}]', '[{"suit": "S", "rank": 5.0}]', 200),
        ("cards", '[{"rank": 5, "suit": "S"}]', '[{"rank": 5, "suit": "H"}]', 422),
        ("cards", '[{"rank": 5, "suit": "S"}]', '[{"rank": 5, "suit": "S", "id": 1}]', 422),
        ("cards", '[{"rank": 4, "rank": 5, "suit": "S"}]', '[{"rank": 5, "suit": "S"}]', 422),
        ("cards", "[true]", "[1]", 422),
        ("cards", "[5]", "[5, 5]", 422),
        *(("cards", *values, 422) for values in permutations(['["5"]', '"5"', '{"5": 5}', "5"], 2)),
    ],
)
@pytest.mark.parametrize("content_type", ["application/json", "text/plain"])
def test_post_accepts_duplicate_key_with_equal_values(key, first, second, status, content_type):
    cards = '"cards": [], ' if key == "max_sum" else ""
    body = f'{{{cards}"{key}": {first}, "{key}": {second}}}'
    response = send_request(
        "POST", FULL_HOUSE_PATH, content=body, headers={"content-type": content_type}
    )
    assert response.status_code == status


def test_batch_duplicate_key_fails_only_its_item():
    item_template = '{"player1": "KQ3", "player2": "3Q9", "player1": "%s"}'
    body = f'{{"items": [{item_template % "234"}, {item_template % "KQ3"}]}}'
    invalid_result, valid_result = send_request(
        "POST", f"{RANK_ONLY_PATH}/batch", content=body
    ).json()["results"]
    assert (invalid_result["error"]["status"], valid_result["code"]) == (422, 1)


def test_post_reports_many_unknown_fields_as_one_error():
    unknown_fields = dict.fromkeys(map(str, range(5000)))
    (batch_result,) = post_json(f"{SUITED_PATH}/batch", items=[unknown_fields]).json()["results"]
    for problem in (
        send_request("POST", SUITED_PATH, json=unknown_fields).json(),
        batch_result["error"],
    ):
        (error,) = problem["errors"]
        assert error["detail"] == "Too many fields: got 5,000, mostly unknown."
