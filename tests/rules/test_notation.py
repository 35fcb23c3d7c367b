"""Parsing of cards from text and from lists."""

import random
import unicodedata
from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from card_referee.rules.errors import RuleError
from card_referee.rules.notation import (
    NUMBERED_PARSER,
    PARTIAL_HAND_PARSER,
    RANK_ONLY_PARSER,
    SUITED_OR_JOKER_PARSER,
    SUITED_PARSER,
)
from card_referee.rules.notation.min_hand import parse_min_hand
from card_referee.rules.notation.tokens import (
    NUMBERED_CARD_TOKENS,
    NUMBERED_RANK_TOKENS,
    PARTIAL_HAND_TOKENS,
)
from tests.rules.factories import get_card_names
from tests.utils import reference

PARSERS = [
    RANK_ONLY_PARSER,
    SUITED_PARSER,
    SUITED_OR_JOKER_PARSER,
    PARTIAL_HAND_PARSER,
    NUMBERED_PARSER,
]
UNKNOWN_CARD = "unknown_card"
INVALID_FIELD = "invalid_field"


@pytest.mark.parametrize(
    "raw_cards",
    [
        *("H10 SA D3", "10h As 3d", "h10 sa d3", "Th As 3d", "H10,SA,D3", "H10SAD3", "ThAs3d"),
        *("H10，SA、D3", " H10\tSA\u3000D3\n", "H10\u00a0SA\u200bD3", "H10, SA, D3,", "H10As3d"),
        *("♥10 ♠A ♦3", "10♡ A♤ 3♢", "10♥️ A♠️ 3♦️", "♥️10♠️a♦️3", "Ｈ１０ ＳＡ Ｄ３", "ｈｔ ｓａ ｄ３"),
        *(
            "红桃10 黑桃A 方块3",
            "红心10黑桃A方片3",
            "红10 黑A 方3",
            "紅桃10 黑桃A 方塊3",
            "紅心10黑A方3",
        ),
        *("[Th As 3d]", "(H10, SA, D3)", "['Th', 'As', '3d']", '["Th","As","3d"]', "【Th】“As” 3d"),
        *("10♥-A♠-3♦", "Th/As/3d", "Th | As | 3d", "Th;As;3d", "Th - As - 3d"),
        *("0H AS 3D", "AS,0H,3D", "AS0H3D", "D30HAS", "🂺 🂡 🃃", "🂺🂡🃃"),
        *(
            "ten of hearts, ace of spades, three of diamonds",
            "10 of Hearts A of spade 3 of diamonds",
        ),
        *("TEN_OF_HEARTS ace-of-spades ThreeOfDiamonds", "ten  of\thearts As 3d"),
        *("HEARTS_TEN spade_A diamonds-3", "hearts 10, Spades Ace, DIAMONDTHREE"),
        *("H-10 S-A D-3", "10-H,a-s,3-d", "H_T, A_S\tD_3", "[H-10 As 3-d]", "Ｈ－１０ Ｓ＿Ａ D3"),
        *("H10-SA-D3", "10H-AS-3D", "H-10 - S-A - D-3", "H10-SA D-3"),
        *("10-hearts A-spades 3-diamonds", "ten_hearts,ACE_SPADE, three-diamond", "T-hearts As D3"),
        *("hearts 10-spades A-diamonds 3", "hearts-10 A-spades diamonds-3"),
        ["10-hearts", "ace-spades", "THREE_DIAMONDS"],
        ["H-10", "a_s", " 3-D "],
        ["H10", "SA", "D3"],
        ("th", " A♠️ ", "方块3"),
        ["Ten of Hearts", "🂡", "'3d'"],
        [{"rank": 10, "suit": "hearts"}, {"rank": "a", "suit": "♠️"}, {"rank": 3.0, "suit": "方块"}],
        [
            {"value": "10", "suit": "HEARTS", "code": "0H"},
            {"rank": "Ace", "value": 14, "suit": "s"},
            "3d",
        ],
    ],
)
def test_parse_hand_returns_same_hand_for_every_notation(raw_cards):
    for parser in (SUITED_PARSER, SUITED_OR_JOKER_PARSER, PARTIAL_HAND_PARSER):
        assert get_card_names(parser.parse_hand(raw_cards)) == ["SA", "H10", "D3"]


