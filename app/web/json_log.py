"""The formatters and the configuration of `serve --log-format json`."""

import json
import logging
import sys
import threading
from datetime import UTC, datetime
from typing import Any, cast, override

from pythonjsonlogger.core import RESERVED_ATTRS
from pythonjsonlogger.json import JsonFormatter
from pythonjsonlogger.orjson import OrjsonFormatter

from .log_config import build_default_log_config, logger

type _Fields = dict[str, Any]


def _build_common_fields(record: logging.LogRecord) -> _Fields:
    return {
        "time": datetime.fromtimestamp(record.created, UTC),
        "level": record.levelname,
        "logger": record.name,
        "message": record.message,
    }


def _is_valid_json(value: object) -> bool:
    """Return false for NaN, a circular reference or a key that JSON cannot represent."""
    try:
        json.dumps(value, allow_nan=False, default=str)
    except TypeError, ValueError:
        return False
    return True


class GeneralFormatter(JsonFormatter):
    """Keeps a record's extra fields. Unlike orjson, its encoder accepts any string and integer."""

    def __init__(self) -> None:
        super().__init__(
            rename_fields={"exc_info": "exception"},
            reserved_attrs=[*RESERVED_ATTRS, "color_message"],  # uvicorn adds this for terminals.
        )

    @override
    def add_fields(
        self, log_data: _Fields, record: logging.LogRecord, message_dict: _Fields
    ) -> None:
        other_fields: _Fields = {}
        super().add_fields(other_fields, record, message_dict)
        log_data.update(_build_common_fields(record))
        for name, value in other_fields.items():
            log_data.setdefault(name, value if _is_valid_json(value) else repr(value))


class AccessFormatter(OrjsonFormatter):
    @override
    def add_fields(
        self, log_data: _Fields, record: logging.LogRecord, message_dict: _Fields
    ) -> None:
        address, method, path, _, status = cast(tuple[str, str, str, str, int], record.args)
        client = address.rpartition(":")[0]
        log_data.update(
            _build_common_fields(record), client=client, method=method, path=path, status=status
        )

    @override
    def jsonify_log_record(self, log_data: _Fields) -> str:
        line = super().jsonify_log_record(log_data)
        # orjson does not escape a client's non-ASCII control characters, such as U+0085.
        return line if line.isascii() else json.dumps(json.loads(line))


def build_json_log_config(log_level: str | None) -> _Fields:
    log_config = build_default_log_config()
    log_config["formatters"] = {
        "default": {"()": GeneralFormatter},
        "access": {"()": AccessFormatter},
    }
    # With a root handler, `logging.basicConfig` in a library cannot add a text handler.
    log_config["root"] = {"handlers": ["default"], "level": (log_level or "info").upper()}
    return log_config


def capture_interpreter_messages() -> None:
    """Log the warnings and the uncaught exceptions that Python would print as text."""

    def log_exception(error: BaseException | None) -> None:
        logger.error("Uncaught exception", exc_info=error)

    logging.captureWarnings(True)
    sys.excepthook = lambda _, error, __: log_exception(error)
    threading.excepthook = lambda arguments: log_exception(arguments.exc_value)
    sys.unraisablehook = lambda arguments: log_exception(arguments.exc_value)
