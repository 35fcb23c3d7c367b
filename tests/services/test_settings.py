"""Tests that every location that lists the house rule settings has all of them."""

from dataclasses import fields

import pytest

import card_referee as referee
from card_referee.rules.ruleset import RuleSet
from tests.utils import reference
from tests.utils.docs import extract_table

# `tie_break` is a request field of the suited comparison, not a house rule.
RULE_SET_SETTINGS = {field.name for field in fields(RuleSet)} - {"tie_break"}
SETTINGS_BY_LOCATION = {
    "RuleSet, in app/rules/ruleset.py": RULE_SET_SETTINGS,
    "Rules, in app/services/house_rules.py": set(referee.Rules.__annotations__),
    "the table in docs/games.md": {
        name.strip("` ")
        for first_cell, *_ in extract_table("games", "| Setting |")
        for name in first_cell.split(",")
        if not first_cell.startswith("`[")  # Skip the second row of `order`.
    },
    "_DEFAULT_SETTINGS, in tests/utils/reference.py": set(reference.TEEN_PATTI),
}


@pytest.mark.parametrize("location", SETTINGS_BY_LOCATION)
def test_setting_list_is_complete(location):
    missing_settings = set().union(*SETTINGS_BY_LOCATION.values()) - SETTINGS_BY_LOCATION[location]
    assert not missing_settings, f"Add {', '.join(missing_settings)} to {location}."


def test_showdown_record_includes_every_setting():
    record = referee.showdown("brag", ["Ks Kh 7d"], explain=True)
    assert set(record["rules"]) == RULE_SET_SETTINGS
