"""Tests of `card_referee.arrays`."""

import random
from collections import UserList, deque
from functools import partial
from itertools import combinations, product
from math import sqrt

import numpy as np
import pytest

import card_referee as referee
from card_referee import arrays
from card_referee.services import simulation
from tests.utils import reference
from tests.utils.memory import measure_array_overhead_bytes

CARD_NAMES = np.array(arrays.CARDS)
ONE_JOKER, TWO_JOKERS, FROM_BOARD = {"jokers": 1}, {"jokers": 2}, {"from_board": 1}


def test_numbers_start_at_ace_of_spades():
    expected = [suit + rank for rank in reversed(reference.RANKS) for suit in "SHDC"]
    assert list(arrays.CARDS) == [*expected, "JOKER", "JOKER"]
    assert arrays.numbers(arrays.CARDS).tolist() == list(range(54))
    assert arrays.numbers("2c 🃏 king of spades 红桃A 大王").tolist() == [51, 52, 4, 1, 53]
    for cards, message in (
        ("As ?", "unseen"),
        ("🃏🃏🃏", "at most 2 jokers, got 3"),
        ([0], "number alone"),
    ):
        with pytest.raises(referee.InputError, match=message):
            arrays.numbers(cards)


def make_random_deal(rng, rules, seat_count, board_size):
    """Return the hands and the board. A short deck makes ties, trips and 235 kwargs frequent."""
    hand_size = rules["hand_size"]
    hand_card_count = seat_count * hand_size
    names = rng.choice(reference.DECKS) if hand_card_count + board_size <= 16 else reference.DECK
    deck = [arrays.CARDS.index(name) for name in names] + [52, 53][: rules["jokers"]]
    if rules["deck"] == "per_player":
        return [rng.sample(deck, hand_size) for _ in range(seat_count)], []
    cards = rng.sample(deck, hand_card_count + board_size)
    hands = [cards[start : start + hand_size] for start in range(0, hand_card_count, hand_size)]
    return hands, cards[hand_card_count:]


def assert_matches_scalar_showdown(rng, game, house_rules):
    rules, seat_count = reference.GAMES[game] | house_rules, rng.randint(1, 5)
    board_size = rng.randint(rules["from_board"], 5) if rules["from_board"] else 0
    deals = [make_random_deal(rng, rules, seat_count, board_size) for _ in range(150)]
    all_hands, boards = zip(*deals, strict=True)
    roles = {
        role: rng.choice([None, rng.randrange(seat_count)]) for role in ("challenger", "dealer")
    }
    result = arrays.showdown(game, all_hands, rules=house_rules, board=boards, **roles)
    for deal_index, (hands, board) in enumerate(deals):
        seats = referee.showdown(
            game, CARD_NAMES[hands], rules=house_rules, board=CARD_NAMES[board].tolist(), **roles
        )["hands"]
        expected = [(seat["place"], seat["strength"], seat["category"]) for seat in seats]
        categories = [arrays.CATEGORIES[index] for index in result.category[deal_index]]
        actual = zip(result.place[deal_index], result.strength[deal_index], categories, strict=True)
        assert list(actual) == expected


@pytest.mark.parametrize("game", reference.GAMES)
def test_showdown_matches_scalar_showdown_for_random_house_rules(game):
    rng = random.Random(game)
    for house_rules in [{}] * 4 + [reference.make_random_rules(rng) for _ in range(3)]:
        assert_matches_scalar_showdown(rng, game, house_rules)


def test_showdown_combines_dealer_challenger_and_235():
    hands = [arrays.numbers(hand) for hand in ("2s3h5d", "AsAhAd", "9s7h4d", "9h7d4c", "KsQh8d")]
    rules = {"dealer_qualifies_with": "pair"}
    result = arrays.showdown("zhajinhua", [hands], rules=rules, challenger=2, dealer=4)
    assert result.place.tolist() == [[3, 4, 2, 1, 5]]


