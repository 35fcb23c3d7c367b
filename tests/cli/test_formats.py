"""Tests of the three line formats, with valid and malformed input."""

import csv
import io
import random
import re

import pytest

from tests.cli.samples import A_WINS, INVALID_OUTPUTS, VALID_SAMPLES, parse_line_numbers
from tests.utils import reference

TRANSFORMS = {
    "unchanged": lambda text: text,
    "byte-order invalid_output": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \t\n\n"),
    "stray spaces": lambda text: " " + text.replace(" ", " \t ").replace("\n", "\t\n "),
    "comments": lambda text: "# HQ HK HA\n" + text.replace("\n", "\n#5 20\n \t# comment\n"),
    "overlong comment": lambda text: f"#{'K' * 5000}\n{text}",
    "lower case": str.lower,
    "commas": lambda text: text.replace(" ", ","),
    "commas and spaces": lambda text: text.replace(" ", " ， "),
    "no final newline": str.rstrip,
}


@pytest.mark.parametrize("command", VALID_SAMPLES)
@pytest.mark.parametrize("transform_name", TRANSFORMS)
def test_cli_accepts_common_file_variations(run_cli, command, transform_name):
    text, expected = VALID_SAMPLES[command]
    assert run_cli(command, content=TRANSFORMS[transform_name](text)) == (expected, "", 0)


@pytest.mark.parametrize(
    ("command", "expected", "cases"),
    [
        (
            "rank-only",
            "1\n",
            [
                *(
                    "K Q 3, 3 Q 9",
                    "K,Q,3 3,Q,9",
                    "K Q 3\t3Q9",
                    "K Q 3 3  Q 9",
                    "ＫＱ３\u3000３Ｑ９",
                ),
                *("K-Q-3 3-Q-9", "KQ3;3Q9", "K Q 3 | 3 Q 9", "[K, Q, 3] [3, Q, 9]", '"KQ3","3Q9"'),
                *('"K,Q,3","3,Q,9"', '"K;Q 3" , "3;Q 9"', "K Q 3  3Q9"),
                *("K-Q-3/3-Q-9", "king queen three, three queen nine"),
            ],
        ),
        (
            "suited",
            A_WINS,
            [
                *("HQ HK HA SQ SK SA", "QhKhAh, QsKsAs", "[Qh Kh Ah]\t[Qs Ks As]", "QhKhAhQsKsAs"),
                *('"HQ,HK,HA","SQ,SK,SA"', "HQ,HK,HA;SQ,SK,SA", "HQ,HK,HA,SQ,SK,SA,,"),
                *(
                    "H-Q HK HA SQ SK SA",
                    "Q-hearts K-hearts A-hearts | SQ SK SA",
                    "HQ HK  HA SQSKSA",
                ),
                "queen of hearts, king of hearts, ace of hearts, SQ, SK, spades ace",
            ],
        ),
        ("suited", A_WINS, ["HQ HK HA\nSQ SK SA", "HQ\tHK HA,\n;[Qs, Ks, As]"]),
        (
            "full-house",
            "4 2\n",
            [
                *("n = 5, max = 20, array = [4, 4, 4, 2, 2]", "5 20\n[4, 4, 4, 2, 2]"),
                *("输入：`n = 5, max = 20, array = [4, 4, 4, 2, 2]`", "5 20 [4,4,4,2,2]"),
                *("n=5 max=20\n4 4 4 2 2", "5 20\n4h 4s 4d 2c 2d"),
            ],
        ),
        ("full-house", "0 0\n", ["2 9\n4 4", "0 9", "0 9\n[]", "n = 0, max = 9, array = []"]),
    ],
)
def test_cli_accepts_every_case_notation(run_cli, command, expected, cases):
    assert run_cli(command, content="\n".join(cases)) == (expected * len(cases), "", 0)