@pytest.mark.parametrize(
    ("parser", "raw_cards", "expected"),
    [
        *(
            (RANK_ONLY_PARSER, text, "K Q 10")
            for text in ("10KQ", "10 K Q", "tkq", "１０ＫＱ", "Q10K")
        ),
        *(
            (RANK_ONLY_PARSER, text, "K Q 10")
            for text in ("K-Q-10", "[10, 'K', 'Q']", "king queen ten")
        ),
        (RANK_ONLY_PARSER, "101010", "10 10 10"),
        (RANK_ONLY_PARSER, "6102", "10 6 2"),
        (RANK_ONLY_PARSER, [6, 3.0, "J", {"rank": "two"}, 10], "J 10 6 3 2"),
        (SUITED_PARSER, "梅花2 草花3 ♧4 梅5", "C5 C4 C3 C2"),
        (SUITED_PARSER, "D9 HA S9", "HA S9 D9"),
        (SUITED_OR_JOKER_PARSER, "Js joker 大王", "JOKER JOKER SJ"),
        (SUITED_OR_JOKER_PARSER, "♣2小王🃏鬼", "JOKER JOKER JOKER C2"),
        (SUITED_OR_JOKER_PARSER, [{"value": "JOKER", "suit": "BLACK"}], "JOKER"),
        (PARTIAL_HAND_PARSER, "？As? ?", "SA ? ? ?"),
        (NUMBERED_PARSER, "H-1 13-s K_D 6 10-C", "HA SK DK C10 6"),
        (NUMBERED_PARSER, "K-hearts 3-spades king_clubs 6", "HK CK 6 S3"),
        (NUMBERED_PARSER, "K-hearts 3-spades 4", "HK 4 S3"),
        (NUMBERED_PARSER, "2H K-hearts 2 K K", "K K HK 2 H2"),
        (NUMBERED_PARSER, "A,a，１ k、13", "A A A K K"),
        (NUMBERED_PARSER, ["T", "10", 10.0, "j", 11, 1], "A J J 10 10 10"),
        (NUMBERED_PARSER, "[4, '4', 12] (ace) K-Q", "A K Q Q 4 4"),
        (NUMBERED_PARSER, "6h6s-6d/11c H13 1s 0d 2 of clubs", "SA HK CJ D10 S6 H6 D6 C2"),
        (NUMBERED_PARSER, [{"rank": 1, "suit": "hearts"}, {"value": 13}], "HA K"),
    ],
)
def test_parse_hand_sorts_jokers_first_then_by_rank_and_suit(parser, raw_cards, expected):
    assert get_card_names(parser.parse_hand(raw_cards)) == expected.split()


@pytest.mark.parametrize("text", ["K-hearts-Q-spades", "K-heartsQs", "AsK-hearts", "K hearts"])
def test_parse_cards_requires_separators_around_rank_joined_to_suit_word(text):
    with pytest.raises(RuleError, match=r"Cannot parse|has no suit"):
        SUITED_PARSER.parse_cards(text)


@pytest.mark.parametrize("raw_cards", ["KQ3" + " " * 125, ["K", "Q", "3" + " " * 125]])
def test_parse_hand_accepts_exactly_maximum_length(raw_cards):
    assert get_card_names(RANK_ONLY_PARSER.parse_hand(raw_cards)) == ["K", "Q", "3"]


def test_parse_cards_accepts_list_of_exactly_maximum_count():
    assert len(SUITED_OR_JOKER_PARSER.parse_cards([*reference.DECK, "JOKER", "JOKER"])) == 54


def test_parse_hand_matches_unicode_character_names():
    for character in map(chr, range(0x1F0A1, 0x1F0DF)):
        name = unicodedata.name(character, "").removeprefix("PLAYING CARD ")
        if "KNIGHT" in name:
            with pytest.raises(RuleError):
                SUITED_PARSER.parse_hand(character)
        elif name:
            expected = SUITED_OR_JOKER_PARSER.parse_hand("joker" if "JOKER" in name else name)
            assert SUITED_OR_JOKER_PARSER.parse_hand(character) == expected


