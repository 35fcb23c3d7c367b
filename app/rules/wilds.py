"""Wild substitution: which cards of a hand are wild, and which cards they play as."""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

from .cards import DECK, JOKER, RANKS, SUITS, CardMask, Hand, build_mask, decode_mask, make_hand
from .lookup import LookupKey, LookupTable, Ranks, get_lookup_key, list_lookup_keys
from .ruleset import RuleSet

RANK_MASKS = {rank: build_mask(DECK[rank, suit] for suit in SUITS) for rank in RANKS}


class WildSubstitution:
    """Substitutes wilds under one rule set. `best_suits` lists the suits, best first."""

    def __init__(self, rules: RuleSet, table: LookupTable, best_suits: str) -> None:
        self._rules, self._table, self._best_suits = rules, table, best_suits
        # These cards are wild in every hand.
        self._fixed_wild_mask = build_mask(rules.wild_cards) | _build_rank_mask(rules.wild_ranks)
        if rules.jokers:
            self._fixed_wild_mask |= JOKER.mask

    def substitute_wilds(self, dealt: Hand) -> tuple[Hand, Hand]:
        """Return the three cards that `dealt` plays as, and those of its cards that are wild."""
        wild_mask = self._fixed_wild_mask
        if self._rules.wild_in_hand != "none":
            wild_mask |= self._get_wild_in_hand_mask(dealt)
        dealt_mask = dealt[0].mask | dealt[1].mask | dealt[2].mask
        wild_mask &= dealt_mask
        if not wild_mask:
            return dealt, ()

        natural_mask = dealt_mask & ~wild_mask
        plays_as, usable_mask = _find_best_hand(natural_mask, self._table, self._best_suits)
        retainable_mask = wild_mask & usable_mask
        if retainable_mask and not self._rules.suit_order:
            plays_as = _find_best_hand_retaining_wilds(natural_mask, retainable_mask, self._table)
        return plays_as, tuple([card for card in dealt if card.mask & wild_mask])

    def _get_wild_in_hand_mask(self, dealt: Hand) -> CardMask:
        """Return the mask of the lowest or highest rank that is not already wild in `dealt`."""
        for card in dealt if self._rules.wild_in_hand == "highest" else reversed(dealt):
            if not card.mask & self._fixed_wild_mask:
                return RANK_MASKS[card.rank]
        return 0


class _BestHand(NamedTuple):
    cards: Hand
    usable_mask: CardMask  # All cards of the ranks that occur in any equally strong hand.


@lru_cache(maxsize=16384)
def _find_best_hand(natural_mask: CardMask, table: LookupTable, best_suits: str) -> _BestHand:
    """Return the strongest three cards that include `natural_mask`, in the best suits possible."""
    naturals = decode_mask(natural_mask)
    natural_ranks = tuple([card.rank for card in naturals])
    can_be_suited = len({card.suit for card in naturals}) < 2
    best_key, usable_mask = _find_best_lookup_key(natural_ranks, can_be_suited, table)
    *missing_ranks, is_suited = best_key
    for rank in natural_ranks:
        missing_ranks.remove(rank)
    suits = naturals[0].suit if is_suited and naturals else best_suits

    cards, used_mask = list(naturals), natural_mask
    for rank in missing_ranks:
        for suit in suits:
            card = DECK[rank, suit]
            if not card.mask & used_mask:
                cards.append(card)
                used_mask |= card.mask
                break
    hand = make_hand(cards)
    strength = table.entries[get_lookup_key(hand)].strength
    if missing_ranks and strength < table.entries[best_key].strength:
        # The best suits formed a flush that weakens the hand. Change the lowest wild's suit.
        cards[-1] = DECK[missing_ranks[-1], suits[1]]
        hand = make_hand(cards)
    return _BestHand(hand, usable_mask)


@lru_cache(maxsize=16384)
def _find_best_hand_retaining_wilds(
    natural_mask: CardMask, wild_mask: CardMask, table: LookupTable
) -> Hand:
    """Return the strongest hand in which the most wilds retain their face value.

    This applies only if suits do not break ties.
    """
    best_hand = _find_best_hand(natural_mask, table, SUITS).cards
    best_entry = table.entries[get_lookup_key(best_hand)]
    wilds = decode_mask(wild_mask)
    for retained_count in range(len(wilds), 0, -1):
        for retained_wilds in combinations(wilds, retained_count):
            hand = _find_best_hand(natural_mask | build_mask(retained_wilds), table, SUITS).cards
            if table.entries[get_lookup_key(hand)] is best_entry:
                return hand
    return best_hand


@cache
def _find_best_lookup_key(
    natural_ranks: Ranks, can_be_suited: bool, table: LookupTable
) -> tuple[LookupKey, CardMask]:
    """Return the strongest key that contains `natural_ranks`, and `_BestHand.usable_mask`.

    Among equally strong keys, an unsuited one comes first, which leaves the choice of suits free.
    """
    lookup_keys = list_lookup_keys(natural_ranks, can_be_suited)
    max_strength = max([table.entries[key].strength for key in lookup_keys])
    best_keys = [key for key in lookup_keys if table.entries[key].strength == max_strength]
    return best_keys[0], _build_rank_mask(rank for key in best_keys for rank in key[:3])


def _build_rank_mask(ranks: Iterable[int]) -> CardMask:
    mask = 0
    for rank in ranks:
        mask |= RANK_MASKS[rank]
    return mask
