"""A brute-force reference implementation of the rules, which shares no code with `card_referee`.

A card is a string such as "S10" or "JOKER". A rule set is a dict with the keys of the API's
`rules` object. The functions at the end of the module generate random rule sets and deals.
"""

import json
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
RANK_WORDS = [
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "jack",
    "queen",
    "king",
    "ace",
]
SUIT_WORDS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
DECK = [suit + rank for rank in RANKS for suit in "SHDC"]
SHORT_DECK = [card for card in DECK if card[1:] in ("A", "2", "3", "5")]
# Random tests choose from DECKS. SHORT_DECK has twice the weight because it makes ties, trips and
# 2-3-5 frequent.
DECKS = [DECK, SHORT_DECK, SHORT_DECK]
TRIPS, STRAIGHT_FLUSH, FLUSH, STRAIGHT = "trips", "straight_flush", "flush", "straight"

_DEFAULT_SETTINGS = {
    "top_trips": "A",
    "special_235": "off",
    "suit_order": None,
    "deck": "shared",
    "lowball": False,
    "jokers": 0,
    "wild_ranks": [],
    "hand_size": 3,
    "from_board": 0,
    "wild_cards": [],
    "wild_in_hand": "none",
    "fewer_wilds_win": False,
    "dealer_qualifies_with": None,
}
# These are the settings that `evaluate_cards` reads.
_EVALUATION_SETTINGS = ("order", "lowball", "a23", "top_trips", "suit_order", "tie_break")


def make_rules(order, a23, **overrides):
    """Return a complete rule set. `order` lists the categories above pair, highest first."""
    return {"order": [*order, "pair", "high_card"], "a23": a23} | _DEFAULT_SETTINGS | overrides


TEEN_PATTI = make_rules([TRIPS, STRAIGHT_FLUSH, STRAIGHT, FLUSH], "second")
GAMES = {
    "zhajinhua": make_rules(
        [TRIPS, STRAIGHT_FLUSH, FLUSH, STRAIGHT], "lowest", special_235="beats_trips"
    ),
    "teen_patti": TEEN_PATTI,
    "brag": make_rules(
        [TRIPS, STRAIGHT_FLUSH, STRAIGHT, FLUSH], "highest", top_trips="3", fewer_wilds_win=True
    ),
    "three_card_poker": make_rules(
        [STRAIGHT_FLUSH, TRIPS, STRAIGHT, FLUSH], "lowest", dealer_qualifies_with="Q 3 2"
    ),
    "poker_time": make_rules(
        [STRAIGHT_FLUSH, TRIPS, STRAIGHT], "none", suit_order="HSDC", deck="per_player"
    ),
    "muflis": TEEN_PATTI | {"lowball": True},
    "ak47": TEEN_PATTI | {"wild_ranks": ["A", "K", "7", "4"]},
    "lowest_joker": TEEN_PATTI | {"wild_in_hand": "lowest"},
    "highest_joker": TEEN_PATTI | {"wild_in_hand": "highest"},
    "best_of_four": TEEN_PATTI | {"hand_size": 4},
    "closest_to_999": TEEN_PATTI | {"order": ["number"]},
}
RANK_ONLY = make_rules([TRIPS, STRAIGHT], "none")


def sort_for_display(cards, rules):
    """Return `cards` with the jokers first, then by descending rank, then in suit order."""
    suit_order = rules["suit_order"] or "SHDC"
    non_jokers = [card for card in cards if card != "JOKER"]
    non_jokers.sort(key=lambda card: (-RANKS.index(card[1:]), suit_order.index(card[0])))
    return ["JOKER"] * (len(cards) - len(non_jokers)) + non_jokers


@cache
def list_straights(a23):
    """Return the set of ranks of each straight, lowest first."""
    straights = [set(RANKS[start : start + 3]) for start in range(11)]
    if a23 != "none":
        straights.insert({"lowest": 0, "second": 10, "highest": 11}[a23], {"A", "2", "3"})
    return straights


class Evaluation(NamedTuple):
    """The category and sort keys of three cards. The greater key wins, in lowball too."""

    category: str
    strength: tuple  # This key ignores `suit_order`.
    with_suits: tuple  # This key includes the `suit_order` tie-break.


def evaluate_cards(cards, rules):
    """Return the `Evaluation` of three cards at face value, with no wild substitution."""
    return _evaluate_cards_cached(
        frozenset(cards),
        order=tuple(rules["order"]),
        lowball=rules["lowball"],
        a23=rules["a23"],
        top_trips=rules["top_trips"],
        suit_order=rules["suit_order"],
        tie_break=rules.get("tie_break"),
    )


