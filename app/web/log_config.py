"""The logging configuration of `serve`: uvicorn's own, with a timestamp on every record."""

import copy
import logging.config

from uvicorn.config import LOGGING_CONFIG

# `--log-level` does not apply to this logger, so the startup messages are always shown.
logger = logging.getLogger("card_referee.serve")

_DATE_FORMAT = "%Y-%m-%dT%H:%M:%S%z"  # ISO 8601.


def configure_logging() -> None:
    log_config = copy.deepcopy(LOGGING_CONFIG)
    for formatter in log_config["formatters"].values():
        formatter.update(fmt=f"%(asctime)s {formatter['fmt']}", datefmt=_DATE_FORMAT)
    log_config["loggers"][logger.name] = log_config["loggers"]["uvicorn"].copy()
    logging.config.dictConfig(log_config)
    # Other libraries' warnings reach this handler. A handler on the root logger would disable
    # `logging.basicConfig` in a user's application.
    if logging.lastResort:
        logging.lastResort.setFormatter(logger.handlers[0].formatter)
