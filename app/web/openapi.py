"""Additions to FastAPI's OpenAPI document: the API key scheme and the examples."""

import json
from functools import cache
from typing import Any

from fastapi import APIRouter, Depends, FastAPI
from fastapi.encoders import jsonable_encoder
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer

from ..example_files import EXAMPLES_DIRECTORY
from ..rules.notation.objects import coerce_integer
from .api_keys import preload_api_keys
from .auth import requires_api_key
from .descriptions import API_KEY_NOTICE
from .problems import MEDIA_TYPE, describe_responses, make_unauthorized_error

Json = dict[str, Any]

# This only documents the scheme. `RefereeRoute` checks the key, before it reads the body.
_KEY_SCHEME = HTTPBearer(
    scheme_name="key", description="The API key, without `Bearer`.", auto_error=False
)


def declare_api_key(router: APIRouter) -> None:
    """Add the key scheme and the 401 to the document of any application that includes `router`."""
    for route in router.routes:
        assert isinstance(route, APIRoute)
        route.responses = route.responses | describe_responses(make_unauthorized_error())
        # Only a dependency can define a scheme, but it would slow down the POST routes.
        if route.body_field:
            route.openapi_extra = {"security": [{_KEY_SCHEME.scheme_name: []}]}
        else:
            route.dependencies.append(Depends(_KEY_SCHEME))


def build_document(app: FastAPI) -> Json:
    """Return the OpenAPI document. FastAPI caches it, so each step here must be idempotent."""
    document = FastAPI.openapi(app)
    if preload_api_keys(app):
        _add_key_requirements(document)
        document["info"]["description"] = API_KEY_NOTICE + app.description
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


def _add_key_requirements(document: Json) -> None:
    """Cover what `declare_api_key` cannot: keys that are set after import, and a user's routes.

    FastAPI also lists schemes as alternatives, but the key is required in addition to the others.
    """
    schemes = document["components"].setdefault("securitySchemes", {})
    schemes[_KEY_SCHEME.scheme_name] = jsonable_encoder(_KEY_SCHEME.model, exclude_none=True)
    key_requirement: Json = {_KEY_SCHEME.scheme_name: []}
    problem = document["paths"]["/v1/showdown"]["post"]["responses"]["422"]["content"][MEDIA_TYPE]
    for path in filter(requires_api_key, document["paths"]):
        for operation in document["paths"][path].values():
            others = [item for item in operation.get("security", []) if item != key_requirement]
            operation["security"] = [item | key_requirement for item in others or [{}]]
            operation["responses"]["401"] = {
                "description": make_unauthorized_error().detail,
                "content": {MEDIA_TYPE: {"schema": problem["schema"]}},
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
