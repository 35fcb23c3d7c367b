"""Parsing of cards from mappings, objects with attributes and enum members."""

import random
import re
import string
from collections import Counter, namedtuple
from dataclasses import make_dataclass
from enum import Enum, IntEnum
from itertools import repeat
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pokerkit
import pydantic
import pydealer
import pytest

import card_referee as referee
from card_referee.rules.errors import RuleError
from card_referee.rules.notation import (
    NUMBERED_PARSER,
    PARTIAL_HAND_PARSER,
    RANK_ONLY_PARSER,
    SUITED_PARSER,
)
from tests.rules.factories import get_card_names
from tests.utils import reference

Rank = IntEnum("Rank", "TWO THREE FOUR FIVE", start=0)
Suit = Enum("Suit", "CLUBS HEARTS")
SymbolRank = Enum("SymbolRank", {"DEUCE": "2", "KING": "Q", "R5": 5})
WholeCard = IntEnum("WholeCard", "CLUBS_ACE SPADE_10")
PrefixedRank = Enum("PrefixedRank", "RANK_QUEEN")
IMAGE_EXTENSIONS = ["png", "jpg", "jpeg", "gif", "svg", "webp", "avif", "bmp"]
JOKER_KEYS = ["isJoker", "is_joker", "joker"]
FALSE_FLAGS = [False, np.False_, 0, 0.0, "0", "false", "F", "n", "No", "", pd.NA, print]
UNCHECKED_WORDS = ["player", "owner", "user", "team", "wild"]
EXEMPT_KEYS = [
    "id",
    "seat",
    "hand",
    "deck",
    "table",
    "round",
    "index",
    "position",
]


class FakeSeries:
    """Imitates a pandas row, which is not a `Mapping` and has its own `rank` and `name`."""

    name = "7"

    def __init__(self, **cells):
        self.cells = cells

    def keys(self):
        return self.cells.keys()

    def __getitem__(self, key):
        return self.cells[key]

    def rank(self):
        raise NotImplementedError