@pytest.mark.parametrize(
    ("command", "case_count"), [("rank-only", 3), ("suited", 2), ("full-house", 3)]
)
def test_cli_skips_and_verifies_case_count(run_cli, command, case_count):
    text, expected = VALID_SAMPLES[command]
    assert run_cli(command, content=f"\n {case_count}\n{text}") == (expected, "", 0)
    expected_stderr = (
        f"line 1: This line was parsed as a count of 100 cases, but the input has {case_count}.\n"
    )
    assert run_cli(command, content=f"100\n{text}") == (expected, expected_stderr, 0)
    assert run_cli(command, content="") == ("", "", 0)


@pytest.mark.parametrize("command", VALID_SAMPLES)
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_cli_accepts_spreadsheet_export_with_empty_rows(run_cli, command, delimiter, quoting):
    text, expected = VALID_SAMPLES[command]
    content = io.StringIO()
    writer = csv.writer(content, delimiter=delimiter, quoting=quoting)
    for line in text.splitlines():
        cells = line.split()
        writer.writerow(cells + [""] * (9 - len(cells)))
        writer.writerow([""] * 9)
    assert run_cli(command, content=content.getvalue()) == (expected, "", 0)


@pytest.mark.parametrize("first_line", ["632", "6102", "632 745"])
def test_rank_only_treats_first_line_of_ranks_as_case(run_cli, first_line):
    assert len(run_cli("rank-only", content=f"{first_line}\nKQ3 3Q9").stdout.split()) == 2


@pytest.mark.parametrize(
    ("content", "expected", "expected_line_numbers"),
    [
        ("5 34|6 6 6 8|2 9|4 4|5 20|4 4 4 2 2", "error|0 0|4 2", [2]),
        ("5 34|6 6|5 20|4 4 4 2 2", "error|error|4 2", [1, 2]),
        ("six 34|6 6 6 8 8|5 20|4 4 4 2 2", "error|error|4 2", [1, 2]),
        ("6 20|4 4 4|2 2 2|5 20|4 4 4 2 2", "error|error|4 2", [2, 3]),
        ("2 20|5 20|4 4 4 2 2", "error|error", [2, 3]),
        ("2 20|5 20 [4 4 4 2 2]", "error|4 2", [1]),
        ("5 20|4 4 4 2 2|[]", "4 2|error", [3]),
    ],
)
def test_full_house_classifies_each_line_by_content(
    run_cli, content, expected, expected_line_numbers
):
    stdout, stderr, exit_status = run_cli("full-house", content=content.replace("|", "\n"))
    assert (stdout.splitlines(), parse_line_numbers(stderr), exit_status) == (
        expected.split("|"),
        expected_line_numbers,
        1,
    )


def make_random_case(rng, command):
    """Return the lines of a case, each as a list of words. The last line has only cards."""
    if command == "full-house":
        cards = rng.sample([*map(str, range(1, 7))] * 4, rng.randint(5, 12))
        return [[str(len(cards)), str(rng.randint(1, 40))], cards]
    cards = rng.sample(reference.DECK, 6)
    if command == "rank-only":
        return [[card[1:] for card in cards]]
    return [cards[:3], cards[3:]]  # test_suited_pairing.py covers rows.


def format_cases(cases, separator):
    return "".join(separator.join(line) + "\n" for case in cases for line in case)


@pytest.mark.parametrize(
    ("command", "separator"),
    [*((command, " ") for command in VALID_SAMPLES), ("suited", ""), ("suited", ",")],
)
def test_missing_or_mistyped_card_fails_only_its_own_case(run_cli, command, separator):
    rng = random.Random(1)
    invalid_output = INVALID_OUTPUTS[command]
    cases = [make_random_case(rng, command) for _ in range(150)]
    expected, malformed_line_numbers, line_count = "", [], 0
    for case in cases:
        if rng.random() < 0.5:
            expected += run_cli(command, content=format_cases([case], separator)).stdout
        else:
            line_index = len(case) - 1 if command == "full-house" else rng.randrange(len(case))
            card_index = rng.randrange(len(case[line_index]))
            case[line_index][card_index : card_index + 1] = rng.choice(
                [[], ["X"], ["Z9"], [case[line_index][card_index] + "x"]]
            )
            expected += invalid_output
            malformed_line_numbers.append(line_count + line_index + 1)
        line_count += len(case)
    stdout, stderr, _ = run_cli(command, content=format_cases(cases, separator))
    assert (stdout, parse_line_numbers(stderr)) == (expected, malformed_line_numbers)


