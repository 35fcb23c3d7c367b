"""Generators of random request bodies and command-line input."""

import random
from collections.abc import Callable
from typing import Any

RANKS = "23456789TJQKA"
DECK = [rank + suit for rank in RANKS for suit in "shdc"]
SHARED_DECK_GAMES = ["zhajinhua", "teen_patti", "brag", "three_card_poker"]
BASE_GAMES = [*SHARED_DECK_GAMES, "poker_time"]
API_KEY = "a-key-for-the-benchmark-alone-0123456789"

type RequestBody = dict[str, Any]
type RequestFactory = Callable[[], RequestBody]


def deal_hands(seat_count: int, hand_size: int = 3) -> list[str]:
    """Deal hands from one deck, in one of the two notations that PokerKit parses."""
    cards = random.sample(DECK, hand_size * seat_count)
    separator = random.choice(["", " "])
    return [
        separator.join(cards[start : start + hand_size])
        for start in range(0, len(cards), hand_size)
    ]


def _get_hand_size(game: str | None) -> int:
    return 4 if game == "best_of_four" else 3


def make_rank_only_request() -> RequestBody:
    ranks = [card[0].replace("T", "10") for card in random.sample(DECK, 6)]
    return {"player1": "".join(ranks[:3]), "player2": "".join(ranks[3:])}


def make_suited_request() -> RequestBody:
    hand_a, hand_b = deal_hands(2)
    return {"a": hand_a, "b": hand_b}


def make_other_notation_request() -> RequestBody:
    """Return a suited comparison with suit symbols or Chinese names, and a list of cards.

    PokerKit cannot parse these notations.
    """
    cards = random.sample(DECK, 6)
    suit_names = random.choice([["♠️", "♥️", "♦️", "♣️"], ["黑桃", "红桃", "方块", "梅花"]])
    hand_a = [suit_names["shdc".index(suit)] + rank.replace("T", "10") for rank, suit in cards[:3]]
    return {"a": " ".join(hand_a), "b": cards[3:], "lang": "zh"}


def make_full_house_request() -> RequestBody:
    cards = random.sample([*range(1, 14)] * 4, random.randint(6, 39))
    return {"cards": cards, "max_sum": random.randint(1, 99)}


def make_showdown_request(seat_count: int = 2) -> RequestBody:
    return {"game": random.choice(BASE_GAMES), "hands": deal_hands(seat_count)}


def make_classic_request(seat_count: int) -> RequestBody:
    """Return a showdown of classic Teen Patti."""
    return {"game": "teen_patti", "hands": deal_hands(seat_count)}


def make_five_seat_request(variant: str) -> RequestBody:
    """Return a showdown of five seats.

    `variant` is a game id, "wild_rank" for Teen Patti with one random wild rank, or "board" for
    Teen Patti with two cards in each hand and three on the board.
    """
    if variant == "wild_rank":
        rules = {"wild_ranks": [random.choice(RANKS)]}
        return make_five_seat_request("teen_patti") | {"rules": rules}
    if variant == "board":
        *hands, first_two_cards, last_two_cards = deal_hands(7, hand_size=2)
        return {
            "game": "teen_patti",
            "hands": hands,
            "rules": {"hand_size": 2, "from_board": 1},
            "board": first_two_cards + last_two_cards[:2],
        }
    return {"game": variant, "hands": deal_hands(5, _get_hand_size(variant))}


def make_mixed_variation_request(**overrides: object) -> RequestBody:
    """Return a showdown of five seats in one of five common Teen Patti variants."""
    variant = random.choice(["teen_patti", "muflis", "wild_rank", "ak47", "best_of_four"])
    return make_five_seat_request(variant) | overrides


def make_random_rules() -> RequestBody:
    """Return one of about a million sets of house rules, so that a cache hit is unlikely."""
    return {
        "a23": random.choice(["none", "lowest", "second", "highest"]),
        "suit_order": "".join(random.sample("SHDC", 4)),
        "lowball": random.random() < 0.5,
        "wild_ranks": random.sample(RANKS, random.randint(1, 12)),
    }


def make_odds_request(opponents: object, game: str | None = None) -> RequestBody:
    (hand,) = deal_hands(1, _get_hand_size(game))
    return {"game": game or random.choice(BASE_GAMES), "hand": hand, "opponents": opponents}


def make_min_hand_opponent() -> RequestBody:
    return {"at_least": random.choice(["pair", "Q 6 4", "A 4 2"])}


def make_constrained_odds_request() -> RequestBody:
    """Return an odds request whose one opponent has a known card or a minimum hand."""
    hero_hand, opponent_hand = deal_hands(2)
    opponent = random.choice([f"{opponent_hand[:2]} ? ?", make_min_hand_opponent()])
    return make_odds_request([opponent]) | {"hand": hero_hand}


def make_chart_request() -> RequestBody:
    """Return a request for the odds of every strength, which covers 407,170,400 deals."""
    return {"game": random.choice(SHARED_DECK_GAMES), "hand": "? ? ?", "breakdown": "strength"}


def make_cli_case(command: str) -> str:
    """Return the input lines of one case for `card-referee COMMAND`."""
    if command == "rank-only":
        return " ".join(make_rank_only_request().values()) + "\n"
    if command == "suited":
        return "\n".join(deal_hands(2)) + "\n"
    cards, max_sum = make_full_house_request().values()
    return f"{len(cards)} {max_sum}\n{' '.join(map(str, cards))}\n"