def test_showdown_keeps_deal_order_across_chunks():
    hands, _ = arrays.deal("brag", 40_000, 3, seed=1)
    actual = arrays.showdown("brag", hands)
    for deal_index in (0, 16_383, 16_384, 39_999):
        seats = referee.showdown("brag", CARD_NAMES[hands[deal_index]])["hands"]
        assert actual.strength[deal_index].tolist() == [seat["strength"] for seat in seats]


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int16, np.uint64, ">i4"])
def test_showdown_accepts_any_integer_dtype_and_memory_layout(dtype):
    hands, _ = arrays.deal("brag", 50, seed=1)
    expected = arrays.showdown("brag", hands).place
    for raw_hands in (np.asfortranarray(hands.astype(dtype)), list(hands), hands.tolist()):
        assert (arrays.showdown("brag", raw_hands).place == expected).all()


@pytest.mark.parametrize("sequence_type", [deque, UserList])
def test_showdown_accepts_any_sequence_type(sequence_type):
    deal = sequence_type([range(3), range(3, 6)])
    assert arrays.showdown("brag", sequence_type([deal])).place.tolist() == [[1, 2]]
    assert arrays.showdown("brag", [deal]).place.tolist() == [[1, 2]]


@pytest.mark.parametrize("sequence_type", [deque, UserList])
@pytest.mark.parametrize("hand", [[0, 2], [0, True, 2]])
def test_showdown_rejects_malformed_deal_in_any_sequence_type(sequence_type, hand):
    with pytest.raises(referee.InputError, match="hands/1: In deal 1: Expected unmasked integers"):
        arrays.showdown("brag", sequence_type([[[0, 1, 2]], [hand]]))


@pytest.mark.parametrize("board", [None, [], [[], []], np.empty((2, 0)), np.array([])])
def test_showdown_treats_empty_board_as_omitted(board):
    hands = [[[0, 1, 2], [3, 4, 5]], [[3, 4, 5], [0, 1, 2]]]
    assert arrays.showdown("brag", hands, board=board).place.tolist() == [[1, 2], [2, 1]]


@pytest.mark.parametrize(
    ("seat_count", "board_size", "rules"),
    [(13, 0, {"hand_size": 4}), (17, 1, FROM_BOARD), (17, 3, FROM_BOARD | TWO_JOKERS)],
)
def test_deal_can_use_entire_deck(seat_count, board_size, rules):
    hands, boards = arrays.deal("brag", 1, seat_count, rules=rules, board=board_size)
    assert sorted([*hands.flat, *boards.flat]) == [*range(52 + rules.get("jokers", 0))]


def test_deal_with_per_player_decks_can_exceed_deck_size():
    hands, _ = arrays.deal("best_of_four", 1, 17, rules={"deck": "per_player"})
    assert hands.shape == (1, 17, 4)


def test_deal_and_showdown_accept_zero_deals():
    hands, board = arrays.deal("brag", 0, 4, rules=FROM_BOARD, board=3)
    assert (hands.shape, board.shape) == ((0, 4, 3), (0, 3))
    assert arrays.showdown("brag", hands, rules=FROM_BOARD, board=board).place.shape == (0, 4)


def assert_uniform(counts):
    """Assert that the chi-squared statistic is within five standard deviations of its mean."""
    degrees_of_freedom, expected = len(counts) - 1, counts.mean()
    chi_squared = ((counts - expected) ** 2 / expected).sum()
    assert abs(chi_squared - degrees_of_freedom) < 5 * sqrt(2 * degrees_of_freedom)


