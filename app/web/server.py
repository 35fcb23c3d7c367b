"""Runs an application under uvicorn with production settings."""

import gc
import logging.config
import os
import signal
import socket
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, override

import uvicorn
from uvicorn.config import STARTUP_FAILURE
from uvicorn.importer import ImportFromStringError, import_from_string
from uvicorn.lifespan.on import LifespanOn

from . import config
from .api_keys import (
    ApiKeyConfigError,
    capture_process_keys,
    export_process_keys,
    get_api_keys,
    load_process_keys,
    validate_final_keys,
)
from .fast_path import FastPath, FastPathProtocol
from .instrumentation import are_metrics_enabled, find_instrumentation
from .json_log import build_json_log_config, capture_interpreter_messages
from .log_config import adjust_loggers, build_default_log_config, keep_logger_enabled, logger
from .protocol import Protocol
from .request_metrics import find_duration_histogram
from .supervisor import WorkerSupervisor

_DEFAULT_APP = "card_referee.main:app"
# Exit statuses. uvicorn's `STARTUP_FAILURE`, 3, means that the application failed to start.
_LISTEN_FAILURE = 1
_CONFIG_FAILURE = 2  # argparse uses the same status for a usage error.
_AUTH_ENABLED_MESSAGE = "An API key is required for Card Referee's /v1 endpoints."
_AUTH_DISABLED_MESSAGE = (
    "No API key is required for Card Referee's /v1 endpoints, unless"
    f" {config.API_KEYS_VARIABLE} or {config.API_KEYS_FILE_VARIABLE} is set before the first"
    " request."
)
_MACOS_OPEN_FILE_LIMIT = 10_240  # macOS rejects its infinite hard limit as a soft limit.


class _WorkerConfig(uvicorn.Config):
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
            sys.exit(STARTUP_FAILURE if is_worker else _CONFIG_FAILURE)
        adjust_loggers()
        if self._log_format == "json":
            capture_interpreter_messages()
        if is_worker:  # uvicorn has no other hook before a worker's server starts.
            _exit_normally_on_sigterm()

    @override
    def load(self) -> None:
        """Load the application in a worker process, and tune that process's interpreter."""
        try:
            with keep_logger_enabled():
                super().load()
            load_process_keys()  # The application may have set other keys.
            if not self._has_user_app:  # Only a user's application can still set keys.
                get_api_keys(self.load_app())
        except (Exception, SystemExit) as error:
            _log_load_failure(error)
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
        if (
            not cause
            and are_metrics_enabled()
            and not (histogram := await find_duration_histogram())
        ):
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
    config: _WorkerConfig

    @override
    async def startup(self) -> None:
        """FastAPI installs its telemetry providers at startup, which precedes any connection."""
        await super().startup()
        if not self.should_exit:
            await self.config.configure_fast_path()


