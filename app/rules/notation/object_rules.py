"""The rules that determine which card an object is. docs/rules.md has an example of each.

Many decks store an index or a point value where the rank is expected. A numeric rank is therefore
accepted only if no other field contradicts it, unless it is a string under `rank`.
"""

import re
from copy import replace
from functools import partial

from ..cards import DECK, JOKER, SUITLESS_CARDS, UNSEEN, Card
from ..errors import RuleError, quote_value
from .hints import AMBIGUOUS_RANK_NUMBERS, get_token_hint
from .object_fields import (
    CARD_KEYS,
    JOKER_KEYS,
    LABEL_KEYS,
    RANK_KEYS,
    SUIT_KEYS,
    Field,
    TokenTable,
    parse_fields,
    parse_rank_or_card,
)

OBJECT_EXAMPLE = '{"rank": "K", "suit": "hearts"}'

# These keys, and those that end in "id", describe something other than the card's rank.
_EXEMPT_KEYS = ("seat", "hand", "deck", "table", "round", "index", "position")
_COURT_RANKS = (11, 12, 13)
_ACE_POINT_VALUE = 11
_FILE_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[1-9][0-9]*")  # As in cardHearts10.
# A bundler adds this to a file name, where it can contain 10 by chance.
_CONTENT_HASH = re.compile(r"(?<![A-Za-z0-9])[0-9a-f]{6,}(?![A-Za-z0-9])")
_RANK_CONFLICT_HINT = (
    'Send the rank as a string under `rank`, such as "K" or "7", without `value`, `name` or `face`.'
)


def parse_card_object(card_object: object, token_table: TokenTable) -> Card:
    """Return the card that `card_object` describes. It is suitless if the object has no suit."""
    fields = parse_fields(card_object, token_table, all_keys=False)
    _validate_case_variants(fields)
    for field in fields:
        if field.key in JOKER_KEYS and field.value:
            return replace(JOKER, joker_key=str(field.raw_key))

    if not any(map(_is_rank_source, fields)):
        raise _make_missing_rank_error(card_object, fields, token_table)
    rank, sources = _resolve_rank(fields)
    if rank == JOKER.rank:
        return JOKER  # Its suit is only its colour.
    if rank == UNSEEN.rank:
        _validate_unseen_card(fields)
        return UNSEEN
    suit = _resolve_suit(fields)
    card = DECK[rank, suit] if suit else SUITLESS_CARDS[rank]
    if all(source.is_numeric for source in sources):
        if not any(source.key == "rank" and not source.is_integer for source in sources):
            fields = parse_fields(card_object, token_table, all_keys=True)
        _validate_numeric_rank(card, sources, fields)
    return card


def _validate_case_variants(fields: list[Field]) -> None:
    first_fields: dict[str, Field] = {}
    for field in fields:
        if field.key in CARD_KEYS:
            first_field = first_fields.setdefault(field.key, field)
            if field.value != first_field.value:
                raise _make_conflict_error(first_field, field)


def _is_rank_source(field: Field) -> bool:
    is_rank_key = field.key in RANK_KEYS or (field.key in LABEL_KEYS and not field.is_integer)
    return is_rank_key and field.card is not None


def _resolve_rank(fields: list[Field]) -> tuple[int, list[Field]]:
    """Return the rank, and the fields that give it."""
    candidates = [
        (field, field.card.rank) for field in fields if field.card and _is_rank_source(field)
    ]
    if any(_takes_precedence_over_integers(field) for field, _ in candidates):
        required = [(field, rank) for field, rank in candidates if not field.is_integer]
    else:
        # 13 is not accepted as the king, but it does conflict with a different number.
        required = candidates + [
            (field, field.ambiguous_rank)
            for field in fields
            if field.key in RANK_KEYS and field.ambiguous_rank
        ]
    rank = _require_same_value(required, _RANK_CONFLICT_HINT)
    return rank, [field for field, field_rank in candidates if field_rank == rank]


def _takes_precedence_over_integers(field: Field) -> bool:
    """Return whether `field` is a string, other than digits under `name` or `face`."""
    return not field.is_integer if field.key in RANK_KEYS else not field.is_numeric


def _resolve_suit(fields: list[Field]) -> str | None:
    candidates = [(field, field.suit) for field in fields if field.suit]
    # Under a rank key, a whole card may be a rank in another language. "As" is French for ace.
    is_suit_from_ambiguous_card = not any(
        field.key in SUIT_KEYS for field, _ in candidates
    ) and any(field.key in RANK_KEYS or field.text == "AS" for field, _ in candidates)
    for field in fields:
        if field.key in SUIT_KEYS and (
            not candidates or (is_suit_from_ambiguous_card and field.value != "")
        ):
            message = (
                f"Invalid suit {quote_value(field.value)} in a card object. "
                'Expected S, H, D, C, or a suit name such as "hearts".'
            )
            raise RuleError("unknown_card", message)
    if not candidates:
        return None
    return _require_same_value(candidates, "Send only the rank and the suit.")


