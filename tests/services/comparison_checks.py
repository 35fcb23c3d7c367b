"""Checks of the sentences that compare two hands, in `reason` and in `versus`.

Each `check_*` function asserts that one sentence is true, if the text contains it.
"""

import re

from tests.services.matchups import get_ranks, is_235, parse_rank_words
from tests.utils import reference

CATEGORY_PATTERNS = {
    "straight_flush": "straight flush|pure sequence|running flush",
    "trips": "three of a kind|trips|trail|prial",
    "flush": "flush|colour",
    "straight": "straight|sequence|run",
    "pair": "pair",
    "high_card": "high card",
}
SUITS_BY_WORD = {word: suit for suit, word in reference.SUIT_WORDS.items()}
CATEGORY = rf"(?:a )?(?:{'|'.join(CATEGORY_PATTERNS.values())})"
PREFIX = r"(?i)(?:^|(?<=\. ))(?P<lowball>low wins: )?(?P<among_players>among the players, )?"
SUBJECT = "(?P<subject>both hands|the top two hands|the best hands)"


def parse_category(text):
    patterns = CATEGORY_PATTERNS.items()
    return next(category for category, pattern in patterns if re.search(pattern, text.lower()))


def parse_ranks(text, rules):
    """Parse `text` as ranks (K-K-7), or as digits (940) if `order` is ["number"]."""
    if rules["order"] == ["number"]:
        return [{"0": "10", "1": "A"}.get(digit, digit) for digit in text]
    return text.split("-")


def has_ranks(seat, text, rules):
    """Return whether `text` names all three ranks, or digits, that the seat plays."""
    ranks = get_ranks(seat.expected.cards)
    if rules["order"] == ["number"]:
        ranks = ["10" if rank in "JQK" else rank for rank in ranks]
    return sorted(parse_ranks(text, rules)) == sorted(ranks)


def get_tie_break_ranks(seat):
    ranks = get_ranks(seat.expected.cards)
    return sorted(ranks, key=lambda rank: (ranks.count(rank), reference.RANKS.index(rank)))[::-1]


def order_seats(matchup):
    """Return the better seat and the worse seat."""
    seats = matchup.seat, matchup.opponent
    return seats[::-1] if matchup.outcome == "lose" else seats


def find_comparison(matchup, pattern):
    """Find a comparison, and check its prefixes and its subject."""
    match = matchup.find_sentence(PREFIX + pattern)
    if not match:
        return None
    assert bool(match["lowball"]) == (matchup.rules["lowball"] and " beats " in match[0])
    if match["among_players"]:
        assert any(seat.is_dealer for seat in matchup.seats)
        assert not matchup.seat.is_dealer
        assert not matchup.opponent.is_dealer
    if subject := match.groupdict().get("subject"):
        expected = "the best hands" if len(matchup.winners) > 1 else "the top two hands"
        is_heads_up = len(matchup.seats) == 2 or not matchup.is_reason
        assert subject.lower() == ("both hands" if is_heads_up else expected)
    return match


def check_outcome(matchup):
    match = matchup.find_sentence(
        r"^Your hand \((.+?)\) (beats|ties with|loses to) (.+?)'s \((.+?)\)\."
    )
    assert bool(match) != matchup.is_reason
    if match:
        seat, opponent = matchup.seat, matchup.opponent
        assert (match[1], match[4]) == (seat.actual["name"], opponent.actual["name"])
        assert match[2] == {"win": "beats", "tie": "ties with", "lose": "loses to"}[matchup.outcome]
        assert (match[3] == "the dealer") == opponent.is_dealer
        if not opponent.is_dealer:
            assert opponent in matchup.winners
            assert (match[3] == "another winner") == (seat in matchup.winners)
    return match


def check_category_comparison(matchup):
    if match := find_comparison(matchup, rf"(?P<better>{CATEGORY}) beats (?P<worse>{CATEGORY})\."):
        better, worse = order_seats(matchup)
        assert parse_category(match["better"]) == better.expected.category
        assert parse_category(match["worse"]) == worse.expected.category
        assert better.expected.strength[0] > worse.expected.strength[0]
    return match


