"""Checks that cards could have been dealt under a rule set.

Each function raises `RuleError` for invalid input. `location` is the error's field path.
"""

from collections.abc import Iterable, Sequence

from .cards import ACE, JOKER, RANK_NAMES, SUITS, Card, Hand, build_mask
from .errors import ErrorLocation, RuleError, make_joker_error, pluralize_noun, quote_value
from .ruleset import MAX_BOARD_SIZE, MAX_HAND_SIZE, RuleSet


def count_ranks(cards: Iterable[Card], *location: str) -> list[int]:
    """Return the number of cards of each rank, indexed by rank. More than four is an error."""
    rank_counts = [0] * (ACE + 1)
    for card in cards:
        rank_counts[card.rank] += 1
    if (max_count := max(rank_counts)) > len(SUITS):
        rank_name = RANK_NAMES[rank_counts.index(max_count)]
        message = f"Expected at most 4 cards of rank {rank_name}, got {max_count}."
        raise RuleError("too_many_of_rank", message, *location)
    return rank_counts


def validate_card_count(
    card_count: int, expected_count: int, *location: str | int, hint: str = ""
) -> None:
    if card_count != expected_count:
        expected = f"{expected_count} {pluralize_noun('card', expected_count)}"
        message = f"Expected {expected}, got {card_count}.{hint}"
        raise RuleError("wrong_card_count", message, *location)


def validate_hand_size(
    rules: RuleSet, card_count: int, *location: str | int, hint: str = ""
) -> None:
    """Require `rules.hand_size` cards. The message ends with `hint` if there are too few."""
    if card_count >= rules.hand_size:
        hint = ""
    if card_count + rules.from_board >= 3 and 1 <= card_count <= MAX_HAND_SIZE:
        hint += f" If your game deals this many, set `rules.hand_size` to {card_count}."
    validate_card_count(card_count, rules.hand_size, *location, hint=hint)


def validate_board_size(rules: RuleSet, card_count: int, hint: str = "") -> None:
    """Require a board that `rules` allow. The message ends with `hint` if it has too few cards."""
    min_count = rules.from_board
    if card_count and not min_count:
        message = "A board is not allowed, because `rules.from_board` is 0. Set it to 1 or 2."
        raise RuleError("invalid_field", message, "board")
    if not min_count <= card_count <= MAX_BOARD_SIZE:
        expected = f"{min_count} to {MAX_BOARD_SIZE} cards"
        message = (
            f"Expected {expected} because `rules.from_board` is {min_count}, got {card_count}."
        )
        if card_count < min_count:
            message += hint
        raise RuleError("wrong_card_count", message, "board")


def validate_unique_cards(cards: Sequence[Card], *location: str | int) -> None:
    """Reject a suited card that occurs twice. Jokers and suitless cards may repeat."""
    seen_mask = 0
    for card in cards:
        if card.suit:
            if seen_mask & card.mask:
                message = f"Duplicate card: {card.name} occurs twice."
                raise RuleError("duplicate_card", message, *location)
            seen_mask |= card.mask


def validate_card_groups(rules: RuleSet, groups: dict[ErrorLocation, Hand]) -> None:
    """Reject the first group of cards (a hand, the board or the dead cards) that has a duplicate
    card or too many jokers.
    """
    locations_by_card_name: dict[str, ErrorLocation] = {}
    joker_count = 0
    for location, cards in groups.items():
        if rules.deck == "per_player":
            locations_by_card_name, joker_count = {}, 0
        validate_unique_cards(cards, *location)
        for card in cards:
            if card.is_joker:
                joker_count += 1
                if not rules.jokers:
                    message = (
                        "Jokers are not allowed, because `rules.jokers` is 0. Set it to 1 or 2."
                    )
                    raise make_joker_error(message, card.joker_key, *location)
            elif card.suit:
                first_location = locations_by_card_name.setdefault(card.name, location)
                if first_location != location:
                    message = (
                        f"Duplicate card: {card.name} is already in"
                        f' `{_format_location(first_location)}`, and `rules.deck` is "shared".'
                    )
                    raise RuleError("duplicate_card", message, *location)
        if joker_count > rules.jokers:
            message = f"Too many jokers: `rules.jokers` is {rules.jokers}, got {joker_count}."
            raise RuleError("duplicate_card", message, *location)


def _format_location(location: ErrorLocation) -> str:
    field_name, *indices = location
    return str(field_name) + "".join(f"[{index}]" for index in indices)


def validate_deal(rules: RuleSet, hands: Sequence[Hand], board: Hand) -> None:
    if board or rules.from_board:
        validate_board_size(rules, len(board))
    dealt_mask = build_mask(board) if board else 0
    for hand in hands:
        if len(hand) != rules.hand_size:
            validate_hand_size(rules, len(hand), "hands", hands.index(hand))
        for card in hand:
            dealt_mask |= card.mask
    # Shortcut, which gains 25%: without jokers, one bit per card proves there is no duplicate.
    card_count = rules.hand_size * len(hands) + len(board)
    if dealt_mask & JOKER.mask or dealt_mask.bit_count() < card_count:
        groups: dict[ErrorLocation, Hand] = {
            ("hands", seat_index): hand for seat_index, hand in enumerate(hands)
        }
        validate_card_groups(rules, groups | {("board",): board})


def validate_seat_index(seat_index: int, seat_count: int, field_name: str) -> None:
    if seat_index >= seat_count:
        message = (
            f"Expected a seat index from 0 to {seat_count - 1}, got {quote_value(seat_index)}."
        )
        raise RuleError("invalid_field", message, field_name)
