"""Every template and hand name, in both languages, against the expected text."""

import re

import pytest

import card_referee as referee
from card_referee.rules.errors import RuleError
from card_referee.rules.messages import LANGUAGES, parse_language_tag
from tests.rules.expected_messages import REASON_CASES, VERSUS_CASES, ZHAJINHUA

CASE_FIELDS = ("game", "hands", "options", "english", "chinese")
NON_TEMPLATE_FIELDS = (
    "labels_by_terminology",
    "rank_names",
    "plural_rank_names",
    "indefinite_rank_names",
)


def run_showdown(game, hands, options, lang):
    """Run a showdown with `explain`. `options` mixes request fields and house rules."""
    fields = {name: options.get(name) for name in ("dealer", "challenger", "board")}
    rules = {name: value for name, value in options.items() if name not in fields}
    return referee.showdown(game, hands.split(), rules=rules, lang=lang, explain=True, **fields)


@pytest.mark.parametrize(CASE_FIELDS, REASON_CASES)
def test_reason_text(game, hands, options, english, chinese):
    for lang, expected in (("en", english), ("zh", chinese)):
        assert run_showdown(game, hands, options, lang)["reason"]["text"] == expected


@pytest.mark.parametrize(CASE_FIELDS, VERSUS_CASES)
def test_versus_text(game, hands, options, english, chinese):
    for lang, expected in (("en", english), ("zh", chinese)):
        seats = run_showdown(game, hands, options, lang)["hands"]
        actual = next(seat["versus"]["text"] for seat in seats if seat["versus"])
        _, without_first_sentence = re.split(r"\. |。", actual, maxsplit=1)
        assert expected in (actual, without_first_sentence)


@pytest.mark.parametrize(("lang", "field_name"), [("en", "english"), ("zh", "chinese")])
def test_cases_cover_every_template(lang, field_name):
    column_index = CASE_FIELDS.index(field_name)
    expected_texts = "\n".join(case[column_index] for case in REASON_CASES + VERSUS_CASES)
    for name, value in vars(LANGUAGES[lang]).items():
        # test_full_house.py covers the full-house templates.
        if name in NON_TEMPLATE_FIELDS or name == "full_house" or callable(value):
            continue
        templates = [value] if isinstance(value, str) else value
        for template in templates.values() if isinstance(templates, dict) else templates:
            pattern = ".*".join(map(re.escape, re.split(r"{\w*}", template)))
            assert re.search(pattern, expected_texts, re.IGNORECASE), template


def get_hand_name(game, hand, lang="en"):
    return referee.showdown(game, [hand], lang=lang)["hands"][0]["name"]


# fmt: off
HAND_NAME_CASES = [
    (ZHAJINHUA, "en", "Three sixes|Straight flush Q-J-10|Flush, jack high|Straight A-2-3|"
                      "Pair of kings|Five high"),
    ("teen_patti", "en", "Trail of sixes|Pure sequence Q-J-10|Colour, jack high|Sequence A-2-3|"
                         "Pair of kings|Five high"),
    ("brag", "en", "Prial of sixes|Running flush Q-J-10|Flush, jack high|Run A-2-3|"
                   "Pair of kings|Five high"),
    (ZHAJINHUA, "zh", "豹子6|顺金10-J-Q|J大的金花|顺子A23|对K|单张5"),
    ("teen_patti", "zh", "三条6|同花顺10-J-Q|J大的同花|顺子A23|对K|高牌5"),
    ("muflis", "zh", "三条6|同花顺10-J-Q|J大的同花|顺子A23|对K|高牌5"),
    ("poker_time", "zh", "炸弹6|同花顺10-J-Q|J大的杂牌|A大的杂牌|对K|5大的杂牌"),
    ("closest_to_999", "zh", "666|000|920|321|100|532"),
]
# fmt: on


@pytest.mark.parametrize(("game", "lang", "expected"), HAND_NAME_CASES)
def test_hand_name_uses_game_terminology(game, lang, expected):
    hands = ["6s6h6d", "TcJcQc", "2d9dJd", "As2h3d", "KsKhAd", "5s3h2d"]
    assert "|".join(get_hand_name(game, hand, lang) for hand in hands) == expected


def test_hand_name_pluralizes_every_rank():
    names = [get_hand_name("brag", f"{rank}s{rank}h{rank}d") for rank in "23456789TJQKA"]
    expected = "twos threes fours fives sixes sevens eights nines tens jacks queens kings aces"
    assert [name.split()[-1] for name in names] == expected.split()


def test_parse_language_tag_ignores_case_and_subtags():
    tags = ["en", "EN-us", "zh", "ZH", "zh-CN", "zh_Hans", "zh-Hans-CN"]
    assert [*map(parse_language_tag, tags)] == ["en", "en", "zh", "zh", "zh", "zh", "zh"]


@pytest.mark.parametrize("tag", ["fr", "fr-CA", "english", "zh-", "", None])
def test_parse_language_tag_rejects_unsupported_tag(tag):
    with pytest.raises(RuleError, match="Expected en or zh"):
        parse_language_tag(tag)
