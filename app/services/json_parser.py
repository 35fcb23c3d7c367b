"""A strict JSON parser. It rejects NaN and non-UTF-8 text, and detects duplicate keys."""

import json
from codecs import BOM_UTF8
from typing import NoReturn, override

import jiter

from ..rules.errors import RuleError, quote_value


class DuplicateKeyObject(dict[str, object]):
    """A JSON object that has two different values for one key.

    It raises `RuleError` when its keys are requested, as the request models and the card parser
    do. The error therefore has the location of this object, and fails only one item of a batch.
    """

    def __init__(self, pairs: list[tuple[str, object]], duplicate_key: str) -> None:
        super().__init__(pairs)
        self._duplicate_key = duplicate_key

    @override
    def keys(self) -> NoReturn:
        message = f"Duplicate key {quote_value(self._duplicate_key)} with different values."
        raise RuleError("invalid_field", f"{message} Send each key once.")


class ParsedBody(bytes):
    """A request body that carries its parsed `value`, so that it is not parsed twice."""

    value: object


def parse_json(body: bytes) -> object:
    """Return the parsed value.

    Raise `RuleError` for invalid JSON, or if the top-level object is a `DuplicateKeyObject`.
    """
    text = body.removeprefix(BOM_UTF8)
    try:
        return jiter.from_json(
            text, allow_inf_nan=False, cache_mode="keys", catch_duplicate_keys=True
        )
    except ValueError:
        return _parse_with_duplicate_keys(text)


def _parse_with_duplicate_keys(text: bytes) -> object:
    try:
        text.decode()
        jiter.from_json(text, allow_inf_nan=False)
    except UnicodeDecodeError as error:
        message = f"Expected JSON in UTF-8, got an invalid byte at offset {error.start}."
        raise RuleError("malformed_json", message) from None
    except ValueError as error:
        raise RuleError("malformed_json", f"Invalid JSON: {error}.") from None
    data = json.loads(text, object_pairs_hook=_build_object)
    if isinstance(data, DuplicateKeyObject):
        data.keys()  # This raises the error.
    return data


def _build_object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for key, value in pairs:
        if key in fields and not _are_equal(fields[key], value):
            return DuplicateKeyObject(pairs, key)
        fields[key] = value
    return fields


def _are_equal(a: object, b: object) -> bool:
    """Compare as JSON values: 50 equals 50.0, but true does not equal 1."""
    if isinstance(a, DuplicateKeyObject) or isinstance(b, DuplicateKeyObject):
        return False
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_are_equal(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(_are_equal, a, b, strict=True))
    return a == b and isinstance(a, bool) == isinstance(b, bool)
