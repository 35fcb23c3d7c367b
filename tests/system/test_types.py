"""Type-checks the Python examples in the docs, as a user's project would."""

import doctest
import subprocess
import sys

import pytest

from tests.utils.docs import DOC_PAGES, extract_code_blocks
from tests.utils.server import BIN_DIRECTORY, PROJECT_ROOT

# A type checker must know which keys a call adds, and still treat the result as the public type.
NARROWING_PROGRAM = """
from typing import assert_type
import card_referee as referee
hands = ["As Ks Qs", "2c 3c 4c"]
record = referee.showdown("brag", hands, dealer=0, explain=True)
assert_type((record["version"], record["dealer_qualifies"]), tuple[str, bool])
print([seat["versus"] for seat in record["hands"]], record["rules"], record["game"])
print([(index, seat["versus"]) for index, seat in enumerate(record["hands"])])
print(record["hands"][0]["versus"], [seat["versus"] for seat in record["hands"][1:]])
chart = referee.odds("brag", "? ? ?", breakdown="strength")
print([(row["strength"], row["example"], row["plays_as"]) for row in chart["breakdown"]])
print(referee.odds("brag", "? ? ?", breakdown="category")["breakdown"][0]["category"])
results: tuple[referee.ShowdownAnswer, referee.OddsAnswer] = record, chart
seats: list[referee.Seat] = record["hands"]
rows: list[referee.BreakdownRow] = chart["breakdown"]
def judge(explain: bool, dealer: int | None) -> referee.ShowdownAnswer:
    return referee.showdown("brag", hands, dealer=dealer, explain=explain, lang="zh")
"""
MYPY_COMMAND = BIN_DIRECTORY / "mypy", "--strict"
PYRIGHT_COMMAND = BIN_DIRECTORY / "pyright", "--pythonpath", sys.executable


def run_type_checker(command, directory, programs):
    # Neither checker can resolve an editable install.
    (directory / "card_referee").symlink_to(PROJECT_ROOT / "app")
    files = [directory / f"from_{name}.py" for name in programs]
    for file, program in zip(files, programs.values(), strict=True):
        file.write_text(program, "utf-8")
    return subprocess.run([*command, *files], cwd=directory, capture_output=True, text=True)


@pytest.mark.parametrize("command", [MYPY_COMMAND, PYRIGHT_COMMAND], ids=["mypy", "pyright"])
def test_docs_examples_pass_type_checker(tmp_path, command):
    programs = dict(
        zip(["embedding", "request_id"], extract_code_blocks("deployment", "python"), strict=True)
    )
    for page in DOC_PAGES:
        examples = doctest.DocTestParser().get_examples(
            "\n".join(extract_code_blocks(page, "pycon"))
        )
        programs[page] = "".join(example.source for example in examples)
    assert sum(map(bool, programs.values())) >= 7
    programs |= {"narrowing": NARROWING_PROGRAM}
    result = run_type_checker(command, tmp_path, programs)
    assert result.returncode == 0, result.stdout


def test_pyright_rejects_key_that_call_does_not_add(tmp_path):
    program = 'import card_referee\ncard_referee.showdown("brag", ["As Ks Qs"])["version"]'
    result = run_type_checker(PYRIGHT_COMMAND, tmp_path, {"optional_key": program})
    assert "reportTypedDictNotRequiredAccess" in result.stdout
