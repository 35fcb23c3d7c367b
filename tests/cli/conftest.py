import sys

import pytest

from card_referee.cli.main import main
from tests.cli.samples import CommandResult


@pytest.fixture
def run_cli(tmp_path, monkeypatch, capfd):
    """Return a function that runs a command in this process, on a file that contains `content`."""

    def run_cli(*arguments, content):
        input_path = tmp_path / "cases.txt"
        input_path.write_bytes(content.encode() if isinstance(content, str) else content)
        monkeypatch.setattr(sys, "argv", ["card-referee", *arguments, str(input_path)])
        exit_status = main()
        return CommandResult(*capfd.readouterr(), exit_status)

    return run_cli
