import json
import re
from importlib.metadata import version

import jsonschema
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from starlette.routing import Mount

from card_referee.main import create_app
from card_referee.web import openapi
from tests.utils import reference
from tests.utils.client import (
    EXAMPLES,
    FULL_HOUSE_PATH,
    ODDS_PATH,
    POST_PATHS,
    RANK_ONLY_PATH,
    SHOWDOWN_PATH,
    SUITED_PATH,
    replay_example,
    send_request,
)

DOCUMENT = send_request("GET", "/openapi.json").json()
SCHEMAS = DOCUMENT["components"]["schemas"]
ODDS_SCHEMA_NAMES = "OddsAnswer", "BreakdownRow"


def assert_documented(spec, name, value):
    (media,) = spec["content"].values()
    assert media["examples"][name]["value"] == value
    jsonschema.validate(value, media["schema"] | {"components": DOCUMENT["components"]})


@pytest.mark.parametrize("name", EXAMPLES)
def test_example_replays_and_is_documented(name):
    example, example_name = EXAMPLES[name], name.partition("/")[2]
    response = replay_example(send_request, example)
    assert (response.status_code, response.json()) == (example["status"], example["response"])

    operation = DOCUMENT["paths"][example["path"]][example["method"].lower()]
    documented = operation["responses"][str(example["status"])]
    assert list(documented["content"]) == [response.headers["content-type"]]
    assert_documented(documented, example_name, example["response"])
    if example["status"] == 200 and example["method"] == "POST":
        assert_documented(operation["requestBody"], example_name, example["request"])


def test_examples_cover_every_endpoint_and_error_kind():
    assert {example["path"] for example in EXAMPLES.values()} == set(DOCUMENT["paths"])
    kinds = {error["kind"] for e in EXAMPLES.values() for error in e["response"].get("errors", [])}
    assert kinds == set(DOCUMENT["components"]["schemas"]["Fault"]["enum"])


def test_openapi_lists_main_endpoints_first_with_stable_operation_ids():
    assert list(DOCUMENT["paths"])[:3] == [RANK_ONLY_PATH, SUITED_PATH, FULL_HOUSE_PATH]
    batchable_operations = [
        "compare_rank_only",
        "compare_suited",
        "find_full_house",
        "judge_showdown",
    ]
    expected = [
        *batchable_operations,
        "calculate_odds",
        "list_games",
        *(f"{n}_batch" for n in batchable_operations),
        "check_health",
    ]
    assert [op["operationId"] for p in DOCUMENT["paths"].values() for op in p.values()] == expected


def test_openapi_has_unique_summary_and_description_for_each_endpoint():
    operations = [op for methods in DOCUMENT["paths"].values() for op in methods.values()]
    assert all(operation["description"] and len(operation["tags"]) == 1 for operation in operations)
    assert len({operation["summary"] for operation in operations}) == len(operations)
    assert DOCUMENT["info"]["version"] == version("card-referee")


@pytest.mark.parametrize("path", POST_PATHS)
def test_openapi_lists_error_responses_as_problems(path):
    _, *errors = DOCUMENT["paths"][path]["post"]["responses"].items()
    assert [status for status, _ in errors] == ["400", "408", "413", "415", "422", "503"]
    for _, error_response in errors:
        schema = error_response["content"]["application/problem+json"]["schema"]
        assert schema == {"$ref": "#/components/schemas/Problem"}


def iter_subschemas(schema):
    yield schema
    subschemas = [
        *schema.get("properties", {}).values(),
        *schema.get("anyOf", []),
        schema.get("items"),
    ]
    for spec in filter(None, subschemas):
        yield from iter_subschemas(spec)


@pytest.mark.parametrize("name", SCHEMAS)
def test_schema_has_known_keywords_and_complete_descriptions(name):
    jsonschema.Draft202012Validator.check_schema(SCHEMAS[name])
    for spec in iter_subschemas(SCHEMAS[name]):
        assert spec.keys() - jsonschema.Draft202012Validator.VALIDATORS <= {"title", "description"}
        if "description" in spec:
            assert re.fullmatch(r"[A-Z\d`].*[a-z].*\.", spec["description"], re.DOTALL)


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        *((name, "deals win tie lose equity standard_error") for name in ODDS_SCHEMA_NAMES),
        ("Problem", "code verdict detail errors"),
        ("SuitedBatchRequest", "items"),
        ("SuitedBatchAnswer", "results"),
        ("SuitedRequest", "a b tie_break lang"),
    ],
)
def test_schema_keeps_field_descriptions(name, fields):
    schemas = SCHEMAS[name]["properties"]
    assert [field for field in fields.split() if "description" not in schemas[field]] == []