@pytest.mark.parametrize(
    ("card", "expected"),
    [
        ({"value": "J", "suit": "d", "rank": 10}, "DJ"),
        ({"value": "5", "suit": "s", "rank": 4}, "S5"),
        ({"rank": "K", "value": 10, "suit": "h"}, "HK"),
        ({"rank": "A", "value": 14, "suit": "h"}, "HA"),
        ({"rank": "A", "value": "11", "suit": "h"}, "HA"),
        ({"rank": 7, "value": True, "suit": "h"}, "H7"),
        ({"rank": 7, "value": "red", "suit": "h"}, "H7"),
        ({"rank": 7, "value": 7.0, "suit": "h"}, "H7"),
        ({"rank": None, "value": 7, "suit": "h"}, "H7"),
        ({"rank": float("nan"), "value": 7, "suit": "h", "joker": float("nan")}, "H7"),
        ({"name": "Queen", "value": 10, "suit": "clubs"}, "CQ"),
        ({"face": "J", "value": 10, "suit": "clubs"}, "CJ"),
        ({"face": Rank.FIVE, "value": 3, "suit": "c"}, "C5"),
        ({"name": "King of Hearts"}, "HK"),
        ({"name": "Ace", "value": 1, "suit": "c"}, "CA"),
        ({"name": "9", "value": 9, "suit": "c"}, "C9"),
        ({"name": "9", "rank": "9", "value": 7, "suit": "c"}, "C9"),
        ({"name": "10", "value": 10, "owner": "Jack", "suit": "c"}, "C10"),
        ({"name": "card-31", "rank": "10", "suit": "c"}, "C10"),
        ({"name": "card-31", "rank": 10, "value": "10", "suit": "c"}, "C10"),
        *(({"face": face, "value": 10, "suit": "c"}, "C10") for face in ("Down", "", False, 10)),
        ({"Rank": "K", "Suit": "Hearts"}, "HK"),
        ({"VALUE": 7, "Suite": "h", "IsJoker": False}, "H7"),
        ({"Face": "Q", "Value": 10, "SUIT": "h"}, "HQ"),
        ({"rank": "K", "Rank": "K", "RANK": None, "suit": "h", "id": 1, "ID": 2}, "HK"),
        ({"rank": "2", "suit": "c", "IS_JOKER": True}, "JOKER"),
        ({"rank": "RANK_KING", "suit": "SUIT_HEARTS"}, "HK"),
        ({"rank": "CARD_RANK_10", "suit": "card_suit_club"}, "C10"),
        ({"rank": "RANK_JOKER", "suit": "SUIT_UNSPECIFIED"}, "JOKER"),
        ({"rank": PrefixedRank.RANK_QUEEN, "value": 10, "suit": "c"}, "CQ"),
        ({"name": "K-H"}, "HK"),
        ({"rank": "7", "count": "3", "suit": "h"}, "H7"),
        ({"rank": 7, "id": "3", "player": "A", "suit": "h"}, "H7"),
        ({"rank": 7, "label": "07", "title": "Seven", "code": "7-H", "suit": "h"}, "H7"),
        ({"rank": 7, "count": 3, "note": "?", 0: "x", "joker": "0", "suit": "h"}, "H7"),
        ({"rank": "seven", "label": "K", "code": "2S", "suit": "h"}, "H7"),
        ({"rank": "9", "dealtTo": "A", "suit": "s"}, "S9"),
        ({"rank": "10", "id": "KS", "image": "KH.png", "suit": "h"}, "H10"),
        ({"rank": "RANK_8", "code": "ten of hearts", "suit": "h"}, "H8"),
        ({"value": 10, "image": "cards/10H.png", "back": "3.png", "suit": "h"}, "H10"),
        ({"value": 9, "image": "data:image/png;base64,AA/KH", "suit": "h"}, "H9"),
        ({"value": 9, "email": "as@cards.example", "site": "ad.example.com", "suit": "h"}, "H9"),
        ({"face": "img/KH.png", "value": 10}, "HK"),
        ({"name": "King of Hearts", "suit": 2}, "HK"),
        ({"rank": "As", "suit": ""}, "SA"),
        ({"face": "up", "value": 10, "deck": "A", "id": "12", "suit": "c"}, "C10"),
        ({"face": False, "name": "card-31", "rank": 7, "suit": "c"}, "C7"),
        ({"face": 2, "value": 7, "owner": "Jack", "suit": "c"}, "C7"),
        ({"rank": "Roi", "value": "K", "suit": "c"}, "CK"),
        ({"rank": 1, "value": "2", "suit": "c"}, "C2"),
        ({"rank": 13, "value": "2", "suit": "c"}, "C2"),
        ({"rank": 8, "value": "10", "suit": "c"}, "C10"),
        ({"code": "0H", "value": "10", "suit": "h"}, "H10"),
        ({"rank": "10", "owner": "Jack", "suit": "h"}, "H10"),
        ({"code": "KH", "value": "KING", "suit": "h"}, "HK"),
        ({"rank": "7", "wild": True, "suit": "h"}, "H7"),
        *(({"rank": "2", "suit": "c", key: True}, "JOKER") for key in JOKER_KEYS),
        *(
            ({"isJoker": flag}, "JOKER")
            for flag in (np.True_, 1, 1.0, "TRUE", "t", "Y", " yes", "1")
        ),
        *(({"rank": "2", "suit": "c", "joker": flag}, "C2") for flag in FALSE_FLAGS),
        (FakeSeries(rank="Q", value=10, suit="c"), "CQ"),
        ({"rank": "ten", "value": "T", "suite": "hearts"}, "H10"),
        ({"rank": 10, "value": "Jack of Hearts", "suit": "♥", "suite": 2}, "HJ"),
        ({"value": "Kh"}, "HK"),
        ({"rank": 5, "value": "JOKER", "suit": "hearts"}, "JOKER"),
        (namedtuple("Card", "rank suit")("Q", "clubs"), "CQ"),
        (make_dataclass("Card", ["value", "suite"])(np.int8(9), "d"), "D9"),
        ({"rank": Rank.FOUR, "suit": Suit.HEARTS}, "H4"),
        ({"rank": 9, "value": Rank.FIVE, "suit": "c"}, "C5"),
        ({"rank": SymbolRank.DEUCE, "suit": "c"}, "C2"),
        ({"rank": SymbolRank.KING, "suit": "c"}, "CK"),
        (WholeCard.SPADE_10, "S10"),
        (pokerkit.Card.UNKNOWN, "?"),
    ],
)
def test_parse_cards_accepts_object(card, expected):
    assert get_card_names(PARTIAL_HAND_PARSER.parse_cards([card])) == [expected]


