"""Parses the lines of `suited` input, and pairs their hands into cases."""

import re
from collections.abc import Iterator
from itertools import chain

from ..rules import compare
from ..rules.cards import CARD_SORT_KEY, Card, Hand
from ..rules.errors import RuleError, WrongNotationError, quote_value
from ..rules.notation import SUITED_PARSER
from ..rules.notation.patterns import COMMAS, RAW_TOKEN
from .lines import (
    MAX_LINE_LENGTH,
    WORD,
    NumberedLines,
    extract_count_digits,
    make_line_length_error,
    read_cases,
    split_hand_pair,
    split_in_two,
)
from .output import print_line_error
from .spacing import SpacingChecker

# (line_number, hand). An invalid hand is represented by its error.
type ParsedHand = tuple[int, Hand | RuleError]
# (hand_a, hand_b)
type Case = tuple[ParsedHand, ParsedHand]

_MIN_CASE_CARD_COUNT = 5  # A line with both hands is recognized even if it lacks one card.
_MAX_ACCIDENTAL_CARD_COUNT = 3  # A name can contain cards: "Thomas" has TH and AS.
_CELL_DELIMITERS = f"{COMMAS};；\t"
_CELL_DELIMITER_PATTERN = re.compile(f"[{_CELL_DELIMITERS}]")

_NOT_A_HAND_HINT = (
    "If this line is not a hand, it shifts all later pairs: remove it, or start it with #."
)
_UNPAIRED_MESSAGE = (
    "Hand A has no hand B. If an earlier line is missing or extra, the results after that line"
    " are incorrect."
)
_EMPTY_CELL_MESSAGE = "Expected two hands, got one hand and an empty cell."


class CaseReader:
    """Reads the cases of one input. A missing hand is represented by an error."""

    def __init__(self) -> None:
        self.has_missing_hand = False
        self._spacing_checker = SpacingChecker()

    def read(self, lines: NumberedLines) -> Iterator[Case]:
        yield from read_cases(_skip_title(lines), self._pair_hands)
        if conflict := self._spacing_checker.find_conflict():
            self.has_missing_hand |= conflict.is_error
            print_line_error(
                conflict.line_number_a,
                f"This hand was paired with line {conflict.line_number_b}, but the lines between"
                " them appear to separate two cases. If a hand is missing here, this result and"
                " later results are incorrect. Add the hand, or remove the lines between.",
            )

    def _pair_hands(self, lines: NumberedLines) -> Iterator[Case]:
        pending: ParsedHand | None = None  # Hand A, until hand B is read.
        has_one_line_case = False
        # The first line with one hand and an empty cell, before any line with two hands.
        empty_cell_line_number: int | None = None
        for line_number, line in lines:
            hands = _parse_hands(line)
            if len(hands) == 2:
                if empty_cell_line_number is not None and not has_one_line_case:
                    self._report_early_empty_cell(empty_cell_line_number, line_number)
                has_one_line_case = True
            elif line is not None and _has_empty_cell(line):
                if has_one_line_case:
                    self.has_missing_hand = True
                    hands = [RuleError("invalid_field", _EMPTY_CELL_MESSAGE)] * 2
                elif empty_cell_line_number is None:
                    empty_cell_line_number = line_number
            elif has_one_line_case and isinstance(hands[0], RuleError) and _is_two_cell_row(line):
                hands = [hands[0], hands[0]]  # The row is a whole case with an invalid cell.

            if len(hands) == 2:
                if pending:
                    yield self._make_unpaired_case(pending)
                self._spacing_checker.add_case(line_number, line_number)
                yield (line_number, hands[0]), (line_number, hands[1])
                pending = None
            elif pending:
                pending_line_number, _ = pending
                self._spacing_checker.add_case(pending_line_number, line_number)
                yield pending, (line_number, hands[0])
                pending = None
            else:
                pending = line_number, hands[0]
        if pending:
            yield self._make_unpaired_case(pending)

    def _make_unpaired_case(self, unpaired: ParsedHand) -> Case:
        self.has_missing_hand = True
        line_number, hand = unpaired
        self._spacing_checker.add_unpaired_hand(line_number)
        message = _UNPAIRED_MESSAGE
        if isinstance(hand, RuleError):
            message = f"{hand} {message}"
        invalid_hand = line_number, RuleError("invalid_field", message)
        return invalid_hand, invalid_hand

    def _report_early_empty_cell(self, line_number: int, case_line_number: int) -> None:
        self.has_missing_hand = True
        print_line_error(
            line_number,
            f"{_EMPTY_CELL_MESSAGE} Line {case_line_number} has two hands, but earlier lines have"
            " one. Those lines were paired in order, so their results may be incorrect.",
        )


