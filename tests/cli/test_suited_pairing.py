"""Tests of how the `suited` command groups lines into cases."""

import random
import re

import pytest

from tests.cli.samples import A_WINS, INVALID_OUTPUTS, parse_line_numbers
from tests.utils import reference

HAND_A, HAND_B = "HQ HK HA", "SQ SK SA"
TWO_LINE_CASE = f"{HAND_A}\n{HAND_B}\n"
ONE_LINE_CASE = f"{HAND_A},{HAND_B}\n"
INVALID = INVALID_OUTPUTS["suited"]


@pytest.mark.parametrize("name", ["Thomas", "Natasha", "Thaddeus Chadsworth", "Shahada", "S2x S3x"])
def test_suited_does_not_count_cards_inside_other_words(run_cli, name):
    stdout, stderr, exit_status = run_cli(
        "suited", content=f"{HAND_A} {name}\n{HAND_B}\n{TWO_LINE_CASE}"
    )
    assert (stdout, parse_line_numbers(stderr), exit_status) == (INVALID + A_WINS, [1], 0)


@pytest.mark.parametrize(
    "title",
    [
        "Thomas",
        "TEST CASES",
        "Hand1,Hand2",
        "Shahada",
        "Test cases",
        "Hand A,Hand B",
        "a;b",
        "测试数据",
        "=====",
        "Hands of week 12",
        "Poker Time 2",
        "My test set",
        "Player 1,Player 2",
        "Player1,Player2",
    ],
)
@pytest.mark.parametrize("count_line", ["", "2\n"])
def test_suited_skips_and_names_title(run_cli, title, count_line):
    content = f"# comment\n{title}\n{count_line}{TWO_LINE_CASE * 2}"
    stdout, stderr, exit_status = run_cli("suited", content=content)
    assert (stdout, parse_line_numbers(stderr), exit_status) == (A_WINS * 2, [2], 0)
    assert repr(title) in stderr


@pytest.mark.parametrize(
    "line",
    [
        "X2 Y3 Z4",
        "X2,Y3,Z4",
        "X10 Y3 Z4",
        "XQ YK Zxx",
        "HQ",
        "HQ Thomas",
        "X2 Y3",
        "H1 S1",
        "1h",
        "H1S1D1",
        "♥1 ♠1",
        "♥1♠1♦1",
        "♥Q♥K♥x",
        "HQHKHx",
        "ace of clubs x",
    ],
)
def test_suited_treats_first_line_that_resembles_cards_as_hand(run_cli, line):
    actual = run_cli("suited", content=f"{line}\n{HAND_B}\n{TWO_LINE_CASE}")
    assert (actual.stdout, actual.exit_status) == (INVALID + A_WINS, 0)


def test_suited_names_both_invalid_lines_of_one_case(run_cli):
    stdout, stderr, _ = run_cli("suited", content="HQ HK Hx\nSQ SK Sx\n")
    assert (stdout, parse_line_numbers(stderr)) == (INVALID, [1, 2])


@pytest.mark.parametrize(
    ("content", "expected_stdout", "expected_line_numbers", "expected_status"),
    [
        pytest.param(f"{TWO_LINE_CASE}{HAND_A}", A_WINS + INVALID, [3], 1, id="unpaired at end"),
        pytest.param(f"{HAND_A}\n{ONE_LINE_CASE}", INVALID + A_WINS, [1], 1, id="unpaired"),
        pytest.param(TWO_LINE_CASE + ONE_LINE_CASE * 2, A_WINS * 3, [3], 1, id="pair, then rows"),
        pytest.param(
            ONE_LINE_CASE + TWO_LINE_CASE, A_WINS + INVALID * 2, [2, 3], 1, id="row, then hands"
        ),
        pytest.param(f"{ONE_LINE_CASE}{HAND_A},\n", A_WINS + INVALID, [2], 1, id="empty cell"),
        pytest.param(f"{HAND_A}\n# B:\n{HAND_B}\n{TWO_LINE_CASE}", A_WINS * 2, [], 0, id="comment"),
        pytest.param(
            f"HQ HK HA SQ SK Sx\n{ONE_LINE_CASE}", INVALID + A_WINS, [1], 0, id="mistyped row"
        ),
        pytest.param("HQ HK\tHA SQ SK SA", INVALID, [1], 1, id="card in wrong cell"),
        pytest.param(
            f"H2 H3 H4 H5 H6\n{HAND_B}\n{TWO_LINE_CASE}{HAND_A}\nS2 S3 S4 S5 S6",
            INVALID + A_WINS + INVALID,
            [1, 6],
            0,
            id="five cards",
        ),
    ],
)
def test_suited_groups_lines_by_form(
    run_cli, content, expected_stdout, expected_line_numbers, expected_status
):
    stdout, stderr, exit_status = run_cli("suited", content=content)
    assert (stdout, exit_status) == (expected_stdout, expected_status)
    assert parse_line_numbers(stderr) == expected_line_numbers