@pytest.mark.parametrize(
    "conflicting_fields",
    [
        {"rank": 5, "value": 3},
        {"rank": "10", "value": "J"},
        {"rank": 13, "value": 10},
        {"rank": "13", "value": 10},
        {"rank": "JOKER", "value": "A"},
        {"name": "9", "rank": 7},
        {"name": "King", "value": "10"},
        {"rank": "Dame", "value": 10},
        {"rank": "first", "value": 7},
        {"rank": "Roi", "name": "7"},
        {"rank": "RANK_UNSPECIFIED", "value": 7},
        {"rank": "12", "value": "10"},
        *({"rank": number, "value": "10"} for number in (11, 12, 13)),
        {"face": 12, "value": 10},
        {"face": 12, "rank": 10},
        {"rank": "K", "Rank": "Q"},
        {"value": 7, "VALUE": "K"},
        {"code": "KH", "value": 10},
        {"rank": 10, "code": "KS"},
        {"rank": 8, "code": "10H"},
        {"value": "10", "id": "KS"},
        {"value": "RANK_8", "seat": "ten of hearts"},
        {"rank": "10", "face": 12},
        *(
            {"value": 10, "image": path}
            for path in (
                *("cards/KH.png", "KH.png", "cards/KH", "10S.svg", "king_of_hearts.webp"),
                *("//a.example/KH.png?v=1.2#/3", "King%20of%20Hearts.png", "KH@2x.png"),
            )
        ),
        {"rank": 7, "code": "7S"},
        {"rank": 2, "type": "joker"},
        {"label": "Queen", "value": "10"},
        {"value": 4, "label": "K"},
        {"value": 4, "kind": "RANK_KING"},
        {"value": 4, "identifier": "K"},
        {"value": 5, "label": "7"},
        {"value": 10, "label": "13"},
        *({"value": 10, "number": number} for number in (11, 12, 13)),
        {"value": "10", "order": "13"},
        {"rank": 7, "value": "37"},
        {"name": "Dame", "value": 10},
        {"name": "card-31", "value": "10"},
        {"value": "10", "name": "König"},
        {"value": 10, "face": "Roi"},
    ],
    ids=str,
)
def test_parse_cards_quotes_both_fields_of_rank_conflict(conflicting_fields):
    with pytest.raises(RuleError, match="Send the rank as a string under `rank`") as exc_info:
        PARTIAL_HAND_PARSER.parse_cards([conflicting_fields | {"suit": "h"}])
    assert exc_info.value.kind == "unknown_card"
    for key, value in conflicting_fields.items():
        assert f"{key!r}: {value!r}" in str(exc_info.value)


@pytest.mark.parametrize("key", [*EXEMPT_KEYS, "cardId", "GAME_ID", "uuid", "Seat"])
def test_exempt_key_may_hold_another_rank_but_not_another_card(key):
    for text in ("3", "A", "Jack"):
        card = {"value": 10, "suit": "h", key: text}
        assert get_card_names(SUITED_PARSER.parse_cards([card])) == ["H10"]
    with pytest.raises(RuleError, match=f"'{key}': 'KH'"):
        SUITED_PARSER.parse_cards([{"value": 10, "suit": "h", key: "KH"}])


@pytest.mark.parametrize(
    "key", [*UNCHECKED_WORDS, "playerName", "OWNER_NAME", "username", "homeTeam", "wildcard"]
)
@pytest.mark.parametrize("rank_fields", [{"rank": 9}, {"rank": "9"}, {"value": 9}, {"value": "9"}])
def test_unchecked_key_may_hold_any_text(key, rank_fields):
    for text in ("Jack", "AS", "3", "Joker", "avatars/KH.png"):
        card = rank_fields | {"suit": "spades", key: text}
        assert get_card_names(SUITED_PARSER.parse_cards([card])) == ["S9"]


