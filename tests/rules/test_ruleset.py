import random
from dataclasses import fields

from card_referee.rules.cards import DECK, SUITS, make_hand
from card_referee.rules.evaluator import Evaluator
from card_referee.rules.ruleset import SUIT_DEPENDENT_SETTINGS, SUIT_SYMMETRIC_SETTINGS, RuleSet
from tests.rules.factories import make_rule_set
from tests.utils import reference


def test_rule_set_classifies_each_field_by_suit_symmetry():
    expected = sorted(field.name for field in fields(RuleSet))
    actual = sorted([*SUIT_DEPENDENT_SETTINGS, *SUIT_SYMMETRIC_SETTINGS])
    assert actual == expected, "Classify each field once, in app/rules/ruleset.py."


def test_is_suit_symmetric_implies_equal_sort_keys_for_permuted_suits():
    rng = random.Random(1)
    rule_sets = [make_rule_set(reference.make_random_rules(rng)) for _ in range(200)]
    evaluators = [Evaluator(rules) for rules in rule_sets if rules.is_suit_symmetric]
    assert len(evaluators) > 20
    for evaluator in evaluators:
        for _ in range(50):
            cards = rng.sample([*DECK.values()], 3)
            new_suits = dict(zip(SUITS, rng.sample(SUITS, 4), strict=True))
            permuted_cards = [DECK[card.rank, new_suits[card.suit]] for card in cards]
            expected = evaluator.evaluate_three_cards(make_hand(cards)).sort_key
            actual = evaluator.evaluate_three_cards(make_hand(permuted_cards)).sort_key
            assert actual == expected