@pytest.mark.parametrize(
    "prefix",
    [
        "- `wild_cards`: ",
        "- `deck` (`shared`, `per_player`): ",
        "- `lowball` (true or false): ",
        "- `hand_size` (1 to 5): ",
    ],
)
def test_description_lists_values_and_meaning_of_setting(prefix):
    description = SCHEMAS["Rules"]["properties"][prefix.split("`")[1]]["description"]
    expected = f"\n{prefix}{' '.join(description.split())}\n"
    assert expected in DOCUMENT["paths"][SHOWDOWN_PATH]["post"]["description"]


def test_openapi_references_every_schema():
    referenced_schemas = set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(DOCUMENT)))
    assert referenced_schemas == set(SCHEMAS)
    items = SCHEMAS["SuitedBatchRequest"]["properties"]["items"]["items"]
    assert items["$ref"] == "#/components/schemas/SuitedRequest"


@pytest.mark.parametrize("path", POST_PATHS)
def test_first_example_has_only_required_fields_and_responses_quote_requests(path):
    operation = DOCUMENT["paths"][path]["post"]
    request = operation["requestBody"]["content"]["application/json"]
    schema = SCHEMAS[request["schema"]["$ref"].rpartition("/")[2]]
    assert list(next(iter(request["examples"].values()))["value"]) == schema["required"]
    for name, response_example in operation["responses"]["200"]["content"]["application/json"][
        "examples"
    ].items():
        assert (
            json.loads(response_example["description"].split("`")[1])
            == request["examples"][name]["value"]
        )


def test_examples_cover_every_game():
    assert {e.get("request", {}).get("game") for e in EXAMPLES.values()} >= set(reference.GAMES)


@pytest.mark.parametrize(
    ("path", "models"),
    [(SHOWDOWN_PATH, ["ShowdownRequest"]), (ODDS_PATH, ["OddsRequest", "Opponent"])],
)
def test_description_names_every_field_game_and_setting(path, models):
    fields = [field for model in models for field in SCHEMAS[model]["properties"]]
    settings = SCHEMAS["Rules"]["properties"]
    values = [value for setting in settings.values() for value in setting.get("enum", [])]
    description = DOCUMENT["paths"][path]["post"]["description"]
    assert [
        name
        for name in [*fields, *reference.GAMES, *settings, *values]
        if f"`{name}`" not in description
    ] == []


def test_schema_fields_have_no_default():
    fields = [field for model in SCHEMAS.values() for field in model.get("properties", {}).values()]
    assert len(fields) > 100
    assert [field for field in fields if "default" in field] == []


def test_schema_declares_64_bit_counts_and_seeds():
    property_maps = [SCHEMAS[name]["properties"] for name in ODDS_SCHEMA_NAMES]
    fields = [
        properties[name] for properties in property_maps for name in ("deals", "win", "tie", "lose")
    ]
    fields += [
        SCHEMAS[name]["properties"]["seed"]["anyOf"][0]["oneOf"][0]
        for name in ("OddsAnswer", "OddsRequest")
    ]
    assert {field["format"] for field in fields} == {"int64"}


def test_openapi_server_url_follows_forwarded_headers():
    assert DOCUMENT["servers"][0]["url"] == "http://localhost"
    proxied = {"x-forwarded-proto": "https", "x-forwarded-prefix": "/cards/", "host": "a.example"}
    servers = send_request("GET", "/openapi.json", headers=proxied).json()["servers"]
    assert servers == [
        {"url": "https://a.example/cards", "description": "The URL of this service"},
        {"url": ".", "description": "Relative to this document"},
    ]


@pytest.mark.parametrize(
    ("root_path", "prefix", "mount_path", "expected_path"),
    [
        ("/r", "/r", "", "/r"),
        ("/r", "/r/", "/cards", "/r/cards"),
        ("/r", "/edge/r", "", "/edge/r"),
        ("/r", "/edge", "", "/edge/r"),
        ("", "/r", "/r", "/r/r"),
    ],
)
def test_openapi_server_url_has_root_path_once(root_path, prefix, mount_path, expected_path):
    app = FastAPI(routes=[Mount(mount_path, create_app())]) if mount_path else create_app()
    response = TestClient(app, root_path=root_path).get(
        f"{root_path}{mount_path}/openapi.json", headers={"x-forwarded-prefix": prefix}
    )
    assert response.json()["servers"][0]["url"] == f"http://testserver{expected_path}"


def test_openapi_recovers_after_build_failure(monkeypatch):
    app = create_app()
    with monkeypatch.context() as patch:
        patch.setattr(openapi, "_add_example", lambda *_: 1 / 0)
        assert send_request("GET", "/openapi.json", app).status_code == 500
    assert send_request("GET", "/openapi.json", app).json() == DOCUMENT


@pytest.mark.parametrize("path", ["/", "/docs/", "/docs"])
def test_docs_page_has_no_external_link(path):
    response = send_request("GET", path, follow_redirects=True)
    assert (response.url.path, response.status_code) == ("/docs", 200)
    assert "://" not in response.text