@lru_cache(maxsize=50_000)
def _evaluate_cards_cached(cards, *, order, lowball, a23, top_trips, suit_order, tie_break):
    ranks = [card[1:] for card in cards]
    sign = -1 if lowball else 1
    if order == ("number",):
        digits_by_rank = {"A": "1", "10": "0", "J": "0", "Q": "0", "K": "0"}
        digits = sorted((digits_by_rank.get(rank, rank) for rank in ranks), reverse=True)
        key = (sign * int("".join(digits)),)
        return Evaluation("number", key, key)

    is_flush = len({card[0] for card in cards}) == 1
    is_straight = set(ranks) in list_straights(a23)
    matches_category = {
        TRIPS: len(set(ranks)) == 1,
        STRAIGHT_FLUSH: is_flush and is_straight,
        FLUSH: is_flush,
        STRAIGHT: is_straight,
        "pair": len(set(ranks)) == 2,
        "high_card": True,
    }
    category = next(candidate for candidate in order if matches_category[candidate])

    # The tie-break order is the display order, except that a pair precedes its kicker.
    cards = sort_for_display(cards, {"suit_order": suit_order})
    cards.sort(key=lambda card: -ranks.count(card[1:]))
    rank_scores = [RANKS.index(card[1:]) for card in cards]
    if category in (STRAIGHT, STRAIGHT_FLUSH):
        rank_scores = [list_straights(a23).index(set(ranks))] * 3
    if category == TRIPS and ranks[0] == top_trips:
        rank_scores = [len(RANKS)] * 3  # This exceeds the index of every rank.
    suit_scores = [-suit_order.index(card[0]) if suit_order else 0 for card in cards]
    tie_break_scores = rank_scores + suit_scores
    if tie_break == "card_by_card":
        scores_by_card = zip(rank_scores, suit_scores, strict=True)
        tie_break_scores = [score for card_scores in scores_by_card for score in card_scores]
    category_score = -order.index(category)
    return Evaluation(
        category,
        strength=tuple(sign * score for score in (category_score, *rank_scores)),
        with_suits=tuple(sign * score for score in (category_score, *tie_break_scores)),
    )


def get_natural_cards(cards, rules):
    """Return the cards that are not wild under `rules`."""
    wild_cards = ["JOKER", *rules["wild_cards"]]
    natural_cards = [
        card for card in cards if card not in wild_cards and card[1:] not in rules["wild_ranks"]
    ]
    if natural_cards and rules["wild_in_hand"] != "none":
        select_rank = {"lowest": min, "highest": max}[rules["wild_in_hand"]]
        wild_rank = select_rank((card[1:] for card in natural_cards), key=RANKS.index)
        natural_cards = [card for card in natural_cards if card[1:] != wild_rank]
    return natural_cards


def substitute_wilds(cards, rules):
    """Return the best three cards that result from substituting the wilds in `cards`."""
    return find_best_completion(get_natural_cards(cards, rules), rules)


def find_best_completion(fixed_cards, rules):
    """Return the best three cards that include `fixed_cards`, by exhaustive search."""
    if len(fixed_cards) == 3:
        return fixed_cards
    # A dict is not hashable, so the cache key holds the settings as JSON.
    rules_json = json.dumps({name: rules.get(name) for name in _EVALUATION_SETTINGS})
    return _find_best_completion_cached(tuple(sorted(fixed_cards)), rules_json)


@cache
def _find_best_completion_cached(fixed_cards, rules_json):
    rules = json.loads(rules_json)
    remaining_cards = [card for card in DECK if card not in fixed_cards]
    completions = combinations(remaining_cards, 3 - len(fixed_cards))
    hands = ([*fixed_cards, *completion] for completion in completions)
    return max(hands, key=lambda hand: evaluate_cards(hand, rules).with_suits)


class EvaluatedHand(NamedTuple):
    """The best three cards of a hand after wild substitution, with their category and keys."""

    category: str
    strength: tuple
    fewer_wilds_score: int  # This is `naturals` if `fewer_wilds_win` is set, and otherwise 0.
    with_suits: tuple
    naturals: int  # This is the number of `cards` that were not wild.
    cards: list

    @property
    def key(self):
        """The sort key of the hand. The greater key wins."""
        return self.strength, self.fewer_wilds_score, self.with_suits


