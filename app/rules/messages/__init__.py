"""Hand names and explanations of results, in each language and in each game's terminology."""

import re

from ..errors import RuleError, quote_value
from .catalog import GameCatalog, Terminology
from .chinese import CHINESE
from .english import ENGLISH

LANGUAGES = {"en": ENGLISH, "zh": CHINESE}

_TAG = re.compile(r"([a-z]+)(?:[-_][a-z0-9]{1,8}){0,4}", re.IGNORECASE | re.ASCII)


def parse_language_tag(tag: object) -> str:
    """Return the key of `LANGUAGES` for a language tag such as zh-CN."""
    if isinstance(tag, str):
        if tag in LANGUAGES:
            return tag
        match = _TAG.fullmatch(tag)
        if match and match[1].lower() in LANGUAGES:
            return match[1].lower()
    tags = " or ".join(LANGUAGES)
    message = f"Expected {tags}, or a tag for one of them such as en-GB, got {quote_value(tag)}."
    raise RuleError("invalid_field", message)


def build_game_catalogs(terminology: Terminology) -> dict[str, GameCatalog]:
    """Return the catalog of each language for a game that uses `terminology`."""
    return {
        tag: GameCatalog(
            messages,
            messages.labels_by_terminology.get(
                terminology, messages.labels_by_terminology["poker"]
            ),
        )
        for tag, messages in LANGUAGES.items()
    }
