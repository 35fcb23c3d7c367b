"""Hand evaluation: the best three cards of a hand, and their sort key."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations, product

from .cards import ACE, RANKS, SUITS, Hand, build_mask, make_hand
from .errors import quote_value
from .lookup import LookupEntry, LookupKey, SortKey, get_lookup_key, get_lookup_table
from .ruleset import MinHand, RuleSet, SettingConflictError
from .sort_key import SortKeyBuilder
from .variants import get_variants_by_lookup_key
from .wilds import WildSubstitution

_TRIPS_RANKS_DEMOTED_BY_235 = {"off": (), "beats_trips": RANKS, "beats_aces": (ACE,)}


@dataclass(slots=True)
class EvaluatedHand:
    dealt: Hand  # The three cards that play, before wild substitution.
    plays_as: Hand  # The same cards, after wild substitution.
    wilds: Hand  # The cards of `dealt` that are wild.
    lookup_key: LookupKey
    entry: LookupEntry
    sort_key: SortKey


def _get_preference_key(hand: EvaluatedHand) -> tuple[SortKey, int, int]:
    """Among equal hands, prefer fewer wilds, and then more wilds that retain their face value."""
    retained_mask = build_mask(hand.wilds) & build_mask(hand.plays_as) if hand.wilds else 0
    return hand.sort_key, -len(hand.wilds), retained_mask.bit_count()


class Evaluator:
    """Evaluates hands under one rule set."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self.lookup_table = get_lookup_table(rules.lookup_rules)
        self.variants = get_variants_by_lookup_key(self.lookup_table.rules)
        self.key_builder = SortKeyBuilder(rules)
        self.best_suits = self.key_builder.best_suits
        self.plays_as_dealt = rules.plays_as_dealt
        self._display_suits = rules.suit_order or SUITS
        self._wild_substitution = (
            WildSubstitution(rules, self.lookup_table, self.best_suits) if rules.has_wilds else None
        )

        dealer_min_strength = self.get_min_strength(rules.dealer_qualifies_with)
        if dealer_min_strength is None:
            message = (
                f"`dealer_qualifies_with` is {quote_value(rules.dealer_qualifies_with)},"
                " but no hand has that category under this `order`."
            )
            raise SettingConflictError(message, "dealer_qualifies_with", "order")
        self.dealer_min_strength = dealer_min_strength
        self.dealer_min_entry = self.lookup_table.sorted_entries[dealer_min_strength - 1]

    def list_combinations(self, hand: Hand, board: Hand) -> Iterable[Hand]:
        """Return each combination of three cards that `hand` may play with `board`."""
        own_combinations = combinations(hand, 3 - self.rules.from_board)
        if not board:
            return own_combinations
        board_combinations = combinations(board, self.rules.from_board)
        return [
            make_hand(own_cards + board_cards)
            for own_cards, board_cards in product(own_combinations, board_combinations)
        ]

    def evaluate_hand(self, hand: Hand, board: Hand = ()) -> EvaluatedHand:
        """Evaluate the best combination of three cards."""
        candidates = self.list_combinations(hand, board)
        if self._wild_substitution or self.key_builder.has_tie_breaks:
            return max(map(self.evaluate_three_cards, candidates), key=_get_preference_key)
        # Shortcut, which gains 10%: the strength alone selects the best combination.
        entries = self.lookup_table.entries
        best = max(candidates, key=lambda cards: entries[get_lookup_key(cards)].strength)
        return self.evaluate_three_cards(best)

    def evaluate_three_cards(self, dealt: Hand) -> EvaluatedHand:
        wilds: Hand = ()
        plays_as = dealt
        if self._wild_substitution:
            plays_as, wilds = self._wild_substitution.substitute_wilds(dealt)
        lookup_key = get_lookup_key(plays_as)
        entry = self.lookup_table.entries[lookup_key]
        sort_key = entry.sort_key
        if self.key_builder.has_tie_breaks:
            high, middle, low, _ = lookup_key
            # Only cards of equal rank can change order. Skipping the sort otherwise gains 8%.
            if middle in (high, low):
                plays_as = self.sort_for_display(plays_as)
            sort_key = self.key_builder.build_hand_key(entry, plays_as, len(wilds))
        return EvaluatedHand(dealt, plays_as, wilds, lookup_key, entry, sort_key)

    def sort_for_display(self, cards: Hand) -> Hand:
        """Return `cards` with equal ranks sorted by the rules' `suit_order`."""
        suits = self._display_suits
        if suits == SUITS:
            return cards
        return tuple(sorted(cards, key=lambda card: (-card.rank, suits.find(card.suit))))

    @staticmethod
    def is_235(hand: EvaluatedHand) -> bool:
        return hand.lookup_key == (5, 3, 2, False) and not hand.wilds

    def is_demoted_by_235(self, hand: EvaluatedHand) -> bool:
        """Return whether `hand` is demoted when another seat holds a 235."""
        demoted_ranks = _TRIPS_RANKS_DEMOTED_BY_235[self.rules.special_235]
        return hand.entry.category == "trips" and hand.plays_as[0].rank in demoted_ranks

    def get_min_strength(self, min_hand: MinHand | None) -> int | None:
        """Return the lowest strength that satisfies `min_hand`.

        The result is `None` if `min_hand` is a category that no hand has under these rules.
        """
        if min_hand is None:
            return 1
        if isinstance(min_hand, str):
            return self.lookup_table.min_strength_by_category.get(min_hand)
        return self.lookup_table.entries[get_lookup_key(make_hand(min_hand))].strength