def check_number_comparison(matchup):
    better, worse = order_seats(matchup)
    if match := find_comparison(matchup, r"(?P<better>\d{3}) beats (?P<worse>\d{3})\."):
        assert has_ranks(better, match["better"], matchup.rules)
        assert has_ranks(worse, match["worse"], matchup.rules)
        assert better.expected.strength > worse.expected.strength
    if matchup.find_sentence("The number closest to 999 wins"):
        assert int(better.actual["name"]) > int(worse.actual["name"])
        assert not matchup.rules["lowball"]
    return match


def check_rank_comparison(matchup):
    match = find_comparison(
        matchup,
        rf"{SUBJECT} are (?P<category>[^.;]+); (?:on the (?P<position>\w+) card, )?"
        r"(?P<better>\S+) beats (?P<worse>\S+)\.",
    )
    if not match:
        return None
    better, worse = order_seats(matchup)
    assert parse_category(match["category"]) == better.expected.category == worse.expected.category
    assert better.expected.strength > worse.expected.strength
    card_index = {None: 0, "second": 1, "third": 2, "odd": 2}[match["position"]]
    assert get_tie_break_ranks(better)[:card_index] == get_tie_break_ranks(worse)[:card_index]
    for seat, text in ((better, match["better"]), (worse, match["worse"])):
        ranks = text.split("-")
        assert sorted(ranks) == sorted(get_tie_break_ranks(seat)[card_index:][: len(ranks)])
    if matchup.find_sentence("The ace stays high"):
        assert matchup.rules["lowball"]
        assert match["worse"] in ("A", "A-A")
    return match


def check_suit_comparison(matchup):
    match = find_comparison(
        matchup,
        rf"{SUBJECT} are (?P<category>[^.;]+); "
        r"the (?P<rank>\w+) of (?P<better>\w+) beats the (?P=rank) of (?P<worse>\w+)\.",
    )
    if match:
        better, worse = order_seats(matchup)
        assert parse_category(match["category"]) == better.expected.category
        assert better.expected.key[:2] == worse.expected.key[:2]
        (rank,) = parse_rank_words(match["rank"])
        better_suit, worse_suit = SUITS_BY_WORD[match["better"]], SUITS_BY_WORD[match["worse"]]
        assert better_suit + rank in better.expected.cards
        assert worse_suit + rank in worse.expected.cards
        best_suits = matchup.rules["suit_order"][:: -1 if matchup.rules["lowball"] else 1]
        assert best_suits.index(better_suit) < best_suits.index(worse_suit)
    return match


def check_equal_strength(matchup):
    pattern = rf"{SUBJECT} (?:are|play as) (?P<ranks>\S+), (?P<rule>[^.]+)\."
    if match := find_comparison(matchup, pattern):
        better, worse = order_seats(matchup)
        assert has_ranks(better, match["ranks"], matchup.rules)
        assert better.expected.strength == worse.expected.strength
        is_true_by_rule = {
            "so they tie": better.score == worse.score,
            "and the challenger loses a tie": better.expected.key == worse.expected.key
            and not worse.score.is_not_challenger,
            "and the one with fewer wilds wins": matchup.rules["fewer_wilds_win"]
            and better.expected.naturals > worse.expected.naturals,
        }
        assert is_true_by_rule[match["rule"]]
    return match


def check_equal_challenger(matchup):
    if match := matchup.find_sentence("The challenger has an equal hand"):
        (challenger,) = [seat for seat in matchup.seats if not seat.score.is_not_challenger]
        assert challenger.expected.key == matchup.seat.expected.key
        assert challenger.score < matchup.seat.score
    return match


def list_categories(matchup, ranks):
    """Return the category of each of the two hands that plays exactly `ranks`."""
    hands = matchup.seat.expected, matchup.opponent.expected
    return [hand.category for hand in hands if get_ranks(hand.cards) == sorted(ranks)]


def check_a23(matchup):
    categories, a23 = list_categories(matchup, "A23"), matchup.rules["a23"]
    if matchup.find_sentence("A-2-3 is not"):
        assert categories
        assert a23 == "none"
    for category in ("straight", "straight_flush"):
        if matchup.find_sentence(rf"A-2-3 is a (?:{CATEGORY_PATTERNS[category]}) under"):
            assert category in categories
    if match := matchup.find_sentence(r"The rules make A-2-3 the (\w+) (?:highest )?of ([^.,]+)"):
        assert match[1] == a23
        assert parse_category(match[2]) in categories
    return match


