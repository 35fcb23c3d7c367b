"""Tests that execute the examples in the docs, and check the links."""

import doctest
import json
import os
import re
import subprocess
import sys
from importlib import import_module
from itertools import product

import httpx
import pytest

import card_referee as referee
from card_referee.rules.errors import RuleError
from card_referee.rules.notation import PARTIAL_HAND_PARSER, RANK_ONLY_PARSER, SUITED_PARSER
from tests.rules.factories import get_card_names
from tests.utils import reference
from tests.utils.client import SHOWDOWN_PATH, VALID_REQUESTS
from tests.utils.docs import ALL_DOCS_TEXT, DOC_FILES, DOC_PAGES, extract_code_blocks, extract_table
from tests.utils.server import BIN_DIRECTORY, COMMAND, run_server

# Each match is a shell command and its output.
SHELL_EXAMPLES = re.findall(r"^\$ (.*)\n((?:(?!```).+\n)+)", ALL_DOCS_TEXT, re.MULTILINE)


@pytest.mark.parametrize(
    ("command", "expected"), SHELL_EXAMPLES, ids=[command[:50] for command, _ in SHELL_EXAMPLES]
)
def test_shell_example_prints_documented_output(server, command, expected):
    command = command.replace("localhost:8000", server.url)
    env = os.environ | {"PATH": f"{BIN_DIRECTORY}{os.pathsep}{os.environ['PATH']}"}
    actual = subprocess.check_output(command, shell=True, env=env, encoding="utf-8")
    parse = json.loads if command.startswith("curl") else str
    assert parse(actual) == parse(expected)


@pytest.mark.parametrize("page", [page for page in DOC_PAGES if ">>> " in DOC_PAGES[page]])
def test_python_examples_print_documented_output(page):
    session = doctest.DocTestParser().get_doctest(
        "\n".join(extract_code_blocks(page, "pycon")), {}, page, page, 0
    )
    results = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(session)
    assert (results.failed, results.attempted) == (0, DOC_PAGES[page].count("\n>>> "))


def test_example_extraction_finds_every_example():
    assert len(SHELL_EXAMPLES) == ALL_DOCS_TEXT.count("\n$ ") > 3
    # The tests below execute the Python blocks of games.md and deployment.md.
    assert ALL_DOCS_TEXT.count("```python") == 3


def test_new_game_example_registers_game():
    script = f"""
import card_referee.rules.games
exec({extract_code_blocks("games", "python")[0]!r}, vars(card_referee.rules.games))
print(card_referee.showdown("best_of_five", ["AsKh9d4c2c", "5s3h5d7c8c"])["winners"])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[1]\n"


@pytest.fixture
def user_app_directory(tmp_path):
    """Return a directory that has the embedding example of deployment.md as user_app.py."""
    (tmp_path / "user_app.py").write_text(extract_code_blocks("deployment", "python")[0])
    return tmp_path


@pytest.mark.parametrize(
    ("app_name", "prefixes", "health_path"),
    [("app", [""], "/healthz"), ("parent_app", ["/included", "/mounted"], "/mounted/healthz")],
)
def test_embedding_example_requires_api_key(user_app_directory, app_name, prefixes, health_path):
    command = COMMAND, "serve", "--app", f"user_app:{app_name}"
    with run_server(
        *command, cwd=user_app_directory, env={"API_KEY": "valid-key"}, health=health_path
    ) as server:
        for prefix, api_key in product(prefixes, [None, "", "wrong-key", "valid-key"]):
            headers = {} if api_key is None else {"x-key": api_key}
            url = server.url + prefix + SHOWDOWN_PATH
            response = httpx.post(url, json=VALID_REQUESTS[SHOWDOWN_PATH], headers=headers)
            assert response.status_code == (200 if api_key == "valid-key" else 401)
    assert server.process.returncode == 0


def test_embedding_example_rejects_empty_api_key(user_app_directory):
    command = [COMMAND, "serve", "--port=0", "--app", "user_app:app"]
    env = os.environ | {"API_KEY": ""}
    result = subprocess.run(
        command, cwd=user_app_directory, env=env, capture_output=True, text=True, timeout=30
    )
    assert result.returncode == 3
    assert result.stderr.endswith("Set API_KEY.\n")


def test_request_id_recipe_adds_headers_and_logs(tmp_path):
    (tmp_path / "timed_app.py").write_text(extract_code_blocks("deployment", "python")[1])
    with run_server(COMMAND, "serve", "--app", "timed_app:app", cwd=tmp_path) as server:
        responses = [
            httpx.post(server.url + SHOWDOWN_PATH, json=body)
            for body in (VALID_REQUESTS[SHOWDOWN_PATH], {})
        ]
        assert [response.status_code for response in responses] == [200, 422]
        assert len({response.headers["x-request-id"] for response in responses}) == 2
        for response in responses:
            request_id = response.headers["x-request-id"]
            duration = response.headers["server-timing"].removeprefix("app;dur=")
            assert float(duration) > 0
            expected = f"{request_id} '{SHOWDOWN_PATH}' {response.status_code} {duration} ms"
            assert expected in server.log


@pytest.mark.parametrize(
    ("module_suffix", "page"), [("", "python"), (".arrays", "simulation"), (".main", "deployment")]
)
def test_public_names_exist_and_are_documented(module_suffix, page):
    module = import_module(f"card_referee{module_suffix}")
    for name in module.__all__:
        assert hasattr(module, name)
        assert f"`{name}" in DOC_PAGES[page]


def test_notation_examples_parse_to_same_hand():
    for _, examples in extract_table("rules", "| Form |"):
        for example in re.findall("`(.*?)`", examples):
            raw_hand = json.loads(example) if '"' in example else example
            try:
                assert get_card_names(SUITED_PARSER.parse_hand(raw_hand)) == ["SA", "H10", "D3"]
            except RuleError:
                assert get_card_names(RANK_ONLY_PARSER.parse_hand(raw_hand)) == ["K", "Q", "10"]


def test_card_object_examples_parse_as_documented():
    for _, raw_card, expected in extract_table("rules", "| Rule for an object |"):
        card_object = {"suit": "h"} | json.loads(raw_card.strip("`"))
        try:
            (actual,) = get_card_names(PARTIAL_HAND_PARSER.parse_cards([card_object]))
        except RuleError:
            actual = "an error"
        assert actual == expected


def extract_variant_requests():
    rows = extract_table("games", "| Variation |")
    return {name: json.loads(f"{{{fields.strip('|` ')}}}") for name, *_, fields in rows}


def test_variant_examples_are_valid_requests():
    for request in extract_variant_requests().values():
        hand_size = (reference.GAMES[request["game"]] | request.get("rules", {}))["hand_size"]
        assert referee.showdown(hands=[reference.DECK[:hand_size]], **request)["winners"] == [0]


def test_imagine_one_example_substitutes_best_third_card():
    hands = ["9s 9h JOKER", "Ks Qs JOKER", "7d 2c JOKER"]
    seats = referee.showdown(hands=hands, **extract_variant_requests()["Imagine One"])["hands"]
    assert [seat["category"] for seat in seats] == ["trips", "straight_flush", "pair"]


def test_links_point_to_existing_files_and_headings():
    for file in DOC_FILES:
        for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", DOC_PAGES[file.stem]):
            linked_file = file.parent / (target or file.name)
            assert linked_file.exists(), target
            headings = re.findall("^#+ (.*)", DOC_PAGES.get(linked_file.stem, ""), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert not anchor or anchor in anchors