@pytest.mark.parametrize(
    ("parser", "raw_cards", "expected_kind", "message_pattern"),
    [
        (RANK_ONLY_PARSER, "1KQ", UNKNOWN_CARD, "Cannot parse '1KQ'.* If 1 is the ace, write A"),
        (RANK_ONLY_PARSER, "1 0 K Q", UNKNOWN_CARD, "Cannot parse '1'"),
        (RANK_ONLY_PARSER, "0KQ", UNKNOWN_CARD, "If 0 is the ten, write 10"),
        (RANK_ONLY_PARSER, "K Q 3!", UNKNOWN_CARD, "Cannot parse '3!'. Expected a rank: 2 to 10"),
        (RANK_ONLY_PARSER, "-2 3 4", UNKNOWN_CARD, "Cannot parse '-2'"),
        (RANK_ONLY_PARSER, "KQ²", UNKNOWN_CARD, "Cannot parse"),
        (RANK_ONLY_PARSER, ["lowest"], UNKNOWN_CARD, "Cannot parse 'lowest'. Expected a rank"),
        (RANK_ONLY_PARSER, "hK HQ H3", UNKNOWN_CARD, "'hK' has a suit"),
        (RANK_ONLY_PARSER, "Ace of Spades", UNKNOWN_CARD, "'Ace of Spades' has a suit"),
        (RANK_ONLY_PARSER, [{"rank": "K", "suit": "H"}], UNKNOWN_CARD, "has a suit"),
        (
            RANK_ONLY_PARSER,
            [2, 3, 13],
            UNKNOWN_CARD,
            "Invalid card 13.* If 13 is the king, write K",
        ),
        (RANK_ONLY_PARSER, [1.0], UNKNOWN_CARD, "If 1 is the ace, write A"),
        (
            RANK_ONLY_PARSER,
            [10**5000],
            UNKNOWN_CARD,
            "Invalid card <integer with more than 32 digits>",
        ),
        (RANK_ONLY_PARSER, ["KQ", "3", "2"], UNKNOWN_CARD, "one card .* got 2 in 'KQ'"),
        (RANK_ONLY_PARSER, "KQ3" + " " * 126, INVALID_FIELD, "at most 128 characters, got 129"),
        (
            RANK_ONLY_PARSER,
            ["K", "Q", "3" + " " * 126],
            INVALID_FIELD,
            "at most 128 characters, got 129",
        ),
        *(
            (RANK_ONLY_PARSER, [item], INVALID_FIELD, "No rank was found")
            for item in (True, 6.5, None, [6])
        ),
        (RANK_ONLY_PARSER, 632, INVALID_FIELD, "a string or a list of cards, got 632"),
        (
            SUITED_PARSER,
            "9s 11c 14d",
            UNKNOWN_CARD,
            "Cannot parse '11c'.* If 11 is the jack, write J",
        ),
        (
            SUITED_PARSER,
            "♥️２ ♥️１２",
            UNKNOWN_CARD,
            "Cannot parse '♥️１２'.* If 12 is the queen, write Q",
        ),
        (
            SUITED_PARSER,
            "As, Ace of Cups",
            UNKNOWN_CARD,
            "Cannot parse 'Ace of Cups'.* The suits are spades",
        ),
        (SUITED_PARSER, "hearts K, Zx", UNKNOWN_CARD, "Cannot parse 'Zx'"),
        (SUITED_PARSER, "spade_11", UNKNOWN_CARD, "If 11 is the jack, write J"),
        (SUITED_PARSER, "H0 H2 H3", UNKNOWN_CARD, "Cannot parse 'H0'"),
        (SUITED_PARSER, "0♥ H2 H3", UNKNOWN_CARD, "Cannot parse '0♥'"),
        (SUITED_PARSER, "🂬", UNKNOWN_CARD, "knight"),
        (SUITED_PARSER, "1Oc", UNKNOWN_CARD, "such as HA.$"),
        (NUMBERED_PARSER, "6.0", UNKNOWN_CARD, "commas.$"),
        (PARTIAL_HAND_PARSER, "As Ks X", UNKNOWN_CARD, r"Write \? for an unseen card"),
        (SUITED_PARSER, [{"rank": 6}], UNKNOWN_CARD, "rank 6 has no 'suit'"),
        *(
            (SUITED_PARSER, text, UNKNOWN_CARD, f"Cannot parse '{text}'")
            for text in ("H-10-S-A-D-3", "H-10S-A", "2-H-3", "H--10", "H-10-", "SA-H-10", "H-11")
        ),
        (RANK_ONLY_PARSER, "K-H Q-H 3-H", UNKNOWN_CARD, "'K-H' has a suit"),
        (SUITED_PARSER, "H 10", UNKNOWN_CARD, "Cannot parse 'H'"),
        (SUITED_PARSER, "ſA 2c 3d", UNKNOWN_CARD, "Cannot parse 'ſA'"),
        (SUITED_PARSER, "As 2c 3d invalid_text", UNKNOWN_CARD, "Cannot parse 'invalid_text'"),
        (SUITED_PARSER, "As King 3d", UNKNOWN_CARD, "'King' has no suit"),
        (SUITED_PARSER, [12, 25, 38], UNKNOWN_CARD, "card 12.* differently. Expected a suit"),
        (SUITED_PARSER, [{"rank": "K"}], UNKNOWN_CARD, "rank K has no 'suit'"),
        (
            SUITED_PARSER,
            [{"rank": "K", "suit": 0}],
            UNKNOWN_CARD,
            "Invalid suit 0 .* Expected S, H, D, C",
        ),
        (SUITED_PARSER, [{"rank": 14, "suit": "H"}], UNKNOWN_CARD, "If 14 is the ace, write A"),
        (SUITED_PARSER, [{"suit": "H"}], INVALID_FIELD, "No rank was found"),
        (SUITED_PARSER, "As 2c JOKER", UNKNOWN_CARD, "Jokers are not allowed"),
        (
            SUITED_OR_JOKER_PARSER,
            "As 2c ?",
            UNKNOWN_CARD,
            "only in the hands and the board of an odds request",
        ),
        *(
            (NUMBERED_PARSER, text, UNKNOWN_CARD, f"Cannot parse '{text}'")
            for text in ("66688", "-1", "6-6")
        ),
        *(
            (NUMBERED_PARSER, text, UNKNOWN_CARD, f"Cannot parse '{text}'")
            for text in ("KKK", "14", "6/6", "6h6")
        ),
    ],
)
def test_parse_hand_error_quotes_input_and_gives_hint(
    parser, raw_cards, expected_kind, message_pattern
):
    with pytest.raises(RuleError, match=message_pattern) as exc_info:
        parser.parse_hand(raw_cards)
    assert exc_info.value.kind == expected_kind


