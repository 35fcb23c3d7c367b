"""The `game` and `rules` fields of a request, and their conversion to an evaluator."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypedDict, cast

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    StrictBool,
    TypeAdapter,
    with_config,
)
from pydantic_core import from_json

from ..rules import ruleset
from ..rules.cards import MAX_JOKERS, RANK_NAMES, Card, make_hand
from ..rules.errors import RuleError
from ..rules.evaluator import Evaluator
from ..rules.games import GAMES, get_house_rules_evaluator
from ..rules.notation import RANK_ONLY_PARSER, SUITED_PARSER
from ..rules.notation.min_hand import format_min_hand, parse_min_hand
from .request_model import REQUEST_CONFIG, validate_object
from .results import get_card_names
from .schemas import Category, WrittenHand
from .validators import (
    NULL_AS_OMITTED,
    add_error_hint,
    constrain_integer,
    parse_with,
    validate_not_set,
)

if TYPE_CHECKING:
    GameId = str
else:
    type GameId = Literal[*GAMES]

_MIN_HAND_SCHEMA = parse_with(parse_min_hand, WrittenHand, format_min_hand)
MinHandField = Annotated[ruleset.MinHand, _MIN_HAND_SCHEMA]


_parse_wild_ranks = add_error_hint(
    lambda raw_cards: frozenset([card.rank for card in RANK_ONLY_PARSER.parse_cards(raw_cards)]),
    "For single cards, use `wild_cards`. For a hand's lowest or highest rank, use `wild_in_hand`.",
    RuleError,
)
_parse_wild_cards = add_error_hint(
    lambda raw_cards: frozenset(SUITED_PARSER.parse_cards(raw_cards)),
    "For all cards of a rank, use `wild_ranks`.",
)


def _serialize_ranks(ranks: Iterable[int]) -> list[str]:
    return [RANK_NAMES[rank] for rank in sorted(ranks, reverse=True)]


def _serialize_cards(cards: Iterable[Card]) -> list[str]:
    return get_card_names(make_hand(cards))


def _coerce_three_to_string(rank: object) -> object:
    return "3" if isinstance(rank, int | float) and rank == 3 else rank


@with_config(REQUEST_CONFIG)
class Rules(TypedDict, total=False):
    """The settings of a game. In a request, each setting overrides the game's default."""

    order: Annotated[
        list[Category],
        Field(max_length=len(ruleset.CATEGORIES)),
        AfterValidator(ruleset.validate_order),
        BeforeValidator(validate_not_set),
        PlainSerializer(list, return_type=list[Category]),
        NULL_AS_OMITTED,
    ]
    """The list of categories, from the strongest to the weakest. You choose the positions of
    `trips`, `straight_flush`, `flush` and `straight`, and may omit `straight_flush` and `flush`.
    The list must end with `pair`, `high_card`. `["number"]` instead selects the game 999, in which
    each card is a digit, and the three digits closest to 999 win. The ace is 1, 2 to 9 have their
    face value, and 10, J, Q and K are 0. Null means the game's default.
    """
    a23: ruleset.A23
    """The position of A-2-3 among the straights. `second` is between A-K-Q and K-Q-J. With `none`,
    A-2-3 is not a straight.
    """
    top_trips: Annotated[ruleset.TopTrips, BeforeValidator(_coerce_three_to_string)]
    """Which trips are the best. With `A`, A-A-A is the best. With `3`, 3-3-3 beats A-A-A."""
    special_235: ruleset.Special235
    """Whether a 2-3-5 beats trips. The 2-3-5 must have no wilds, and at least two different suits.
    If a seat has such a hand, `beats_trips` places all trips below the other hands, and
    `beats_aces` does so only for A-A-A. A dealer who does not qualify is placed lower still. With
    `off`, 2-3-5 is an ordinary hand.
    """
    suit_order: Annotated[str, AfterValidator(ruleset.parse_suit_order)] | None
    """The four suits, from the strongest to the weakest, such as `SHDC`. If two hands have equal
    ranks, their suits are compared card by card. The comparison starts with the pair, or else with
    the highest card (the ace in A-2-3). Null does not mean the game's default: it means that suits
    are not compared, so such hands tie.
    """
    deck: ruleset.Deck
    """Whether all seats share one deck, or each has its own."""
    lowball: StrictBool
    """Whether the lowest hand wins, as in Muflis. This also reverses `suit_order`."""
    jokers: Annotated[int, constrain_integer(ge=0, le=MAX_JOKERS)]
    """The number of jokers in the deck. Jokers are wild, and are written as `JOKER`."""
    wild_ranks: Annotated[
        list[str], parse_with(_parse_wild_ranks, list[str], _serialize_ranks), NULL_AS_OMITTED
    ]
    """The wild ranks, such as `["A", "K", "4", "7"]`. Null means the game's default, and `[]` means
    no wild ranks.
    """
    hand_size: Annotated[int, constrain_integer(ge=1, le=ruleset.MAX_HAND_SIZE)]
    """The number of cards that each seat is dealt, without the board. Exactly three cards play, so
    a seat with more cards uses its best ones.
    """
    from_board: Annotated[int, constrain_integer(ge=0, le=ruleset.MAX_FROM_BOARD)]
    """How many of the three cards that play must come from `board`. The others come from the
    seat's hand. With 0, the game has no board.
    """
    wild_cards: Annotated[
        list[str], parse_with(_parse_wild_cards, list[str], _serialize_cards), NULL_AS_OMITTED
    ]
    """Individual wild cards, such as `["Ad", "Jc", "9d"]`. Null means the game's default."""
    wild_in_hand: ruleset.WildInHand
    """With `lowest`, the lowest card of each hand is wild, and so is any other card of that rank in
    the hand. `highest` does the same for the highest card. Cards that another setting makes wild
    are not considered.
    """
    fewer_wilds_win: StrictBool
    """Whether the hand with fewer wilds wins between hands of equal strength."""
    dealer_qualifies_with: Annotated[str, _MIN_HAND_SCHEMA] | None
    """The dealer's minimum hand: a category, or three cards such as `Q 3 2`. A dealer with a weaker
    hand is placed last. Null means that there is no minimum.
    """


HouseRules = Annotated[Rules, BeforeValidator(validate_object)] | None


def get_evaluator(game: GameId, house_rules: HouseRules) -> Evaluator:
    if not house_rules:
        return GAMES[game].evaluator
    # The validators above have converted each setting to the type of its RuleSet field.
    return get_house_rules_evaluator(GAMES[game], **cast(dict[str, Any], house_rules))


RULES_ADAPTER = TypeAdapter(Rules)


def serialize_rules(evaluator: Evaluator) -> Rules:
    """Return all settings of `evaluator` as a new object, which the caller may modify."""
    rules: Rules = from_json(_dump_rules_json(evaluator))
    return rules


@lru_cache(maxsize=512)  # This cache makes a showdown with `explain` 12% faster.
def _dump_rules_json(evaluator: Evaluator) -> bytes:
    settings = {name: getattr(evaluator.rules, name) for name in Rules.__annotations__}
    return RULES_ADAPTER.dump_json(cast(Rules, settings))