@pytest.mark.parametrize(
    ("rules", "board_size"),
    [({}, 0), (TWO_JOKERS | FROM_BOARD, 2), ({"deck": "per_player", "jokers": 1}, 0)],
)
def test_deal_is_uniform_for_cards_and_card_pairs(rules, board_size):
    deal_count, deck_size = 150_000, 52 + rules.get("jokers", 0)
    hands, boards = arrays.deal("brag", deal_count, rules=rules, board=board_size, seed=1)
    cards_by_position = np.hstack([hands.reshape(deal_count, -1), boards]).astype(int).T
    for cards in cards_by_position:
        assert_uniform(np.bincount(cards, minlength=deck_size))
    for first, second in combinations(range(len(cards_by_position)), 2):
        pair_indices = cards_by_position[first] * deck_size + cards_by_position[second]
        pair_counts = np.bincount(pair_indices, minlength=deck_size**2)
        if "deck" in rules and first // 3 != second // 3:
            assert_uniform(pair_counts)
        else:
            is_same_card = np.eye(deck_size, dtype=bool).ravel()
            assert not pair_counts[is_same_card].any()
            assert_uniform(pair_counts[~is_same_card])


def test_deal_is_reproducible_only_with_same_seed():
    first, same_seed, other_seed, first_unseeded, second_unseeded = (
        arrays.deal("brag", 5000, 17, seed=seed).hands.tobytes() for seed in (0, 0, 1, None, None)
    )
    assert first == same_seed
    assert len({first, other_seed, first_unseeded, second_unseeded}) == 4


def test_every_result_is_int32():
    deals = arrays.deal("brag", 10, rules=FROM_BOARD, board=2)
    hands, board = (cards.astype(np.int8) for cards in deals)
    showdowns = arrays.showdown("brag", hands, rules=FROM_BOARD, board=board)
    results = [*deals, *showdowns, *arrays.deal("brag", 0), arrays.numbers("As")]
    assert [array.dtype for array in results] == [np.int32] * 8


def test_place_arithmetic_does_not_overflow():
    hands, _ = arrays.deal("three_card_poker", 1_000_000, seed=2)
    place = arrays.showdown("three_card_poker", hands, dealer=1).place
    actual = (place[:, 1] - place[:, 0]) * 100 * 2
    assert set(actual.tolist()) == {-200, 0, 200}
    # These are the exact counts of wins, losses and all deals against the dealer.
    expected = 200 * (221_226_796 - 185_663_764) / 407_170_400
    assert actual.mean() == pytest.approx(expected, abs=0.6)  # Three standard errors.


def test_card_number_arithmetic_does_not_overflow():
    hands, _ = arrays.deal("brag", 1000, seed=1)
    expected = [[hand[0] * 52 for hand in deal] for deal in hands.tolist()]
    assert (hands[..., 0] * 52).tolist() == expected


def test_size_limit_applies_to_actual_result_bytes(monkeypatch):
    deals = arrays.deal("brag", 101, rules=FROM_BOARD, board=2)
    monkeypatch.setattr(simulation, "MAX_RESULT_BYTES", sum(cards[:100].nbytes for cards in deals))
    arrays.deal("brag", 100, rules=FROM_BOARD, board=2)
    with pytest.raises(referee.InputError, match="exceed the limit"):
        arrays.deal("brag", 101, rules=FROM_BOARD, board=2)

    showdowns = arrays.showdown("brag", deals.hands[:100])
    monkeypatch.setattr(simulation, "MAX_RESULT_BYTES", sum(array.nbytes for array in showdowns))
    arrays.showdown("brag", deals.hands[:100])
    with pytest.raises(referee.InputError, match="exceed the limit"):
        arrays.showdown("brag", deals.hands)


def test_working_memory_does_not_grow_with_deal_count():
    measure_overhead_bytes = partial(measure_array_overhead_bytes, "brag", 5)
    assert measure_overhead_bytes(1_000_000) < measure_overhead_bytes(50_000) + 2**20 < 20 * 2**20


VALID_DEAL = [[0, 1, 2], [3, 4, 5]]