def _skip_title(lines: NumberedLines) -> NumberedLines:
    first_item = next(lines, None)
    if first_item is None:
        return lines
    line_number, line = first_item
    if line is None or not _is_title(line):
        return chain([first_item], lines)
    print_line_error(line_number, f"Skipped {quote_value(line.strip())} as a title.")
    return lines


def _is_title(line: str) -> bool:
    # Three words are a hand even if all are invalid, and a number is the case count.
    if len(WORD.findall(line)) == 3 or extract_count_digits(line) is not None:
        return False
    return _count_whole_cards(line) == 0


def _has_empty_cell(line: str) -> bool:
    """Return whether `line`, which is not blank, starts or ends with a cell delimiter."""
    text = line.strip(' "\n')
    return text[0] in _CELL_DELIMITERS or text[-1] in _CELL_DELIMITERS


def _is_two_cell_row(line: str | None) -> bool:
    """Return whether `line` has exactly two cells, one of which has three cards."""
    cells = None if line is None else split_in_two(_CELL_DELIMITER_PATTERN, line)
    return cells is not None and any(_count_whole_cards(cell) == 3 for cell in cells)


def _parse_hands(line: str | None) -> list[Hand | RuleError]:
    """Return one hand or two, depending on the number of cards in `line`."""
    if line is None:
        return [_add_not_a_hand_hint(make_line_length_error())]
    line = line.strip()
    try:
        cards = SUITED_PARSER.parse_cards(line, MAX_LINE_LENGTH)
    except RuleError as error:
        card_count = _count_whole_cards(line)
        if card_count >= _MIN_CASE_CARD_COUNT:
            return [error, error]
        if card_count < 2 and not isinstance(error, WrongNotationError):
            return [_add_not_a_hand_hint(error)]
        return [error]
    if len(cards) < _MIN_CASE_CARD_COUNT:
        return [_build_hand(cards)]
    if count_error := _detect_card_count_error(line, len(cards)):
        return [count_error, count_error]
    return [_build_hand(cards[:3]), _build_hand(cards[3:])]


def _add_not_a_hand_hint(error: RuleError) -> RuleError:
    return RuleError(error.kind, f"{error} {_NOT_A_HAND_HINT}")


def _count_whole_cards(line: str) -> int:
    """Return the number of cards in `line`, without those that are only part of another word."""
    card_count = 0
    for token in re.findall(RAW_TOKEN, line):
        # A token is one card in words, or a sequence of words with punctuation between them.
        words = [token] if SUITED_PARSER.can_parse(token) else WORD.findall(token)
        card_count += sum(map(_count_cards_in_word, words))
    return card_count


def _count_cards_in_word(word: str) -> int:
    card_count = SUITED_PARSER.count_cards(word)
    if SUITED_PARSER.can_parse(word):
        return card_count
    # A long run of cards without separators, such as "HQHKHASQSKSx", has one mistyped card.
    return card_count + 1 if card_count > _MAX_ACCIDENTAL_CARD_COUNT else 0


def _detect_card_count_error(line: str, card_count: int) -> RuleError | None:
    """Return an error unless `line` has two hands of three cards."""
    if card_count != 6:
        return RuleError("wrong_card_count", f"Expected 3 or 6 cards, got {card_count}.")
    sizes = [SUITED_PARSER.count_cards(hand) for hand in split_hand_pair(line) or []]
    if sum(sizes) == 6 and sizes != [3, 3]:
        message = f"Expected two hands of 3 cards, got hands of {sizes[0]} and {sizes[1]} cards."
        return RuleError("wrong_card_count", message)
    return None


def _build_hand(cards: list[Card]) -> Hand | RuleError:
    cards.sort(key=CARD_SORT_KEY)
    try:
        return compare.validate_suited_hand(tuple(cards))
    except RuleError as error:
        return error
