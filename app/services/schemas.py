"""Field types that several services share, as the OpenAPI document describes them."""

from typing import Annotated, TypedDict

from pydantic import ConfigDict, Field, with_config

from ..rules import messages, ruleset
from ..rules.notation.parser import MAX_CARD_COUNT, MAX_CARDS_TEXT_LENGTH, MAX_HAND_TEXT_LENGTH
from .validators import parse_with

RESULT_CONFIG = ConfigDict(use_attribute_docstrings=True)
# Without this format, generated clients use 32-bit integers.
INT64 = Field(json_schema_extra={"format": "int64"})


@with_config(RESULT_CONFIG)
class CardObject(TypedDict, total=False):
    """A card with a rank and a suit. Text in `name` or `face` can also give the rank, and `isJoker`
    marks a joker. A string under `rank` and a suit under `suit` always work, beside any keys other
    than these and their aliases. A rank that is only a number can be an index or a point value, so
    it gets a 422 if another key contradicts it.
    """

    rank: str | int
    value: str | int
    """Alias of `rank`. A string takes precedence over an integer. Two strings or two integers must
    agree.
    """
    suit: str
    suite: str
    """Alias of `suit`."""


# These types describe card input in the OpenAPI document. The card parsers validate it.
_CardList = list[str | int | CardObject]
type WrittenHand = (
    Annotated[str, Field(max_length=MAX_HAND_TEXT_LENGTH)]
    | Annotated[_CardList, Field(max_length=ruleset.MAX_HAND_SIZE)]
)
type WrittenCards = (
    Annotated[str, Field(max_length=MAX_CARDS_TEXT_LENGTH)]
    | Annotated[_CardList, Field(max_length=MAX_CARD_COUNT)]
)
type Category = ruleset.Category
_LANGUAGE_TAGS = ", ".join(f"`{tag}`" for tag in messages.LANGUAGES)
LanguageTag = Annotated[
    str,
    parse_with(messages.parse_language_tag, str),
    Field(
        description=f"The language of reasons and hand names: {_LANGUAGE_TAGS}, or a tag such as"
        " `zh-CN`. The default is `en`. Error messages are in English."
    ),
]