def get_error_message(parse, raw_value):
    with pytest.raises(RuleError) as exc_info:
        parse(raw_value)
    return str(exc_info.value)


@pytest.mark.parametrize("parser", PARSERS)
@pytest.mark.parametrize(
    "text",
    ["0x1A", "0b11", "1e14", "v1", "player1", "1st", "#12", "14%", "-1", "-14", "Out of range"],
)
def test_parse_cards_gives_no_hint_if_correction_would_be_invalid(parser, text):
    for raw_cards in (text, [text], [{"rank": text, "suit": "h"}]):
        message = get_error_message(parser.parse_cards, raw_cards)
        assert "If " not in message
        assert "spades" not in message


@pytest.mark.parametrize(
    ("parser", "text", "expected_hint"),
    [
        (SUITED_PARSER, "H-11", "If 11 is the jack, write J."),
        (SUITED_PARSER, "0h12c1d", "If 12 is the queen, write Q."),
        (RANK_ONLY_PARSER, "K-13-2", "If 13 is the king, write K."),
        (NUMBERED_PARSER, "1 14", "If 14 is the ace, write A."),
    ],
)
def test_parse_cards_gives_hint_if_correction_would_be_valid(parser, text, expected_hint):
    assert get_error_message(parser.parse_cards, text).endswith(expected_hint)


