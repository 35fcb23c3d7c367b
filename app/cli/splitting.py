"""Splits a line into the text of two hands."""

import re

from ..rules.notation.patterns import BRACKETS, COMMAS, PUNCTUATION, SEPARATORS, SPACES

WORD = re.compile(f"[^{SEPARATORS}{PUNCTUATION}]+")
# As in CSV, a delimiter between double quotes is part of the cell.
_CELLS = [re.compile(f'(?:[^"{delimiters}]++|"[^"]*"|")++') for delimiters in ("\t", ";；", COMMAS)]
_PARTS = [
    re.compile(f"[^{separators}]+")
    for separators in (SPACES + COMMAS, COMMAS, SPACES, PUNCTUATION, BRACKETS)
]
_WIDELY_SEPARATED_PART = re.compile(r"\S+(?:[^\S\t]\S+)*")


def split_cells(line: str) -> list[str] | None:
    """Split a line that has exactly two non-empty cells."""
    return _find_two_parts(_CELLS, line)


def split_at_separator(line: str) -> list[str] | None:
    """Split at the first kind of separator that gives exactly two parts."""
    return _find_two_parts(_PARTS, line)


def split_six_words(line: str) -> list[str] | None:
    words = WORD.findall(line)
    return [" ".join(words[:3]), " ".join(words[3:])] if len(words) == 6 else None


def split_at_wide_space(line: str) -> list[str] | None:
    """Split at the only tab or run of several spaces."""
    return _find_two_parts([_WIDELY_SEPARATED_PART], line)


def _find_two_parts(patterns: list[re.Pattern[str]], line: str) -> list[str] | None:
    for pattern in patterns:
        parts = pattern.findall(line)
        if len(parts) > 1 and len(parts := list(filter(WORD.search, parts))) == 2:
            return parts
    return None
