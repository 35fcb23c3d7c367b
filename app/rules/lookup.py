"""Hand classification, and the lookup table that stores its result for every hand."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement
from operator import attrgetter

from .cards import ACE, ACE_LOW_VALUES, RANKS, Hand
from .ruleset import NUMBER_ORDER, Category, LookupRules

Ranks = tuple[int, ...]
# Three ranks in descending order, and whether all cards have the same suit. There are 741 keys.
LookupKey = tuple[int, int, int, bool]
# The greater tuple wins, also under lowball. sort_key.py names its components.
SortKey = tuple[int, ...]

ACE_TWO_THREE = (ACE, 3, 2)
_ABOVE_ACE = ACE + 1
_A23_TIE_BREAK_VALUES = {
    "lowest": (3, 2, 1),
    "second": ACE_TWO_THREE,
    "highest": (_ABOVE_ACE, 3, 2),
}


def classify_hand(rules: LookupRules, lookup_key: LookupKey) -> tuple[Category, Ranks]:
    """Return the hand's category, and three values that order it within that category."""
    high, middle, low, is_suited = lookup_key
    ranks = high, middle, low
    if rules.order == NUMBER_ORDER:
        digits = [ACE_LOW_VALUES[rank] if ACE_LOW_VALUES[rank] < 10 else 0 for rank in ranks]
        return "number", tuple(sorted(digits, reverse=True))
    if high == low:
        is_top_trips = high == 3 and rules.top_trips == "3"
        return "trips", (_ABOVE_ACE, _ABOVE_ACE, _ABOVE_ACE) if is_top_trips else ranks
    if high == middle or middle == low:
        return "pair", _get_tie_break_ranks(lookup_key)
    straight_values: Ranks | None = ranks if high - low == 2 else None
    if ranks == ACE_TWO_THREE:
        straight_values = _A23_TIE_BREAK_VALUES.get(rules.a23)
    for category in rules.order:
        if category == "straight" and straight_values:
            return category, straight_values
        if category == "straight_flush" and straight_values and is_suited:
            return category, straight_values
        if category == "flush" and is_suited:
            return category, ranks
    return "high_card", ranks


def get_lookup_key(three_cards: Hand) -> LookupKey:
    high, middle, low = three_cards
    is_suited = high.suit == middle.suit == low.suit and high.suit != ""
    return high.rank, middle.rank, low.rank, is_suited


@cache
def list_lookup_keys(required_ranks: Ranks, can_be_suited: bool) -> list[LookupKey]:
    """Return the lookup key of every hand that contains `required_ranks`."""
    lookup_keys = []
    for other_ranks in combinations_with_replacement(RANKS, 3 - len(required_ranks)):
        high, middle, low = sorted(required_ranks + other_ranks, reverse=True)
        lookup_keys.append((high, middle, low, False))
        if can_be_suited and high > middle > low:
            lookup_keys.append((high, middle, low, True))
    return lookup_keys


_ALL_LOOKUP_KEYS = list_lookup_keys((), can_be_suited=True)


@dataclass(frozen=True, slots=True, eq=False)
class LookupEntry:
    """The ranking of a hand, before tie-breaks by wilds and suits."""

    category: Category
    strength: int
    sort_key: SortKey  # The category's index, then the three values from classify_hand.
    ranks: Ranks  # In tie-break order. For the category "number", these are the digits.


# Most entries are equal in many tables. Interning them saves memory.
_intern_entry = cache(LookupEntry)


class LookupTable:
    """The entry for every lookup key. About 600 different tables exist."""

    def __init__(self, rules: LookupRules, entries: dict[LookupKey, LookupEntry]) -> None:
        self.rules, self.entries = rules, entries
        # The entry of strength n is at index n - 1.
        self.sorted_entries = sorted(set(entries.values()), key=attrgetter("strength"))
        self.min_strength_by_category = {
            entry.category: entry.strength for entry in reversed(self.sorted_entries)
        }


@cache
def get_lookup_table(rules: LookupRules) -> LookupTable:
    if rules.lowball:
        high_table = get_lookup_table(rules._replace(lowball=False))
        max_strength = len(high_table.sorted_entries)
        inverted_entries = {
            lookup_key: _invert_entry(entry, max_strength)
            for lookup_key, entry in high_table.entries.items()
        }
        return LookupTable(rules, inverted_entries)

    ascending_categories = rules.order[::-1]
    sort_keys: dict[LookupKey, SortKey] = {}
    classifications: dict[SortKey, tuple[Category, Ranks]] = {}
    for lookup_key in _ALL_LOOKUP_KEYS:
        category, values = classify_hand(rules, lookup_key)
        sort_key = sort_keys[lookup_key] = (ascending_categories.index(category), *values)
        ranks = values if category == "number" else _get_tie_break_ranks(lookup_key)
        classifications[sort_key] = category, ranks
    entries = {}
    for strength, sort_key in enumerate(sorted(classifications), start=1):
        category, ranks = classifications[sort_key]
        entries[sort_key] = _intern_entry(category, strength, sort_key, ranks)
    return LookupTable(
        rules, {lookup_key: entries[sort_key] for lookup_key, sort_key in sort_keys.items()}
    )


def _get_tie_break_ranks(lookup_key: LookupKey) -> Ranks:
    high, middle, low, _ = lookup_key
    return (middle, low, high) if middle == low else (high, middle, low)


@cache
def _invert_entry(entry: LookupEntry, max_strength: int) -> LookupEntry:
    """Return the lowball equivalent of `entry`."""
    sort_key = tuple(-value for value in entry.sort_key)
    return LookupEntry(entry.category, max_strength + 1 - entry.strength, sort_key, entry.ranks)