@pytest.mark.parametrize("text", ["two_pair", "two pair", "3 of a kind", "full house", "Q 6 X"])
def test_parse_min_hand_error_lists_categories_first(text):
    message = get_error_message(parse_min_hand, text)
    assert message.startswith("Expected a category (trips, ")
    assert message.endswith(f"got {text!r}.")


@pytest.mark.parametrize("text", ["12 6 4", "12s 6h 4d"])
def test_parse_min_hand_error_has_hint_for_rank_number(text):
    assert get_error_message(parse_min_hand, text).endswith("If 12 is the queen, write Q.")


# An independent copy of the suit aliases in the token tables.
SUIT_ALIASES = {
    "S": "s ♠ ♤ 黑桃 黑",
    "H": "h ♥ ♡ 红桃 红心 紅桃 紅心 红 紅",
    "D": "d ♦ ♢ 方块 方片 方塊 方",
    "C": "c ♣ ♧ 梅花 草花 梅 草",
}


def list_short_tokens(card):
    suit, rank = card[0], card[1:]
    rank_aliases = ["10", "t"] if rank == "10" else [rank.lower()]
    tokens = []
    for rank_alias, suit_alias in product(rank_aliases, SUIT_ALIASES[suit].split()):
        tokens += [rank_alias + suit_alias, suit_alias + rank_alias]
    return [*tokens, f"0{suit.lower()}"] if rank == "10" else tokens


def list_tokens(card):
    suit_word = reference.SUIT_WORDS[card[0]]
    tokens = list_short_tokens(card)
    for rank in (card[1:], reference.RANK_WORDS[reference.RANKS.index(card[1:])]):
        tokens += [f" {rank} of {suit_word} ", f" {suit_word}_{rank} "]
    return tokens


def test_parse_cards_accepts_every_token_of_every_card():
    for card in reference.DECK:
        for token in list_tokens(card):
            assert get_card_names(SUITED_PARSER.parse_cards(token)) == [card]
    for token in ("joker", "大王", "小王", "鬼", "大鬼", "小鬼", "鬼牌", "🃏"):
        assert get_card_names(SUITED_OR_JOKER_PARSER.parse_cards(token)) == ["JOKER"]


@pytest.mark.parametrize(
    "template", ["{suit}-{rank}", "{rank}-{suit}", "{suit}_{rank}", "{rank}_{suit}"]
)
@pytest.mark.parametrize("parser", [SUITED_PARSER, PARTIAL_HAND_PARSER, NUMBERED_PARSER])
def test_parse_cards_accepts_suit_letter_joined_to_rank(parser, template):
    tokens = [template.format(suit=card[0], rank=card[1:]) for card in reference.DECK]
    for raw_cards in (tokens, " ".join(tokens), ",".join(tokens).lower()):
        assert get_card_names(parser.parse_cards(raw_cards)) == list(reference.DECK)


@pytest.mark.parametrize(
    "separator", ",，、 \t\u3000\u200b\u2060\ufeff-/|;－／｜；–—[](){}（）［］【】「」'\"‘’“”＇＂"
)
def test_parse_cards_accepts_separator_but_not_extra_letter(separator):
    assert get_card_names(SUITED_PARSER.parse_cards(f"As{separator}Kh")) == ["SA", "HK"]
    with pytest.raises(RuleError):
        SUITED_PARSER.parse_cards(f"As{separator}X{separator}Kh")


@given(st.data(), st.sampled_from(["", " ", ",", "、", " - ", "/", "|", "; ", "', '"]))
def test_parse_cards_accepts_mixed_notations(data, separator):
    expected = data.draw(st.lists(st.sampled_from(reference.DECK), max_size=5))
    tokens = [data.draw(st.sampled_from(list_tokens(card))) for card in expected]
    text = separator.join(tokens)
    for raw_cards in (text, f"[{text.upper()}]", tokens):
        assert get_card_names(PARTIAL_HAND_PARSER.parse_cards(raw_cards)) == expected


