"""Tests of the complete message and the kind of each input error.

Each `bind_*` helper returns a library function with its arguments bound, for the test to call.
"""

from functools import partial

import numpy as np
import pytest

import card_referee as referee
from card_referee import arrays
from tests.utils import reference

INVALID_FIELD = "invalid_field"
UNKNOWN_CARD = "unknown_card"
DUPLICATE_CARD = "duplicate_card"
WRONG_CARD_COUNT = "wrong_card_count"


def bind_rank_only(hand, **kwargs):
    return partial(referee.compare_rank_only, "666", hand, **kwargs)


def bind_suited(hand):
    return partial(referee.compare_suited, hand, "As Ks Qs")


def bind_card_object(**fields):
    return bind_suited([fields])


def bind_full_house(cards):
    return partial(referee.full_house, cards)


def bind_showdown(*hands, board=None, dealer=None, **rules):
    hands = hands or ["Ks Kh 7d"]
    return partial(referee.showdown, "brag", hands, rules=rules, board=board, dealer=dealer)


def bind_odds(*args, **kwargs):
    return partial(referee.odds, "brag", *args, **kwargs)


def bind_array_showdown(*deals, board=None, **rules):
    return partial(arrays.showdown, "brag", deals, board=board, rules=rules)


RANK_HINT = "Expected a rank: 2 to 10, J, Q, K or A."
SUIT_HINT = "Expected a suit (S, H, D or C) next to a rank (2 to 10, J, Q, K or A), such as HA."
RANK_CONFLICT_HINT = (
    'Send the rank as a string under `rank`, such as "K" or "7", without `value`, `name` or `face`.'
)
OBJECT_HINT = 'such as {"rank": "K", "suit": "hearts"}.'
UNSEEN_HINT = "Write ? for each unseen card."
UNSEEN_CARD_MESSAGE = (
    "An unseen card (?) is allowed only in the hands and the board of an odds request, got '?'."
)
JOKER_MESSAGE = "Jokers are not allowed here, got 'JOKER'."
NO_JOKERS_MESSAGE = "Jokers are not allowed, because `rules.jokers` is 0. Set it to 1 or 2."
MIN_HAND_HINT = (
    "A minimum hand is a category (trips, straight_flush, flush, straight, pair, high_card, "
    'number) or three cards ("Qs 6h 4d" or "Q 6 4").'
)
CHUNKING_HINT = "Split the deals into several calls."
BOARD_RULES = {"from_board": 2}

