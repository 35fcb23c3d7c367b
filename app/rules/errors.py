"""Exceptions for invalid input, and helpers that format their messages."""

from typing import Literal, override

ErrorKind = Literal[
    "malformed_json",
    "unknown_card",
    "wrong_card_count",
    "duplicate_card",
    "too_many_of_rank",
    "invalid_field",
]
ErrorLocation = tuple[str | int, ...]  # The path to a field, such as ("hands", 2).

_MAX_QUOTED_LENGTH = 32


class RuleError(ValueError):
    """The input at `location` is invalid."""

    def __init__(self, kind: ErrorKind, message: str, *location: str | int) -> None:
        super().__init__(kind, message, *location)
        self.kind, self.message, self.location = kind, message, location

    @override
    def __str__(self) -> str:
        return self.message


class WrongNotationError(RuleError):
    """A card has a suit where only a rank is expected, or the reverse.

    The caller adds a hint that names the operation which accepts such a card.
    """


def make_joker_error(message: str, joker_key: str | None, *location: str | int) -> RuleError:
    """Return the error for a joker that is not allowed.

    `joker_key` is the object key that marked the card as a joker, if any. The message names it,
    because the sender may use that key for another purpose.
    """
    if joker_key:
        message += f" The card is a joker because {joker_key!r} is true. Otherwise, omit that key."
    return RuleError("unknown_card", message, *location)


def pluralize_noun(noun: str, count: int) -> str:
    return noun if count == 1 else f"{noun}s"


def quote_value(raw_value: object) -> str:
    """Format user input for an error message: truncated, and with control characters escaped."""
    if isinstance(raw_value, str):
        if len(raw_value) > _MAX_QUOTED_LENGTH:
            raw_value = f"{raw_value[:_MAX_QUOTED_LENGTH]}..."
        return repr(raw_value)
    if raw_value is None:
        return "null"
    if isinstance(raw_value, bool):
        return "true" if raw_value else "false"
    if isinstance(raw_value, int) and abs(raw_value) >= 10**_MAX_QUOTED_LENGTH:
        return f"<integer with more than {_MAX_QUOTED_LENGTH} digits>"
    if isinstance(raw_value, int | float):
        return str(raw_value)
    if isinstance(raw_value, dict):
        return "an object"
    if isinstance(raw_value, list):
        return "a list"
    return f"a value of type {type(raw_value).__name__}"