def serve(
    *,
    app: str | None,
    host: str,
    port: int,
    workers: int,
    keep_alive_timeout: int,
    log_level: str | None,
    log_format: str,
    log_config: str | None,
    access_log: bool,
) -> int:
    """Run the server until shutdown, and return the exit status.

    `app` is the `module:attribute` of a user's application, or `None` for the default application.
    `log_config` is the path of a logging configuration, whose levels `log_level` overrides.
    """
    if app or log_config:  # Either can name a module in the working directory.
        sys.path.insert(0, str(Path.cwd()))
    # This configures logging, so it precedes the import of `app`, which may reconfigure it.
    server_config = _WorkerConfig(
        app,
        log_format,
        workers=workers,
        http=Protocol,
        ws="auto" if app else "none",
        log_config=log_config
        or (
            build_json_log_config(log_level) if log_format == "json" else build_default_log_config()
        ),
        log_level=log_level,
        access_log=access_log,
        # In the default application, only the access log uses the client's address.
        proxy_headers=access_log or bool(app),
        server_header=False,
        timeout_keep_alive=keep_alive_timeout,
        timeout_lame_duck=config.LAME_DUCK_SECONDS,
        timeout_graceful_shutdown=config.SHUTDOWN_TIMEOUT_SECONDS,
    )
    try:
        if app:
            _import_app(app)
        keys = load_process_keys()  # Importing `app` may have set other keys.
        if not app:  # Only a user's application can still set keys.
            validate_final_keys(keys)
    except (ApiKeyConfigError, ImportFromStringError) as error:
        logger.error("%s", error)
        return _CONFIG_FAILURE
    except (Exception, SystemExit) as error:
        _log_load_failure(error)
        return STARTUP_FAILURE
    try:
        listener = _create_listener(host, port, server_config.backlog)
    except OSError as error:
        detail = (error.strerror or str(error)).partition(" (while")[0]
        logger.error("Cannot listen on %s:%d: %s", host, port, detail)
        return _LISTEN_FAILURE

    _raise_open_file_limit()
    _exit_normally_on_sigterm()
    url = _format_url(host, listener.getsockname()[1])
    with listener, suppress(KeyboardInterrupt):
        logger.info(f"Serving {app} at {url}" if app else f"The API documentation is at {url}/docs")
        is_protected = config.is_process_protected()
        logger.info(_AUTH_ENABLED_MESSAGE if is_protected else _AUTH_DISABLED_MESSAGE)
        if workers == 1:
            uvicorn.Server(server_config).run([listener])
            return 0
        export_process_keys()
        supervisor = WorkerSupervisor(server_config, [listener])
        supervisor.run()
        if any(worker.exitcode == STARTUP_FAILURE for worker in supervisor.processes):
            return STARTUP_FAILURE
    return 0


def _import_app(app: str) -> None:
    """Import a user's application, or raise `ImportFromStringError` if `app` does not name one."""
    module_name = app.partition(":")[0]
    if module_name.startswith("."):
        raise ImportFromStringError(f'--app must be "<module>:<attribute>", got the path "{app}".')
    try:
        with keep_logger_enabled():
            application = import_from_string(app)
    except ModuleNotFoundError as error:
        if not module_name.startswith(f"{error.name}."):
            raise  # The module exists, but one of its own imports fails.
        raise ImportFromStringError(f'Could not import package "{error.name}".') from None
    if not callable(application):
        type_name = type(application).__name__
        raise ImportFromStringError(f'--app "{app}" must be an ASGI application, got {type_name}.')


def _exit_normally_on_sigterm() -> None:
    """uvicorn raises SIGTERM again after a graceful shutdown, which would skip `atexit`."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))


def _log_invalid_log_config(log_config: object, error: BaseException) -> None:
    logging.config.dictConfig(build_default_log_config())
    cause = " ".join(f"{error} {error.__cause__ or ''}".split())
    logger.error("Cannot load --log-config %r: %s: %s", log_config, type(error).__name__, cause)


def _log_load_failure(error: BaseException) -> None:
    needs_traceback = not isinstance(error, (ApiKeyConfigError, SystemExit))
    logger.error("Cannot load the application: %s", error, exc_info=needs_traceback)


def _create_listener(host: str, port: int, backlog: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server(
        (host, port), family=family, backlog=backlog, dualstack_ipv6=host == "::"
    )
    # Accepted sockets inherit TCP_NODELAY. uvloop sets it itself, but asyncio does not on a
    # socket from `socket.create_server`.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _format_url(host: str, port: int) -> str:
    """Return the server's URL, with a wildcard address replaced by the loopback address."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _raise_open_file_limit() -> None:
    """Raise the soft limit. At the usual 1,024, that many idle clients would block all others."""
    if sys.platform == "win32":  # Windows has no RLIMIT_NOFILE.
        return
    import resource

    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    for limit in (hard_limit, max(soft_limit, _MACOS_OPEN_FILE_LIMIT)):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard_limit))
            return
