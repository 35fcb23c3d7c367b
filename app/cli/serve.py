"""The `serve` command: its options, and the call that starts the HTTP server."""

import argparse
from collections.abc import Callable

from ..web import config
from .streams import print_error

_LOG_LEVELS = ("critical", "error", "warning", "info", "debug")
_BOOLEAN_VALUES = {"true": True, "1": True, "on": True, "false": False, "0": False, "off": False}


def run_serve(options: argparse.Namespace) -> int:
    """Run the HTTP server until it shuts down, and return the exit status."""
    # The import is local so that the other commands do not load the web stack.
    from ..web.server import serve

    if options.log_format == "json" and options.log_config:
        print_error(
            "card-referee serve: error: --log-format json conflicts with --log-config. Remove one"
            " of them, or its environment variable."
        )
        return 2
    config.export_cors_origins(options.cors_origins)
    return serve(
        app=options.app or None,
        host=options.host,
        port=options.port,
        workers=options.workers,
        keep_alive_timeout=options.keep_alive_timeout,
        log_level=options.log_level,
        log_format=options.log_format,
        log_config=options.log_config,
        access_log=_BOOLEAN_VALUES[options.access_log],
    )


def add_serve_options(parser: argparse.ArgumentParser) -> None:
    """Add the options of `serve` to `parser`. An environment variable overrides each default."""

    def add_option(
        name: str,
        default: str | None,
        parse: Callable[[str], object],
        help_text: str,
        default_text: str = "none",
        **kwargs: str,
    ) -> None:
        variable_name = config.get_option_variable(name)
        parser.add_argument(
            f"--{name}",
            type=parse,
            default=config.read_option(name) or default,
            help=f"{help_text} (default: ${variable_name}, or {default or default_text})",
            **kwargs,  # type: ignore[arg-type]
        )

    add_option("host", "127.0.0.1", str, "address to listen on")
    add_option(
        "port",
        "8000",
        _make_integer_parser(0, 65535),
        "port to listen on; 0 selects an unused port",
    )
    add_option("workers", "1", _make_integer_parser(1, 256), "number of worker processes")
    add_option(
        "keep-alive-timeout",
        str(config.KEEP_ALIVE_TIMEOUT_SECONDS),
        _make_integer_parser(1, 86_400),
        "time after which an idle connection is closed",
        metavar="SECONDS",
    )
    add_option(
        "log-level",
        None,
        _make_choice_parser(*_LOG_LEVELS),
        f"minimum level of log messages: {', '.join(_LOG_LEVELS)}",
        default_text="the level in --log-config, or info",
    )
    add_option(
        "log-format", "text", _make_choice_parser("text", "json"), "log format: text or json"
    )
    add_option(
        "log-config",
        None,
        str,
        "logging configuration, as for uvicorn: a .json, .yaml or .ini file",
        metavar="FILE",
    )
    add_option(
        "access-log",
        "off",
        _make_choice_parser(*_BOOLEAN_VALUES),
        "whether to log each request: on or off",
        nargs="?",
        const="on",
    )
    add_option("cors-origins", "", str, "comma-separated list of allowed CORS origins, or *")
    add_option(
        "app", "", str, "ASGI application to run instead of the default one, as module:attribute"
    )
    parser.epilog = (
        f"To require an API key for the /v1 endpoints, set ${config.API_KEYS_VARIABLE} to a"
        f" comma-separated list of keys, or ${config.API_KEYS_FILE_VARIABLE} to the path of a file"
        " that contains them. The exit status is 0 after a graceful shutdown, 1 if the server"
        " cannot listen, 2 for a usage or configuration error, and 3 if the application fails to"
        " import or start."
    )


def _make_choice_parser(*choices: str) -> Callable[[str], str]:
    """Return an argparse `type` function that accepts one of `choices`, in any letter case.

    argparse applies `type`, but not `choices`, to a default that comes from the environment.
    """

    def parse_choice(text: str) -> str:
        if text.lower() not in choices:
            raise argparse.ArgumentTypeError(f"expected one of {', '.join(choices)}, got {text!r}")
        return text.lower()

    return parse_choice


def _make_integer_parser(minimum: int, maximum: int) -> Callable[[str], int]:
    def parse_integer(text: str) -> int:
        if not text.isdecimal() or not minimum <= int(text) <= maximum:
            message = f"expected an integer from {minimum} to {maximum}, got {text!r}"
            raise argparse.ArgumentTypeError(message)
        return int(text)

    return parse_integer
