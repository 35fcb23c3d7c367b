"""Generate and evaluate millions of deals at once, as NumPy arrays of card numbers.

This module is for simulation. Its shuffle is not cryptographically secure, so do not use it for
real-money games. Every returned array has dtype `int32`.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .library import Cards, RuleOverrides
from .rules.ruleset import CATEGORIES
from .rules.vectorized import scores
from .rules.vectorized.deals import Deals, Showdowns
from .services import simulation
from .services.calls import call_service

__all__ = ["CARDS", "CATEGORIES", "Deals", "Showdowns", "deal", "numbers", "showdown"]

# Pickles name this module. Those from 5.0.0 name vectorized.deals, which must keep the classes.
Deals.__module__ = Showdowns.__module__ = __name__

CARDS: tuple[str, ...] = tuple(card.name for card in scores.CARDS)
"""Card names, indexed by card number: SA, HA, DA, CA, SK, ..., C2, JOKER, JOKER."""


def numbers(cards: Cards) -> NDArray[np.int32]:
    """Convert cards to card numbers, which are indices into `CARDS`.

    Args:
        cards: Cards with suits, in any supported notation.

    Returns:
        A one-dimensional array in the order of `cards`. The first joker is 52, and the second 53.

    Raises:
        InputError: A card cannot be parsed, or there are more than two jokers.
    """
    return call_service(simulation.encode_cards, simulation.NumbersRequest, {"cards": cards})


def deal(
    game: str,
    deals: int,
    seats: int = 2,
    *,
    rules: RuleOverrides | None = None,
    board: int = 0,
    seed: int | simulation.NumpySeed | None = None,
) -> Deals:
    """Generate uniformly random deals.

    Args:
        game: A game id from `games()`.
        deals: The number of deals.
        seats: The number of hands in each deal, from 1 to 17.
        rules: Settings that override the game's defaults.
        board: The number of board cards in each deal. It requires the `from_board` setting.
        seed: An integer from 0 to 2**64 - 1 that makes the result reproducible, under the same
            versions of this package and NumPy. It can also be a NumPy `SeedSequence`, or a
            `Generator` or `BitGenerator`, which the call advances. By default, each call gives
            different deals.

    Returns:
        The card numbers of the hands and the boards.

    Raises:
        InputError: An argument is invalid, the deck has too few cards, or the result would exceed
            8 GiB or the available memory.
    """
    request = {
        "game": game,
        "deals": deals,
        "seats": seats,
        "rules": rules,
        "board": board,
        "seed": seed,
    }
    return call_service(simulation.generate_deals, simulation.DealRequest, request)


def showdown(
    game: str,
    hands: ArrayLike,
    *,
    rules: RuleOverrides | None = None,
    board: ArrayLike | None = None,
    challenger: int | None = None,
    dealer: int | None = None,
) -> Showdowns:
    """Rank the hands of each deal, with the same results as `card_referee.showdown`.

    Args:
        game: A game id from `games()`.
        hands: Card numbers with shape (deals, seats, hand size), as an array of any integer type
            or as nested sequences.
        rules: Settings that override the game's defaults.
        board: Card numbers with shape (deals, board size). It requires the `from_board` setting.
        challenger: The index of the seat that loses ties.
        dealer: The index of the seat that is placed last if its hand is below
            `dealer_qualifies_with`.

    Returns:
        The place, the strength and the category of each seat in each deal.

    Raises:
        InputError: An argument is invalid, or the result would exceed 8 GiB or the available
            memory. For invalid cards, the error gives the index of the first invalid deal.
    """
    request = {
        "game": game,
        "hands": hands,
        "rules": rules,
        "board": board,
        "challenger": challenger,
        "dealer": dealer,
    }
    return call_service(simulation.evaluate_showdowns, simulation.ShowdownsRequest, request)