CARDS_BY_SHORT_TOKEN = {token: card for card in reference.DECK for token in list_short_tokens(card)}
SHORT_FRAGMENTS = [*CARDS_BY_SHORT_TOKEN][::3] + [*"0112ahs方"] * 8


@cache
def list_parses(text):
    """Return the cards of every possible split of `text` into short tokens."""
    if not text:
        return [[]]
    parses = []
    for length in range(1, len(text) + 1):
        if card := CARDS_BY_SHORT_TOKEN.get(text[:length]):
            parses += [[card, *other_cards] for other_cards in list_parses(text[length:])]
    return parses


@given(st.lists(st.sampled_from(SHORT_FRAGMENTS), max_size=4).map("".join))
def test_parse_cards_returns_the_only_possible_parse(text):
    try:
        actual = [get_card_names(SUITED_PARSER.parse_cards(text))]
    except RuleError:
        actual = []
    assert actual == list_parses(text)


FRAGMENTS = [*"0123456789TJQKAtjqkaSHDCshdc ,，、♥♤\ufe0f１０Ｋ🃏🂬🂡?-/[]'_", "10", "红桃", "黑"]
FRAGMENTS += ["JOKER", "大王", " of ", "ace", "three", "spades", "heart"]
TEXTS = st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=10).map("".join)
SCALARS = TEXTS | st.integers() | st.floats() | st.none() | st.booleans()
OBJECT_KEYS = st.sampled_from(["rank", "value", "suit", "suite"])
OBJECTS = st.dictionaries(OBJECT_KEYS, SCALARS | st.lists(SCALARS))


@given(TEXTS | st.lists(SCALARS | OBJECTS, max_size=3))
def test_parse_cards_returns_cards_or_raises_rule_error(raw_cards):
    for parser in PARSERS:
        try:
            cards = parser.parse_cards(raw_cards)
        except RuleError as error:
            output = str(error)
        else:
            output = " ".join(get_card_names(cards))
            assert parser.parse_cards(output) == cards
        assert output.isprintable()


def get_cards_or_error(parse, text):
    try:
        return parse(text)
    except RuleError as error:
        return error.kind, str(error)


ALL_TOKENS = [
    token
    for token in PARTIAL_HAND_TOKENS | NUMBERED_RANK_TOKENS | NUMBERED_CARD_TOKENS
    if isinstance(token, str)
]


@pytest.mark.parametrize("parser", PARSERS)
def test_fast_path_matches_pattern_for_every_token(parser):
    for token in ALL_TOKENS:
        for variant in {token, token.lower(), token.capitalize()}:
            text = f"{variant} {variant}"
            expected = get_cards_or_error(parser.parse_with_pattern, text)
            assert get_cards_or_error(parser.parse_cards, text) == expected, text


@pytest.mark.parametrize("parser", PARSERS)
def test_fast_path_matches_pattern_for_random_hands(parser):
    rng = random.Random(1)
    token_pools = [
        [token for token in ALL_TOKENS if len(token) == 1 and token.isascii()],
        [token for token in ALL_TOKENS if len(token) == 2 and token.isascii()],
        [token for token in ALL_TOKENS if len(token) == 2],
        ALL_TOKENS,
        [*FRAGMENTS, "ſa", "\u212ah"],  # Their other letter case is the ASCII S or k.
    ]
    parsed_count = 0
    for _ in range(3000):
        tokens = rng.choices(rng.choice(token_pools), k=rng.choice([2, 3, 3, 3, 4]))
        separator = rng.choice(["", "", "", " ", " ", "\t", "\x1c", "\u3000", " \n"])
        text = separator.join(map(rng.choice([str.upper, str.lower, str.capitalize]), tokens))
        expected = get_cards_or_error(parser.parse_with_pattern, text)
        assert get_cards_or_error(parser.parse_cards, text) == expected, text
        parsed_count += isinstance(expected, list)
    assert 300 < parsed_count < 2700
