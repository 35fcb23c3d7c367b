"""A soak test of a million mixed requests, a tenth of them invalid.

Expected results come from tests/utils/reference.py, except for the odds, which are constants.
"""

import asyncio
import json
import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import cycle, islice
from typing import Any, NamedTuple

from bench import workloads
from bench.servers import SERVE_COMMAND
from tests.utils import reference
from tests.utils.client import (
    FULL_HOUSE_PATH,
    ODDS_PATH,
    RANK_ONLY_PATH,
    SHOWDOWN_PATH,
    SUITED_PATH,
    build_raw_request,
)
from tests.utils.server import Server, run_server

REQUEST_COUNT = 1_000_000
CONNECTION_COUNT = 256
DISTINCT_CASE_COUNT = 50_000
TIMEOUT_SECONDS = 900
MEMORY_SAMPLE_COUNT = 10
# This limit applies to the second half of the run, because the caches fill during the first half.
# It allows for a chart in progress, which uses a few MiB.
MAX_GROWTH_MIB = 8
HOUSE_RULES = [
    *reference.GAMES.values(),
    *(reference.make_random_rules(random.Random(seed)) for seed in range(20)),
]


class Case(NamedTuple):
    path: str
    body: Any
    expected_fields: dict[str, Any]
    expected_status: int = 200


@dataclass
class Statistics:
    status_counts: Counter[int] = field(default_factory=Counter)
    mismatch_count: int = 0
    memory_samples_mib: list[float] = field(default_factory=list)


def make_rank_only_case() -> Case:
    hands, _ = reference.deal_hands(random, reference.RANK_ONLY, 2)
    first_ranks, second_ranks = ([card[1:] for card in hand] for hand in hands)
    code = reference.compare_keys(
        reference.get_rank_only_key(first_ranks), reference.get_rank_only_key(second_ranks)
    )
    body = {"player1": "".join(first_ranks), "player2": second_ranks}
    return Case(RANK_ONLY_PATH, body, {"code": code})


def make_suited_case() -> Case:
    rules = reference.GAMES["poker_time"]
    (hand_a, hand_b), _ = reference.deal_hands(random, rules, 2)
    places = tuple(reference.compute_places([hand_a, hand_b], rules))
    winner = {(1, 2): "a", (2, 1): "b"}.get(places)
    body = {"a": " ".join(hand_a), "b": [{"rank": card[1:], "suit": card[0]} for card in hand_b]}
    return Case(SUITED_PATH, body, {"winner": winner})


def make_full_house_case() -> Case:
    cards = random.sample(random.sample(range(1, 14), 5) * 4, 10)
    max_sum = random.randint(5, 65)
    triple, pair = reference.find_full_house(cards, max_sum)
    body = {"cards": cards, "max_sum": max_sum}
    return Case(FULL_HOUSE_PATH, body, {"triple": triple, "pair": pair})


def make_showdown_case() -> Case:
    rules = random.choice(HOUSE_RULES)
    hands, board = reference.deal_hands(random, rules, random.randint(2, 6))
    dealer = random.choice([None, 0])
    places = reference.compute_places(hands, rules, None, dealer, board)
    body = {"game": "brag", "hands": hands, "rules": rules, "board": board, "dealer": dealer}
    return Case(SHOWDOWN_PATH, body, {"hands": [{"place": place} for place in places]})


def make_odds_case() -> Case:
    hand, opponents, win_count = random.choice(
        [
            ("Ks Kh 7s", 1, 16_510),
            ("Ks Kh 7d", 2, 224_874_796),
            ("As Ks ?", ["Qh Qd ?"], 813),
            ("Ks Kh 7d", [{"at_least": "pair"}], 2_858),
            ("? ? ?", [{"at_least": "Q 3 2"}], 97_417_516),
        ]
    )
    body = {
        "game": "three_card_poker",
        "hand": hand,
        "opponents": opponents,
        "breakdown": random.choice([None, "category"]),
    }
    return Case(ODDS_PATH, body, {"win": win_count})


def make_batch_case() -> Case:
    make_case = random.choice(
        [make_rank_only_case, make_suited_case, make_full_house_case, make_showdown_case]
    )
    cases = [make_case() for _ in range(random.choice([5, 5, 5, 400]))]
    body = {"items": [case.body for case in cases]}
    expected_fields = {"results": [case.expected_fields for case in cases]}
    return Case(f"{cases[0].path}/batch", body, expected_fields)


