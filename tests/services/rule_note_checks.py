"""Checks of the sentences about wilds and of the rule notes, which only `versus` has.

Each function asserts that one sentence is true and that it appears where it is relevant. It returns
the sentence's match if the text contains it.
"""

import re
from collections import Counter
from itertools import combinations

from tests.services.matchups import get_ranks, is_235, parse_cards, parse_rank_words
from tests.utils import reference
from tests.utils.reference import SUIT_WORDS

SEAT_SUBJECT = "Your|In your hand,"
OPPONENT_SUBJECT = "The (?:winner|dealer|other hand)'s|In the (?:winner's|dealer's|other) hand,"


def find_substitution(matchup, subject):
    """Match the sentence that says what a hand's wilds play as."""
    return matchup.find_sentence(rf"(?:{subject}) (?!hand)([^.]+) plays? as ([^.]+)\.")


def is_best_combination(seat, three_cards, rules):
    return reference.evaluate_hand(three_cards, rules | {"from_board": 0}).key == seat.expected.key


def check_wild_substitutions(matchup):
    for seat, subject in ((matchup.seat, SEAT_SUBJECT), (matchup.opponent, OPPONENT_SUBJECT)):
        match = find_substitution(matchup, subject)
        assert bool(match) == (seat.expected.naturals < 3)
        if not match:
            continue
        wilds, plays_as = parse_cards(match[1]), seat.actual["plays_as"]
        assert sorted(wilds) == sorted(seat.actual["wilds"])
        assert len(wilds) == 3 - seat.expected.naturals
        is_possessive = not match[0].startswith("In ")
        assert not Counter(wilds) - Counter(seat.cards + ([] if is_possessive else matchup.board))
        substitutes = wilds if match[2] in ("itself", "themselves") else parse_cards(match[2])
        ranks = get_ranks(substitutes) or parse_rank_words(match[2])
        ranks *= len(wilds) // len(ranks)
        assert not Counter(ranks) - Counter(get_ranks(plays_as))
        assert set(substitutes) <= set(plays_as)
        assert substitutes or ("flush" not in seat.expected.category and matchup.kind != "suit")
        natural_ranks = Counter(get_ranks(plays_as)) - Counter(ranks)
        other_cards = [card for card in seat.cards + matchup.board if card not in wilds]
        assert not natural_ranks - Counter(get_ranks(other_cards))
    return match


def check_fixed_wilds(matchup):
    rules, wilds = matchup.rules, matchup.seat.actual["wilds"] + matchup.opponent.actual["wilds"]
    wild_ranks = {card[1:] for card in wilds} & set(rules["wild_ranks"])
    wild_cards = {card for card in wilds if card[1:] not in wild_ranks} & set(rules["wild_cards"])
    match = matchup.find_sentence(r"(?<=\. )(?!The )([^.]+) (is|are) wild here\.")
    subject = match[1] if match else ""
    assert (set(parse_rank_words(subject)), set(parse_cards(subject))) == (wild_ranks, wild_cards)
    assert ("jokers" in subject.lower()) == ("JOKER" in wilds)
    assert not match or (match[2] == "is") == (len(subject) <= len("10♠"))
    return match


def check_wild_in_hand(matchup):
    fixed_wild_rules = matchup.rules | {"wild_in_hand": "none"}
    wild_lists = matchup.seat.actual["wilds"], matchup.opponent.actual["wilds"]
    counts = [len(reference.get_natural_cards(wilds, fixed_wild_rules)) for wilds in wild_lists]
    match = matchup.find_sentence(r"(The|So is the) (\w+) (?:other )?card of each hand")
    assert (match and match[2]) == (matchup.rules["wild_in_hand"] if any(counts) else None)
    same_rank_match = matchup.find_sentence("So is any card of that rank in the same hand")
    assert bool(same_rank_match) == (max(counts) > 1)
    if match:
        has_fixed_wilds = sum(map(len, wild_lists)) > sum(counts)
        assert (match[1] != "The") == has_fixed_wilds
        for seat in (matchup.seat, matchup.opponent):
            naturals = reference.get_natural_cards(seat.cards, matchup.rules)
            assert sorted(naturals + seat.actual["wilds"]) == sorted(seat.cards)
    return match


