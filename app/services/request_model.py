"""The base class and configuration of all request models."""

from typing import cast

from pydantic import BaseModel, ConfigDict, model_validator
from pydantic.config import JsonDict

from ..rules.errors import RuleError
from .json_parser import ParsedBody

_MAX_FIELD_COUNT = 1000


def _drop_defaults(schema: JsonDict) -> None:
    """Remove `default` from each property of the JSON schema.

    Some client generators treat a field with a default as required, or generate code that does
    not compile. The field descriptions state the defaults instead.
    """
    for field in cast(dict[str, JsonDict], schema["properties"]).values():
        field.pop("default", None)


REQUEST_CONFIG = ConfigDict(
    extra="forbid", use_attribute_docstrings=True, json_schema_extra=_drop_defaults
)


def validate_object(data: object) -> object:
    """Reject a duplicate key, or so many fields that reporting each would be expensive."""
    # A DuplicateKeyObject raises its own error from keys().
    if isinstance(data, dict) and len(data.keys()) > _MAX_FIELD_COUNT:
        raise RuleError("invalid_field", f"Too many fields: got {len(data):,}, mostly unknown.")
    return data


class RequestModel(BaseModel):
    model_config = REQUEST_CONFIG

    @model_validator(mode="before")
    @staticmethod
    def _validate_body(data: object) -> object:
        # FastAPI passes the bytes if the Content-Type is not JSON, as with `curl -d`.
        return validate_object(data.value if type(data) is ParsedBody else data)
