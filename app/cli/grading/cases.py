"""The list of cases for each exercise. It is the same in every run."""

import json
from typing import Any

from ...example_files import EXAMPLES_DIRECTORY
from ...rules.ruleset import TieBreak
from .case import Case
from .full_house_cases import build_full_house_cases, format_full_house_input
from .rank_only_cases import build_rank_only_cases
from .suited_cases import build_suited_cases


def build_cases(exercise: str, tie_break: TieBreak) -> list[Case]:
    """Return the published examples of `exercise`, and then the constructed cases."""
    requests = _read_published_requests(exercise)
    if exercise == "rank-only":
        inputs = [f"{request['player1']} {request['player2']}\n" for request in requests]
        cases = build_rank_only_cases()
    elif exercise == "suited":
        inputs = [f"{request['a']}\n{request['b']}\n" for request in requests]
        cases = build_suited_cases(tie_break)
    else:
        inputs = [format_full_house_input(**request) for request in requests]
        cases = build_full_house_cases()
    return [*(Case("an example of the exercise", text) for text in inputs), *cases]


def _read_published_requests(exercise: str) -> list[dict[str, Any]]:
    files = sorted(EXAMPLES_DIRECTORY.glob(f"{exercise}/*-published-*.json"))
    return [json.loads(file.read_bytes())["request"] for file in files]