def evaluate_hand(hand, rules, board=()):
    """Return the best `EvaluatedHand` of `hand` and `board`, preferring fewer wilds in a tie."""
    candidates = []
    for hand_cards in combinations(hand, 3 - rules["from_board"]):
        for board_cards in combinations(board, rules["from_board"]):
            natural_cards = get_natural_cards(hand_cards + board_cards, rules)
            three_cards = find_best_completion(natural_cards, rules)
            evaluation = evaluate_cards(three_cards, rules)
            candidates.append(
                EvaluatedHand(
                    category=evaluation.category,
                    strength=evaluation.strength,
                    fewer_wilds_score=len(natural_cards) if rules["fewer_wilds_win"] else 0,
                    with_suits=evaluation.with_suits,
                    naturals=len(natural_cards),
                    cards=three_cards,
                )
            )
    return max(candidates, key=lambda candidate: (candidate.key, candidate.naturals))


def satisfies_min_hand(evaluated_hand, min_hand, rules):
    """Return whether `evaluated_hand` is at least `min_hand`: a category or three cards."""
    order = rules["order"]
    if min_hand in order:
        category_index, min_index = order.index(evaluated_hand.category), order.index(min_hand)
        return category_index >= min_index if rules["lowball"] else category_index <= min_index
    # Suitless cards get different suits, so that they do not form a flush.
    cards = [
        token if token in DECK else suit + token
        for suit, token in zip("SHD", min_hand.split(), strict=True)
    ]
    return evaluated_hand.strength >= evaluate_cards(cards, rules).strength


class SeatScore(NamedTuple):
    """The sort key of a seat in a showdown. The greater score wins."""

    qualifies: bool  # This is false only for a dealer below `dealer_qualifies_with`.
    is_not_demoted: bool  # This is false only for trips that `special_235` demotes.
    hand_key: tuple
    is_not_challenger: bool


def _is_235(hand, rules):
    natural_cards = get_natural_cards(hand, rules)
    ranks = {card[1:] for card in natural_cards}
    suits = {card[0] for card in natural_cards}
    return ranks == {"2", "3", "5"} and len(suits) > 1


def score_seats(hands, rules, challenger=None, dealer=None, board=()):
    """Return the `SeatScore` of each hand. `challenger` and `dealer` are seat indices."""
    demoted_ranks = {"off": [], "beats_aces": ["A"], "beats_trips": RANKS}[rules["special_235"]]
    has_235 = any(_is_235(hand, rules) for hand in hands)
    qualifier = rules["dealer_qualifies_with"]
    scores = []
    for seat_index, hand in enumerate(hands):
        evaluated_hand = evaluate_hand(hand, rules, board)
        is_demoted = (
            has_235
            and evaluated_hand.category == TRIPS
            and evaluated_hand.cards[0][1:] in demoted_ranks
        )
        qualifies = (
            seat_index != dealer
            or qualifier is None
            or satisfies_min_hand(evaluated_hand, qualifier, rules)
        )
        hand_key = evaluated_hand.with_suits if "tie_break" in rules else evaluated_hand.key
        scores.append(SeatScore(qualifies, not is_demoted, hand_key, seat_index != challenger))
    return scores


def compute_places(hands, rules, challenger=None, dealer=None, board=()):
    """Return the place of each hand: 1 plus the number of hands that beat it."""
    scores = score_seats(hands, rules, challenger, dealer, board)
    return [1 + sum(other_score > score for other_score in scores) for score in scores]


class Versus(NamedTuple):
    """The result of one seat against its opponent."""

    opponent_index: int
    outcome: str
    reason_kind: str


def compute_versus(hands, rules, challenger, dealer, board):
    """Return each seat's `Versus` against the dealer or, with no dealer, the first winner.

    The item of that opponent's own seat is `None`.
    """
    scores = score_seats(hands, rules, challenger, dealer, board)
    opponent_index = scores.index(max(scores)) if dealer is None else dealer
    opponent_score = scores[opponent_index]
    opponent_hand = evaluate_hand(hands[opponent_index], rules, board)

    def compare_with_opponent(seat_index):
        score, hand = scores[seat_index], evaluate_hand(hands[seat_index], rules, board)
        # The first kind whose condition is true applies.
        conditions = {
            "unqualified_dealer": not opponent_score.qualifies,
            "special_235": score.is_not_demoted != opponent_score.is_not_demoted,
            "tie": score == opponent_score,
            "challenger": score.hand_key == opponent_score.hand_key,
            "category": hand.category != opponent_hand.category,
            "rank": hand.strength != opponent_hand.strength,
            "wilds": hand.fewer_wilds_score != opponent_hand.fewer_wilds_score,
            "suit": True,
        }
        reason_kind = next(kind for kind, applies in conditions.items() if applies)
        outcome = {1: "win", 0: "tie", -1: "lose"}[compare_keys(score, opponent_score)]
        return Versus(opponent_index, outcome, reason_kind)

    return [
        None if seat_index == opponent_index else compare_with_opponent(seat_index)
        for seat_index in range(len(hands))
    ]


