"""Runs the documented grading recipes on correct and faulty solutions."""

import os
import subprocess
import sys

import pytest

from tests.cli.solutions import BUGS, SOLUTIONS
from tests.utils.docs import extract_code_blocks
from tests.utils.server import BIN_DIRECTORY

ENV = os.environ | {"PATH": f"{BIN_DIRECTORY}{os.pathsep}{os.environ['PATH']}"}
# A solution that reads many cases. It shares no code with the package.
SOLUTION = """
import functools, sys

@functools.cache
def evaluate(hand):
    low, middle, high = ranks = sorted(map("23456789TJQKA".index, hand.replace("10", "T")))
    if low == high:
        return 3, high, ranks
    if ranks == [low, low + 1, low + 2]:
        return 2, high, ranks
    if middle in (low, high):
        return 1, (middle, low + high - middle), ranks
    return 0, (high, middle, low), ranks

for line in sys.stdin:
    first, second = map(evaluate, line.split())
    ranks = first[2] + second[2]
    is_invalid = ranks.count(ranks[1]) > 4
    print(-2 if is_invalid else (first > second) - (first < second))
"""


@pytest.fixture
def grade_solution(tmp_path):
    def grade_solution(source):
        (tmp_path / "solution.py").write_text(source)
        (script,) = extract_code_blocks("cli", "bash")
        command = ["bash", "-e", "-c", script]
        return subprocess.run(
            command, cwd=tmp_path, env=ENV, capture_output=True, text=True, timeout=300
        )

    return grade_solution


def test_grading_recipe_passes_correct_solution_on_every_pair(grade_solution, tmp_path):
    process = grade_solution(SOLUTION)
    assert (process.stdout, process.stderr, process.returncode) == ("", "", 0)
    lines = (tmp_path / "pairs.txt").read_text().splitlines()
    pairs = {tuple("".join(sorted(hand)) for hand in line.split()) for line in lines}
    assert len(lines) == len(pairs) == 207_025


def test_grading_recipe_catches_rare_bug(grade_solution):
    # The bug accepts six cards of one rank, which affects only 13 pairs.
    process = grade_solution(SOLUTION.replace("> 4", "== 5"))
    actual = [line for line in process.stdout.splitlines() if line.startswith(">")]
    ranks = [*map(str, range(2, 11)), *"JQKA"]
    assert actual == [f"> {rank * 3} {rank * 3}\t0" for rank in ranks]
    assert process.returncode == 1


def run_grade_script(directory, exercise, source, *options):
    (directory / "grade.py").write_text(*extract_code_blocks("cli", "python"))
    (directory / "solution.py").write_text(source)
    solution_command = f"{sys.executable} -I -S solution.py"  # The flags halve the startup time.
    command = [sys.executable, "grade.py", exercise, solution_command, *options]
    return subprocess.run(command, cwd=directory, env=ENV, capture_output=True, text=True)


@pytest.mark.parametrize("exercise", SOLUTIONS)
def test_grade_script_passes_correct_solution(tmp_path, exercise):
    process = run_grade_script(tmp_path, exercise, SOLUTIONS[exercise])
    assert (process.stdout, process.stderr, process.returncode) == ("", "", 0)


@pytest.mark.parametrize(("exercise", "name"), [(key, name) for key in BUGS for name in BUGS[key]])
def test_grade_script_catches_faulty_solution(tmp_path, exercise, name):
    correct_code, incorrect_code = BUGS[exercise][name]
    assert SOLUTIONS[exercise].count(correct_code) == 1
    source = SOLUTIONS[exercise].replace(correct_code, incorrect_code)
    process = run_grade_script(tmp_path, exercise, source)
    assert (process.stderr, process.returncode) == ("The solution is incorrect.\n", 1)
    assert 1 <= process.stdout.count("Expected:") <= 5
    assert "Actual:\n\n" not in process.stdout  # The bug is a wrong result, not a crash.


def test_grade_script_passes_options_to_referee(tmp_path):
    process = run_grade_script(tmp_path, "suited", SOLUTIONS["suited"], "--tie-break=card_by_card")
    assert process.stdout.count("Expected:") == 5
