"""Reads numbered lines, and parses the parts of the input that the formats share."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import TextIO

from ..rules.errors import RuleError, pluralize_noun, quote_value
from ..rules.notation.patterns import COMMAS, SPACES
from .output import print_line_error

MAX_LINE_LENGTH = 4096

# Each item is (line_number, line). The line is None if it is longer than MAX_LINE_LENGTH.
type NumberedLines = Iterator[tuple[int, str | None]]

_BLANK_LINE = re.compile(f'[{SPACES}{COMMAS};"]*')  # Includes a spreadsheet's empty row.
_COMMENT = re.compile(f"[{SPACES}]*#")
_UNDECODABLE_BYTE = re.compile("[\udc80-\udcff]")  # As the surrogateescape handler represents it.


class InputEncodingError(Exception):
    """The input is not valid UTF-8."""


def read_lines(source: TextIO, *, is_strict: bool) -> NumberedLines:
    """Yield each line of `source`, except blank lines and, unless `is_strict`, comments."""
    chunks = iter(partial(source.readline, MAX_LINE_LENGTH + 1), "")
    for line_number, line in enumerate(chunks, 1):
        if not line.isascii() and (match := _UNDECODABLE_BYTE.search(line)):
            byte = match[0].encode(errors="surrogateescape").hex().upper()
            message = (
                f"line {line_number}: Expected UTF-8 text, got the invalid byte 0x{byte}."
                " Save the input as UTF-8."
            )
            raise InputEncodingError(message)
        if len(line) > MAX_LINE_LENGTH and not line.endswith("\n"):
            _skip_rest_of_line(chunks)
            if is_strict or not _COMMENT.match(line):
                yield line_number, None
        elif line[0].isalnum() or not (line.isspace() if is_strict else _is_ignored(line)):
            yield line_number, line


def _is_ignored(line: str) -> bool:
    return bool(_BLANK_LINE.fullmatch(line) or _COMMENT.match(line))


def _skip_rest_of_line(chunks: Iterator[str]) -> None:
    for chunk in chunks:
        if chunk.endswith("\n"):
            return


def make_line_length_error() -> RuleError:
    message = f"Expected at most {MAX_LINE_LENGTH} characters, got a longer line."
    return RuleError("invalid_field", message)


def read_cases[Case](
    lines: NumberedLines,
    parse_cases: Callable[[NumberedLines], Iterator[Case]],
    is_hand: Callable[[str], bool] = lambda digits: False,
) -> Iterator[Case]:
    """Yield the cases that `parse_cases` finds in `lines`.

    If the first line is a number for which `is_hand` is false, it is the case count. It is not
    passed to `parse_cases`, and a warning is printed at the end if it is incorrect.
    """
    first_item = next(lines, None)
    if first_item is None:
        return
    line_number, line = first_item
    digits = None if line is None else extract_count_digits(line)
    if digits is None or is_hand(digits):
        yield from parse_cases(chain([first_item], lines))
        return
    expected_count, actual_count = int(digits), 0
    for case in parse_cases(lines):
        actual_count += 1
        yield case
    if actual_count != expected_count:
        expected = f"{quote_value(expected_count)} {pluralize_noun('case', expected_count)}"
        print_line_error(
            line_number,
            f"This line was parsed as a count of {expected}, but the input has {actual_count}.",
        )


def extract_count_digits(line: str) -> str | None:
    """Return the digits of `line` if it contains only a number; otherwise `None`."""
    digits = line.strip().strip(f" \t{COMMAS};\"'")
    return digits if digits.isdecimal() else None