@pytest.mark.parametrize(
    ("invalid_deal", "rules", "kind", "pointer_suffix", "message"),
    [
        ([[0, 1, 2], [3, 4, 2]], {}, "duplicate_card", "/1", "DA is already in .hands.0"),
        ([[0, 1, 1], [3, 4, 5]], {"deck": "per_player"}, "duplicate_card", "/0", "twice"),
        *(
            (
                [[0, 1, 2], [3, 4, number]],
                TWO_JOKERS,
                "unknown_card",
                "/1",
                f"0 to 53, got {number}",
            )
            for number in (-1, -58, 54, 63, 64, 70, 262, 2**40 + 6)
        ),
        ([[0, 1, 52], [3, 4, 5]], {}, "unknown_card", "/0", "Jokers are not allowed"),
        ([[0, 1, 52], [3, 4, 53]], ONE_JOKER, "duplicate_card", "/1", "is 1, got 2"),
        ([[0, 1, 53], [3, 4, 5]], ONE_JOKER, "unknown_card", "", "52.*got 53"),
        ([[0, 1, 52], [3, 4, 52]], TWO_JOKERS, "duplicate_card", "", "52 and 53"),
    ],
)
def test_showdown_error_identifies_first_invalid_deal(
    invalid_deal, rules, kind, pointer_suffix, message
):
    hands = np.array([VALID_DEAL] * 20_000)
    hands[[17_000, 17_001, 19_999]] = invalid_deal
    with pytest.raises(referee.InputError, match=f"In deal 17000: .*{message}") as error_info:
        arrays.showdown("brag", hands, rules=rules)
    (error,) = error_info.value.errors
    assert (error["kind"], error["pointer"]) == (kind, f"#/hands/17000{pointer_suffix}")


@pytest.mark.parametrize("joker_count", range(3))
def test_showdown_rejects_out_of_range_card_in_every_position(joker_count):
    rules = FROM_BOARD | {"jokers": joker_count}
    for position, card_number in product(range(8), [-1, *range(52 + joker_count, 66)]):
        cards = [*range(8)]
        cards[position] = card_number
        with pytest.raises(referee.InputError, match="In deal 0"):
            arrays.showdown("brag", [[cards[:3], cards[3:6]]], rules=rules, board=[cards[6:]])


MASKED_HANDS = np.ma.masked_equal([VALID_DEAL, [[0, 1, 2], [3, 4, 9]]], 9)


class ArrayWrapper:
    """Implements `__array__`, which raises `TypeError` if `array` is `None`."""

    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array[:]


class InvalidShape:
    shape = (None, None)


def test_showdown_accepts_masked_array_without_masked_values():
    actual = arrays.showdown("brag", np.ma.array([VALID_DEAL], mask=False))
    assert actual.place.tolist() == arrays.showdown("brag", [VALID_DEAL]).place.tolist()