def check_top_trips(matchup):
    if match := matchup.find_sentence("The rules make 3-3-3 the highest"):
        assert matchup.rules["top_trips"] == "3"
        assert "trips" in list_categories(matchup, "333")
    return match


def check_no_flush(matchup):
    if match := matchup.find_sentence("Three cards of one suit are not"):
        assert "flush" not in matchup.rules["order"]
        hands = matchup.seat.actual["plays_as"], matchup.opponent.actual["plays_as"]
        assert any(len({card[0] for card in hand}) == 1 for hand in hands)
    return match


def check_best_three_cards(matchup):
    if match := matchup.find_sentence("Only the best three cards count"):
        assert len(matchup.seat.cards) > 3
    return match


def check_dealer_qualification(matchup):
    match = matchup.find_sentence(
        r"The dealer (qualifies: |does not qualify \()that takes (.+?)( of one suit)? or better"
    )
    if not match:
        return None
    rules, qualifier = matchup.rules, matchup.rules["dealer_qualifies_with"]
    (dealer,) = [seat for seat in matchup.seats if seat.is_dealer]
    assert dealer.score.qualifies == (match[1] == "qualifies: ")
    if dealer.score.qualifies:
        assert matchup.opponent is dealer
        assert matchup.outcome != "win"
    else:
        assert all(seat.score > dealer.score for seat in matchup.seats if seat is not dealer)
    if qualifier in CATEGORY_PATTERNS:
        assert parse_category(match[2]) == qualifier
        return match

    # The named hand is the weakest that qualifies: it qualifies, and selects the same seats.
    suits = "SSS" if match[3] else "SHD"
    cards = [suit + rank for suit, rank in zip(suits, parse_ranks(match[2], rules), strict=True)]
    assert reference.satisfies_min_hand(reference.evaluate_cards(cards, rules), qualifier, rules)
    for seat in matchup.seats:
        expected = reference.satisfies_min_hand(seat.expected, qualifier, rules)
        assert reference.satisfies_min_hand(seat.expected, " ".join(cards), rules) == expected
    return match


def check_235_demotion(matchup):
    match = matchup.find_sentence(
        r"A 2-3-5 of mixed suits at the table (beats|drops) ([^.,]+?)"
        r"(?:, which drops below every other| below every other player's) hand"
    )
    if match:
        assert (match[2] == "A-A-A") == (matchup.rules["special_235"] == "beats_aces")
        assert any(is_235(seat.cards, matchup.rules) for seat in matchup.seats)
        demoted_score = max(seat.score for seat in matchup.seats if not seat.score.is_not_demoted)
        for seat in matchup.seats:
            is_excluded = match[1] == "drops" and seat.is_dealer
            assert is_excluded or not seat.score.is_not_demoted or seat.score > demoted_score
    return match


def check_wild_counts(matchup):
    subjects = {"seat": "The winning hand", "opponent": "The beaten hand"}
    if matchup.outcome == "tie" and matchup.seat.expected.naturals == 3:
        subjects = {"opponent": "One tied hand"}
    elif matchup.outcome == "tie":
        other = "The other hand" if len(matchup.winners) == 2 else "Another"
        subjects = {"seat": "One tied hand", "opponent": other}
    for attribute, subject in subjects.items():
        match = matchup.find_sentence(rf"{subject} plays (\w+) wild")
        wild_count = 3 - getattr(matchup, attribute).expected.naturals if matchup.is_reason else 0
        assert (match and match[1]) == [None, "one", "two", "three"][wild_count]
    return match


COMPARISON_CHECKS = [
    check_outcome,
    check_category_comparison,
    check_number_comparison,
    check_rank_comparison,
    check_suit_comparison,
    check_equal_strength,
    check_equal_challenger,
    check_a23,
    check_top_trips,
    check_no_flush,
    check_best_three_cards,
    check_dealer_qualification,
    check_235_demotion,
    check_wild_counts,
]
