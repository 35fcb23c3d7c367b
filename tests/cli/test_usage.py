"""Tests of the help text, and of invalid command lines."""

import sys

import pytest

from card_referee.cli.main import main
from tests.cli.samples import CommandResult


@pytest.fixture
def run_until_exit(monkeypatch, capsys):
    """Return a function that runs a command line on which the argument parser exits."""

    def run_until_exit(command_line):
        monkeypatch.setattr(sys, "argv", ["card-referee", *command_line.split()])
        with pytest.raises(SystemExit) as exit_info:
            main()
        return CommandResult(*capsys.readouterr(), exit_info.value.code)

    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.setenv("PYTHON_COLORS", "0")
    return run_until_exit


@pytest.mark.parametrize(
    ("command", "expected_terms"),
    [
        ("", ["usage: card-referee", "serve", "rank-only", "suited", "full-house", "grade"]),
        ("grade", ["rank-only, suited, full-house", "--tie-break", "--timeout", "not a sandbox"]),
        ("rank-only", ["standard input", "--explain", "--lang", "--strict", "en or zh", "$ echo"]),
        (
            "suited",
            ["standard input", "--explain", "--lang", "--tie-break", "--strict", "$ printf"],
        ),
        ("full-house", ["standard input", "--explain", "--lang", "$ printf"]),
    ],
)
def test_help_lists_commands_options_and_example(run_until_exit, command, expected_terms):
    actual = run_until_exit(f"{command} --help")
    assert [term for term in expected_terms if term not in actual.stdout] == []
    assert actual.exit_status == 0


@pytest.mark.parametrize(
    ("command_line", "expected_message"),
    [
        ("", "required: command"),
        ("suted", "maybe you meant 'suited'"),
        ("suited --tie-break=card_by_cards", "maybe you meant 'card_by_card'"),
        ("rank-only --tie-break=card_by_card", "unrecognized"),
        ("full-house --strict", "unrecognized"),
        ("full-house --lang=fr", "'fr'"),
        ("grade suited", "required: COMMAND"),
        ("grade suted -- true", "maybe you meant 'suited'"),
        ("grade full-house --tie-break=ranks_first -- true", "only to the suited exercise"),
        *(
            (f"grade suited --timeout={text} -- true", f"positive number of seconds, got '{text}'")
            for text in ("0", "-1", "nan", "inf", "2s")
        ),
    ],
)
def test_cli_rejects_invalid_command_line(run_until_exit, command_line, expected_message):
    actual = run_until_exit(command_line)
    assert actual.exit_status == 2
    assert expected_message in actual.stderr
