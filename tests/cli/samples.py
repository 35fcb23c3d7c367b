"""Valid input for each command, and helpers that run a command and parse its output."""

import re
import subprocess
from typing import NamedTuple

from tests.utils.server import COMMAND

# Each value is (input, expected_output).
VALID_SAMPLES = {
    "rank-only": ("KQ3 3Q9\n5810 7KK\nQK3 KQ3\n", "1\n-1\n0\n"),
    "suited": (
        "HQ HK HA\nSQ SK SA\nD9 HA S9\nH9 S9 DA\n",
        "Winner is A!\nA: HA HK HQ\nB: SA SK SQ\nWinner is B!\nA: HA S9 D9\nB: DA H9 S9\n",
    ),
    "full-house": ("9 34\n6 6 6 8 8 8 5 5 1\n00 9\n\n6 50\nK K K A A A\n", "8 5\n0 0\n1 13\n"),
}
INVALID_OUTPUTS = {"rank-only": "-2\n", "suited": "Input Error!\n", "full-house": "error\n"}
A_WINS = "Winner is A!\nA: HA HK HQ\nB: SA SK SQ\n"  # The output for HQ HK HA and SQ SK SA.


class CommandResult(NamedTuple):
    stdout: str
    stderr: str
    exit_status: int


def run_shell_command(command_line, content=""):
    """Run `command_line` in Bash, with `content` as its standard input."""
    command_line = command_line.replace("card-referee", f"'{COMMAND}'")
    process = subprocess.run(
        ["bash", "-c", command_line], input=content.encode(), capture_output=True, timeout=60
    )
    return CommandResult(process.stdout.decode(), process.stderr.decode(), process.returncode)


def parse_line_numbers(stderr):
    """Return the line number of each message in `stderr`."""
    return [int(digits) for digits in re.findall(r"^line (\d+):", stderr, re.MULTILINE)]
