"""Tests of how the `suited` command groups lines into cases."""

import random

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
    "line",
    [
        "HQ;HK;HA;SQ;SK;Sx",
        "HQHKHASQSKSx",
        "HQ HK HA SQ SK SA Thomas",
        "two of clubs, ten of clubs, ace of clubs, six of clubs, king of clubs, ace of cups",
    ],
)
def test_suited_treats_invalid_line_with_five_cards_as_one_case(run_cli, line):
    stdout, stderr, _ = run_cli("suited", content=f"{line}\n{TWO_LINE_CASE}")
    assert (stdout, parse_line_numbers(stderr)) == (INVALID + A_WINS, [1])


@pytest.mark.parametrize(
    "title",
    ["Thomas", "Test cases", "Hand A,Hand B", "a;b", "测试数据", "=====", "Hands of week 12"],
)
@pytest.mark.parametrize("count_line", ["", "2\n"])
def test_suited_skips_and_names_title(run_cli, title, count_line):
    content = f"# comment\n{title}\n{count_line}{TWO_LINE_CASE * 2}"
    stdout, stderr, exit_status = run_cli("suited", content=content)
    assert (stdout, parse_line_numbers(stderr), exit_status) == (A_WINS * 2, [2], 0)
    assert repr(title) in stderr


@pytest.mark.parametrize("line", ["X2 Y3 Z4", "X2,Y3,Z4", "HQ", "HQ Thomas"])
def test_suited_treats_first_line_with_card_or_three_words_as_hand(run_cli, line):
    actual = run_cli("suited", content=f"{line}\n{HAND_B}\n{TWO_LINE_CASE}")
    assert (actual.stdout, actual.exit_status) == (INVALID + A_WINS, 0)


def test_suited_names_both_invalid_lines_of_one_case(run_cli):
    stdout, stderr, _ = run_cli("suited", content="HQ HK Hx\nSQ SK Sx\n")
    assert (stdout, parse_line_numbers(stderr)) == (INVALID, [1, 2])


def test_suited_reports_error_of_invalid_unpaired_hand(run_cli):
    actual = run_cli("suited", content=f"{ONE_LINE_CASE}HQ HK HA Sx Sy Sz\n{ONE_LINE_CASE}")
    assert (actual.stdout, actual.exit_status) == (A_WINS + INVALID + A_WINS, 1)
    assert "'Sx'" in actual.stderr


@pytest.mark.parametrize(
    "template",
    ["{},", ",{}", "{};", ";{}", "{}\t", "\t{}", "{} , ", "{},,,", '"{}",""', '"","{}"', "{}，"],
)
def test_suited_never_pairs_row_with_empty_cell(run_cli, template):
    rows = f"{template.format(HAND_A)}\n{template.format(HAND_B)}\n"
    stdout, stderr, exit_status = run_cli("suited", content=ONE_LINE_CASE + rows + ONE_LINE_CASE)
    assert stdout == A_WINS + INVALID * 2 + A_WINS
    assert (parse_line_numbers(stderr), exit_status) == ([2, 3], 1)


@pytest.mark.parametrize("template", ["{},n/a", "unknown;{}", "{}\tSQ Sx Sy", '"{}","SQ"'])
def test_suited_never_pairs_row_with_invalid_cell(run_cli, template):
    rows = f"{template.format(HAND_A)}\n" * 2
    stdout, stderr, _ = run_cli("suited", content=ONE_LINE_CASE + rows + ONE_LINE_CASE)
    assert (stdout, parse_line_numbers(stderr)) == (A_WINS + INVALID * 2 + A_WINS, [2, 3])


def test_suited_does_not_pair_pending_hand_across_row_with_empty_cell(run_cli):
    actual = run_cli("suited", content=f"{ONE_LINE_CASE}{HAND_A}\n{HAND_B},\n{TWO_LINE_CASE}")
    assert actual.stdout == A_WINS + INVALID * 2 + A_WINS


def test_suited_ignores_empty_cells_if_no_line_has_both_hands(run_cli):
    assert run_cli("suited", content=f"{HAND_A},\n\t{HAND_B};\n" * 2) == (A_WINS * 2, "", 0)


def test_suited_reports_rows_with_empty_cell_before_first_complete_row(run_cli):
    _, stderr, exit_status = run_cli("suited", content=f"{HAND_A},\n{HAND_B},\n{ONE_LINE_CASE * 2}")
    assert (parse_line_numbers(stderr), exit_status) == ([1], 1)


