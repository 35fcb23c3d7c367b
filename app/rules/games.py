"""The definition of each game."""

from copy import replace
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from .errors import RuleError
from .evaluator import Evaluator
from .messages import build_game_catalogs
from .messages.catalog import GameCatalog
from .notation import RANK_ONLY_PARSER
from .ruleset import NUMBER_ORDER, RuleSet, SettingConflictError


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    rules: RuleSet
    catalogs: dict[str, GameCatalog]  # By language tag.

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator(self.rules)

    def make_variation(self, name: str, **settings: Any) -> Game:  # noqa: ANN401
        return Game(name, replace(self.rules, **settings), self.catalogs)


@lru_cache(maxsize=512)
def get_house_rules_evaluator(game: Game, **house_rules: Any) -> Evaluator:  # noqa: ANN401
    """Return the evaluator for `game` with `house_rules` applied.

    If two settings conflict, the error's location is the one that is in `house_rules`.
    """
    try:
        return Evaluator(replace(game.rules, **house_rules))
    except SettingConflictError as error:
        setting_name = next(name for name in error.setting_names if name in house_rules)
        raise RuleError(error.kind, error.message, "rules", setting_name) from None


_TEEN_PATTI = Game(
    "Teen Patti",
    RuleSet(("trips", "straight_flush", "straight", "flush", "pair", "high_card"), "second"),
    build_game_catalogs("teen_patti"),
)

GAMES = {
    "zhajinhua": Game(
        "Zha Jin Hua (扎金花)",
        RuleSet(
            ("trips", "straight_flush", "flush", "straight", "pair", "high_card"),
            "lowest",
            special_235="beats_trips",
        ),
        build_game_catalogs("zhajinhua"),
    ),
    "teen_patti": _TEEN_PATTI,
    "brag": Game(
        "Three Card Brag",
        RuleSet(_TEEN_PATTI.rules.order, "highest", top_trips="3", fewer_wilds_win=True),
        build_game_catalogs("brag"),
    ),
    "three_card_poker": Game(
        "Three Card Poker",
        RuleSet(
            ("straight_flush", "trips", "straight", "flush", "pair", "high_card"),
            "lowest",
            dealer_qualifies_with=RANK_ONLY_PARSER.parse_hand("Q 3 2"),
        ),
        build_game_catalogs("poker"),
    ),
    "poker_time": Game(
        "Poker Time 2",
        RuleSet(
            ("straight_flush", "trips", "straight", "pair", "high_card"),
            "none",
            suit_order="HSDC",
            deck="per_player",
        ),
        build_game_catalogs("poker_time"),
    ),
    "muflis": _TEEN_PATTI.make_variation("Muflis", lowball=True),
    "ak47": _TEEN_PATTI.make_variation("AK47", wild_ranks=frozenset([14, 13, 4, 7])),
    "lowest_joker": _TEEN_PATTI.make_variation("Lowest Joker", wild_in_hand="lowest"),
    "highest_joker": _TEEN_PATTI.make_variation("Highest Joker", wild_in_hand="highest"),
    "best_of_four": _TEEN_PATTI.make_variation("Best of Four", hand_size=4),
    "closest_to_999": _TEEN_PATTI.make_variation("Closest to 999", order=NUMBER_ORDER),
}

# This game is not in GAMES, because a showdown requires suited cards.
RANK_ONLY_GAME = Game(
    "Rank-only Zha Jin Hua",
    RuleSet(("trips", "straight", "pair", "high_card"), "none"),
    GAMES["zhajinhua"].catalogs,
)
