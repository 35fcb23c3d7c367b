"""Additions to FastAPI's OpenAPI document: problem schemas, the API key scheme and examples."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from fastapi import FastAPI

from ..rules.notation.objects import coerce_integer
from .api_keys import preload_api_keys
from .auth import requires_api_key
from .descriptions import API_KEY_NOTICE
from .problems import MEDIA_TYPE, make_unauthorized_error

Json = dict[str, Any]

_PACKAGE_DIRECTORY = Path(__file__).parents[1]
_INSTALLED_EXAMPLES, _CHECKOUT_EXAMPLES = (
    _PACKAGE_DIRECTORY / "examples",
    _PACKAGE_DIRECTORY.parent / "openapi-examples",
)
EXAMPLES_DIRECTORY = _INSTALLED_EXAMPLES if _INSTALLED_EXAMPLES.is_dir() else _CHECKOUT_EXAMPLES


def build_document(app: FastAPI) -> Json:
    """Return the OpenAPI document. FastAPI caches it, so each step here must be idempotent."""
    document = FastAPI.openapi(app)
    has_keys = bool(preload_api_keys(app))
    if has_keys:
        schemes = document["components"].setdefault("securitySchemes", {})
        schemes["key"] = {
            "type": "http",
            "scheme": "bearer",
            "description": "The API key, without `Bearer`.",
        }
        document["info"]["description"] = API_KEY_NOTICE + app.description
    for path, methods in document["paths"].items():
        for operation in methods.values():
            if has_keys and requires_api_key(path):
                _add_key_requirement(operation)
            _set_problem_schemas(operation)
    _restore_integer_bounds(document["components"])
    # Examples are added here, because FastAPI drops null values from a route's examples.
    for name, example in _load_examples():
        _add_example(document["paths"][example["path"]][example["method"].lower()], name, example)
    return document


def _restore_integer_bounds(node: object) -> None:
    """FastAPI converts bounds to floats, which are printed inexactly for the range of `seed`."""
    if isinstance(node, dict):
        for keyword in ("minimum", "maximum", "exclusiveMaximum"):
            if keyword in node:
                node[keyword] = coerce_integer(node[keyword])
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            _restore_integer_bounds(child)


def _set_problem_schemas(operation: Json) -> None:
    """Move the schema to the problem media type. FastAPI always lists it under the route's own."""
    for response in operation["responses"].values():
        if MEDIA_TYPE in response.get("content", {}):
            response["content"].pop("application/json", None)
            response["content"][MEDIA_TYPE]["schema"] = {"$ref": "#/components/schemas/Problem"}


def _add_key_requirement(operation: Json) -> None:
    """Require the API key in addition to any security scheme of the application's dependencies."""
    operation["security"] = [
        requirement | {"key": []} for requirement in operation.get("security", [{}])
    ]
    operation["responses"]["401"] = {
        "description": make_unauthorized_error().detail,
        "content": {MEDIA_TYPE: {}},
    }


@cache
def _load_examples() -> list[tuple[str, Json]]:
    files = sorted(EXAMPLES_DIRECTORY.glob("*/*.json"))
    return [(file.stem, json.loads(file.read_bytes())) for file in files]


def _add_example(operation: Json, name: str, example: Json) -> None:
    def attach_example(part: Json, value: object, **label: str) -> None:
        (media,) = part["content"].values()
        entry = {"summary": example["summary"], **label, "value": value}
        media.setdefault("examples", {})[name] = entry

    # Swagger UI does not link a response example to its request, so the description quotes it.
    request_text = example.get("raw_request") or json.dumps(
        example.get("request"), ensure_ascii=False
    )
    is_post = example["method"] == "POST"
    label = {"description": f"Example response for `{request_text}`"} if is_post else {}
    attach_example(operation["responses"][str(example["status"])], example["response"], **label)
    if example["status"] == 200 and "request" in example:
        attach_example(operation["requestBody"], example["request"])
