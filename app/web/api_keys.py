"""Loads the API keys from the environment or from a file."""

import re
from pathlib import Path

from .config import API_KEYS_FILE_VARIABLE, API_KEYS_VARIABLE, read_api_key_settings

_COMMENT = re.compile(r"(^|\s)#.*")
_BEARER_TOKEN = re.compile(r"[A-Za-z0-9\-._~+/]+=*")  # b64token in RFC 6750.


class ApiKeyConfigError(ValueError):
    """The API key setting is invalid, so the service must not start. No message contains a key."""


def load_api_keys() -> list[bytes]:
    """Return the configured keys, or raise `ApiKeyConfigError`.

    The result is empty only if neither variable is set. A variable without a key is an error,
    because it usually means that a secret was not delivered.
    """
    settings = read_api_key_settings()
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
