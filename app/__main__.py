"""The entry point of `card-referee` and `python -m card_referee`."""

import os
import signal
import sys


def main() -> int:
    if sys.argv[1:2] == ["serve"]:
        # PID 1 ignores a signal that has no handler, so this precedes the slow imports. An import
        # could swallow SystemExit, and there is nothing to clean up until the server replaces it.
        signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    from .cli.main import main as run_command

    return run_command()


if __name__ == "__main__":
    sys.exit(main())
