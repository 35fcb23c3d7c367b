"""The limits of the web layer, and the environment variables that configure it.

Other modules read a limit as `config.NAME` when they use it, so tests can override it here.
This module imports only the standard library, because the command line imports it at startup.
"""

import os
import re
from typing import NamedTuple

# Request bodies.
MAX_BODY_BYTES: int = 2 * 2**20
SMALL_BODY_BYTES: int = 16 * 2**10  # A body up to this size needs no memory reservation.
MEMORY_BUDGET_BYTES: int = 192 * 2**20  # For all larger bodies of one worker, once parsed.

# The fast path waits this long for a body that is sent separately from its headers.
FAST_PATH_BODY_WAIT_SECONDS: float = 0.02
MAX_CACHED_HEAD_COUNT: int = 256  # The fast path caches the request lines and headers it parses.
MAX_CACHED_HEAD_BYTES: int = 4 * 2**10

# Batches.
MAX_BATCH_ITEM_COUNT: int = 10_000
BATCH_TIME_SLICE_SECONDS: float = 0.004  # The longest time that a batch blocks the event loop.

# Connections.
KEEP_ALIVE_TIMEOUT_SECONDS: int = 75  # The default of `serve`. Load balancers commonly use 60.
HEADER_TIMEOUT_SECONDS: float = 30
BODY_TIMEOUT_SECONDS: float = 10
WRITE_TIMEOUT_SECONDS: float = 30  # How far a client may fall behind the minimum transfer rate.
MIN_WRITE_BYTES_PER_SECOND: int = 50_000
TIMEOUT_CHECK_INTERVAL_SECONDS: float = 1
LINGER_SECONDS: float = 2  # A closing connection discards input until it is idle for this long,
MAX_LINGER_SECONDS: float = 4  # or for this long in total.
MAX_PIPELINED_BYTES: int = 64 * 2**10
MAX_COALESCED_BYTES: int = 16 * 2**10  # More output than this is written immediately.

WORKER_STARTUP_TIMEOUT_SECONDS: float = 60  # For each new worker after SIGHUP.

# Shutdown. The first three limits apply to `serve`.
LAME_DUCK_SECONDS: int = 1  # After SIGTERM, requests are served but connections are not reused.
SHUTDOWN_GRACE_SECONDS: float = 6  # In-flight requests then have this long to finish.
SHUTDOWN_TIMEOUT_SECONDS: int = 11  # Tasks are then cancelled. It exceeds the grace and the linger.
SHUTDOWN_MARGIN_SECONDS: float = 0.5  # Under plain uvicorn, the 503 precedes its timeout by this.

# Odds. The time of a job is estimated from its cost.
MAX_INLINE_ODDS_SECONDS: float = 0.002  # Exact odds up to this time run on the event loop.
MAX_LOW_COST_ODDS_SECONDS: float = 0.12
ODDS_THREADS_PER_QUEUE: int = 2
MIN_ODDS_JOB_SECONDS: float = 0.02  # This minimum estimate bounds the length of a queue.
MAX_ODDS_QUEUE_SECONDS: float = 10  # A request with a longer estimated wait is rejected.
ODDS_QUEUE_TIMEOUT_SECONDS: float = 20  # The limit on the actual wait, on a slow or busy machine.

API_KEYS_VARIABLE = "CARD_REFEREE_API_KEYS"
API_KEYS_FILE_VARIABLE = "CARD_REFEREE_API_KEYS_FILE"
# This tells child processes that keys are required. With the underscore, it survives a script that
# removes every variable that starts with CARD_REFEREE.
PROTECTED_VARIABLE = "_CARD_REFEREE_PROTECTED"


class ApiKeySettings(NamedTuple):
    """The raw values of the API key variables. `None` means that a variable is not set."""

    keys: str | None
    file_path: str | None
    misspelled_variables: list[str]  # Variables that look like one of those two.


def read_api_key_settings() -> ApiKeySettings:
    pattern = re.compile(r"CARD_REFEREE_(.*_)?(API)?KEYS?(_.*)?", re.IGNORECASE)
    known_variables = API_KEYS_VARIABLE, API_KEYS_FILE_VARIABLE
    return ApiKeySettings(
        keys=os.environ.get(API_KEYS_VARIABLE),
        file_path=os.environ.get(API_KEYS_FILE_VARIABLE),
        misspelled_variables=[
            name for name in os.environ if pattern.fullmatch(name) and name not in known_variables
        ],
    )


def export_api_key_settings(settings: ApiKeySettings) -> None:
    if settings.keys is not None:
        os.environ[API_KEYS_VARIABLE] = settings.keys
    if settings.file_path is not None:
        os.environ[API_KEYS_FILE_VARIABLE] = settings.file_path


def mark_process_as_protected() -> None:
    os.environ[PROTECTED_VARIABLE] = "1"


def is_process_protected() -> bool:
    """Return whether this process, or one of its ancestors, has loaded API keys."""
    return PROTECTED_VARIABLE in os.environ


def get_option_variable(option: str) -> str:
    """Return the name of the environment variable for a `serve` option, such as "log-level"."""
    # Kubernetes sets CARD_REFEREE_PORT to a URL if a Service is named card-referee.
    return "PORT" if option == "port" else "CARD_REFEREE_" + option.upper().replace("-", "_")


def read_option(option: str) -> str | None:
    """Return the environment's value for a `serve` option, or `None` if it is unset or empty."""
    return os.environ.get(get_option_variable(option)) or None


def export_cors_origins(origins: str) -> None:
    """Pass the `--cors-origins` option to the worker processes."""
    os.environ[get_option_variable("cors-origins")] = origins


def read_cors_origins() -> list[str]:
    origins = (read_option("cors-origins") or "").replace(",", " ").split()
    return [origin.rstrip("/").lower() for origin in origins]