# fmt: off
CARD_CASES = [
    (bind_rank_only("KQX"), UNKNOWN_CARD, f"player2: Cannot parse 'KQX'. {RANK_HINT}"),
    (bind_rank_only([0]), UNKNOWN_CARD,
     f"player2: Invalid card 0. {RANK_HINT} If 0 is the ten, write 10."),
    (bind_rank_only([10**32]), UNKNOWN_CARD,
     f"player2: Invalid card <integer with more than 32 digits>. {RANK_HINT}"),
    (bind_rank_only([10**32 - 1]), UNKNOWN_CARD,
     f"player2: Invalid card {'9' * 32}. {RANK_HINT}"),
    (bind_rank_only("x" * 32), UNKNOWN_CARD, f"player2: Cannot parse '{'x' * 32}'. {RANK_HINT}"),
    (bind_rank_only("x" * 33), UNKNOWN_CARD, f"player2: Cannot parse '{'x' * 32}...'. {RANK_HINT}"),
    (bind_rank_only("Kh"), UNKNOWN_CARD,
     f"player2: 'Kh' has a suit. {RANK_HINT} "
     "For cards with suits, use the suited comparison."),
    (bind_rank_only("JOKER"), UNKNOWN_CARD, f"player2: {JOKER_MESSAGE}"),
    (bind_rank_only("?"), UNKNOWN_CARD, f"player2: {UNSEEN_CARD_MESSAGE}"),
    (bind_rank_only("66K"), "too_many_of_rank",
     "player2: Expected at most 4 cards of rank 6, got 5."),
    (bind_rank_only("KQ"), WRONG_CARD_COUNT, "player2: Expected 3 cards, got 2."),
    (bind_rank_only(["KQ"]), UNKNOWN_CARD,
     "player2: Expected one card in each list item, got 2 in 'KQ'."),
    (bind_rank_only([2] * 54), WRONG_CARD_COUNT, "player2: Expected 3 cards, got 54."),
    (bind_rank_only([2] * 55), WRONG_CARD_COUNT,
     "player2: Expected at most 54 cards (a deck with jokers), got a longer list."),
    (bind_rank_only("KQ3".ljust(129)), INVALID_FIELD,
     "player2: Expected at most 128 characters, got 129."),
    (bind_rank_only(632), INVALID_FIELD,
     "player2: Expected a string or a list of cards, got 632."),
    (bind_suited("KQ3"), UNKNOWN_CARD,
     f"a: 'KQ3' has no suit. {SUIT_HINT} "
     "For cards without suits, use the rank-only comparison."),
    (bind_suited("🂬"), UNKNOWN_CARD,
     f"a: Cannot parse '🂬'. {SUIT_HINT} "
     "This character is a knight, which is not in a standard deck."),
    (bind_suited("2 of cups"), UNKNOWN_CARD,
     f"a: Cannot parse '2 of cups'. {SUIT_HINT} The suits are spades, hearts, diamonds and clubs."),
    (bind_suited("12 of hearts"), UNKNOWN_CARD,
     f"a: Cannot parse '12 of hearts'. {SUIT_HINT} If 12 is the queen, write Q."),
    (bind_suited([12]), UNKNOWN_CARD,
     "a: Invalid card 12. A number alone is not accepted, "
     f"because programs number their cards differently. {SUIT_HINT}"),
    (bind_suited("?"), UNKNOWN_CARD, f"a: {UNSEEN_CARD_MESSAGE}"),
    (bind_suited("As As 2c"), DUPLICATE_CARD, "a: Duplicate card: SA occurs twice."),
    (bind_full_house("6h 6h"), DUPLICATE_CARD, "cards: Duplicate card: H6 occurs twice."),
    (bind_full_house("13x"), UNKNOWN_CARD,
     "cards: Cannot parse '13x'. Expected 1 to 13, A, J, Q or K, separated by spaces or commas."),
    (bind_full_house("JOKER"), UNKNOWN_CARD, f"cards: {JOKER_MESSAGE}"),
    (bind_full_house("?"), UNKNOWN_CARD, f"cards: {UNSEEN_CARD_MESSAGE}"),
    (bind_full_house([2] * 53), INVALID_FIELD,
     "cards: Expected at most 52 cards, got a longer list."),
    (bind_full_house(" " * 1025), INVALID_FIELD,
     "cards: Expected at most 1024 characters, got 1025."),
]
CARD_OBJECT_CASES = [
    (bind_card_object(), INVALID_FIELD,
     "a: No rank was found in an object. "
     f"Expected a string, an integer, or an object {OBJECT_HINT}"),
    (bind_card_object(rank="K"), UNKNOWN_CARD,
     f"a: The card object with rank K has no 'suit' key. Expected an object {OBJECT_HINT} "
     "For cards without suits, use the rank-only comparison."),
    (bind_card_object(rank=13, suit="h"), UNKNOWN_CARD,
     "a: Invalid rank 13 in a card object. "
     'Expected a rank such as 7, "K" or "king". '
     "If 13 is the king, write K."),
    (bind_card_object(rank=[2], suit="h"), UNKNOWN_CARD,
     "a: Invalid rank '<list>' in a card object. "
     'Expected a rank such as 7, "K" or "king".'),
    (bind_card_object(rank="K", suit="cups"), UNKNOWN_CARD,
     "a: Invalid suit 'cups' in a card object. "
     'Expected S, H, D, C, or a suit name such as "hearts".'),
    (bind_card_object(rank="K", value="Q"), UNKNOWN_CARD,
     f"a: In a card object, 'rank': 'K' conflicts with 'value': 'Q'. {RANK_CONFLICT_HINT}"),
    (bind_card_object(rank="Ks", suit="h"), UNKNOWN_CARD,
     "a: In a card object, 'rank': 'Ks' conflicts with 'suit': 'h'. "
     "Send only the rank and the suit."),
    (bind_card_object(name="Dame", value=10), UNKNOWN_CARD,
     f"a: In a card object, 'value': 10 conflicts with 'name': 'Dame'. {RANK_CONFLICT_HINT}"),
    (bind_card_object(rank="?", suit="h"), UNKNOWN_CARD,
     "a: An unseen card (?) cannot have a suit, got 'suit': 'h'. Omit the suit."),
    (bind_card_object(isJoker=True), UNKNOWN_CARD,
     f"a: {JOKER_MESSAGE} The card is a joker because 'isJoker' is true. "
     "Otherwise, omit that key."),
]
SHOWDOWN_CASES = [
    (bind_showdown("KsKh"), WRONG_CARD_COUNT, "hands/0: Expected 3 cards, got 2."),
    (bind_showdown("KsKh7d2c3c"), WRONG_CARD_COUNT,
     "hands/0: Expected 3 cards, got 5. "
     "If your game deals this many, set `rules.hand_size` to 5."),
    (bind_showdown("KsKh7d2c3c4c"), WRONG_CARD_COUNT, "hands/0: Expected 3 cards, got 6."),
    (bind_showdown("Ks", board="2c3c", **BOARD_RULES), WRONG_CARD_COUNT,
     "hands/0: Expected 3 cards, got 1. "
     "If your game deals this many, set `rules.hand_size` to 1."),
    (bind_showdown("", board="2c3c", hand_size=1, **BOARD_RULES), WRONG_CARD_COUNT,
     "hands/0: Expected 1 card, got 0."),
    (bind_showdown("KsKs7d"), DUPLICATE_CARD, "hands/0: Duplicate card: SK occurs twice."),
    (bind_showdown("KsKh7d", "Ks2c3c"), DUPLICATE_CARD,
     'hands/1: Duplicate card: SK is already in `hands[0]`, and `rules.deck` is "shared".'),
    (bind_showdown("KsKh🃏"), UNKNOWN_CARD, f"hands/0: {NO_JOKERS_MESSAGE}"),
    (bind_showdown("Ks🃏🃏", jokers=1), DUPLICATE_CARD,
     "hands/0: Too many jokers: `rules.jokers` is 1, got 2."),
    (bind_showdown(board="2c"), INVALID_FIELD,
     "board: A board is not allowed, because `rules.from_board` is 0. Set it to 1 or 2."),
    (bind_showdown(board="2c2c", **BOARD_RULES), DUPLICATE_CARD,
     "board: Duplicate card: C2 occurs twice."),
    (bind_showdown(dealer=1), INVALID_FIELD, "dealer: Expected a seat index from 0 to 0, got 1."),
    (partial(referee.showdown, "brag", []), INVALID_FIELD,
     "hands: Expected at least one item, got an empty list."),
    (bind_showdown(*reference.DECK[:18]), INVALID_FIELD,
     "hands: Expected at most 17 items, got a longer list."),
    *((partial(referee.showdown, "brag", hands, rules=rules), INVALID_FIELD,
       f"{field}: Expected a list, got a set, which has no order.")
      for field, hands, rules in (
          ("hands", {"As Ks Qs", "2c 3c 4c"}, None),
          ("hands", frozenset(["As Ks Qs"]), None),
          ("rules/order", ["As Ks Qs"], {"order": {"number"}}))),
    (partial(referee.showdown, "brag", ["KsKh7d"], rules=[]), INVALID_FIELD,
     "rules: Expected a JSON object, got a list."),
    *((bind_rank_only("KQ3", lang=tag), INVALID_FIELD,
       f"lang: Expected en or zh, or a tag for one of them such as en-GB, got {formatted_tag}.")
      for tag, formatted_tag in (
          ("fr", "'fr'"), (None, "null"), (1.5, "1.5"), ([], "a list"))),
]
HOUSE_RULE_CASES = [
    *((bind_showdown(order=order.split()), INVALID_FIELD,
       f"rules/order: {detail}, got [{order.replace(' ', ', ')}].")
      for order, detail in [
        ("number pair", 'Expected "number" to be the only category'),
        ("pair pair", "Expected each category at most once"),
        ("trips straight high_card", 'Expected "pair" and "high_card" as the last two categories'),
        ("trips pair high_card", 'Expected "trips" and "straight" among the categories'),
    ]),
    (bind_showdown(suit_order="SH"), INVALID_FIELD,
     "rules/suit_order: Expected S, H, D and C once each, strongest first, got 'SH'."),
    (bind_showdown(wild_in_hand="lowest", hand_size=4), INVALID_FIELD,
     "rules/wild_in_hand: `wild_in_hand` requires three cards and no board, but "
     '`hand_size` is 4. Set `wild_in_hand` to "none".'),
    (bind_showdown(special_235="beats_aces", from_board=1), INVALID_FIELD,
     "rules/special_235: `special_235` requires three cards and no board, but "
     '`from_board` is 1. Set `special_235` to "off".'),
    (bind_showdown(order=["number"], suit_order="SHDC"), INVALID_FIELD,
     'rules/suit_order: `suit_order` conflicts with the `order` ["number"]. '
     "Set `suit_order` to null."),
    (bind_showdown(deck="per_player", from_board=1), INVALID_FIELD,
     'rules/deck: `from_board` conflicts with the `deck` "per_player". Set `deck` to "shared".'),
    (bind_showdown(hand_size=2), INVALID_FIELD,
     "rules/hand_size: Expected `hand_size` + `from_board` to be at least 3, got 2 + 0."),
    (bind_showdown(wild_ranks="low"), UNKNOWN_CARD,
     f"rules/wild_ranks: Cannot parse 'low'. {RANK_HINT} For single cards, use `wild_cards`. "
     "For a hand's lowest or highest rank, use `wild_in_hand`."),
    (bind_showdown(wild_cards="A"), UNKNOWN_CARD,
     f"rules/wild_cards: 'A' has no suit. {SUIT_HINT} "
     "For all cards of a rank, use `wild_ranks`."),
    (bind_showdown(dealer_qualifies_with="Q 6"), WRONG_CARD_COUNT,
     f"rules/dealer_qualifies_with: Expected 3 cards, got 2. {MIN_HAND_HINT}"),
    (bind_showdown(jokers=3), INVALID_FIELD,
     "rules/jokers: Input should be less than or equal to 2, got 3."),
]
ODDS_CASES = [
    (bind_odds("KsKh"), WRONG_CARD_COUNT, f"hand: Expected 3 cards, got 2. {UNSEEN_HINT}"),
    (bind_odds("KsKh????"), WRONG_CARD_COUNT, "hand: Expected 3 cards, got 6."),
    (bind_odds("KsKhX"), UNKNOWN_CARD,
     f"hand: Cannot parse 'KsKhX'. {SUIT_HINT} Write ? for an unseen card."),
    (bind_odds("KQ3"), UNKNOWN_CARD, f"hand: 'KQ3' has no suit. {SUIT_HINT}"),
    (bind_odds("???", board="?", rules=BOARD_RULES), WRONG_CARD_COUNT,
     f"board: Expected 2 to 5 cards because `rules.from_board` is 2, got 1. {UNSEEN_HINT}"),
    (bind_odds("???", board="??????", rules=BOARD_RULES), WRONG_CARD_COUNT,
     "board: Expected 2 to 5 cards because `rules.from_board` is 2, got 6."),
    (bind_odds("???", dead="2c2c"), DUPLICATE_CARD, "dead: Duplicate card: C2 occurs twice."),
    *((bind_odds("As??", ["Ks??"], board="Qs?", rules=BOARD_RULES, dead=dead), DUPLICATE_CARD,
       f'dead: Duplicate card: {dead} is already in `{card_group}`, and `rules.deck` is "shared".')
      for dead, card_group in (
          ("SA", "hand"), ("SK", "opponents[0]"), ("SQ", "board"))),
    (bind_odds("???", dead="2c", rules={"deck": "per_player"}), INVALID_FIELD,
     'dead: Dead cards require a shared deck, but `rules.deck` is "per_player".'),
    (bind_odds("???", 16, dead="2c3c"), INVALID_FIELD,
     "dead: The request has 51 unseen cards, but the deck has only 50 left."),
    (bind_odds("AsKs?", 0, dead=[card for card in reference.DECK if card not in ("SA", "SK")]),
     INVALID_FIELD,
     "dead: The request has 1 unseen card, but the deck has only 0 left."),
    (bind_odds("???", "As??"), INVALID_FIELD,
     'opponents: Expected a number, or a list of opponents such as ["Ks ? ?"], ' "got 'As??'."),
    (bind_odds("???", [{}, {"dealer": True}, {"dealer": True}]), INVALID_FIELD,
     "opponents/2/dealer: Expected one dealer, but `opponents[1]` is also the dealer."),
    (bind_odds("???", [{"minimum": "pair"}]), INVALID_FIELD,
     "opponents/0/minimum: Unknown field. The valid fields are hand, at_least, dealer."),
    (bind_odds("???", [{"hand": "2c9d?", "at_least": "trips"}]), INVALID_FIELD,
     "opponents/0/at_least: No possible hand of this opponent satisfies `at_least`."),
    (bind_odds("KsKh7d", [{"at_least": "3 3 3"}] * 2), INVALID_FIELD,
     "opponents: No deal satisfies the `at_least` of all opponents together."),
]
ARRAY_CASES = [
    (partial(arrays.numbers, "🃏🃏🃏"), DUPLICATE_CARD,
     "cards: Expected at most 2 jokers, got 3."),
    (partial(arrays.deal, "best_of_four", 1, 14), INVALID_FIELD,
     "seats: A deal needs 56 cards, but the deck has only 52."),
    (partial(arrays.deal, "brag", 10**12), INVALID_FIELD,
     f"deals: The result would exceed the limit of 8 GiB. {CHUNKING_HINT}"),
    (bind_array_showdown([0, 1, 2]), INVALID_FIELD,
     "hands: Expected shape (deals, seats, hand size), got (1, 3)."),
    (bind_array_showdown([[0, 1, 2]], board=[3], from_board=1), INVALID_FIELD,
     "board: Expected shape (deals, cards), got (1,)."),
    (partial(arrays.showdown, "brag", np.zeros((1, 2, 3))), INVALID_FIELD,
     "hands: Expected integers, got float64. `arrays.numbers` converts card names."),
    (bind_array_showdown([[0, 1, 2]], [[0, 1]]), INVALID_FIELD,
     "hands/1: In deal 1: Expected unmasked integers with shape (1, 3)."),
    (bind_array_showdown(range(10**30)), INVALID_FIELD,
     "hands: Expected an array of card numbers, but conversion raised OverflowError."),
    (bind_array_showdown([[0, 1, 2]] * 18), INVALID_FIELD,
     "hands: Expected 1 to 17 seats, got 18."),
    (bind_array_showdown([[0, 1, 2]], board=[[3], [4]], from_board=1), INVALID_FIELD,
     "board: Expected 1 deal, as in `hands`, got 2."),
    (bind_array_showdown([[0, 1, 54]]), UNKNOWN_CARD,
     "hands/0/0: In deal 0: Expected a card number from 0 to 53, got 54."),
    (bind_array_showdown([[0, 1, 53]], jokers=1), UNKNOWN_CARD,
     "hands/0: In deal 0: Expected the joker number 52, because `rules.jokers` is 1, got 53."),
    (bind_array_showdown([[0, 1, 52]], board=[[52]], jokers=2, from_board=1), DUPLICATE_CARD,
     "board/0: In deal 0: Duplicate card: one joker number occurs twice. "
     "The two jokers are 52 and 53."),
]
# fmt: on


@pytest.mark.parametrize(
    ("call", "expected_kind", "expected_message"),
    CARD_CASES + CARD_OBJECT_CASES + SHOWDOWN_CASES + HOUSE_RULE_CASES + ODDS_CASES + ARRAY_CASES,
)
def test_input_error_has_exact_kind_and_message(call, expected_kind, expected_message):
    with pytest.raises(referee.InputError) as exc_info:
        call()
    assert exc_info.value.errors[0]["kind"] == expected_kind
    assert str(exc_info.value) == expected_message
