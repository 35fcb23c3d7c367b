"""Runs an application under uvicorn with production settings."""

import socket
import sys
from contextlib import suppress
from pathlib import Path

import uvicorn
from uvicorn.config import STARTUP_FAILURE
from uvicorn.importer import ImportFromStringError, import_from_string

from . import config
from .api_keys import (
    ApiKeyConfigError,
    export_process_keys,
    load_process_keys,
    validate_final_keys,
)
from .json_log import build_json_log_config
from .log_config import build_default_log_config, keep_logger_enabled, logger
from .protocol import Protocol
from .supervisor import WorkerSupervisor
from .worker import CONFIG_FAILURE, WorkerConfig, exit_normally_on_sigterm, log_load_failure

_LISTEN_FAILURE = 1  # An exit status.
_AUTH_ENABLED_MESSAGE = "An API key is required for Card Referee's /v1 endpoints."
_AUTH_DISABLED_MESSAGE = (
    "No API key is required for Card Referee's /v1 endpoints, unless"
    f" {config.API_KEYS_VARIABLE} or {config.API_KEYS_FILE_VARIABLE} is set before the first"
    " request."
)
_MACOS_OPEN_FILE_LIMIT = 10_240  # macOS rejects its infinite hard limit as a soft limit.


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
    is_json = log_format == "json"
    default_log_config = build_json_log_config(log_level) if is_json else build_default_log_config()
    # This configures logging, so it precedes the import of `app`, which may reconfigure it.
    server_config = WorkerConfig(
        app,
        log_format,
        workers=workers,
        http=Protocol,
        ws="auto" if app else "none",
        log_config=log_config or default_log_config,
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
        return CONFIG_FAILURE
    except (Exception, SystemExit) as error:
        log_load_failure(error)
        return STARTUP_FAILURE
    try:
        listener = _create_listener(host, port, server_config.backlog)
    except OSError as error:
        detail = (error.strerror or str(error)).partition(" (while")[0]
        logger.error("Cannot listen on %s:%d: %s", host, port, detail)
        return _LISTEN_FAILURE

    _raise_open_file_limit()
    exit_normally_on_sigterm()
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
