"""The texts of `versus` and `reason`, checked against the reference implementation."""

import random
import re

import pytest

import card_referee as referee
from tests.services.comparison_checks import COMPARISON_CHECKS, SUITS_BY_WORD
from tests.services.matchups import RANKS_BY_WORD, deal_matchups, parse_cards
from tests.services.rule_note_checks import RULE_NOTE_CHECKS
from tests.utils import reference

SUITS_BY_CHINESE_NAME = {"黑桃": "S", "红桃": "H", "方块": "D", "梅花": "C"}
# These rules make sentences frequent that are rare under random rules.
TARGETED_GAMES = [
    ("brag", {"wild_cards": ["SA", "D2"]}),
    ("zhajinhua", {"special_235": "off", "wild_ranks": ["A"]}),
    ("zhajinhua", {"jokers": 2, "dealer_qualifies_with": "pair"}),
    ("teen_patti", {"hand_size": 2, "from_board": 1, "jokers": 1}),
    ("closest_to_999", {"dealer_qualifies_with": "number", "lowball": True, "deck": "per_player"}),
]


@pytest.fixture(scope="module")
def matchups():
    rng = random.Random(1)
    games = [(game, {}) for game in reference.GAMES] * 150 + [("zhajinhua", {})] * 600
    games += TARGETED_GAMES * 300
    games += [("brag", reference.make_random_rules(rng)) for _ in range(24)] * 40
    return [matchup for game, rules in games for matchup in deal_matchups(rng, game, rules)]


def run_checks(matchup):
    """Check each sentence of the matchup's text, and return the checks that found a sentence."""
    checks = COMPARISON_CHECKS if matchup.is_reason else COMPARISON_CHECKS + RULE_NOTE_CHECKS
    matched_checks = {check for check in checks if check(matchup)}
    for index, sentence in enumerate(matchup.sentences):
        assert index in matchup.found_sentence_indices, f"No check covers {sentence!r}."
    return matched_checks


def check_chinese_text(matchup):
    """Assert that each Chinese sentence names the same cards as its English counterpart."""
    chinese_sentences = matchup.chinese_text.removesuffix("。").split("。")
    for english, chinese in zip(matchup.sentences, chinese_sentences, strict=True):
        cards_in_words = re.findall(rf"the (\w+) of ({'|'.join(SUITS_BY_WORD)})", english)
        expected = [SUITS_BY_WORD[suit] + RANKS_BY_WORD[rank] for rank, suit in cards_in_words]
        expected += [card for card in parse_cards(english) if card != "JOKER"]
        cards = re.findall(rf"({'|'.join(SUITS_BY_CHINESE_NAME)})(10|[2-9JQKA])", chinese)
        assert [SUITS_BY_CHINESE_NAME[suit] + rank for suit, rank in cards] == expected


def test_explanation_sentences_are_true(matchups):
    matched_checks = set()
    for matchup in matchups:
        try:
            matched_checks |= run_checks(matchup)
            check_chinese_text(matchup)
        except AssertionError as error:
            error.add_note(repr(matchup))
            raise
    assert matched_checks == {*COMPARISON_CHECKS, *RULE_NOTE_CHECKS}


def test_explanation_has_no_duplicate_sentence(matchups):
    for matchup in matchups:
        assert len(set(matchup.sentences)) == len(matchup.sentences), matchup.text


def test_versus_text_rarely_exceeds_300_characters(matchups):
    lengths = [len(matchup.text) for matchup in matchups if not matchup.is_reason]
    assert sum(length > 300 for length in lengths) < len(lengths) / 50


def test_versus_omits_copy_note_if_opponent_has_no_wilds():
    for card in set(reference.DECK) - {"D7", "C9", "H2", "H3", "H4"}:
        hands = [[card, "D7", "JOKER"], "H2 H3 H4"]
        result = referee.showdown("teen_patti", hands, rules={"jokers": 1}, dealer=1, explain=True)
        assert "copy" not in result["hands"][0]["versus"]["text"]


@pytest.mark.parametrize(
    ("qualifier", "dealer_hand", "expected"),
    [
        ("Q 3 2", "Qs 3h 2d", True),
        ("Q 3 2", "Qs Jh 9d", True),
        ("Q J 9", "Qs Jh 9d", True),
        ("Q J 9", "Ks 3h 2d", False),
        ("pair", "2s 2h Ad", True),
        ("pair", "3s 3h 2d", False),
    ],
)
def test_versus_mentions_qualified_dealer_only_at_minimum_rank(qualifier, dealer_hand, expected):
    rules, hands = {"dealer_qualifies_with": qualifier}, ["7c 5c 4d", dealer_hand]
    result = referee.showdown("three_card_poker", hands, rules=rules, dealer=1, explain=True)
    assert ("The dealer qualifies" in result["hands"][0]["versus"]["text"]) == expected
