"""The sort keys of hands and seats, and the name of each of their components.

A seat's key has these components, in order. Those that the rules do not use are omitted.

    unqualified_dealer, special_235   False if that rule demotes the seat
    category                          from the lookup entry
    rank (three)                      from the lookup entry
    wilds                             the negated number of wilds
    suit (three)                      higher for a better suit
    challenger                        False for the challenger

A hand's key is the part from `category` to `suit`. Sorting the seats' keys gives their places,
and the first component in which two keys differ is the reason for the result.
"""

from collections.abc import Collection, Iterable, Mapping
from operator import attrgetter, itemgetter
from typing import Literal, NamedTuple

from .cards import SUITS, Hand, sort_for_tie_break
from .lookup import LookupEntry, SortKey
from .ruleset import RuleSet

# A rule that places a seat below all other seats, regardless of its hand.
DemotionRule = Literal["unqualified_dealer", "special_235"]
ReasonKind = Literal[DemotionRule, "tie", "challenger", "category", "rank", "wilds", "suit"]
type Demotions = Mapping[DemotionRule, Collection[int]]  # The seat indices that each rule demotes.


class KeyComponent(NamedTuple):
    kind: ReasonKind
    card_index: int = 0  # For a rank or a suit, the card's index in tie-break order.


TIE = KeyComponent("tie")  # No component differs.
_CHALLENGER = KeyComponent("challenger")
_ENTRY_COMPONENTS = [KeyComponent("category"), *(KeyComponent("rank", i) for i in range(3))]
_SUIT_COMPONENTS = [KeyComponent("suit", i) for i in range(3)]


class SortKeyBuilder:
    """Builds the sort keys of hands under one rule set."""

    def __init__(self, rules: RuleSet) -> None:
        self._compares_wilds = rules.has_wilds and rules.fewer_wilds_win
        self._compares_suits = rules.suit_order is not None
        # Without tie-breaks, a hand's key is that of its lookup entry.
        self.has_tie_breaks = self._compares_wilds or self._compares_suits

        self.best_suits = rules.suit_order or SUITS  # Best first.
        if rules.lowball and rules.suit_order:
            self.best_suits = self.best_suits[::-1]
        self._suit_values = {suit: -index for index, suit in enumerate(self.best_suits)}

        components = list(_ENTRY_COMPONENTS)
        if self._compares_wilds:
            components.append(KeyComponent("wilds"))
        if self._compares_suits:
            components += _SUIT_COMPONENTS
        self._reorder_key = None
        if rules.tie_break == "card_by_card":  # Each card's suit follows its rank.
            reordered = sorted(components, key=attrgetter("card_index"))
            self._reorder_key = itemgetter(*map(components.index, reordered))
            components = reordered
        self._components = [*components, _CHALLENGER]

    def build_hand_key(self, entry: LookupEntry, three_cards: Hand, wild_count: int) -> SortKey:
        sort_key = entry.sort_key
        if self._compares_wilds:
            sort_key += (-wild_count,)
        if self._compares_suits:
            first, second, third = sort_for_tie_break(three_cards)
            values = self._suit_values
            sort_key += (values[first.suit], values[second.suit], values[third.suit])
        return self._reorder_key(sort_key) if self._reorder_key else sort_key

    def find_difference(
        self, key: SortKey, other_key: SortKey, demotions: Demotions
    ) -> KeyComponent:
        """Return the first component in which two keys from `build_seat_keys` differ, or `TIE`."""
        components = self._components
        if demotions:
            components = [*map(KeyComponent, demotions), *components]
        for index, value in enumerate(key):
            if value != other_key[index]:
                return components[index]
        return TIE


def build_seat_keys(
    hand_keys: Iterable[SortKey], demotions: Demotions, challenger: int | None
) -> list[SortKey]:
    """Add the components for `demotions` and `challenger` to the key of each seat's hand."""
    seat_keys = []
    for seat_index, sort_key in enumerate(hand_keys):
        if demotions:
            sort_key = (*[seat_index not in seats for seats in demotions.values()], *sort_key)
        if challenger is not None:
            sort_key = (*sort_key, seat_index != challenger)
        seat_keys.append(sort_key)
    return seat_keys