@pytest.mark.parametrize(
    ("hands", "kwargs", "message"),
    [
        (VALID_DEAL, {}, r"hands: .*shape \(deals, seats, hand size\), got \(2, 3\)"),
        *((hands, {}, "hands: .*shape") for hands in (None, "As Ks Qs", [], {1: 2}, 7)),
        (np.array([VALID_DEAL], float), {}, "hands: .*integers, got float64"),
        (np.array([VALID_DEAL], bool), {}, "hands: .*integers, got bool"),
        *(
            ([VALID_DEAL, [[0, 1, 2], hand]], {}, "hands/1: In deal 1: Expected unmasked integers")
            for hand in ([3, 4], [3, 4, 5.0], [3, 4, "As"], [3, 4, True], [3, 4, 2**70], None)
        ),
        *(
            (hands, {}, "hands/1: In deal 1: Expected unmasked")
            for hands in (
                MASKED_HANDS,
                [*MASKED_HANDS],
                [[*deal] for deal in MASKED_HANDS],
                ArrayWrapper(MASKED_HANDS),
            )
        ),
        (
            [VALID_DEAL],
            {"rules": FROM_BOARD, "board": np.ma.masked_equal([[6, 7]], 7)},
            "board/0: .*masked",
        ),
        *(
            case
            for invalid_array in (
                range(10**30),
                [range(10**30)],
                ArrayWrapper(None),
                [InvalidShape()],
            )
            for case in (
                (invalid_array, {}, "hands: Expected an array"),
                ([VALID_DEAL], {"board": invalid_array}, "board: "),
            )
        ),
        ([VALID_DEAL, ArrayWrapper(None)], {}, "hands/1: In deal 1"),
        ([VALID_DEAL, [range(10**30)] * 2], {}, "hands/1: In deal 1"),
        ([[[0, 1, 2, 3]]], {}, "hands: Expected 3 cards, got 4"),
        (np.zeros((1, 18, 3), int), {}, "hands: .*1 to 17 seats, got 18"),
        ([VALID_DEAL], {"dealer": 2}, "dealer: Expected a seat index"),
        ([VALID_DEAL], {"challenger": -1}, "challenger: "),
        ([VALID_DEAL], {"rules": {"jokers": 3}}, "rules/jokers: "),
        ([VALID_DEAL], {"board": [[6]]}, "board: A board is not allowed"),
        ([VALID_DEAL, VALID_DEAL], {"board": [[], [6]]}, "board/1: In deal 1"),
        ([VALID_DEAL], {"rules": FROM_BOARD}, "board: .*1 to 5 cards.*got 0"),
        ([VALID_DEAL], {"rules": FROM_BOARD, "board": [6]}, "board: .*shape"),
        (
            [VALID_DEAL],
            {"rules": FROM_BOARD, "board": [[6], [7]]},
            "board: .*1 deal, as in `hands`, got 2",
        ),
        (
            [VALID_DEAL],
            {"rules": FROM_BOARD, "board": [[6, 5]]},
            "board/0: In deal 0: Duplicate card: HK is already in .hands.1",
        ),
        (np.broadcast_to(VALID_DEAL, (10**11, 2, 3)), {}, "hands: .*exceed the limit of 8 GiB"),
    ],
)
def test_showdown_rejects_invalid_array(hands, kwargs, message):
    with pytest.raises(referee.InputError, match=message):
        arrays.showdown("brag", hands, **kwargs)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        *(({"deals": deals}, "deals: ") for deals in (-1, 1.5, True, 10**12, 10**30)),
        *(({"seats": seats}, "seats: ") for seats in (0, 18)),
        ({"game": "best_of_four", "seats": 14}, "seats: A deal needs 56 cards"),
        ({"seats": 17, "rules": FROM_BOARD, "board": 2}, "seats: A deal needs 53 cards"),
        ({"board": 3}, "board: A board is not allowed"),
        ({"rules": FROM_BOARD}, "board: .*got 0"),
        ({"seed": -1}, "seed: "),
    ],
)
def test_deal_rejects_invalid_argument(overrides, message):
    with pytest.raises(referee.InputError, match=message):
        arrays.deal(**{"game": "brag", "deals": 10} | overrides)


def test_deal_converts_memory_error_to_input_error(monkeypatch):
    monkeypatch.setattr(simulation, "MAX_RESULT_BYTES", 2**62)
    with pytest.raises(referee.InputError, match="does not fit in memory"):
        arrays.deal("brag", 2**56)


@pytest.mark.parametrize(
    "make_seed", [np.random.default_rng, np.random.SeedSequence, np.random.PCG64]
)
def test_deal_accepts_numpy_random_state_as_seed(make_seed):
    expected = arrays.deal("brag", 100, seed=7).hands
    assert np.array_equal(arrays.deal("brag", 100, seed=make_seed(7)).hands, expected)


def test_deal_advances_generator():
    rng = np.random.default_rng(7)
    assert not np.array_equal(*(arrays.deal("brag", 100, seed=rng).hands for _ in range(2)))


@pytest.mark.parametrize("field", ["hands", "board"])
def test_showdown_says_which_array_of_deals_to_pass(field):
    deals = arrays.deal("brag", 2, rules=FROM_BOARD, board=2)
    with pytest.raises(referee.InputError, match=rf"^{field}: .* Pass its `\.{field}`"):
        arrays.showdown("brag", rules=FROM_BOARD, **deals._asdict() | {field: deals})