def make_valid_hand(rng):
    return rng.sample(reference.DECK, 3)


def make_invalid_hand(rng):
    """Return the words of an invalid hand. No three consecutive words of six are a valid hand."""
    cards = rng.sample(reference.DECK, 8)
    return rng.choice(
        [
            *(cards[:card_count] for card_count in (1, 2, 4, 5, 7, 8)),
            *([*cards[:2], word] for word in (cards[0], "X2", "H1", "JOKER", "?", "K", "Thomas")),
            *(["X2", "Y3"], ["H1", "S1"], ["X2", "Y3", "Z4"], [*cards[:3], "Jack"]),
            [cards[0], "Hx", cards[1], cards[2], "Sx", cards[3]],
            ["K" * 5000],
        ]
    )


def make_random_cases(rng):
    """Return cases of two hands. Each hand is a list of words, with whether it is valid."""
    return [
        [
            (make_valid_hand(rng), True) if rng.random() < 0.7 else (make_invalid_hand(rng), False)
            for _ in range(2)
        ]
        for _ in range(rng.randint(1, 6))
    ]


def join_lines(rng, lines):
    return "".join(
        rng.choice(["", "", "\n", " \n,,\n", "# HQ HK HA\n"]) + f"{line}\n" for line in lines
    )


def parse_results(stdout):
    """Return the two sets of cards of each result, or `None` for each "Input Error!"."""
    return [
        tuple(set(line.split()[1:]) for line in hand_lines.splitlines()) or None
        for hand_lines in re.findall(r".*!\n((?:[AB]: .*\n)*)", stdout)
    ]


def list_expected_results(cases):
    return [
        tuple(set(words) for words, _ in case) if all(is_valid for _, is_valid in case) else None
        for case in cases
    ]


def test_suited_gives_each_two_line_case_its_own_result(run_cli):
    rng = random.Random(1)
    for _ in range(400):
        cases = make_random_cases(rng)
        separator = rng.choice([" ", ",", "\t", " ; "])
        content = join_lines(rng, [separator.join(words) for case in cases for words, _ in case])
        stdout, _, exit_status = run_cli("suited", content=content)
        assert (parse_results(stdout), exit_status) == (list_expected_results(cases), 0), content


def test_suited_gives_each_row_its_own_result(run_cli):
    rng = random.Random(2)
    for _ in range(400):
        cases = [[(make_valid_hand(rng), True) for _ in range(2)], *make_random_cases(rng)]
        if rng.random() < 0.5:  # Move a card to the wrong cell.
            cards = rng.sample(reference.DECK, 6)
            cases.insert(rng.randint(1, len(cases)), [(cards[:2], False), (cards[2:], False)])
        template, separator = rng.choice(
            [("{},{}", " "), ("{}\t{}", ","), ("{};{};", ","), ('"{}","{}"', ",")]
        )
        lines = [template.format(*(separator.join(words) for words, _ in case)) for case in cases]
        stdout, _, exit_status = run_cli("suited", content=join_lines(rng, lines))
        assert parse_results(stdout) == list_expected_results(cases), lines
        assert exit_status == 0 or any(sum(len(words) for words, _ in case) == 3 for case in cases)


def test_suited_prints_winner_only_for_row_or_for_pair_before_any_row(run_cli):
    rng, winner_count = random.Random(3), 0
    for _ in range(600):
        lines, allowed_results, single_hands, has_row = [], [], [], False
        for case in make_random_cases(rng):
            if rng.random() < 0.3 and any(is_valid for _, is_valid in case):
                lines.append("\t".join(" ".join(words) for words, _ in case))
                allowed_results += list_expected_results([case])
                has_row |= len(lines[-1]) < 4096
                single_hands += [] if has_row else [([], False)]
            else:
                hands = case[: rng.choice([1, 2, 2])]
                lines += [" ".join(words) for words, _ in hands]
                single_hands += [] if has_row else hands
        pairs = zip(single_hands[::2], single_hands[1::2], strict=False)
        expected = [*filter(None, list_expected_results(pairs) + allowed_results)]
        actual = run_cli("suited", content=join_lines(rng, lines))
        assert [*filter(None, parse_results(actual.stdout))] == expected, lines
        if has_row and single_hands:
            assert actual.exit_status == 1, lines
        winner_count += len(expected)
    assert winner_count > 400
