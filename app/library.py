"""The Python API.

Each function corresponds to an HTTP endpoint. Its parameters are the fields of the request body,
and its result equals the JSON response.
"""

from collections.abc import Iterable, Mapping
from typing import Literal, TypedDict, Unpack, overload

from .rules.ruleset import TieBreak
from .services import compare
from .services.calls import call_service
from .services.compare import JudgedHand as JudgedHand
from .services.compare import RankOnlyAnswer as RankOnlyAnswer
from .services.compare import SuitedAnswer as SuitedAnswer
from .services.errors import FieldError as FieldError
from .services.errors import InputError as InputError
from .services.full_house import FullHouseAnswer as FullHouseAnswer
from .services.full_house import FullHouseRequest, find_full_house
from .services.games import GameEntry as GameEntry
from .services.games import GameList as GameList
from .services.games import list_games
from .services.house_rules import Rules as Rules
from .services.odds import (
    DEFAULT_SAMPLES,
    CategoryBreakdown,
    OddsRequest,
    StrengthBreakdown,
    calculate_odds,
)
from .services.odds import BreakdownRow as BreakdownRow
from .services.odds import OddsAnswer as OddsAnswer
from .services.results import Reason as Reason
from .services.showdown import (
    DealerDisputeRecord,
    DealerShowdown,
    DisputeRecord,
    ShowdownRequest,
    judge_showdown,
)
from .services.showdown import Seat as Seat
from .services.showdown import ShowdownAnswer as ShowdownAnswer
from .services.showdown import Versus as Versus

# Pickles name the public module. Those from 5.0.0 name services.errors, which must keep the class.
InputError.__module__ = __package__

# One string, or an iterable of strings, integers or objects that have a rank and a suit.
Cards = str | Iterable[object]
RuleOverrides = Mapping[str, object]  # Any subset of the keys of Rules.
Opponents = int | Iterable[Cards | Mapping[str, object]]


def compare_rank_only(player1: Cards, player2: Cards, *, lang: str = "en") -> RankOnlyAnswer:
    """Compare two Zha Jin Hua hands that have ranks but no suits.

    Args:
        player1: Three ranks, such as "KQ3" or [10, "K", "Q"].
        player2: The other hand, from the same deck.
        lang: The language of `reason`: "en", "zh", or a tag such as "zh-CN".

    Returns:
        The winner, both hands and the reason. `code` is 1 if `player1` wins, -1 if `player2`
        wins, and 0 for a draw.

    Raises:
        InputError: An argument is invalid, or the hands hold five cards of one rank.
    """
    request = {"player1": player1, "player2": player2, "lang": lang}
    return call_service(compare.compare_rank_only, compare.RankOnlyRequest, request)


def compare_suited(
    a: Cards, b: Cards, *, tie_break: TieBreak = "ranks_first", lang: str = "en"
) -> SuitedAnswer:
    """Compare two suited hands under the rules of Poker Time 2.

    Args:
        a: Three cards, such as "HQ HK HA" or ["9s", "9h", "9d"].
        b: The other hand, from a separate deck.
        tie_break: How hands of one category are compared. "ranks_first" compares all three
            ranks before any suit. "card_by_card" compares the rank and suit of each card in turn.
        lang: The language of `reason`: "en", "zh", or a tag such as "zh-CN".

    Returns:
        The winner ("a", "b", or `None` for a draw), the verdict, both hands and the reason.

    Raises:
        InputError: An argument is invalid, or a hand has a duplicate card.
    """
    request = {"a": a, "b": b, "tie_break": tie_break, "lang": lang}
    return call_service(compare.compare_suited, compare.SuitedRequest, request)


def full_house(cards: Cards, max_sum: int | None = None) -> FullHouseAnswer:
    """Find the best full house whose card values add up to at most `max_sum`.

    Args:
        cards: Values from 1 to 13, ranks or suited cards. The ace has the highest rank, but its
            value is 1.
        max_sum: The maximum sum of the five values, or `None` for no maximum.

    Returns:
        The values of the triple and the pair, and their sum. If no full house fits, `found` is
        `False`, and the numbers are 0.

    Raises:
        InputError: An argument is invalid, or `cards` could not come from one deck.
    """
    return call_service(find_full_house, FullHouseRequest, {"cards": cards, "max_sum": max_sum})


class _ShowdownOptions(TypedDict, total=False):
    rules: RuleOverrides | None
    board: Cards | None
    challenger: int | None
    lang: str


