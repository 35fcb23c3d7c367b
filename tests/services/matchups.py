"""Random showdowns whose texts are paired with the reference implementation's results."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import card_referee as referee
from tests.utils import reference
from tests.utils.reference import RANK_WORDS

RANKS_BY_WORD = dict(zip(RANK_WORDS, reference.RANKS, strict=True))
SUITS_BY_SYMBOL = dict(zip("♠♥♦♣", "SHDC", strict=True))
RANK_WORD_PATTERN = re.compile(rf"\b({'|'.join(RANK_WORDS)})(?:e?s)?\b", re.IGNORECASE)
# These decks make K-A-2 and straight flushes frequent.
WRAPAROUND_DECK = [card for card in reference.DECK if card[1:] in ("Q", "K", "A", "2", "3")]
TWO_SUIT_DECK = [suit + rank for suit in "SH" for rank in "AKQJ5432"]
DECKS = [*reference.DECKS, WRAPAROUND_DECK, TWO_SUIT_DECK]


def parse_cards(text):
    matches = re.findall(r"\b(joker)\b|(\w+)([♠♥♦♣])", text)
    return ["JOKER" if joker else SUITS_BY_SYMBOL[symbol] + rank for joker, rank, symbol in matches]


def parse_rank_words(text):
    return [RANKS_BY_WORD[word.lower()] for word in RANK_WORD_PATTERN.findall(text)]


def get_ranks(cards):
    return sorted(card[1:] for card in cards)


def is_235(cards, rules):
    naturals = reference.get_natural_cards(cards, rules)
    return get_ranks(naturals) == ["2", "3", "5"] and len({card[0] for card in naturals}) > 1


class Seat(NamedTuple):
    cards: list
    is_dealer: bool
    score: reference.SeatScore
    expected: reference.EvaluatedHand
    actual: dict  # The seat's entry in the result.


@dataclass
class Matchup:
    """One text, and the two seats that it compares.

    For the showdown's `reason`, `seat` is the first winner, and `opponent` is the next seat.
    """

    rules: dict
    board: list
    seats: list[Seat]
    seat: Seat
    opponent: Seat
    kind: str
    text: str
    chinese_text: str
    is_reason: bool = False
    found_sentence_indices: set[int] = field(default_factory=set)

    @property
    def outcome(self):
        comparison = reference.compare_keys(self.seat.score, self.opponent.score)
        return {1: "win", 0: "tie", -1: "lose"}[comparison]

    @property
    def loses_on_strength(self):
        return self.outcome == "lose" and self.kind in ("category", "rank")

    @property
    def winners(self):
        best_score = max(seat.score for seat in self.seats)
        return [seat for seat in self.seats if seat.score == best_score]

    @property
    def sentences(self):
        return self.text.removesuffix(".").split(". ")

    def find_sentence(self, pattern):
        """Return the only match of `pattern` or `None`, and record the sentence that matched."""
        matches = list(re.finditer(pattern, self.text))
        assert len(matches) <= 1
        if not matches:
            return None
        self.found_sentence_indices.add(self.text.count(". ", 0, matches[0].start()))
        return matches[0]


def deal_matchups(rng, game, house_rules):
    """Run one random showdown, and yield a matchup for its `reason` and for each `versus`."""
    rules = reference.GAMES[game] | house_rules
    hands, board = reference.deal_hands(rng, rules, rng.randint(2, 4), rng.choice(DECKS))
    options = {"challenger": rng.choice([None, 0, 1]), "dealer": rng.choice([None, 0])}
    options["board"] = board
    english, chinese = (
        referee.showdown(game, hands, rules=house_rules, lang=lang, explain=True, **options)
        for lang in ("en", "zh")
    )
    scores = reference.score_seats(hands, rules, **options)
    seats = []
    for index, cards in enumerate(hands):
        expected, actual = reference.evaluate_hand(cards, rules, board), english["hands"][index]
        assert reference.evaluate_cards(actual["plays_as"], rules).with_suits == expected.with_suits
        seats.append(Seat(cards, index == options["dealer"], scores[index], expected, actual))

    winner, *others = sorted(seats, key=lambda seat: seat.score, reverse=True)
    tied_seats = [seat for seat in others if seat.score == winner.score]
    runner_up = tied_seats[-1] if tied_seats else others[0]
    kind, texts = english["reason"]["kind"], (english["reason"]["text"], chinese["reason"]["text"])
    yield Matchup(rules, board, seats, winner, runner_up, kind, *texts, is_reason=True)
    for seat, chinese_seat in zip(seats, chinese["hands"], strict=True):
        if versus := seat.actual["versus"]:
            texts = versus["text"], chinese_seat["versus"]["text"]
            yield Matchup(rules, board, seats, seat, seats[versus["seat"]], versus["kind"], *texts)