@pytest.mark.parametrize("seed", range(20))
def test_full_house_accounts_for_every_line(run_cli, seed):
    """Each result consumes a header and its cards, and each error names its last line."""
    rng = random.Random(seed)
    sample_lines = ["5 20", "2 9", "4 4", "4 4 4 2 2", "6 6 6", "title", "3 30", "5 20 [4 4 4 2 2]"]
    lines = rng.choices(sample_lines, k=30)
    stdout, stderr, _ = run_cli("full-house", content="\n".join(lines))
    results, error_line_numbers = stdout.splitlines(), parse_line_numbers(stderr)
    assert results.count("error") == len(error_line_numbers)
    line_number = 0
    for result in results:
        if result == "error":
            error_line_number = error_line_numbers.pop(0)
            assert error_line_number - line_number == 1 or (
                error_line_number - line_number == 2 and len(lines[line_number]) <= 4
            )
            line_number = error_line_number
        else:
            line_number += 1 if "[" in lines[line_number] else 2
    assert line_number == len(lines)


def test_suited_applies_tie_break_option(run_cli):
    hands = "HA S9 D3\nSA HK D3\n"
    assert run_cli("suited", content=hands).stdout.startswith("Winner is B!")
    assert run_cli("suited", "--tie-break", "card-by-card", content=hands).stdout.startswith(
        "Winner is A!"
    )


@pytest.mark.parametrize(("language", "expected_term"), [("en", "full house"), ("zh-CN", "葫芦")])
def test_full_house_explain_adds_one_line_to_each_case(run_cli, language, expected_term):
    text, expected = VALID_SAMPLES["full-house"]
    actual = run_cli("full-house", "--explain", "--lang", language, content=f"{text}5 9 [2]")
    lines = actual.stdout.splitlines()
    results, explanations = lines[::2], lines[1::2]
    assert results == [*expected.splitlines(), "error"]
    assert [line.split(":")[0] for line in explanations] == [
        f"# line {line_number}" for line_number in (1, 3, 5, 7)
    ]
    assert re.search(f"{expected_term}.*8 8 8 5 5.*34.*8 8 8 6 6.*36", explanations[0])
    assert explanations[-1] == f"# {actual.stderr.strip()}"


def test_explain_adds_line_number_hands_and_reason(run_cli):
    actual = run_cli("rank-only", "--explain", content="KQ3 3Q9\n\n66K 666")
    assert parse_line_numbers(actual.stderr) == [3]
    assert actual.stdout == (
        f"1\n# line 1: K Q 3 vs Q 9 3: Both hands are high card; K beats Q.\n-2\n# {actual.stderr}"
    )
    assert run_cli(
        "suited", "--explain", "--lang=zh-CN", content="\nHQ HK HA\nSQ SK SA"
    ).stdout == (f"{A_WINS}# line 2: HA HK HQ vs SA SK SQ: 双方都是同花顺，红桃A胜黑桃A。\n")