@pytest.mark.parametrize("value", [10, "10"])
@pytest.mark.parametrize(
    "other_fields",
    [
        *({"src": f"37.{extension}"} for extension in IMAGE_EXTENSIONS),
        *(
            {"src": path}
            for path in (
                *("img/king_of_hearts2.png", "cardHeartsK.PNG", " 37.png ", "37.png?v=10#ten"),
                *("10/37.png", r"C:\ten\37.png", "110.png", "100.png", "kitten.png", "TENT.png"),
                *("cards%2F10%2F37.png", "get?size=10&file=37.png"),
                *("king_of_hearts.8b10c2fe.svg", "KH-a10bcd.png"),
            )
        ),
        {"deck": "37.png"},
        {"src": "37.png", "points": 10},
        {"src": "37.png", "id": "10", "seat": "ten"},
        {"src": "37.png", "playerAvatar": "10.png", "wildRank": "ten"},
    ],
    ids=str,
)
def test_parse_cards_rejects_unconfirmed_ten_beside_image(value, other_fields):
    image_key = next(iter(other_fields))
    pattern = f"'value': {value!r} .* point value.* '{image_key}': .* string under `rank`"
    with pytest.raises(RuleError, match=pattern):
        SUITED_PARSER.parse_cards([{"value": value, "suit": "h"} | other_fields])


def test_parse_cards_does_not_confirm_string_ten_by_other_digits():
    with pytest.raises(RuleError, match="point value"):
        SUITED_PARSER.parse_cards([{"value": "10", "points": "10", "src": "37.png", "suit": "h"}])


@pytest.mark.parametrize(
    "other_fields",
    [
        *(
            {"src": path}
            for path in (
                *("cardHearts10.png", "img/10_of_hearts2.png?v=13", "hearts.010.svg"),
                *("ten_of_hearts2.png", "cardHeartsTen.gif", "TEN2.JPG", "card%2010.png"),
                *("card10H.png", "10_of_hearts.8b13c2fe.svg"),
                *("37.pdf", "37.png.txt", "png"),
            )
        ),
        *(
            {"src": "37.png"} | confirmation
            for confirmation in (
                *({"code": "0H"}, {"id": "10H"}, {"label": "Ten"}, {"label": "10"}),
                *({"thumbnail": "small10.png"}, {"rank": 10}, {"name": "10"}),
            )
        ),
        {"ownerAvatar": "37.png", "playerNumber": 13},
        {"rank": 10, "number": 13},
        *({key: 12} for key in EXEMPT_KEYS),
        *({"number": number} for number in (1, 9, 14, 37)),
    ],
    ids=str,
)
def test_parse_cards_accepts_ten_that_is_confirmed_or_not_in_doubt(other_fields):
    card = {"value": 10, "suit": "h"} | other_fields
    assert get_card_names(SUITED_PARSER.parse_cards([card])) == ["H10"]


def test_parse_cards_requires_no_confirmation_of_other_rank():
    card = {"value": 9, "suit": "h", "src": "37.png", "number": 13}
    assert get_card_names(SUITED_PARSER.parse_cards([card])) == ["H9"]


def test_showdown_rejects_blackjack_values_beside_image_names():
    hand = [{"value": 10, "suit": "Hearts", "image": rf"C:\cards\{rank}H.png"} for rank in "KQJ"]
    with pytest.raises(referee.InputError, match="'value': 10 conflicts with 'image'"):
        referee.showdown("teen_patti", [hand, "2s 3s 4s"], rules={"deck": "per_player"})


def make_named_tuple(**fields):
    return namedtuple("Card", fields)(**fields)


def make_slots_object(**fields):
    base_class = type("Base", (), {"__slots__": [*fields, "unassigned"]})
    card = type("Card", (base_class,), {"__slots__": ()})()
    for name, value in fields.items():
        setattr(card, name, value)
    return card


def make_property_object(**fields):
    properties = {
        name: property(lambda _, name=name: fields[name]) for name in [*fields, "failing"]
    }
    return type("Card", (), properties)()


def make_class_attribute_object(**fields):
    return type("Card", (), fields | {"KING": "K"})()


def make_pydantic_model(**fields):
    return pydantic.create_model("Card", **dict.fromkeys(fields, object))(**fields)


class PydanticModelWithExtras(pydantic.BaseModel, extra="allow"):
    pass


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "make_card",
    [
        FakeSeries,
        SimpleNamespace,
        PydanticModelWithExtras,
        make_named_tuple,
        make_slots_object,
        make_property_object,
        make_class_attribute_object,
        make_pydantic_model,
    ],
)
def test_parse_cards_reads_every_field_of_object(make_card):
    cards = [make_card(Rank="K", Suit="Hearts"), make_card(value=7, suit="c", label="7")]
    assert get_card_names(SUITED_PARSER.parse_cards(cards)) == ["HK", "C7"]
    with pytest.raises(RuleError, match="'label': '7'"):
        SUITED_PARSER.parse_cards([make_card(value=5, suit="c", label="7")])


