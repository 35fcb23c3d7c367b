"""Loads the API keys from the environment or from a file.

The latest keys apply: removing a variable never removes keys that have been loaded. The process
has keys, which each application inherits. An application's keys are final from its first request.
A child process inherits only the environment, where a marker says that it must have keys too.
"""

import re
import sys
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from . import config
from .config import API_KEYS_FILE_VARIABLE, API_KEYS_VARIABLE, ApiKeySettings

_COMMENT = re.compile(r"(^|\s)#.*")
_BEARER_TOKEN = re.compile(r"[A-Za-z0-9\-._~+/]+=*")  # b64token in RFC 6750.


class ApiKeyConfigError(ValueError):
    """The API key setting is invalid, so the service must not start. No message contains a key."""


class _LoadedKeys(NamedTuple):
    settings: ApiKeySettings | None
    keys: list[bytes]  # Empty if no key is required.
    is_invalid: bool = False


# In a checkout, `app.main` imports a second copy of this module, which must inherit the keys.
_process_keys: _LoadedKeys = getattr(
    sys.modules.get("card_referee.web.api_keys"), "_process_keys", _LoadedKeys(None, [])
)
_pending_keys_by_application = WeakKeyDictionary[object, _LoadedKeys]()
_final_keys_by_application = WeakKeyDictionary[object, list[bytes]]()


def load_process_keys() -> list[bytes]:
    """Update and return the keys of this process, or raise `ApiKeyConfigError`."""
    global _process_keys
    if (latest := _reload_keys(_process_keys)).keys != _process_keys.keys:
        _pending_keys_by_application.clear()  # They are older.
    _process_keys = latest
    if latest.keys:
        config.mark_process_as_protected()
    return latest.keys


def capture_process_keys() -> None:
    """Load the keys before a user's code runs. An error is deferred, as that may replace them."""
    global _process_keys
    try:
        load_process_keys()
    except ApiKeyConfigError:
        _process_keys = _LoadedKeys(config.read_api_key_settings(), [], is_invalid=True)


def export_process_keys() -> None:
    """Restore the variable of this process's keys, so that new worker processes inherit it."""
    if _process_keys.settings:
        config.export_api_key_settings(_process_keys.settings)


def preload_api_keys(application: object) -> list[bytes]:
    """Update and return the keys that `application` has so far, or raise `ApiKeyConfigError`."""
    if application in _final_keys_by_application:
        return _final_keys_by_application[application]
    previous = _pending_keys_by_application.get(application, _process_keys)
    latest = _pending_keys_by_application[application] = _reload_keys(previous)
    return latest.keys


def get_api_keys(application: object) -> list[bytes]:
    """Return the keys for a request. After the first call, the result no longer changes."""
    keys = _final_keys_by_application.get(application)
    if keys is None:
        keys = preload_api_keys(application)
        validate_final_keys(keys)
        _final_keys_by_application[application] = keys
    return keys


def validate_final_keys(keys: list[bytes]) -> None:
    """Raise `ApiKeyConfigError` if `keys` is empty although a parent process has keys."""
    if not keys and config.is_process_protected():
        raise ApiKeyConfigError(
            f"The parent process has API keys, but did not pass them on. Keep {API_KEYS_VARIABLE}"
            f" or {API_KEYS_FILE_VARIABLE} set until it has started this process. To serve without"
            f" keys, unset {config.PROTECTED_VARIABLE} for this process."
        )


def _reload_keys(previous: _LoadedKeys) -> _LoadedKeys:
    settings = config.read_api_key_settings()
    is_unset = settings.keys is None and settings.file_path is None
    if is_unset and previous.settings and (previous.keys or previous.is_invalid):
        settings = previous.settings
    # An unchanged file is not read again, because the application may have deleted it.
    if settings == previous.settings and not previous.is_invalid:
        return previous
    return _LoadedKeys(settings, _load_keys(settings))


def _load_keys(settings: ApiKeySettings) -> list[bytes]:
    """Return no keys only if neither variable is set.

    A variable without a key is an error, because it usually means that a secret was not delivered.
    """
    if settings.keys is not None and settings.file_path is not None:
        message = f"{API_KEYS_VARIABLE} and {API_KEYS_FILE_VARIABLE} are both set. Unset one."
        raise ApiKeyConfigError(message)
    if settings.file_path is not None:
        source = f"the file in {API_KEYS_FILE_VARIABLE}"
        return _parse_keys(_read_key_file(settings.file_path), source)
    if settings.keys is not None:
        return _parse_keys(settings.keys, API_KEYS_VARIABLE)
    if settings.misspelled_variables:
        raise ApiKeyConfigError(
            f"Unknown variable {settings.misspelled_variables[0]}."
            f" Set the API keys in {API_KEYS_VARIABLE} or {API_KEYS_FILE_VARIABLE}."
        )
    return []


def _read_key_file(file_path: str) -> str:
    try:
        return Path(file_path).read_text("utf-8")
    except OSError as error:
        cause = error.strerror
    except UnicodeError:
        cause = "it is not UTF-8 text"
    # The original exception is not chained, because it may contain a key.
    raise ApiKeyConfigError(f"Cannot read the file in {API_KEYS_FILE_VARIABLE}: {cause}.")


def _parse_keys(text: str, source: str) -> list[bytes]:
    lines = [_COMMENT.sub("", line) for line in text.removeprefix("\ufeff").splitlines()]
    keys = [key.strip() for key in ",".join(lines).split(",") if key.strip()]
    if not keys:
        raise ApiKeyConfigError(f"No API key in {source}. Add a key, or unset the variable.")
    for index, key in enumerate(keys):
        if not _BEARER_TOKEN.fullmatch(key):
            raise ApiKeyConfigError(
                f"Invalid API key at index {index} in {source}. A key may contain only letters,"
                " digits and -._~+/, optionally followed by = signs. Separate keys with commas or"
                " newlines, without quotes."
            )
    return [key.encode() for key in keys]
