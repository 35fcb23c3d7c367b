"""The request and response models of the batch endpoints."""

from typing import Annotated, TypedDict

from pydantic import Field, GetCoreSchemaHandler, GetJsonSchemaHandler, GetPydanticSchema
from pydantic.json_schema import JsonSchemaValue
from pydantic_core.core_schema import CoreSchema, no_info_plain_validator_function

from ..services.compare import RankOnlyAnswer, RankOnlyRequest, SuitedAnswer, SuitedRequest
from ..services.full_house import FullHouseAnswer, FullHouseRequest
from ..services.request_model import RequestModel
from ..services.showdown import ShowdownAnswer, ShowdownRequest
from . import config
from .problems import Problem


class FailedItem(TypedDict):
    """An invalid item's index, from 0, and the problem details from the single endpoint."""

    index: int
    error: Problem


def _build_unvalidated_schema(model: type, handler: GetCoreSchemaHandler) -> CoreSchema:
    """Return a schema that accepts any item, but is documented as `model`.

    `Batch` validates each item separately, so that an invalid item does not affect the others.
    SkipValidation would copy the model into the OpenAPI document, instead of referring to it.
    """
    model_schema = handler.generate_schema(model)
    return no_info_plain_validator_function(
        lambda item: item, json_schema_input_schema=model_schema
    )


_UNVALIDATED = GetPydanticSchema(_build_unvalidated_schema)
_ITEMS_FIELD = Field(
    max_length=config.MAX_BATCH_ITEM_COUNT,
    description="The request bodies, as for the single endpoint.",
)
_RESULTS_FIELD = Field(description="One result for each item, in the same order.")


class RankOnlyBatchRequest(RequestModel):
    items: Annotated[list[Annotated[RankOnlyRequest, _UNVALIDATED]], _ITEMS_FIELD]


class RankOnlyBatchAnswer(TypedDict):
    results: Annotated[list[RankOnlyAnswer | FailedItem], _RESULTS_FIELD]


class SuitedBatchRequest(RequestModel):
    items: Annotated[list[Annotated[SuitedRequest, _UNVALIDATED]], _ITEMS_FIELD]


class SuitedBatchAnswer(TypedDict):
    results: Annotated[list[SuitedAnswer | FailedItem], _RESULTS_FIELD]


class FullHouseBatchRequest(RequestModel):
    items: Annotated[list[Annotated[FullHouseRequest, _UNVALIDATED]], _ITEMS_FIELD]


class FullHouseBatchAnswer(TypedDict):
    results: Annotated[list[FullHouseAnswer | FailedItem], _RESULTS_FIELD]


class ShowdownBatchRequest(RequestModel):
    items: Annotated[list[Annotated[ShowdownRequest, _UNVALIDATED]], _ITEMS_FIELD]


def _add_nullable_hands_property(
    union_schema: CoreSchema, handler: GetJsonSchemaHandler
) -> JsonSchemaValue:
    """Return the JSON schema of `union_schema`, with `hands` declared nullable.

    The typescript-fetch generator merges the members of a union. Without this declaration, its
    client would read `hands` from a `FailedItem`.
    """
    schema = handler(union_schema)
    hands = handler.resolve_ref_schema(schema["anyOf"][0])["properties"]["hands"]
    return schema | {"properties": {"hands": {"anyOf": [hands, {"type": "null"}]}}}


_ShowdownResult = Annotated[
    ShowdownAnswer | FailedItem,
    GetPydanticSchema(get_pydantic_json_schema=_add_nullable_hands_property),
]


class ShowdownBatchAnswer(TypedDict):
    results: Annotated[list[_ShowdownResult], _RESULTS_FIELD]