def test_parse_cards_reads_dict_subclass_through_its_keys_method():
    class InvalidObject(dict):
        def keys(self):
            raise RuleError("invalid_field", "raised by keys")

    with pytest.raises(RuleError, match="raised by keys"):
        SUITED_PARSER.parse_cards([InvalidObject(rank="K", suit="h")])


@pytest.mark.parametrize(
    ("card", "message_pattern"),
    [
        ({"rank": "K", "suit": "h", "suite": "spades"}, "'suit': 'h' .* 'suite': 'spades'"),
        ({"rank": "K", "suit": "h", "Suit": "s"}, "'suit': 'h' .* 'Suit': 's'"),
        ({"rank": "K", "value": "Ks", "suit": "h"}, "'value': 'Ks' .* 'suit': 'h'"),
        ({"name": "King of Clubs", "suit": "h"}, "'name': 'King of Clubs' .* 'suit': 'h'"),
        ({"rank": "K", "suit": "h", "joker": True, "Joker": False}, "'joker': .* 'Joker': "),
        ({"rank": {"short": "K"}, "value": 10}, "'value': 10 .* 'rank': '<object>'"),
        ({"name": {"en": "King"}, "value": 10}, "'value': 10 .* 'name': '<object>'"),
        ({"face": True, "value": 10}, "'value': 10 .* 'face': "),
        ({"rank": 9, "label": "J", "value": "10"}, "'value': '10' .* 'label': 'J'"),
        ({"rank": 5, "value": "5", "label": "7"}, "'rank': 5 .* 'label': '7'"),
        ({"value": 2, "kind": Rank.FOUR}, "'value': 2 .* 'kind': 'FOUR'"),
        ({"rank": 7, "code": "7H"}, "has no 'suit'"),
        ({"rank": 4, "type": "spade"}, "has no 'suit'"),
        ({"name": "Dame", "suit": "h"}, "No rank was found"),
        ({"rank": "?", "suit": "h"}, "cannot have a suit, got 'suit': 'h'"),
        ({"rank": SymbolRank.R5, "suit": "h"}, "Invalid rank 'R5'"),
        ({"rank": True, "suit": "h"}, "Invalid rank [Tt]rue"),
        ({"rank": "K", "suit": ["h"]}, "Invalid suit"),
        ({"rank": "As", "suit": "coeur"}, "Invalid suit 'coeur'"),
        ({"name": "As", "value": 1, "suit": "coeur"}, "Invalid suit 'coeur'"),
        ({"value": "Kh", "suite": 2}, "Invalid suit 2"),
        *(
            ({"rank": "7", "suit": "h", "is_joker": flag}, "Expected true or false for 'is_joker'")
            for flag in ("maybe", "red", 2, -1, 10**5000, [True])
        ),
    ],
)
def test_parse_cards_rejects_invalid_object(card, message_pattern):
    with pytest.raises(RuleError, match=message_pattern):
        PARTIAL_HAND_PARSER.parse_cards([card])


@pytest.mark.parametrize("fields", [{"value": 11}, {"Value": "11"}, {"value": 11.0}])
def test_parse_cards_does_not_suggest_jack_for_point_value_of_ace(fields):
    with pytest.raises(RuleError, match="Send the rank as a string under `rank`") as exc_info:
        SUITED_PARSER.parse_cards([fields | {"suit": "hearts", "imageURL": "AH.jpg"}])
    assert "jack" not in str(exc_info.value)


@pytest.mark.parametrize("key", JOKER_KEYS)
def test_joker_flag_makes_joker_or_is_named_in_error(key):
    hand = [{"rank": "2", "suit": "c", key: True}, "Ks", "Kh"]
    result = referee.showdown("teen_patti", [hand, "AsAh3d"], rules={"jokers": 1})
    assert (result["winners"], result["hands"][0]["wilds"]) == ([0], ["JOKER"])
    expected = referee.odds("teen_patti", "JOKER Ks Kh", rules={"jokers": 1})
    assert referee.odds("teen_patti", hand, rules={"jokers": 1}) == expected
    for call_library in (
        lambda: referee.showdown("teen_patti", [hand]),
        lambda: referee.odds("teen_patti", hand),
        lambda: referee.compare_suited(hand, "AsAh3d"),
        lambda: referee.full_house(hand),
    ):
        with pytest.raises(referee.InputError, match=f"'{key}' is true"):
            call_library()


