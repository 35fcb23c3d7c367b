"""Parses the command line, and runs the selected command."""

import argparse
import errno
import math
import sys
from contextlib import suppress
from typing import get_args

from .. import __version__
from ..rules.errors import RuleError
from ..rules.messages import LANGUAGES, parse_language_tag
from ..rules.ruleset import TieBreak
from .full_house import run_full_house
from .lines import InputEncodingError, read_lines
from .rank_only import run_rank_only
from .serve import add_serve_options, run_serve
from .streams import open_input, print_error, redirect_to_devnull
from .suited import run_suited

# Each value is (summary, example).
_HELP_BY_COMMAND = {
    "rank-only": (
        "compare two Zha Jin Hua hands that have no suits",
        """\
rank-only reads two hands from each line. It prints 1 if the first hand wins,
-1 if the second hand wins, 0 for a draw, and -2 for invalid input.
  $ echo 'KQ3 3Q9' | card-referee rank-only
  1
""",
    ),
    "suited": (
        "compare two Poker Time 2 hands that have suits",
        r"""suited reads hand A and hand B from one line or from two lines. It prints the
winner and both hands, or "Input Error!" for invalid input.
  $ printf 'HQ HK HA\nSQ SK SA\n' | card-referee suited
  Winner is A!
  A: HA HK HQ
  B: SA SK SQ
""",
    ),
    "full-house": (
        "find the best full house whose sum is at most a maximum",
        r"""full-house reads "n max" from one line and n cards from the next line. It prints
the values of the triple and the pair, "0 0" if no full house has a sum of at
most max, or "error" for invalid input.
  $ printf '9 34\n6 6 6 8 8 8 5 5 1\n' | card-referee full-house
  8 5
""",
    ),
}
_GRADE_EXAMPLE = """\
grade runs a solution once for each case, with that case on its standard input.
The exit status is 0 if every case passes, 1 if one fails, and 2 if the command
cannot be started. It is not a sandbox, so grade only programs that you trust.
  $ card-referee grade suited -- python3 solution.py
"""
_DEFAULT_TIE_BREAK: TieBreak = "ranks_first"
_BROKEN_PIPE_ERRNOS = errno.EPIPE, errno.EINVAL  # Windows reports EINVAL.


def main() -> int:
    """Run the command in `sys.argv`, and return the exit status."""
    parser = _build_parser()
    options = parser.parse_args()
    if options.command == "serve":
        return run_serve(options)
    if options.command == "grade" and options.tie_break and options.exercise != "suited":
        parser.error("--tie-break applies only to the suited exercise")
    try:
        return _run_grade(options) if options.command == "grade" else _run_line_command(options)
    except KeyboardInterrupt:
        return 130
    except InputEncodingError as error:
        message = str(error)
    except OSError as error:
        if error.errno in _BROKEN_PIPE_ERRNOS and not error.filename:
            redirect_to_devnull(sys.stdout)
            return 0
        message = f"{error.filename!r}: {error.strerror}" if error.filename else str(error)
    print_error(f"card-referee: {message}")
    return 1


def _run_grade(options: argparse.Namespace) -> int:
    from .grading.command import run_grade  # The other commands start faster without it.

    tie_break = options.tie_break or _DEFAULT_TIE_BREAK
    return run_grade(options.exercise, options.solution, tie_break, options.timeout)


def _run_line_command(options: argparse.Namespace) -> int:
    with open_input(options.file) as source:
        lines = read_lines(source, is_strict=options.strict)
        language = options.lang if options.explain else None
        if options.command == "full-house":
            return run_full_house(lines, language)
        if options.command == "suited":
            return run_suited(lines, options.tie_break, language, is_strict=options.strict)
        return run_rank_only(lines, language, is_strict=options.strict)


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="card-referee",
        description="Evaluate card hands, as an HTTP service or from the command line.",
        epilog="\n".join([*(example for _, example in _HELP_BY_COMMAND.values()), _GRADE_EXAMPLE]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        suggest_on_error=True,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True)
    add_serve_options(subparsers.add_parser("serve", help="run the HTTP service"))
    for command, (summary, example) in _HELP_BY_COMMAND.items():
        subparser = subparsers.add_parser(
            command,
            help=summary,
            epilog=example,
            formatter_class=parser.formatter_class,
            suggest_on_error=True,
        )
        subparser.add_argument(
            "file", nargs="?", default="-", help="the UTF-8 input file (default: standard input)"
        )
        if command == "full-house":
            subparser.set_defaults(strict=False)  # That exercise has no invalid input.
        else:
            subparser.add_argument(
                "--strict",
                action="store_true",
                help="accept only the exercise's own format, so that the output is what a correct"
                " solution prints",
            )
        if command == "suited":
            _add_tie_break_option(subparser, _DEFAULT_TIE_BREAK)
        explain_help = "after each result, print a # line with the input line number and the reason"
        subparser.add_argument("--explain", action="store_true", help=explain_help)
        subparser.add_argument(
            "--lang",
            type=_parse_language,
            default="en",
            help=f"the language of --explain: {' or '.join(LANGUAGES)} (default: en)",
        )
    _add_grade_options(
        subparsers.add_parser(
            "grade",
            help="check a solution to one of the three exercises",
            usage="%(prog)s EXERCISE [options] -- COMMAND [ARGUMENT ...]",
            epilog=_GRADE_EXAMPLE,
            formatter_class=parser.formatter_class,
            suggest_on_error=True,
        )
    )
    return parser


def _add_grade_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "exercise", choices=_HELP_BY_COMMAND, metavar="EXERCISE", help="%(choices)s"
    )
    parser.add_argument(
        "solution", nargs="+", metavar="COMMAND", help="the solution's program and its arguments"
    )
    _add_tie_break_option(parser, None)
    parser.add_argument(
        "--timeout",
        type=_parse_timeout,
        default=10,
        metavar="SECONDS",
        help="the time limit for one case (default: 10)",
    )


def _add_tie_break_option(parser: argparse.ArgumentParser, default: TieBreak | None) -> None:
    parser.add_argument(
        "--tie-break",
        type=lambda text: text.replace("-", "_"),
        choices=get_args(TieBreak),
        default=default,
        help="ranks_first (default) compares all three ranks and then the suits;"
        " card_by_card compares the rank and the suit of each card in order",
    )


def _parse_timeout(text: str) -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(text)) < math.inf:
            return seconds
    raise argparse.ArgumentTypeError(f"expected a positive number of seconds, got {text!r}")


def _parse_language(tag: str) -> str:
    try:
        return parse_language_tag(tag)
    except RuleError as error:
        raise argparse.ArgumentTypeError(error.message) from None
