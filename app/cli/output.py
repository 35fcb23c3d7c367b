"""Writes the explanation of a result, and the output for an invalid case."""

import sys

from ..rules.errors import RuleError, WrongNotationError
from ..rules.messages.catalog import GameCatalog
from ..rules.messages.reasons import explain_showdown
from ..rules.showdown import ShowdownResult
from .streams import print_error


def write_explanation(line_number: int, text: str) -> None:
    sys.stdout.write(f"# line {line_number}: {text}\n")


def write_showdown_explanation(
    line_number: int, result: ShowdownResult, catalog: GameCatalog
) -> None:
    hands = " vs ".join(" ".join(card.name for card in hand.plays_as) for hand in result.hands)
    _, reason = explain_showdown(result, catalog)
    write_explanation(line_number, f"{hands}: {reason}")


def report_invalid_case(
    output: str,
    line_number: int,
    error: RuleError,
    *,
    explain: bool,
    other_command: str | None = None,
) -> None:
    """Write `output` as the result of an invalid case, and the message to standard error.

    The message suggests `other_command` if the cards are in the notation of that command.
    """
    message = error.message
    if other_command and isinstance(error, WrongNotationError):
        message += f" For this notation, use card-referee {other_command}."
    sys.stdout.write(f"{output}\n")
    if explain:
        write_explanation(line_number, message)
    print_line_error(line_number, message)


def print_line_error(line_number: int, message: str) -> None:
    print_error(f"line {line_number}: {message}")
