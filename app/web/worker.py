"""Prepares a worker process of `serve`: its logging, its application and its fast path."""

import gc
import logging.config
import os
import signal
import sys
from functools import partial
from typing import Any, override

import uvicorn
from uvicorn.config import STARTUP_FAILURE
from uvicorn.lifespan.on import LifespanOn

from . import config
from .api_keys import (
    ApiKeyConfigError,
    capture_process_keys,
    get_api_keys,
    load_process_keys,
)
from .fast_path import FastPath, FastPathProtocol
from .instrumentation import are_metrics_enabled, find_instrumentation
from .json_log import capture_interpreter_messages
from .log_config import adjust_loggers, build_default_log_config, keep_logger_enabled, logger
from .request_metrics import find_duration_histogram

_DEFAULT_APP = "card_referee.main:app"
# uvicorn's `STARTUP_FAILURE`, 3, means that the application failed to start.
CONFIG_FAILURE = 2  # argparse uses the same exit status for a usage error.


class WorkerConfig(uvicorn.Config):
    def __init__(self, user_app: str | None, log_format: str, **options: Any) -> None:  # noqa: ANN401
        self._parent_id, self._log_format = os.getpid(), log_format
        super().__init__(user_app or _DEFAULT_APP, **options)
        self._has_user_app = bool(user_app)
        self.shutdown_grace_seconds = config.SHUTDOWN_GRACE_SECONDS  # `Protocol` reads this.

    @override
    def configure_logging(self) -> None:
        """Configure logging. uvicorn calls this in the parent process and in each worker."""
        capture_process_keys()  # This precedes every import of a user's module.
        is_worker = os.getpid() != self._parent_id
        try:
            super().configure_logging()
        except (Exception, SystemExit) as error:  # Each file format has its own exceptions.
            _log_invalid_log_config(self.log_config, error)
            sys.exit(STARTUP_FAILURE if is_worker else CONFIG_FAILURE)
        adjust_loggers()
        if self._log_format == "json":
            capture_interpreter_messages()
        if is_worker:  # uvicorn has no other hook before a worker's server starts.
            exit_normally_on_sigterm()

    @override
    def load(self) -> None:
        """Load the application in a worker process, and tune that process's interpreter."""
        try:
            with keep_logger_enabled():
                super().load()
            load_process_keys()  # The application may have set other keys.
            if not self._has_user_app:  # Missing keys must fail now, with this exit status.
                get_api_keys(self.load_app())
        except (Exception, SystemExit) as error:
            log_load_failure(error)
            # With any other exit status, the supervisor would restart the worker indefinitely.
            sys.exit(STARTUP_FAILURE)
        self.lifespan_class = _Lifespan
        gc.freeze()  # Otherwise each full collection blocks the event loop to scan every module.
        # By default, the event loop waits 5 ms for the GIL after every system call while a thread
        # calculates odds.
        sys.setswitchinterval(0.0005)

    async def configure_fast_path(self) -> None:
        app, histogram = self.load_app(), None
        cause = "--app is set" if self._has_user_app else find_instrumentation(app)
        if not cause and are_metrics_enabled():
            histogram = await find_duration_histogram()
            if histogram is None:
                cause = "it cannot reproduce the metrics of this FastAPI version or configuration"
        if cause:
            logger.info("The fast path is off, because %s.", cause)
            return
        fast_path = FastPath(
            get_api_keys(app), histogram, has_cors=bool(config.read_cors_origins())
        )
        self.http_protocol_class = partial(FastPathProtocol, fast_path)  # type: ignore[assignment]
        logger.info("The fast path is on.")


class _Lifespan(LifespanOn):
    config: WorkerConfig

    @override
    async def startup(self) -> None:
        """FastAPI installs its telemetry providers at startup, which precedes any connection."""
        await super().startup()
        if not self.should_exit:
            await self.config.configure_fast_path()


def exit_normally_on_sigterm() -> None:
    """uvicorn raises SIGTERM again after a graceful shutdown, which would skip `atexit`."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))


def _log_invalid_log_config(log_config: object, error: BaseException) -> None:
    logging.config.dictConfig(build_default_log_config())
    cause = " ".join(f"{error} {error.__cause__ or ''}".split())
    logger.error("Cannot load --log-config %r: %s: %s", log_config, type(error).__name__, cause)


def log_load_failure(error: BaseException) -> None:
    needs_traceback = not isinstance(error, (ApiKeyConfigError, SystemExit))
    logger.error("Cannot load the application: %s", error, exc_info=needs_traceback)
