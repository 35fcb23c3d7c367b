"""Reading of values that are not text: numbers, enum members, mappings and other objects."""

from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from functools import cached_property, lru_cache
from numbers import Integral
from types import MemberDescriptorType
from typing import Any, cast


def coerce_integer(value: object) -> object:
    """Convert a whole float or a NumPy integer to `int`. Return other values, and bools, as is."""
    if isinstance(value, int):
        return value
    is_whole = value.is_integer() if isinstance(value, float) else isinstance(value, Integral)
    return int(cast(float, value)) if is_whole else value


def format_enum_member(member: Enum, can_parse: Callable[[str], object]) -> str:
    """Return the member's name, or its string value if only that can be parsed.

    An integer value is never used, because it may be an index: TWO is 0 in some programs.
    """
    name = str(member.name)
    if not can_parse(name) and isinstance(member.value, str) and can_parse(member.value):
        return member.value
    return name


def read_items(
    source: Any,  # noqa: ANN401
    known_names: tuple[str, ...],
    is_needed: Callable[[object], bool],
) -> dict[Any, object]:
    """Return the items of a mapping, or the attributes of another object, whose keys are needed.

    `known_names` are read even if the object does not list them, as with `__getattr__`.
    """
    # A pandas row is not a `Mapping`, and its `rank` attribute is a method.
    if callable(getattr(source, "keys", None)) and hasattr(source, "__getitem__"):
        return {key: source[key] for key in source.keys() if is_needed(key)}  # noqa: SIM118

    attributes = {name: getattr(source, name, None) for name in known_names}
    for name in (
        *getattr(source, "__dict__", ()),
        *(getattr(source, "__pydantic_extra__", None) or ()),
        *(getattr(getattr(source, "dtype", None), "names", None) or ()),  # A NumPy record.
        *getattr(getattr(source, "DESCRIPTOR", None), "fields_by_name", ()),  # Protobuf.
        *_list_declared_attributes(source.__class__),
    ):
        if name not in attributes and is_needed(name):
            # An unrelated property that raises an exception must not make the card invalid.
            with suppress(Exception):
                attributes[name] = getattr(source, name)
    return attributes


@lru_cache(maxsize=128)
def _list_declared_attributes(source_class: type) -> list[str]:
    """Return the names of a class's tuple fields, slots, properties and string attributes."""
    names = list(getattr(source_class, "__match_args__", ()))
    for base_class in source_class.__mro__:
        for name, member in vars(base_class).items():
            is_descriptor = isinstance(member, property | cached_property | MemberDescriptorType)
            # A constant such as KING = "K" does not describe the instance.
            is_string_attribute = isinstance(member, str) and not name.isupper()
            if (is_descriptor or is_string_attribute) and not name.startswith("__"):
                names.append(name)
    return names