# Each list has one value for each rank, from the two up to the ace.
RANK_WORDS = [word.title() for word in reference.RANK_WORDS]
RANK_TEXT_COLUMNS = [
    reference.RANKS,
    RANK_WORDS,
    [*reference.RANKS[:9], *map(str.upper, RANK_WORDS[9:])],
    [f"{rank}h" for rank in "23456789TJQKA"],
    [f"{word} of Hearts" for word in RANK_WORDS],
    [f"H-{rank}" for rank in reference.RANKS],
    [f"RANK_{word.upper()}" for word in RANK_WORDS],
]
INDEX_COLUMNS = [[*range(13)], [*range(1, 14)], [*range(1, 13), 0]]
FACE_VALUE_COLUMNS = [[*range(2, 15)], [*range(2, 14), 1]]
POINT_COLUMNS = [[*range(2, 11), 10, 10, 10, ace_points] for ace_points in (1, 11)]


def make_random_key(rng):
    """Return a key that is not exempt, or a key that the parser knows."""
    if rng.random() < 0.4:
        return rng.choice(["rank", "value", "name", "face"])
    key = "".join(rng.choices(string.ascii_lowercase + "_", k=rng.randint(1, 8)))
    is_exempt = (
        key.endswith("id") or key in EXEMPT_KEYS or re.search("|".join(UNCHECKED_WORDS), key)
    )
    return make_random_key(rng) if is_exempt else key


def make_random_deck(rng):
    """Return the 13 hearts, with the rank as text under one key and numbers under other keys."""
    text_key = make_random_key(rng)
    text_column = rng.choice(RANK_TEXT_COLUMNS)
    columns = {text_key: text_column}
    # As in a CSV row, digits under an unknown key need not agree with a rank that is a string.
    allows_digit_strings = text_key in ("rank", "value", "name", "face") or text_column[0] != "2"
    for key in rng.sample(["rank", "value", "face", "index", "points"], rng.randrange(4)):
        numbers = rng.choice(FACE_VALUE_COLUMNS + POINT_COLUMNS + INDEX_COLUMNS)
        # A string under `rank` is the rank by definition, so it cannot be an index or points.
        may_be_string = allows_digit_strings and key not in ("face", "rank")
        number_type = rng.choice([int, int, str]) if may_be_string else int
        columns.setdefault(key, [*map(number_type, numbers)])
    change_case = rng.choice([str.lower, str.title, str.upper])
    keys = [change_case(key) for key in columns]
    rows = zip(*columns.values(), strict=True)
    card_type = rng.choice([dict, FakeSeries, SimpleNamespace])
    return [card_type(**dict(zip(keys, row, strict=True)), suit="hearts") for row in rows]


def test_parse_cards_never_returns_wrong_rank_for_deck_that_names_its_ranks():
    rng, outcome_counts = random.Random(1), Counter()
    for _ in range(1500):
        for card, rank in zip(make_random_deck(rng), reference.RANKS, strict=True):
            try:
                assert get_card_names(SUITED_PARSER.parse_cards([card])) == [f"H{rank}"], card
                outcome_counts["parsed"] += 1
            except RuleError:
                outcome_counts["rejected"] += 1
    assert min(outcome_counts["parsed"], outcome_counts["rejected"]) > 5000


def test_showdown_rejects_deck_whose_values_are_indices():
    hand = [
        {"label": str(value + 2), "value": value, "suit": suit}
        for value, suit in ((2, "s"), (3, "h"), (5, "d"))
    ]
    with pytest.raises(referee.InputError, match="'label': '4'"):
        referee.showdown("zhajinhua", [hand, "Js Jh Jd"])


def test_numbered_parser_accepts_its_own_rank_numbers_in_objects():
    cards = [{"rank": 1, "value": 14}, {"rank": 3, "value": "4"}]
    cards += [{"rank": 1, "label": "1", "code": "S1"}, {"rank": 13, "label": "K"}]
    assert get_card_names(NUMBERED_PARSER.parse_cards(cards)) == ["A", "4", "A", "K"]
    with pytest.raises(RuleError, match="'code': 'H13'"):
        NUMBERED_PARSER.parse_cards([{"value": 10, "code": "H13"}])