def check_retained_wild(matchup):
    seats = matchup.seat.actual, matchup.opponent.actual
    match = matchup.find_sentence("counts as one even")
    has_retained_card = any(set(seat["wilds"]) & set(seat["plays_as"]) for seat in seats)
    if matchup.kind == "wilds" and has_retained_card:
        assert match
    if match:
        assert matchup.kind == "wilds"
        assert any(
            set(get_ranks(seat["wilds"])) & set(get_ranks(seat["plays_as"])) for seat in seats
        )
    return match


def check_copied_cards(matchup):
    substitution = find_substitution(matchup, OPPONENT_SUBJECT)
    substitutes = parse_cards(substitution[2]) if substitution else []
    copied_cards = set(substitutes) - set(matchup.opponent.actual["wilds"])
    hand_match = matchup.find_sentence("A wild may copy a card in another hand")
    board_match = matchup.find_sentence("A wild may copy a card on the board")
    assert bool(hand_match) == bool(copied_cards & set(matchup.seat.cards))
    assert bool(board_match) == bool(copied_cards & set(matchup.board))
    return hand_match or board_match


def check_demoted_wild_trips(matchup):
    match, seat = matchup.find_sentence("A wild becomes the best card"), matchup.seat
    loses_by_demotion = matchup.kind == "special_235" and not seat.score.is_not_demoted
    assert bool(match) == (loses_by_demotion and seat.expected.naturals < 3)
    return match


def check_board_cards(matchup):
    match = matchup.find_sentence(
        r"Exactly (one|two) board cards? plays?: (.+?) in (?:both hands|your hand, (.+?) in)"
    )
    card_count = matchup.rules["from_board"]
    assert (match and match[1]) == [None, "one", "two"][card_count]
    if match:
        for seat, text in ((matchup.seat, match[2]), (matchup.opponent, match[3] or match[2])):
            board_cards = parse_cards(text)
            assert len(board_cards) == card_count
            assert not Counter(board_cards) - Counter(matchup.board)
            assert any(
                is_best_combination(seat, [*hole_cards, *board_cards], matchup.rules)
                for hole_cards in combinations(seat.cards, 3 - card_count)
            )
    return match


def check_digit_values(matchup):
    ranks = set(get_ranks(matchup.seat.actual["plays_as"] + matchup.opponent.actual["plays_as"]))
    if matchup.seat.expected.category != "number":
        ranks = set()
    zero_match = matchup.find_sentence("Tens and court cards count 0")
    one_match = matchup.find_sentence("[Aa]n ace counts 1")
    assert bool(zero_match) == bool(ranks & {"10", "J", "Q", "K"})
    assert bool(one_match) == ("A" in ranks)
    return zero_match and one_match


def check_suit_order(matchup):
    match = matchup.find_sentence(r"The ranks tie, so suits decide, best first: ([^.]+)\.")
    assert bool(match) == (matchup.kind == "suit")
    if match:
        assert matchup.seat.expected.strength == matchup.opponent.expected.strength
        ace_high_hands = {
            suit: reference.evaluate_cards([f"{suit}A", "S9", "H2"], matchup.rules)
            for suit in "SHDC"
        }
        best_suits = sorted("SHDC", key=lambda suit: ace_high_hands[suit].with_suits, reverse=True)
        assert re.findall(r"\w{5,}", match[1]) == [SUIT_WORDS[suit] for suit in best_suits]
    return match


def check_no_suit_order(matchup):
    seat, opponent = matchup.seat, matchup.opponent
    suits_differ = set(seat.actual["plays_as"]) != set(opponent.actual["plays_as"])
    is_equal = matchup.kind in ("tie", "challenger") and seat.expected.category != "number"
    match = matchup.find_sentence("Suits break no ties")
    assert bool(match) == (is_equal and suits_differ and not matchup.rules["suit_order"])
    return match


