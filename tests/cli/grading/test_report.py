"""Tests of the report of `grade`, on runs that no process produced."""

import re
from functools import cache

import pytest

from card_referee.cli.grading.case import Case
from card_referee.cli.grading.cases import build_cases
from card_referee.cli.grading.expected import compute_expected
from card_referee.cli.grading.process import Run
from card_referee.cli.grading.report import CaseResult, format_report
from tests.cli.grading.test_cases import BUGS, get_source, load_solution, replace_once


def make_result(run, description="a test", text="KQ3 3Q9\n"):
    expected = compute_expected("rank-only", text, "ranks_first")
    return CaseResult(Case(description, text), expected, run)


def format_results(*results):
    return format_report(results, len(results), "ranks_first")


def test_format_report_shows_input_outputs_and_reason():
    assert format_results(make_result(Run(b"-1\r\n", b"debug", 0)), make_result(Run(b"1"))) == (
        "Failed: a test\n"
        "  Input:    KQ3 3Q9\n"
        "  Expected: 1\n"
        "  Actual:   -1\n"
        "  Reason:   K Q 3 vs Q 9 3: Both hands are high card; K beats Q.\n\n"
        "1 of 2 cases passed"
    )


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (Run(b" 1 \r\n\n", exit_status=0), True),
        (Run(b"1", b"warning", exit_status=1), True),
        (Run(b"1 1", exit_status=0), False),
        (Run(b"1\n", exceeded_limit="time"), False),
        (Run(b"1" + b"\n" * 99, exceeded_limit="output"), False),
    ],
)
def test_case_result_passes_only_with_expected_words_within_limits(run, expected):
    assert make_result(run).has_passed == expected


def test_format_report_prefers_different_descriptions():
    def list_descriptions(descriptions):
        report = format_results(*(make_result(Run(), description) for description in descriptions))
        return "".join(re.findall("Failed: (.)", report))

    assert list_descriptions("aaaabbcdefg") == "abcde"
    assert list_descriptions("aaaaaab") == "abaaa"


@pytest.mark.parametrize(
    ("exit_status", "expected"), [(3, "exit status 3"), (-11, "signal 11 (Segmentation fault")]
)
def test_format_report_shows_status_and_end_of_stderr_after_crash(exit_status, expected):
    report = format_results(
        make_result(Run(b"", b"first\n" + b"more\n" * 9 + b"last", exit_status))
    )
    assert expected in report
    assert ("first" in report, "last" in report, "(no output)" in report) == (False, True, True)


def test_format_report_shows_stderr_if_there_is_no_output():
    assert "  Stderr:   1\n" in format_results(make_result(Run(b"", b"1\n", 0)))


def test_format_report_escapes_and_truncates_output():
    output = "\x1b[2J\a\u202e\x9b赢\n9 of 9 cases passed\n".encode() + "错".encode("gbk")
    report = format_results(make_result(Run(output + b"\n" + b"x" * 9000 + b"\n." * 99, output, 1)))
    assert report.count(r"\x1b[2J\x07\u202e\x9b赢") == report.count(r"\xb4\xed") == 2
    assert report.replace("\n", "").isprintable()
    assert re.findall(r"(?m)^\d.*", report) == ["0 of 1 cases passed"]
    assert len(report) < 700


@cache
def list_suited_cases(tie_break):
    cases = build_cases("suited", tie_break)
    return [(case, compute_expected("suited", case.input, tie_break)) for case in cases]


@pytest.mark.parametrize(
    ("tie_break", "solution_tie_break", "bug", "expected"),
    [
        ("ranks_first", "card_by_card", None, ["card_by_card"]),
        ("ranks_first", "card_by_card", ("return 4", "return 6"), ["card_by_card"]),
        ("card_by_card", "ranks_first", None, ["ranks_first"]),
        ("ranks_first", "ranks_first", None, []),
        ("ranks_first", "ranks_first", ("= compare_hands", "= -compare_hands"), []),
        ("ranks_first", "ranks_first", ("(2, 0), ", ""), []),
        *(("ranks_first", "ranks_first", bug, []) for bug in BUGS["suited"].values()),
    ],
)
def test_format_report_suggests_tie_break_only_if_it_explains_wrong_winners(
    tie_break, solution_tie_break, bug, expected
):
    source = get_source("suited", solution_tie_break)
    solve = load_solution(replace_once(source, *bug) if bug else source)
    results = [
        CaseResult(case, expected_result, Run(" ".join(solve(case.input)).encode()))
        for case, expected_result in list_suited_cases(tie_break)
    ]
    report = format_report(results, len(results), tie_break)
    assert re.findall(r"--tie-break (\w+)", report) == expected
