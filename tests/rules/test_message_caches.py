"""The caches of the messages package do not change any result."""

import random
import sys

import card_referee as referee
from card_referee.rules import messages
from tests.utils import reference


def make_random_requests():
    rng, requests = random.Random(1), []
    for _ in range(40):
        rules = reference.make_random_rules(rng)
        for _ in range(25):
            hands, board = reference.deal_hands(rng, rules, 3, rng.choice(reference.DECKS))
            request = {"game": rng.choice(list(reference.GAMES)), "hands": hands, "board": board}
            options = {"dealer": rng.choice([None, 0]), "lang": rng.choice(["en", "zh"])}
            requests.append(request | options | {"rules": rules, "explain": True})
    return requests


def list_caches():
    """Return the module, name and function of each cache in the messages package."""
    return [
        (module, name, function)
        for module_name, module in list(sys.modules.items())
        if module_name.startswith(messages.__name__)
        for name, function in vars(module).items()
        if hasattr(function, "cache_info") and function.__module__.startswith(messages.__name__)
    ]


def test_message_caches_do_not_change_results(monkeypatch):
    requests = make_random_requests()
    actual = [referee.showdown(**request) for request in requests]

    caches = list_caches()
    assert caches
    for module, name, function in caches:
        assert function.cache_info().hits > 0, name
        monkeypatch.setattr(module, name, function.__wrapped__)
    expected = [referee.showdown(**request) for request in requests]
    assert actual == expected