def deal_cases(rng, case_count):
    """Return a list of cases, each a list of two hands as text."""
    return [[" ".join(rng.sample(reference.DECK, 3)) for _ in range(2)] for _ in range(case_count)]


def parse_printed_cases(stdout):
    """Return the hands of each valid case in `stdout`, each as a sorted list of cards."""
    hands = [sorted(line.split()[1:]) for line in stdout.splitlines() if line[1] == ":"]
    return list(zip(hands[::2], hands[1::2], strict=True))


def sort_cards(cases):
    return [tuple(sorted(hand.split()) for hand in case) for case in cases]


def test_suited_pairs_complete_file_in_order_with_any_spacing(run_cli):
    rng = random.Random(1)
    for _ in range(200):
        cases = deal_cases(rng, rng.randint(1, 8))
        line_ends = ["\n"] * rng.randint(0, 6) + ["\n\n", "\n \n\n", "\n# comment\n"]
        content = "".join(
            hand_a + rng.choice([" ", *line_ends]) + hand_b + rng.choice(line_ends)
            for hand_a, hand_b in cases
        )
        stdout, stderr, exit_status = run_cli("suited", content=content)
        assert parse_printed_cases(stdout) == sort_cards(cases)
        assert stdout.count("\n") == 3 * len(cases)
        assert stderr or exit_status == 0


@pytest.mark.parametrize(
    ("hand_separator", "case_separator"),
    [
        ("\n", "\n"),
        ("\n", "\n\n"),
        ("\n\n", "\n\n"),
        ("\n\n", "\n\n\n\n"),
        ("\n", "\n# case\n"),
        (" ", "\n\n"),
    ],
)
def test_suited_accepts_regular_spacing_without_warning(run_cli, hand_separator, case_separator):
    content = f"{HAND_A}{hand_separator}{HAND_B}{case_separator}" * 4
    assert run_cli("suited", content=content) == (A_WINS * 4, "", 0)


@pytest.mark.parametrize("line_index", range(7))
def test_suited_accepts_one_stray_blank_line_without_warning(run_cli, line_index):
    lines = [HAND_A, HAND_B] * 3
    lines.insert(line_index, "")
    assert run_cli("suited", content="\n".join(lines)) == (A_WINS * 3, "", 0)


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(f"{HAND_A}\n\n{HAND_B}\n" * 3, id="blank_line_inside_every_case"),
        pytest.param(f"{TWO_LINE_CASE}\n{HAND_A}\n\n{HAND_B}\n\n{TWO_LINE_CASE}", id="inside_one"),
    ],
)
def test_suited_only_warns_if_spacing_is_plausible_for_complete_file(run_cli, content):
    stdout, stderr, exit_status = run_cli("suited", content=content)
    assert (stdout, len(parse_line_numbers(stderr)), exit_status) == (A_WINS * 3, 1, 0)


def test_suited_fails_if_separated_cases_are_shifted(run_cli):
    blocks = [TWO_LINE_CASE, f"{HAND_A}\n", TWO_LINE_CASE, f"{HAND_A}\n", TWO_LINE_CASE]
    _, stderr, exit_status = run_cli("suited", content="\n".join(blocks))
    assert (parse_line_numbers(stderr), exit_status) == ([4], 1)


@pytest.mark.parametrize(
    ("hand_separators", "case_separators"),
    [
        (["\n"], ["\n\n"]),
        (["\n"], ["\n\n", "\n\n\n", "\n# case\n"]),
        (["\n", ","], ["\n\n"]),
        (["\n\n"], ["\n\n\n\n"]),
    ],
    ids=["blank_line", "irregular_separators", "some_cases_on_one_line", "double_spaced"],
)
def test_suited_names_first_case_with_missing_hand(run_cli, hand_separators, case_separators):
    rng = random.Random(2)
    for _ in range(100):
        cases = deal_cases(rng, rng.randint(2, 9))
        # One case stays complete: a file of single hands is identical to a double-spaced file.
        incomplete_indexes = rng.sample(range(len(cases)), rng.randint(1, len(cases) - 1))
        for case_index in incomplete_indexes:
            del cases[case_index][rng.randrange(2)]
        blocks = [
            rng.choice(hand_separators).join(case) + rng.choice(case_separators) for case in cases
        ]
        expected_line_number = "".join(blocks[: min(incomplete_indexes)]).count("\n") + 1
        actual = run_cli("suited", content="".join(blocks))
        assert expected_line_number in parse_line_numbers(actual.stderr)