def test_parse_cards_uses_enum_name_and_not_its_number():
    for parser in (NUMBERED_PARSER, RANK_ONLY_PARSER):
        assert get_card_names(parser.parse_cards([Rank.FOUR, Rank.FIVE])) == ["4", "5"]


def test_parse_cards_accepts_pokerkit_and_pydealer_decks():
    for deck, format_card in (
        (pokerkit.Deck.STANDARD, lambda card: card.suit.value + card.rank.value),
        (pydealer.Deck(), lambda card: card.abbrev[-1] + card.abbrev[:-1]),
    ):
        actual = get_card_names(SUITED_PARSER.parse_cards(deck))
        assert actual == [format_card(card).upper().replace("T", "10") for card in deck]
        assert sorted(actual) == sorted(reference.DECK)


def test_showdown_does_not_take_rank_index_for_wild_rank():
    cards = [("J", "d", 10), ("T", "h", 9), ("5", "s", 4)]
    hand = [{"value": value, "suit": suit, "rank": rank} for value, suit, rank in cards]
    result = referee.showdown("ak47", [hand, "Qs Qd 2c"])
    assert (result["hands"][0]["cards"], result["winners"]) == (["DJ", "H10", "S5"], [1])


def test_library_accepts_arrays_and_generators():
    hands = np.array([["Ks", "Kh", "7d"], ["2c", "9c", "Jc"]])
    assert referee.showdown("teen_patti", hands)["winners"] == [1]
    assert referee.odds("teen_patti", hands[0], hands[1:])["lose"] == 1
    assert referee.full_house(np.array([6, 6, 6, 8, 8]))["sum"] == 34
    opponent = {"at_least": pokerkit.Card.parse("5s3s2s")}
    assert referee.odds("teen_patti", pokerkit.Card.parse("KsKh7d"), [opponent])["win"] == 0


def test_library_rejects_infinite_iterator_without_reporting_a_count():
    with pytest.raises(referee.InputError, match=r"at most 54 cards .* got a longer list"):
        referee.compare_rank_only(repeat(6), "KQ3")


@pytest.mark.parametrize("cards", [{"As", "Ks", "Qs"}, b"\x02\x03\x04", {2: 1}, np.array(6)])
def test_parse_cards_rejects_non_sequence(cards):
    with pytest.raises(
        RuleError, match=r"a string or a list of cards, got (an object|a value of type)"
    ):
        NUMBERED_PARSER.parse_cards(cards)


@pytest.mark.parametrize(
    "text", ["KING_HEARTS", "king-hearts", "King Hearts", "K ♥", "K of ♥", "♥ king", "Rank.KING"]
)
@pytest.mark.parametrize("value", [4, 10])
def test_parse_cards_rejects_numeric_rank_that_conflicts_with_card_in_words(text, value):
    with pytest.raises(RuleError, match="conflicts with 'code'"):
        SUITED_PARSER.parse_cards([{"value": value, "suit": "h", "code": text}])


class ProtobufLikeCard:
    """Like a protobuf message, it lists its fields only in its descriptor."""

    DESCRIPTOR = SimpleNamespace(fields_by_name=["value", "label", "suit"])

    def __getattr__(self, name):
        if name not in self.DESCRIPTOR.fields_by_name:
            raise AttributeError(name)
        return {"value": 5, "label": "7", "suit": "h"}[name]


@pytest.mark.parametrize(
    "card", [ProtobufLikeCard(), np.rec.fromrecords([(5, "7", "h")], names="value,label,suit")[0]]
)
def test_parse_cards_checks_fields_of_protobuf_message_and_numpy_record(card):
    with pytest.raises(RuleError, match="conflicts with 'label'"):
        SUITED_PARSER.parse_cards([card])


def test_parse_cards_does_not_evaluate_unrelated_property_if_rank_is_named():
    class LazyImageCard:
        rank, suit = "K", "h"
        image = property(lambda card: loaded_cards.append(card))

    loaded_cards = []
    assert get_card_names(SUITED_PARSER.parse_cards([LazyImageCard()])) == ["HK"]
    assert loaded_cards == []