@overload
def showdown(
    game: str,
    hands: Iterable[Cards],
    *,
    dealer: int,
    explain: Literal[True],
    **options: Unpack[_ShowdownOptions],
) -> DealerDisputeRecord: ...
@overload
def showdown(  # type: ignore[overload-overlap]  # The first overload covers the overlap.
    game: str,
    hands: Iterable[Cards],
    *,
    dealer: int | None = None,
    explain: Literal[True],
    **options: Unpack[_ShowdownOptions],
) -> DisputeRecord: ...
@overload
def showdown(
    game: str,
    hands: Iterable[Cards],
    *,
    dealer: int,
    explain: bool = False,
    **options: Unpack[_ShowdownOptions],
) -> DealerShowdown: ...
@overload
def showdown(
    game: str,
    hands: Iterable[Cards],
    *,
    dealer: int | None = None,
    explain: bool = False,
    **options: Unpack[_ShowdownOptions],
) -> ShowdownAnswer: ...
def showdown(
    game: str,
    hands: Iterable[Cards],
    *,
    rules: RuleOverrides | None = None,
    board: Cards | None = None,
    challenger: int | None = None,
    dealer: int | None = None,
    lang: str = "en",
    explain: bool = False,
) -> ShowdownAnswer:
    """Compare from 1 to 17 hands under the rules of a game.

    Args:
        game: The id of a game in `games()`, such as "teen_patti".
        hands: The hand of each seat, such as ["Ks Kh 7d", "2c 9c Jc"].
        rules: House rules, which override the game's settings. See `Rules`.
        board: The community cards, if the rules have `from_board`.
        challenger: The index of the seat that asked for the showdown. That seat loses ties.
        dealer: The index of the dealer's seat. The dealer is placed last if the hand is weaker
            than the setting `dealer_qualifies_with`.
        lang: The language of reasons and hand names: "en", "zh", or a tag such as "zh-CN".
        explain: Whether to add a reason for each seat, and the fields that reproduce the result.

    Returns:
        The winning seats, the reason, and the name, category, strength and place of each hand.

    Raises:
        InputError: An argument is invalid, two settings conflict, or the cards could not have
            been dealt under the rules.
    """
    request = {
        "game": game,
        "hands": hands,
        "rules": rules,
        "board": board,
        "challenger": challenger,
        "dealer": dealer,
        "lang": lang,
        "explain": explain,
    }
    return call_service(judge_showdown, ShowdownRequest, request)


class _OddsOptions(TypedDict, total=False):
    rules: RuleOverrides | None
    board: Cards | None
    dead: Cards | None
    samples: int
    seed: int | None


@overload
def odds(
    game: str,
    hand: Cards,
    opponents: Opponents = 1,
    *,
    breakdown: Literal["strength"],
    **options: Unpack[_OddsOptions],
) -> StrengthBreakdown: ...
@overload
def odds(
    game: str,
    hand: Cards,
    opponents: Opponents = 1,
    *,
    breakdown: Literal["category"],
    **options: Unpack[_OddsOptions],
) -> CategoryBreakdown: ...
@overload
def odds(
    game: str,
    hand: Cards,
    opponents: Opponents = 1,
    *,
    breakdown: Literal["category", "strength"] | None = None,
    **options: Unpack[_OddsOptions],
) -> OddsAnswer: ...
def odds(
    game: str,
    hand: Cards,
    opponents: Opponents = 1,
    *,
    rules: RuleOverrides | None = None,
    board: Cards | None = None,
    dead: Cards | None = None,
    breakdown: Literal["category", "strength"] | None = None,
    samples: int = DEFAULT_SAMPLES,
    seed: int | None = None,
) -> OddsAnswer:
    """Calculate the probability that a hand wins.

    The result is exact if that is affordable, and is otherwise estimated by sampling.

    Args:
        game: The id of a game in `games()`, such as "teen_patti".
        hand: The hand, with "?" for each unseen card, such as "As Ks ?".
        opponents: The number of unknown opponents, or a list of opponents. Each is a hand, or a
            mapping with any of the keys `hand`, `at_least` and `dealer`.
        rules: House rules, which override the game's settings. See `Rules`.
        board: The community cards, with "?" for each unseen card.
        dead: Cards that are known to be neither in the deck nor in a hand.
        breakdown: If set, the result has a row for each category or each strength of `hand`.
        samples: The number of deals to sample, if the result is not exact.
        seed: The random seed. With the same arguments, the `seed` of a result reproduces it.

    Returns:
        The numbers of deals won, tied and lost, the probabilities, and the equity with its
        standard error.

    Raises:
        InputError: An argument is invalid, no deal satisfies `at_least`, or sampling would
            exceed the cost limit.
    """
    request = {
        "game": game,
        "hand": hand,
        "opponents": opponents,
        "rules": rules,
        "board": board,
        "dead": dead,
        "breakdown": breakdown,
        "samples": samples,
        "seed": seed,
    }
    return call_service(calculate_odds, OddsRequest, request)


def games() -> GameList:
    """List the supported games.

    Returns:
        The id, the name and all settings of each game.
    """
    return list_games()