def check_wraparound_straight(matchup):
    rules, match = matchup.rules, matchup.find_sentence("K-A-2 is not")
    lower, higher = matchup.seat, matchup.opponent
    if rules["lowball"]:
        lower, higher = higher, lower
    available_cards, best_cards = lower.cards + matchup.board, lower.expected.cards
    if lower.expected.naturals < 3 or len(available_cards) != 3:
        assert not match or {"K", "2"} <= set(get_ranks(available_cards + best_cards))
        return None
    is_relevant = matchup.loses_on_strength and get_ranks(best_cards) == ["2", "A", "K"]
    if is_relevant and lower.expected.category != "number":
        straight = [card[0] + rank for card, rank in zip(best_cards, "789", strict=True)]
        straight_index = rules["order"].index(reference.evaluate_cards(straight, rules).category)
        assert bool(match) == (straight_index <= rules["order"].index(higher.expected.category))
    else:
        assert not match
    return match


def check_losing_235(matchup):
    rules = matchup.rules
    has_rule = rules["special_235"] != "off" and rules["order"] != ["number"]
    match = matchup.find_sentence(r"2-3-5 beats only ([^;]+);")
    is_losing_235 = is_235(matchup.seat.cards, rules) and matchup.loses_on_strength
    assert bool(match) == (has_rule and is_losing_235)
    assert not match or (match[1] == "A-A-A") == (rules["special_235"] == "beats_aces")
    return match


def check_disabled_235(matchup):
    if match := matchup.find_sentence("2-3-5 does not beat"):
        assert matchup.rules["special_235"] == "off"
        assert is_235(matchup.seat.cards, matchup.rules)
        assert (matchup.outcome, matchup.opponent.expected.category) == ("lose", "trips")
    return match


def check_suited_or_wild_235(matchup):
    rules, valid_235 = matchup.rules, ["S2", "H3", "D5"]
    naturals = reference.get_natural_cards(matchup.seat.cards, rules)
    match = matchup.find_sentence("The rule that 2-3-5 beats [^.]+ needs mixed suits and no wild")
    assert not (match and is_235(matchup.seat.cards, rules))
    resembles_235 = not Counter(get_ranks(naturals)) - Counter("235")
    if not (matchup.loses_on_strength and resembles_235 and rules["special_235"] != "off"):
        assert not match
    elif len(reference.get_natural_cards(valid_235, rules)) == 3:
        opponent_score, _ = reference.score_seats([matchup.opponent.cards, valid_235], rules)
        assert bool(match) == (not opponent_score.is_not_demoted)
    return match


def check_per_player_decks(matchup):
    match = matchup.find_sentence("a deck of its own")
    assert not match or matchup.rules["deck"] == "per_player"
    shared_cards = set(matchup.seat.cards) & set(matchup.opponent.cards) - {"JOKER"}
    assert bool(match) == bool(shared_cards) or (len(matchup.seat.cards) > 3 and not match)
    return match


def check_high_ace(matchup):
    match, rules = (
        matchup.find_sentence("Aces are high, so yours is not your lowest card"),
        matchup.rules,
    )
    has_ace = "A" in get_ranks(reference.get_natural_cards(matchup.seat.cards, rules))
    is_lowest_joker = rules["wild_in_hand"] == "lowest" and not rules["lowball"]
    assert bool(match) == (is_lowest_joker and has_ace and matchup.loses_on_strength)
    return match


RULE_NOTE_CHECKS = [
    check_wild_substitutions,
    check_fixed_wilds,
    check_wild_in_hand,
    check_retained_wild,
    check_copied_cards,
    check_demoted_wild_trips,
    check_board_cards,
    check_digit_values,
    check_suit_order,
    check_no_suit_order,
    check_wraparound_straight,
    check_losing_235,
    check_disabled_235,
    check_suited_or_wild_235,
    check_per_player_decks,
    check_high_ace,
]