@pytest.mark.parametrize(
    ("command", "malformed", "line_offset", "expected_message"),
    [
        ("rank-only", "\n1KQ 3Q9", 2, "'1KQ'"),
        ("rank-only", "666 66K", 1, "6"),
        ("rank-only", "KQ33Q9", 1, "Expected two hands"),
        ("rank-only", "K Q, 3 3 Q 9", 1, "2"),
        *(
            ("rank-only", line, 1, "got 4")
            for line in ('"K,Q,3,3","Q,9"', '"K;Q;3;3" ; "Q;9"', "K,Q,3,3\tQ,9", "K,Q,3,3;Q,9,")
        ),
        ("rank-only", "HKHQH3 S2S3S4", 1, "card-referee suited"),
        ("rank-only", "\x1b2J 234", 1, r"'\x1b2J'"),
        pytest.param("rank-only", "K" * 100_000, 1, "4096", id="long line"),
        ("suited", "As As Kd\n2c 3c 4c", 1, "SA"),
        ("suited", "2c 3c 4c\n\nKQ3", 3, "card-referee rank-only"),
        ("suited", "2c 3c 4c 5c\nAs Kd Qh", 1, "4"),
        ("suited", "2c 3c 4c 5c 6c\nAs Kd Qh", 1, "got 5"),
        ("suited", "2c 3c, 4c As Kd Qh\nAs Kd Qh", 1, "Neither of the two hands"),
        ("suited", "[2c 3c 4c As] [Kd Qh]\nAs Kd Qh", 1, "got 4"),
        ("suited", "2c 3c 4cx Asx Kdx Qhx\n2c 3c 4c", 1, "'4cx'"),
        ("suited", "HQ HK HA Jack\n2c 3c 4c", 1, "'Jack'"),
        ("suited", "Sam: HQ HK HA\n2c 3c 4c", 1, "'Sam:'"),
        ("suited", "HQ HK HA SAx\n2c 3c 4c", 1, "'SAx'"),
        ("suited", "HQ HK HA  Mary\n2c 3c 4c", 1, "'Mary'"),
        ("suited", "2c 3c 4c As Kd Qh Jh\n2c 3c 4c", 1, "got 7"),
        ("full-house", "6 34\n6 6 6 8 8", 2, "got 5"),
        ("full-house", "5 34\n6 6 6 8 14", 2, "'14'"),
        ("suited", "Row no two\nHQ HK HA", 1, "'Row'"),
        ("full-house", "5 9 [2]", 1, "n = 5 cards, got 1"),
        ("suited", "2c3c4c\nJOKER", 2, "Jokers"),
        ("full-house", "1 9 [2 2]", 1, "n = 1 card, got 2"),
        ("full-house", "My cases", 1, "got 'My cases'"),
        ("full-house", "6 6 6 8 8", 1, "n and max"),
        ("full-house", "5 34", 1, "n = 5 cards after this line"),
        ("full-house", "n = 4, max = 20, array = [4, 4, 4, 2, 2]", 1, "got 5"),
        pytest.param("full-house", "K" * 100_000, 1, "4096", id="long title"),
    ],
)
def test_malformed_line_fails_only_its_own_case(
    run_cli, command, malformed, line_offset, expected_message
):
    text, expected = VALID_SAMPLES[command]
    invalid_output = INVALID_OUTPUTS[command]
    for before_count, after_count in ((0, 1), (1, 1), (1, 0)):
        stdout, stderr, exit_status = run_cli(
            command, content=f"{text * before_count}{malformed}\n{text * after_count}"
        )
        assert stdout == f"{expected * before_count}{invalid_output}{expected * after_count}"
        assert exit_status == (command == "full-house")
        line_number = line_offset + before_count * text.count("\n")
        assert re.fullmatch(f"line {line_number}: .*{re.escape(expected_message)}.*\n", stderr)


@pytest.mark.parametrize("command", VALID_SAMPLES)
@pytest.mark.parametrize("terminator", ["", "\n"])
def test_cli_accepts_line_of_maximum_length(run_cli, command, terminator):
    text, expected = VALID_SAMPLES[command]
    padded = "\n".join(line.ljust(4096) for line in text.splitlines()) + terminator
    assert run_cli(command, content=padded) == (expected, "", 0)


@pytest.mark.parametrize("malformed", ["n = 5, array = [4, 4]", "4 4 4 2 2", "5 20"])
def test_full_house_reports_each_of_consecutive_malformed_lines(run_cli, malformed):
    text, expected = VALID_SAMPLES["full-house"]
    actual = run_cli("full-house", content=f"{malformed}\n" * 3 + text)
    assert actual.stdout == "error\n" * 3 + expected
