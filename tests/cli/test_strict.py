"""Tests of `--strict`, which accepts only an exercise's own format."""

import pytest

from tests.cli.samples import A_WINS, INVALID_OUTPUTS, VALID_SAMPLES, parse_line_numbers


@pytest.mark.parametrize("command", ["rank-only", "suited"])
@pytest.mark.parametrize(
    ("space", "line_end"), [(" ", "\n"), (" \t ", " \r\n"), ("  ", "\n \t\n\n "), (" ", "\r")]
)
def test_strict_ignores_blank_lines_and_extra_spaces(run_cli, command, space, line_end):
    text, expected = VALID_SAMPLES[command]
    content = "\ufeff" + text.replace(" ", space).replace("\n", line_end)
    assert run_cli(command, "--strict", content=content) == (expected, "", 0)


@pytest.mark.parametrize(
    "line",
    [
        *("kq3 3Q9", "KQT 3Q9", "KQ1 3Q9", "KQ3,3Q9", "K Q 3 3 Q 9", "K-Q-3 3Q9", "ＫQ3 3Q9"),
        *("KQ3", "KQ3 3Q9 2", "KQ 3Q9", "KQ32 3Q9", "KQ3\u30003Q9", "666 66K", "1", ",,"),
        *("# comment", pytest.param("#" * 5000, id="long comment")),
    ],
)
def test_rank_only_strict_rejects_other_formats(run_cli, line):
    stdout, stderr, exit_status = run_cli("rank-only", "--strict", content=f"{line}\n1010K 3Q9")
    assert (stdout, parse_line_numbers(stderr), exit_status) == ("-2\n1\n", [1], 0)


@pytest.mark.parametrize(
    "line",
    [
        *("hq hk ha", "QH KH AH", "HT HK HA", "H1 HK HA", "H Q HK HA", "HQ,HK,HA", "♥Q HK HA"),
        *("HQ HK", "HQ HK HA H2", "HQ HQ HA", "HQ HK HA SQ SK SA", "Title", "2", "# comment", ";"),
    ],
)
def test_suited_strict_treats_other_formats_as_one_invalid_hand(run_cli, line):
    content = f"{line}\nS10 SK SA\nHQHK HA\nSQSKSA"
    stdout, stderr, exit_status = run_cli("suited", "--strict", content=content)
    assert (stdout, exit_status) == (INVALID_OUTPUTS["suited"] + A_WINS, 0)
    assert parse_line_numbers(stderr) == [1]


def test_suited_strict_reports_unpaired_hand(run_cli):
    actual = run_cli("suited", "--strict", content="HQ HK HA")
    assert (actual.stdout, actual.exit_status) == (INVALID_OUTPUTS["suited"], 1)
