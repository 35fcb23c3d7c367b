"""Card Referee judges three-card hands and calculates their odds.

>>> import card_referee as referee
>>> referee.compare_rank_only("KQ3", "3Q9")["code"]
1
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "6.1.0"
__all__ = [
    "BreakdownRow",
    "FieldError",
    "FullHouseAnswer",
    "GameEntry",
    "GameList",
    "InputError",
    "JudgedHand",
    "OddsAnswer",
    "RankOnlyAnswer",
    "Reason",
    "Rules",
    "Seat",
    "ShowdownAnswer",
    "SuitedAnswer",
    "Versus",
    "compare_rank_only",
    "compare_suited",
    "full_house",
    "games",
    "odds",
    "showdown",
]

if TYPE_CHECKING:
    from .library import (
        BreakdownRow,
        FieldError,
        FullHouseAnswer,
        GameEntry,
        GameList,
        InputError,
        JudgedHand,
        OddsAnswer,
        RankOnlyAnswer,
        Reason,
        Rules,
        Seat,
        ShowdownAnswer,
        SuitedAnswer,
        Versus,
        compare_rank_only,
        compare_suited,
        full_house,
        games,
        odds,
        showdown,
    )
else:
    # The API is imported on first use, so that the command line does not import pydantic.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(".library", __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
