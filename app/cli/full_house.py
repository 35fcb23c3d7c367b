"""The `full-house` command. A case is n and max, then n cards on the same line or the next."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from ..rules.cards import Card
from ..rules.errors import RuleError, pluralize_noun, quote_value
from ..rules.full_house import analyze_full_houses, find_best_full_house
from ..rules.messages import LANGUAGES
from ..rules.messages.full_house import explain_full_house
from ..rules.notation import NUMBERED_PARSER
from ..rules.notation.patterns import COMMAS, SPACES
from ..rules.notation.tokens import normalize_text
from .lines import MAX_LINE_LENGTH, NumberedLines, make_line_length_error, read_cases
from .output import report_invalid_case, write_explanation

_SEPARATOR = f'[{SPACES}{COMMAS};`"]'
# Matches "9 34", or the form on the exercise's site: "n = 9, max = 34, array = [6, 6, ...]".
_HEADER = re.compile(
    rf"(?:(?:输入|INPUT):)?{_SEPARATOR}*(?:N\s*=\s*)?(?P<n>\d+)"
    rf"{_SEPARATOR}+(?:MAX\s*=\s*)?(?P<max>\d+)"
    rf"{_SEPARATOR}*(?:(?:ARRAY\s*=|(?=\[))(?P<cards>[^`]*)`?)?"
)
_EMPTY_LIST = "[]"


@dataclass(slots=True)
class _Header:
    line_number: int
    card_count: int
    max_sum: int
    raw_cards: str | None  # None unless the cards are on the same line.


type _Case = tuple[_Header, list[Card]]  # (header, cards)


def run_full_house(lines: NumberedLines, language: str | None) -> int:
    """Write the result of each case, and return the exit status.

    `language` is the language of the explanations, or `None` for no explanations.
    """
    exit_status = 0
    for line_number, case in read_cases(lines, _parse_cases):
        error = case if isinstance(case, RuleError) else _solve_case(case, language)
        if error:
            report_invalid_case("error", line_number, error, explain=language is not None)
            exit_status = 1
    return exit_status


def _solve_case(case: _Case, language: str | None) -> RuleError | None:
    """Write the result of `case`, or return the error if one deck cannot contain its cards."""
    header, cards = case
    try:
        full_house = find_best_full_house(cards, header.max_sum)
    except RuleError as error:
        return error
    if full_house is None:
        sys.stdout.write("0 0\n")
    else:
        triple_value, pair_value = full_house
        sys.stdout.write(f"{triple_value} {pair_value}\n")
    if language:
        analysis = analyze_full_houses(cards, header.max_sum)
        text = explain_full_house(analysis, header.max_sum, LANGUAGES[language])
        write_explanation(header.line_number, text)
    return None


def _parse_cases(lines: NumberedLines) -> Iterator[tuple[int, _Case | RuleError]]:
    """Yield a line number and a case or an error, for each case in `lines`."""
    previous: _Header | None = None  # The previous line, if it started a case.
    for line_number, raw_line in lines:
        line = None if raw_line is None else raw_line.strip()
        header = _parse_header(line_number, line)
        if previous and _expects_card_line(previous):
            if header is None or _is_two_card_line(previous, header):
                yield line_number, _parse_case(previous, line)
                previous = None
                continue
            yield previous.line_number, _make_missing_cards_error(previous)

        is_empty_card_line = line == _EMPTY_LIST and previous and previous.card_count == 0
        if header and not _expects_card_line(header):
            yield line_number, _parse_case(header, header.raw_cards or _EMPTY_LIST)
        elif not header and not is_empty_card_line:
            yield line_number, _make_missing_header_error(line)
        previous = header
    if previous and _expects_card_line(previous):
        yield previous.line_number, _make_missing_cards_error(previous)


def _parse_header(line_number: int, line: str | None) -> _Header | None:
    match = None if line is None else _HEADER.fullmatch(normalize_text(line))
    if match is None:
        return None
    return _Header(line_number, int(match["n"]), int(match["max"]), match["cards"])


def _expects_card_line(header: _Header) -> bool:
    return header.raw_cards is None and header.card_count > 0


def _is_two_card_line(pending: _Header, candidate: _Header) -> bool:
    """Return whether `candidate`, which parses as a header, is the two cards of `pending`."""
    return pending.card_count == 2 and candidate.raw_cards is None


def _parse_case(header: _Header, raw_cards: str | None) -> _Case | RuleError:
    if raw_cards is None:
        return make_line_length_error()
    try:
        # Spreadsheets in many locales delimit cells with semicolons.
        cards = NUMBERED_PARSER.parse_cards(raw_cards.replace(";", ","), MAX_LINE_LENGTH)
    except RuleError as error:
        return error
    if len(cards) != header.card_count:
        message = f"Expected {_describe_card_count(header)}, got {len(cards)}."
        return RuleError("wrong_card_count", message)
    return header, cards


def _describe_card_count(header: _Header) -> str:
    return f"n = {quote_value(header.card_count)} {pluralize_noun('card', header.card_count)}"


def _make_missing_cards_error(header: _Header) -> RuleError:
    message = f"Expected a line of {_describe_card_count(header)} after this line, got none."
    return RuleError("wrong_card_count", message)


def _make_missing_header_error(line: str | None) -> RuleError:
    if line is None:
        return make_line_length_error()
    message = f"Expected n and max, such as '9 34', got {quote_value(line)}."
    return RuleError("invalid_field", message)
