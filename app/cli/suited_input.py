"""Groups the lines of `suited` input into cases.

A *row* is a line with both hands. Before the first row, each line is one hand, and consecutive
hands are paired. From the first row on, each line is one case.
"""

import re
from collections.abc import Callable, Iterator
from itertools import chain

from ..rules import compare
from ..rules.cards import Card, Hand, make_hand
from ..rules.errors import RuleError, quote_value
from ..rules.notation import SUITED_PARSER
from ..rules.notation.patterns import RAW_TOKEN
from ..rules.notation.tokens import normalize_text
from .lines import MAX_LINE_LENGTH, NumberedLines, extract_count_digits, make_line_length_error
from .output import print_line_error
from .splitting import WORD, split_at_separator, split_cells, split_six_words
from .strict import EXERCISE_RANK

type HandOrError = Hand | RuleError
type NumberedHand = tuple[int, HandOrError]  # (line_number, hand)
type Case = tuple[NumberedHand, NumberedHand]  # (hand_a, hand_b)

_MISTYPED_CARDS = re.compile(r"(?:[A-Z♠♥♦♣]\d+)+|(?:\d+[A-Z♠♥♦♣])+")
_UPPER_CASE_CARD = re.compile(f"[HSDC♠♥♦♣]{EXERCISE_RANK}")
_MAX_ACCIDENTAL_CARD_COUNT = 3  # A name can contain cards: "Thomas" has TH and AS.
_UNPAIRED_MESSAGE = (
    "Hand A has no hand B. If an earlier line is missing or extra, the results after that line"
    " are incorrect."
)


class CaseReader:
    """Reads the cases of one input. `parse_line` returns one hand, or the two hands of a row."""

    def __init__(self, parse_line: Callable[[str], list[HandOrError]]) -> None:
        self._parse_line = parse_line
        self.has_pairing_error = False

    def read_cases(self, lines: NumberedLines) -> Iterator[Case]:
        hand_a: NumberedHand | None = None
        first_pair_line_number = first_row_line_number = None
        for line_number, line in lines:
            hands = [make_line_length_error()] if line is None else self._parse_line(line)
            if len(hands) == 2:
                if hand_a:
                    yield self._make_unpaired_case(hand_a)
                if first_pair_line_number and not first_row_line_number:
                    self._report_mixed_forms(first_pair_line_number, line_number)
                hand_a, first_row_line_number = None, first_row_line_number or line_number
                yield (line_number, hands[0]), (line_number, hands[1])
            elif first_row_line_number:
                invalid_hand = line_number, self._make_row_error(hands[0], first_row_line_number)
                yield invalid_hand, invalid_hand
            elif hand_a:
                first_pair_line_number = first_pair_line_number or hand_a[0]
                yield hand_a, (line_number, hands[0])
                hand_a = None
            else:
                hand_a = line_number, hands[0]
        if hand_a:
            yield self._make_unpaired_case(hand_a)

    def _make_unpaired_case(self, hand_a: NumberedHand) -> Case:
        self.has_pairing_error = True
        line_number, hand = hand_a
        cause = f"{hand} " if isinstance(hand, RuleError) else ""
        invalid_hand = line_number, RuleError("invalid_field", cause + _UNPAIRED_MESSAGE)
        return invalid_hand, invalid_hand

    def _make_row_error(self, hand: HandOrError, first_row_line_number: int) -> RuleError:
        if isinstance(hand, RuleError) and hand.kind != "wrong_card_count":
            return hand
        self.has_pairing_error |= not isinstance(hand, RuleError)
        message = f"Expected two hands of 3 different cards, as on line {first_row_line_number}."
        return RuleError("wrong_card_count", message)

    def _report_mixed_forms(self, pair_line_number: int, row_line_number: int) -> None:
        self.has_pairing_error = True
        print_line_error(
            row_line_number,
            f"This line has both hands, but the lines from line {pair_line_number} on were paired"
            " as one hand each. Use one form in the whole input.",
        )


def parse_hand_or_row(line: str) -> list[HandOrError]:
    """A row is not a valid hand, but splits into two parts of which at least one is."""
    cards = _parse_cards(line)
    if isinstance(cards, list) and len(cards) == 3:
        return [_build_hand(cards)]  # Neither of two parts could be a valid hand.
    hands = _split_row(line, cards)
    if not all(isinstance(hand, RuleError) for hand in hands):
        return hands
    if hands and isinstance(cards, list) and len(cards) == 6:
        return [RuleError("wrong_card_count", f"Neither of the two hands is valid. {hands[0]}")]
    return [_build_hand(cards)]


def parse_hand(text: str) -> HandOrError:
    return _build_hand(_parse_cards(text))


def _parse_cards(text: str) -> list[Card] | RuleError:
    try:
        return SUITED_PARSER.parse_cards(text.strip(), MAX_LINE_LENGTH)
    except RuleError as error:
        return error


def _build_hand(cards: list[Card] | RuleError) -> HandOrError:
    if isinstance(cards, RuleError):
        return cards
    try:
        return compare.validate_suited_hand(make_hand(cards))
    except RuleError as error:
        return error


def _split_row(line: str, cards: list[Card] | RuleError) -> list[HandOrError]:
    """Return the two parts of `line` as hands, or [] if it does not split."""
    parts = split_cells(line)
    if parts is None:
        parts = split_at_separator(line)
        if isinstance(cards, RuleError):
            parts = parts or split_six_words(line)
        elif not parts or not all(map(SUITED_PARSER.can_parse, parts)):
            # A card can have several words, or no separator after it.
            return [_build_hand(cards[:3]), _build_hand(cards[3:])] if len(cards) == 6 else []
    return [parse_hand(part) for part in parts or []]


def skip_title(lines: NumberedLines) -> NumberedLines:
    first_item = next(lines, None)
    if first_item is None:
        return lines
    line_number, line = first_item
    if line is None or not _is_title(line):
        return chain([first_item], lines)
    print_line_error(line_number, f"Skipped {quote_value(line.strip())} as a title.")
    return lines


def _is_title(line: str) -> bool:
    words = WORD.findall(line)
    has_shape_of_hand = len(words) == 3 and all(len(normalize_text(word)) <= 3 for word in words)
    return (
        not has_shape_of_hand
        and extract_count_digits(line) is None
        and not any(_MISTYPED_CARDS.fullmatch(normalize_text(word)) for word in words)
        and not any(map(_has_card, words + re.findall(RAW_TOKEN, line)))
    )


def _has_card(word: str) -> bool:
    min_count = 1 if SUITED_PARSER.can_parse(word) else _MAX_ACCIDENTAL_CARD_COUNT + 1
    return SUITED_PARSER.count_cards(word) >= min_count or len(_UPPER_CASE_CARD.findall(word)) > 1
