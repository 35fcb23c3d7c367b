"""The settings that define a three-card game."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import permutations
from typing import Literal, NamedTuple, get_args

from .cards import DECK, SUITS, Card, Hand
from .errors import RuleError, quote_value

Category = Literal["trips", "straight_flush", "flush", "straight", "pair", "high_card", "number"]
A23 = Literal["none", "lowest", "second", "highest"]
TopTrips = Literal["A", "3"]
Special235 = Literal["off", "beats_trips", "beats_aces"]
Deck = Literal["shared", "per_player"]
TieBreak = Literal["ranks_first", "card_by_card"]
WildInHand = Literal["none", "lowest", "highest"]
# A minimum hand is the weakest hand of a category, or three cards evaluated without wilds.
MinHand = Category | Hand

CATEGORIES: tuple[Category, ...] = get_args(Category)
NUMBER_ORDER: tuple[Category, ...] = ("number",)  # The `order` of the game Closest to 999.
FLUSH_CATEGORIES: tuple[Category, ...] = ("flush", "straight_flush")
MAX_HAND_SIZE = 5
MAX_FROM_BOARD = 2
MAX_BOARD_SIZE = 5

_SUIT_ORDERS = ["".join(suits) for suits in permutations(SUITS)]


class SettingConflictError(RuleError):
    """Two settings are incompatible. `setting_names` lists them."""

    def __init__(self, message: str, *setting_names: str) -> None:
        super().__init__("invalid_field", message, "rules", setting_names[0])
        self.setting_names = setting_names


class LookupRules(NamedTuple):
    """The settings of a `RuleSet` that determine its lookup table."""

    order: tuple[Category, ...]
    a23: A23
    top_trips: TopTrips
    lowball: bool


# Each field of RuleSet must be in exactly one of these sets, which a test enforces. A setting is
# suit-dependent if a truthy value makes one suit differ from another.
SUIT_DEPENDENT_SETTINGS = frozenset({"suit_order", "wild_cards"})
SUIT_SYMMETRIC_SETTINGS = frozenset(
    {
        "order",
        "a23",
        "top_trips",
        "special_235",
        "deck",
        "lowball",
        "jokers",
        "wild_ranks",
        "hand_size",
        "from_board",
        "wild_in_hand",
        "fewer_wilds_win",
        "dealer_qualifies_with",
        "tie_break",
    }
)


@dataclass(frozen=True, slots=True)
class RuleSet:
    """All settings of a game.

    The default of a new setting must preserve the previous behaviour, because stored dispute
    records do not contain that setting.
    """

    order: tuple[Category, ...]  # Strongest first.
    a23: A23
    top_trips: TopTrips = "A"
    special_235: Special235 = "off"
    suit_order: str | None = None  # Strongest first.
    deck: Deck = "shared"
    lowball: bool = False
    jokers: int = 0
    wild_ranks: frozenset[int] = frozenset()
    hand_size: int = 3
    from_board: int = 0
    wild_cards: frozenset[Card] = frozenset()
    wild_in_hand: WildInHand = "none"
    fewer_wilds_win: bool = False
    dealer_qualifies_with: MinHand | None = None
    tie_break: TieBreak = "ranks_first"

    @property
    def is_suit_symmetric(self) -> bool:
        """Whether every hand keeps its sort key when the four suits are permuted."""
        return not any(getattr(self, name) for name in SUIT_DEPENDENT_SETTINGS)

    @property
    def has_wilds(self) -> bool:
        has_fixed_wilds = bool(self.jokers or self.wild_ranks or self.wild_cards)
        return has_fixed_wilds or self.wild_in_hand != "none"

    @property
    def lookup_rules(self) -> LookupRules:
        return LookupRules(*[getattr(self, name) for name in LookupRules._fields])

    @property
    def plays_as_dealt(self) -> bool:
        """Whether each seat is dealt exactly three cards, and there is no board."""
        return self.hand_size == 3 and not self.from_board

    @property
    def deck_size(self) -> int:
        return len(DECK) + self.jokers

    def __post_init__(self) -> None:
        """Raise `SettingConflictError` for incompatible settings.

        The request schema validates each setting separately.
        """
        if self.wild_in_hand != "none" and not self.plays_as_dealt:
            raise self._make_hand_size_conflict("wild_in_hand", disabled_value="none")
        if self.special_235 != "off" and not self.plays_as_dealt:
            raise self._make_hand_size_conflict("special_235", disabled_value="off")
        if self.order == NUMBER_ORDER and self.suit_order:
            message = (
                '`suit_order` conflicts with the `order` ["number"]. Set `suit_order` to null.'
            )
            raise SettingConflictError(message, "suit_order", "order")
        if self.from_board and self.deck == "per_player":
            message = '`from_board` conflicts with the `deck` "per_player". Set `deck` to "shared".'
            raise SettingConflictError(message, "deck", "from_board")
        if self.hand_size + self.from_board < 3:
            message = (
                "Expected `hand_size` + `from_board` to be at least 3,"
                f" got {self.hand_size} + {self.from_board}."
            )
            raise SettingConflictError(message, "hand_size", "from_board")

    def _make_hand_size_conflict(self, setting: str, disabled_value: str) -> SettingConflictError:
        other_setting = "from_board" if self.from_board else "hand_size"
        message = (
            f"`{setting}` requires three cards and no board, but `{other_setting}` is"
            f' {getattr(self, other_setting)}. Set `{setting}` to "{disabled_value}".'
        )
        return SettingConflictError(message, setting, other_setting)


def validate_order(order: Collection[Category]) -> tuple[Category, ...]:
    """Return the `order` setting as a tuple, or raise `RuleError` if it is invalid."""
    order = tuple(order)
    if order == NUMBER_ORDER:
        return order
    if "number" in order:
        message = 'Expected "number" to be the only category'
    elif len(set(order)) < len(order):
        message = "Expected each category at most once"
    elif order[-2:] != ("pair", "high_card"):
        message = 'Expected "pair" and "high_card" as the last two categories'
    elif "trips" not in order or "straight" not in order:
        message = 'Expected "trips" and "straight" among the categories'
    else:
        return order
    raise RuleError("invalid_field", f"{message}, got [{', '.join(order)}].")


def parse_suit_order(text: str) -> str:
    """Return the `suit_order` setting in upper case, or raise `RuleError` if it is invalid."""
    if not text.isascii() or text.upper() not in _SUIT_ORDERS:
        message = f"Expected S, H, D and C once each, strongest first, got {quote_value(text)}."
        raise RuleError("invalid_field", message)
    return text.upper()
