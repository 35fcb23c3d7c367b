"""Opens the input, and configures the standard streams."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO, cast, override


class _FlushingReader(io.BufferedIOBase):
    """Flushes standard output before each read, so that a blocked read delays no result."""

    name = "input"

    def __init__(self, source: io.BufferedIOBase) -> None:
        self._source = source

    @override
    def readable(self) -> bool:
        return True

    @override
    def read1(self, size: int = -1, /) -> bytes:
        sys.stdout.flush()
        return self._source.read1(size)


def configure_output() -> None:
    """Make standard output UTF-8, and both output streams blocking."""
    if not sys.stdout:
        raise OSError("standard output is closed")
    cast(io.TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8", write_through=False)
    _set_blocking(sys.stdout)
    if sys.stderr:
        _set_blocking(sys.stderr)


@contextmanager
def open_input(path: str) -> Iterator[TextIO]:
    """Open `path`, or standard input for "-", as UTF-8 text. Flush standard output on exit."""
    configure_output()
    with _open_binary(path) as source:
        try:
            yield io.TextIOWrapper(_FlushingReader(source), "utf-8-sig", "surrogateescape")
        finally:
            sys.stdout.flush()


def _open_binary(path: str) -> io.BufferedIOBase:
    if path != "-":
        return Path(path).open("rb")
    if not sys.stdin:
        raise OSError("standard input is closed")
    _set_blocking(sys.stdin)
    return cast(io.BufferedIOBase, sys.stdin.buffer)


def _set_blocking(stream: TextIO) -> None:
    """Clear an inherited O_NONBLOCK flag, with which reads end early and writes fail."""
    # An in-memory stream has no file descriptor, and Windows supports the call only for pipes.
    with suppress(OSError):
        os.set_blocking(stream.fileno(), True)


def print_error(message: str) -> None:
    """Write `message` to standard error. A closed or failing standard error is ignored."""
    try:
        if sys.stderr:
            print(message, file=sys.stderr)
    except OSError:
        redirect_to_devnull(sys.stderr)


def redirect_to_devnull(stream: TextIO) -> None:
    """Discard all further output to `stream`, so that the flush at exit does not fail."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
