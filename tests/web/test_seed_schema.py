"""The OpenAPI schema of `seed` allows exactly the values that the service accepts and returns."""

import pytest
from jsonschema import Draft202012Validator, FormatChecker

from tests.utils.client import ODDS_PATH, send_request

SCHEMAS = send_request("GET", "/openapi.json").json()["components"]["schemas"]
# JSON Schema validators ignore OpenAPI's integer formats unless they are registered.
FORMAT_CHECKER = FormatChecker(formats=())
FORMAT_CHECKER.checks("int64")(lambda value: type(value) is not int or -(2**63) <= value < 2**63)
FORMAT_CHECKER.checks("uint64")(lambda value: type(value) is not int or 0 <= value < 2**64)


@pytest.mark.parametrize("format_checker", [None, FORMAT_CHECKER], ids=["no_formats", "formats"])
@pytest.mark.parametrize(
    ("seed", "expected"),
    [
        *((seed, True) for seed in (None, 0, 2**63 - 1, 2**63, 2**64 - 1)),
        *((seed, False) for seed in (-1, 2**64, 1.5, "1", True, [1])),
    ],
)
def test_seed_schema_matches_service(seed, expected, format_checker):
    body = {"game": "brag", "hand": "???", "opponents": 2, "samples": 1, "seed": seed}
    response = send_request("POST", ODDS_PATH, json=body)
    assert response.status_code == (200 if expected else 422)
    if expected and seed is not None:
        assert response.json()["seed"] == seed
    for schema_name in ("OddsRequest", "OddsAnswer"):
        schema = SCHEMAS[schema_name]["properties"]["seed"]
        actual = Draft202012Validator(schema, format_checker=format_checker).is_valid(seed)
        assert actual == expected


def test_seed_schema_has_exact_decimal_bound():
    assert f'"exclusiveMaximum":{2**64}' in send_request("GET", "/openapi.json").text
