"""Pydantic validators that several services share. They parse input into the core's types."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, GetCoreSchemaHandler, GetPydanticSchema, Strict
from pydantic_core import PydanticOmit
from pydantic_core.core_schema import (
    CoreSchema,
    no_info_before_validator_function,
    no_info_plain_validator_function,
    nullable_schema,
    plain_serializer_function_ser_schema,
)

from ..rules.errors import RuleError, WrongNotationError
from ..rules.notation.objects import coerce_integer

_SET_TYPES = set, frozenset


def validate_not_set(items: object) -> object:
    """Reject a set, which pydantic would convert to a list in arbitrary order."""
    if isinstance(items, _SET_TYPES):
        raise RuleError("invalid_field", "Expected a list, got a set, which has no order.")
    return items


def constrain_integer(**limits: Any) -> GetPydanticSchema:  # noqa: ANN401
    """Return an annotation for an `int` within `limits`. It accepts 6.0, but not true or "6"."""
    constrained = Annotated[int, Strict(), Field(**limits), BeforeValidator(coerce_integer)]
    return GetPydanticSchema(lambda _, handler: handler.generate_schema(constrained))


def _omit_null(value: object) -> object:
    if value is None:
        raise PydanticOmit
    return value


# Treats null as an omitted field. An optional list needs this, because a generated Java client
# sends [] for an unset list that is not nullable.
NULL_AS_OMITTED = GetPydanticSchema(
    lambda source, handler: no_info_before_validator_function(
        _omit_null, nullable_schema(handler(source))
    )
)


def parse_with(
    parse: Callable[[Any], object],
    input_type: object,
    serialize: Callable[[Any], object] | None = None,
) -> GetPydanticSchema:
    """Return an annotation that validates with `parse`, and has the JSON schema of `input_type`.

    Unlike `PlainValidator`, it keeps the core's classes out of the OpenAPI document. A field that
    also occurs in results needs `serialize`, the inverse of `parse`.
    """

    def build_schema(_: object, handler: GetCoreSchemaHandler) -> CoreSchema:
        input_schema = handler.generate_schema(input_type)
        serialization = serialize and plain_serializer_function_ser_schema(
            serialize, return_schema=input_schema
        )
        return no_info_plain_validator_function(
            parse, json_schema_input_schema=input_schema, serialization=serialization
        )

    return GetPydanticSchema(build_schema)


def add_error_hint(
    parse: Callable[[object], object], hint: str, error_type: type[RuleError] = WrongNotationError
) -> Callable[[object], object]:
    """Wrap `parse` so that `hint` is appended to the message of each `error_type` error."""

    def parse_with_hint(raw_value: object) -> object:
        try:
            return parse(raw_value)
        except error_type as error:
            raise RuleError(error.kind, f"{error} {hint}") from None

    return parse_with_hint
