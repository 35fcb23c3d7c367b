"""The logging configuration of `serve`. The default is uvicorn's own, with timestamps."""

import copy
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from uvicorn.config import LOGGING_CONFIG

# As a child of uvicorn's logger, it has the handlers of any configuration written for uvicorn.
logger = logging.getLogger("uvicorn.error.card_referee")

_DATE_FORMAT = "%Y-%m-%dT%H:%M:%S%z"  # ISO 8601.


def build_default_log_config() -> dict[str, Any]:
    log_config = copy.deepcopy(LOGGING_CONFIG)
    for formatter in log_config["formatters"].values():
        formatter.update(fmt=f"%(asctime)s {formatter['fmt']}", datefmt=_DATE_FORMAT)
    return log_config


def adjust_loggers() -> None:
    """Apply the settings that `serve` needs in addition to any logging configuration."""
    logger.disabled = False
    logger.setLevel(logging.INFO)  # The startup messages are shown at any `--log-level`.
    # Without a root handler, other libraries' warnings reach `lastResort`. Adding a root handler
    # would disable `logging.basicConfig` in a user's application.
    handlers = logging.getLogger("uvicorn.error").handlers or logging.getLogger("uvicorn").handlers
    if handlers and logging.lastResort:
        logging.lastResort.setFormatter(handlers[0].formatter)


@contextmanager
def keep_logger_enabled() -> Iterator[None]:
    """Undo the effect on `logger` of a `dictConfig` call in the block, so no error is hidden."""
    try:
        yield
    finally:
        adjust_loggers()