def make_invalid_case() -> Case:
    path, body, status = random.choice(
        [
            (RANK_ONLY_PATH, workloads.make_rank_only_request() | {"player1": "1KQ"}, 422),
            (SUITED_PATH, workloads.make_suited_request() | {"b": "As As Kd"}, 422),
            (FULL_HOUSE_PATH, workloads.make_full_house_request() | {"max_sum": True}, 422),
            (SHOWDOWN_PATH, workloads.make_showdown_request() | {"challenger": 2}, 422),
            (ODDS_PATH, workloads.make_odds_request(17), 422),
            (ODDS_PATH, workloads.make_odds_request([{"hand": "? ?"}]), 422),
            (SHOWDOWN_PATH, float("nan"), 400),
            ("/v1/nothing", {}, 404),
        ]
    )
    return Case(path, body, {"status": status}, status)


WEIGHTS_BY_CASE_FACTORY = {
    make_rank_only_case: 220,
    make_suited_case: 220,
    make_full_house_case: 220,
    make_showdown_case: 230,
    make_odds_case: 5,
    make_batch_case: 5,
    make_invalid_case: 100,
}


def matches_expected(expected: object, actual: Any) -> bool:  # noqa: ANN401
    """Return whether two JSON values are equal, ignoring object keys that only `actual` has."""
    if isinstance(expected, dict):
        return all(
            key in actual and matches_expected(value, actual[key])
            for key, value in expected.items()
        )
    if isinstance(expected, list):
        return len(expected) == len(actual) and all(
            map(matches_expected, expected, actual, strict=True)
        )
    return expected == actual


async def read_response(reader: asyncio.StreamReader) -> tuple[int, bytes]:
    """Return the status and body of the next response, which may be chunked."""
    head = await reader.readuntil(b"\r\n\r\n")
    status = int(head.split()[1])
    if content_length := re.search(rb"content-length: (\d+)", head):
        return status, await reader.readexactly(int(content_length[1]))
    body = bytearray()
    while chunk_size := int(await reader.readline(), 16):
        body += await reader.readexactly(chunk_size)
        await reader.readline()
    await reader.readline()
    return status, bytes(body)


async def run_client(server: Server, cases: Iterator[Case], statistics: Statistics) -> None:
    """Send cases on one connection until `cases`, which all clients share, is exhausted."""
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    for case in cases:
        writer.write(build_raw_request(json.dumps(case.body).encode(), path=case.path))
        status, body = await read_response(reader)
        statistics.status_counts[status] += 1
        if status != case.expected_status or not matches_expected(
            case.expected_fields, json.loads(body)
        ):
            statistics.mismatch_count += 1
        if statistics.status_counts.total() % (REQUEST_COUNT // MEMORY_SAMPLE_COUNT) == 0:
            statistics.memory_samples_mib.append(server.get_memory_mib())
    writer.close()


async def run_mixed_load() -> bool:
    """Return whether every response is correct, memory is stable and no traceback is logged."""
    factories = random.choices(
        list(WEIGHTS_BY_CASE_FACTORY), list(WEIGHTS_BY_CASE_FACTORY.values()), k=DISTINCT_CASE_COUNT
    )
    cases = islice(cycle([make_case() for make_case in factories]), REQUEST_COUNT)
    statistics = Statistics()
    with run_server(*SERVE_COMMAND) as server:
        start_time = time.perf_counter()
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await asyncio.gather(
                *(run_client(server, cases, statistics) for _ in range(CONNECTION_COUNT))
            )
        elapsed_seconds = time.perf_counter() - start_time
        has_traceback = "Traceback" in server.log
    print(f"{statistics.status_counts.total():,} requests in {elapsed_seconds:.0f} s")
    print("Responses by status:", dict(statistics.status_counts))
    print("Incorrect responses:", statistics.mismatch_count)
    print("MiB after each tenth:", *(f"{mib:.1f}" for mib in statistics.memory_samples_mib))
    second_half_mib = statistics.memory_samples_mib[MEMORY_SAMPLE_COUNT // 2 - 1 :]
    growth_mib = max(second_half_mib) - second_half_mib[0]
    return statistics.mismatch_count == 0 and growth_mib < MAX_GROWTH_MIB and not has_traceback