def get_rank_only_key(ranks):
    """Return the sort key of three ranks in the rank-only comparison."""
    cards = [suit + rank for suit, rank in zip("SHD", ranks, strict=True)]
    return evaluate_cards(cards, RANK_ONLY).strength


def compare_keys(first_key, second_key):
    """Return 1 if `first_key` is greater, -1 if `second_key` is greater, and 0 if equal."""
    return (first_key > second_key) - (first_key < second_key)


def find_full_house(values, max_sum):
    """Return the triple and pair values of the best full house whose sum is at most `max_sum`.

    An ace has the value 1 and ranks highest. If there is no such full house, the result is
    `(0, 0)`, as in the output of the `full-house` command.
    """
    full_houses = []
    for five_values in set(combinations(sorted(values), 5)):
        triple = five_values[2]  # The median of a full house is always in its triple.
        is_full_house = len(set(five_values)) == 2 and five_values.count(triple) == 3
        if is_full_house and (max_sum is None or sum(five_values) <= max_sum):
            (pair,) = set(five_values) - {triple}
            full_houses.append((triple, pair))
    return max(
        full_houses,
        key=lambda full_house: [14 if value == 1 else value for value in full_house],
        default=(0, 0),
    )


def make_random_rules(rng):
    """Return a rule set in which every setting is random and no two settings conflict."""
    flush_categories = rng.choice(
        [[STRAIGHT_FLUSH, FLUSH], [STRAIGHT_FLUSH, FLUSH], [STRAIGHT_FLUSH], [FLUSH], []]
    )
    categories = [TRIPS, STRAIGHT, *flush_categories]
    rules = make_rules(
        rng.sample(categories, len(categories)),
        rng.choice(["none", "lowest", "second", "highest"]),
        top_trips=rng.choice("A3"),
        suit_order=rng.choice([None, "".join(rng.sample("SHDC", 4))]),
        deck=rng.choice(["shared", "shared", "per_player"]),
        lowball=rng.random() < 0.4,
        jokers=rng.randrange(3),
        wild_ranks=rng.sample(RANKS, rng.choice([0, 0, 1, 2])),
        wild_cards=rng.sample(["SA", "D2", "H3", "C5", "CJ"], rng.choice([0, 0, 2])),
        fewer_wilds_win=rng.random() < 0.5,
    )
    if rng.random() < 0.1:
        rules |= {"order": ["number"], "suit_order": None}
    rules["dealer_qualifies_with"] = rng.choice([None, make_random_min_hand(rng, rules)])
    # `special_235` and `wild_in_hand` require three-card hands and no board.
    if rng.random() < 0.6:
        rules["special_235"] = rng.choice(["off", "beats_trips", "beats_trips", "beats_aces"])
        return rules | {"wild_in_hand": rng.choice(["none"] * 4 + ["lowest", "highest"])}
    hand_size, from_board = rng.choice([(4, 0), (5, 0), (1, 2), (2, 1), (2, 2), (3, 1), (4, 2)])
    if from_board:
        rules["deck"] = "shared"
    return rules | {"hand_size": hand_size, "from_board": from_board}


def make_random_min_hand(rng, rules):
    """Return one of the last categories in `order`, three cards, or three suitless cards."""
    cards = rng.sample(DECK, 3)
    categories = [category for category in rules["order"] if category != STRAIGHT_FLUSH][-3:]
    return rng.choice([*categories, " ".join(cards), " ".join(card[1:] for card in cards)])


def deal_hands(rng, rules, seat_count, deck=DECK):
    """Return random `(hands, board)`, with fewer than `seat_count` hands if `deck` is too small."""
    deck = deck + ["JOKER"] * rules["jokers"]
    hand_size = rules["hand_size"]
    if rules["deck"] == "per_player":
        return [rng.sample(deck, hand_size) for _ in range(seat_count)], []
    board_size = rng.randint(rules["from_board"], 5) if rules["from_board"] else 0
    seat_count = min(seat_count, (len(deck) - board_size) // hand_size)
    board_start = hand_size * seat_count
    cards = rng.sample(deck, board_start + board_size)
    hands = [cards[start : start + hand_size] for start in range(0, board_start, hand_size)]
    return hands, cards[board_start:]
