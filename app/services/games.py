"""The service that lists the games and their settings."""

from typing import TypedDict

from pydantic import with_config

from ..rules.games import GAMES
from .house_rules import GameId, Rules, serialize_rules
from .schemas import RESULT_CONFIG


@with_config(RESULT_CONFIG)
class GameEntry(TypedDict):
    id: GameId
    name: str
    rules: Rules


class GameList(TypedDict):
    games: list[GameEntry]


def list_games() -> GameList:
    return {
        "games": [
            {"id": game_id, "name": game.name, "rules": serialize_rules(game.evaluator)}
            for game_id, game in GAMES.items()
        ]
    }
