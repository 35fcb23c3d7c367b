"""Runs the documented script for every rank-only pair on a correct and a faulty solution."""

import os
import subprocess

import pytest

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