def _validate_unseen_card(fields: list[Field]) -> None:
    for field in fields:
        if field.suit and field.key in CARD_KEYS:
            message = f"An unseen card (?) cannot have a suit, got {field}. Omit the suit."
            raise RuleError("unknown_card", message)


def _validate_numeric_rank(card: Card, sources: list[Field], fields: list[Field]) -> None:
    """Reject a field that contradicts `card`, whose rank comes from the numbers in `sources`."""
    is_integer_rank = any(source.is_integer for source in sources)
    is_ten = card.rank == 10
    is_ten_from_value = is_ten and all(source.key == "value" for source in sources)
    for field in fields:
        if (
            _is_invalid_rank(field)
            or _is_different_card(field, card)
            or _is_different_rank_name(field, card)
            or (is_integer_rank and _is_different_digit_string(field, card))
            or (is_ten and field.key in ("rank", *LABEL_KEYS) and _is_court_number(field))
            or (is_ten_from_value and (_is_court_number(field) or _is_invalid_label(field)))
        ):
            raise _make_conflict_error(sources[0], field)
    if is_ten_from_value:
        _validate_ten_beside_image(sources[0], fields)


def _validate_ten_beside_image(source: Field, fields: list[Field]) -> None:
    """Require a confirmation, because an image can show a court card under any file name."""
    image = next((field for field in fields if field.image_base_name is not None), None)
    if image and not any(_is_confirmation_of_ten(field, source) for field in fields):
        message = (
            f"In a card object, {source} may be the point value of a jack, queen or king, and"
            f" {image} does not confirm a ten. {_RANK_CONFLICT_HINT}"
        )
        raise RuleError("unknown_card", message)


def _is_confirmation_of_ten(field: Field, source: Field) -> bool:
    words = _FILE_NAME_WORD.findall(_CONTENT_HASH.sub("", field.image_base_name or ""))
    if {"10", "ten"} & set(map(str.lower, words)):
        return True
    if not field.card or field.card.rank != 10:
        return False
    # A number may be another point value, unless it is text beside an integer.
    is_name = not field.is_numeric or (source.is_integer and not field.is_integer)
    return bool(field.card.suit) or (is_name and not _is_exempt(field))


def _is_invalid_rank(field: Field) -> bool:
    return field.key == "rank" and not field.is_integer and not field.card


def _is_different_card(field: Field, card: Card) -> bool:
    """Return whether `field` is a whole card that differs from `card`. No key is exempt."""
    if not field.card or not (field.card.suit or field.card.is_joker):
        return False
    return field.card.rank != card.rank or card.suit not in ("", field.card.suit)


def _is_different_rank_name(field: Field, card: Card) -> bool:
    if not field.card or field.card is UNSEEN or field.is_numeric or _is_exempt(field):
        return False
    return field.card.rank != card.rank


def _is_different_digit_string(field: Field, card: Card) -> bool:
    if not field.text.isdecimal() or _is_exempt(field):
        return False
    digits = field.text.lstrip("0")
    return digits != str(card.rank) and AMBIGUOUS_RANK_NUMBERS.get(digits) != card.rank


def _is_court_number(field: Field) -> bool:
    """Return whether `field` is 11, 12 or 13, which would make a ten a point value."""
    return field.ambiguous_rank in _COURT_RANKS and not _is_exempt(field)


def _is_invalid_label(field: Field) -> bool:
    """Return whether `field` may name a court card in an unknown way, as "König" does."""
    if field.key not in LABEL_KEYS or field.card:
        return False
    is_empty = field.value is False or field.value == ""
    return not is_empty and field.text not in ("UP", "DOWN")


def _is_exempt(field: Field) -> bool:
    return field.key in _EXEMPT_KEYS or field.key.endswith("id")


def _require_same_value[T](candidates: list[tuple[Field, T]], hint: str) -> T:
    first_field, first_value = candidates[0]
    for field, value in candidates:
        if value != first_value:
            raise _make_conflict_error(first_field, field, hint)
    return first_value


def _make_conflict_error(first: Field, second: Field, hint: str = _RANK_CONFLICT_HINT) -> RuleError:
    return RuleError("unknown_card", f"In a card object, {first} conflicts with {second}. {hint}")


def _make_missing_rank_error(
    card_object: object, fields: list[Field], token_table: TokenTable
) -> RuleError:
    for field in fields:
        if field.key in RANK_KEYS:
            if field.key == "value" and field.ambiguous_rank == _ACE_POINT_VALUE:
                hint = f" 11 is ambiguous, as it is an ace's point value. {_RANK_CONFLICT_HINT}"
            else:
                hint = get_token_hint(field.value, partial(parse_rank_or_card, token_table))
            message = (
                f"Invalid rank {quote_value(field.value)} in a card object. "
                f'Expected a rank such as 7, "K" or "king".{hint}'
            )
            return RuleError("unknown_card", message)
    message = (
        f"No rank was found in {quote_value(card_object)}. "
        f"Expected a string, an integer, or an object such as {OBJECT_EXAMPLE}."
    )
    return RuleError("invalid_field", message)
