"""`InputError`, and conversion of pydantic's and the core's errors to it."""

from collections.abc import Sequence
from typing import Annotated, TypedDict, override
from urllib.parse import quote as percent_encode
from urllib.parse import unquote

from pydantic import Field, with_config
from pydantic_core import ErrorDetails

from ..rules import errors
from ..rules.errors import ErrorLocation, RuleError, quote_value
from .house_rules import Rules
from .odds import Opponent
from .schemas import RESULT_CONFIG

MAX_ERROR_COUNT = 20
_MAX_POINTER_SEGMENT_LENGTH = 64
_MESSAGE_TEMPLATES = {  # These replace pydantic's messages, by error type.
    "missing": "This field is required.",
    "dict_type": "Expected a JSON object, got {value}.",
    "too_long": "Expected at most {max_length:,} items, got a longer list.",
    "too_short": "Expected at least one item, got an empty list.",
}
_NESTED_MODELS: dict[str | int, type] = {"rules": Rules, "opponents": Opponent}

type Fault = Annotated[errors.ErrorKind, Field(description="The kind of error.")]


@with_config(RESULT_CONFIG)
class FieldError(TypedDict):
    pointer: str
    """The invalid field, as a JSON Pointer. `#` is the whole request body."""
    kind: Fault
    detail: str


class InputError(ValueError):
    """The input is invalid. `errors` has a pointer, a kind and a message for each invalid field."""

    def __init__(self, errors: list[FieldError]) -> None:
        super().__init__(errors)
        self.errors = errors

    @override
    def __str__(self) -> str:
        field = self.errors[0]["pointer"].removeprefix("#").removeprefix("/") or "body"
        decoded_field = unquote(field)
        if decoded_field.isprintable():
            field = decoded_field
        return f"{field}: {self.errors[0]['detail']}"


def convert_rule_error(error: RuleError) -> InputError:
    return InputError([_make_field_error(error.kind, error.message, error.location)])


def convert_validation_errors(all_details: Sequence[ErrorDetails], model: type) -> InputError:
    """Convert the errors that pydantic reported for a request of type `model`."""
    return InputError(
        [_convert_details(details, model) for details in all_details[:MAX_ERROR_COUNT]]
    )


def _convert_details(details: ErrorDetails, model: type) -> FieldError:
    error_type, location, context = details["type"], details["loc"], details.get("ctx", {})
    if isinstance(rule_error := context.get("error"), RuleError):
        return _make_field_error(rule_error.kind, rule_error.message, location)
    if error_type == "missing" and not location:
        return _make_field_error("malformed_json", "Invalid JSON: the body is empty.", location)

    value = quote_value(details["input"])
    if error_type == "extra_forbidden":
        message = _describe_unknown_field(location, model)
    elif error_type in ("model_type", "model_attributes_type"):
        message = (
            f"Expected a JSON object with the fields {_format_field_names(model)}, got {value}."
        )
    elif error_type in _MESSAGE_TEMPLATES:
        message = _MESSAGE_TEMPLATES[error_type].format(**context, value=value)
    else:
        message = f"{details['msg']}, got {value}."
    return _make_field_error("invalid_field", message, location)


def _describe_unknown_field(location: ErrorLocation, model: type) -> str:
    parent_model = _NESTED_MODELS.get(location[0], model) if len(location) > 1 else model
    message = f"Unknown field. The valid fields are {_format_field_names(parent_model)}."
    if "rules" in model.__annotations__ and location[0] in Rules.__annotations__:
        message += " This is a house rule, so put it inside `rules`."
    if "opponents" in model.__annotations__ and location[0] in Opponent.model_fields:
        message += " It belongs in an opponent, which is an object in the list `opponents`."
    return message


def _format_field_names(model: type) -> str:
    return ", ".join(model.__annotations__)


def _make_field_error(kind: Fault, detail: str, location: ErrorLocation) -> FieldError:
    segments = (
        str(segment)[:_MAX_POINTER_SEGMENT_LENGTH].replace("~", "~0").replace("/", "~1")
        for segment in location
    )
    pointer = "/".join(["#", *map(percent_encode, segments)])
    return {"pointer": pointer, "kind": kind, "detail": detail}
