"""The endpoints and games that several sections of the benchmark measure."""

from typing import NamedTuple

import card_referee as referee
from bench import workloads
from bench.workloads import RequestFactory
from tests.utils.client import FULL_HOUSE_PATH, RANK_ONLY_PATH, SHOWDOWN_PATH, SUITED_PATH


class Endpoint(NamedTuple):
    path: str
    make_request: RequestFactory


ENDPOINTS = {
    "rank-only": Endpoint(RANK_ONLY_PATH, workloads.make_rank_only_request),
    "suited": Endpoint(SUITED_PATH, workloads.make_suited_request),
    "full house": Endpoint(FULL_HOUSE_PATH, workloads.make_full_house_request),
    "showdown": Endpoint(SHOWDOWN_PATH, workloads.make_showdown_request),
}
GAME_IDS = [game["id"] for game in referee.games()["games"]]
