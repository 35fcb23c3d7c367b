"""Integer encodings of cards and hands, and the evaluation of every three-card hand as arrays."""

from collections.abc import Iterable, Iterator
from copy import replace
from functools import lru_cache, reduce
from itertools import combinations, permutations, product
from math import comb
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from ..cards import DECK, JOKER, MAX_JOKERS, RANKS, SUITS, UNSEEN, Hand, make_hand
from ..evaluator import Evaluator
from ..ruleset import CATEGORIES, RuleSet

BoolArray = NDArray[np.bool_]
IntArray = NDArray[np.integer[Any]]
# One array for each card of a hand or board. It holds the card's index in each deal, or is
# zero-dimensional if the card is the same in all deals.
CardArrays = list[IntArray]


def contains_card(card_mask: IntArray | int, card_index: IntArray) -> BoolArray:
    return np.asarray(((card_mask >> card_index) & 1) == 1)


def get_deck_mask(rules: RuleSet) -> int:
    """Return the mask that has a bit set for each card index in the deck of `rules`."""
    return (1 << rules.deck_size) - 1


def generate_combinations(item_count: int, size: int) -> IntArray:
    """Return each combination of `size` integers below `item_count` as an ascending column."""
    columns = np.zeros((0, 1), dtype=np.int64)
    for row_count in range(size):
        # In colexicographic order, the combinations of integers below an item are a prefix.
        prefix_lengths = [comb(item, row_count) for item in range(item_count)]
        prefixes = np.hstack([columns[:, :length] for length in prefix_lengths])
        columns = np.vstack([prefixes, np.repeat(np.arange(item_count), prefix_lengths)])
    return columns


# A card index is an index into CARDS. Each joker has its own.
CARDS = np.array([*DECK.values(), *[JOKER] * MAX_JOKERS])
CARD_COUNT = len(CARDS)
# A hand index is a column index into HANDS, whose three rows are card indices.
HANDS = generate_combinations(CARD_COUNT, 3)
HAND_COUNT = HANDS.shape[1]
HAND_MASKS: IntArray = (1 << HANDS).sum(axis=0)
_HAND_INDEX_BY_CARDS = np.zeros((CARD_COUNT,) * 3, dtype=np.int16)
for _card_indices in permutations(HANDS):
    _HAND_INDEX_BY_CARDS[_card_indices] = np.arange(HAND_COUNT)


class _EquivalenceClasses(NamedTuple):
    representatives: IntArray  # One hand index for each class.
    class_by_hand: IntArray  # For each hand index, an index into `representatives`.


def _group_suit_isomorphic_hands() -> _EquivalenceClasses:
    """Group the hands that differ only by a permutation of the suits."""
    ranks, suits = np.divmod(HANDS, len(SUITS))
    shares_suit_with_previous = suits == np.roll(suits, 1, axis=0)
    dimensions = [len(RANKS) + 1] * 3 + [2] * 3  # The jokers count as one more rank.
    class_keys = np.ravel_multi_index((*ranks, *shares_suit_with_previous), dimensions)
    _, first_hands, class_by_hand = np.unique(class_keys, return_index=True, return_inverse=True)
    return _EquivalenceClasses(first_hands, class_by_hand)


_SUIT_ISOMORPHIC_CLASSES = _group_suit_isomorphic_hands()
_SINGLETON_CLASSES = _EquivalenceClasses(np.arange(HAND_COUNT), np.arange(HAND_COUNT))
_ALL_HANDS = slice(None)


def decode_hands(hand_indices: IntArray) -> Iterator[Hand]:
    return map(make_hand, zip(*CARDS[HANDS[:, hand_indices]], strict=True))


def encode_seen_cards(groups: Iterable[Hand]) -> list[list[int]]:
    """Return the indices of the seen cards in each of `groups`, which share one deck."""
    joker_indices = iter(range(len(DECK), CARD_COUNT))
    return [
        [
            next(joker_indices) if card.is_joker else card.index
            for card in group
            if card is not UNSEEN
        ]
        for group in groups
    ]


class Scores:
    """The evaluation of every three-card hand under `rules`, as arrays indexed by hand index.

    A score is a positive integer that orders hands as their sort keys do. `with_235` replaces
    `without_235` in a deal in which a seat holds a 235. A dealer who does not qualify scores 0.
    """

    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        evaluator = Evaluator(replace(rules, jokers=MAX_JOKERS))
        # Under suit-symmetric rules, suit-isomorphic hands have equal scores. Evaluating one hand
        # per equivalence class is several times as fast.
        classes = _SUIT_ISOMORPHIC_CLASSES if rules.is_suit_symmetric else _SINGLETON_CLASSES
        hands = [
            evaluator.evaluate_three_cards(cards) for cards in decode_hands(classes.representatives)
        ]
        sort_keys = sorted({hand.sort_key for hand in hands})
        score_by_key = {sort_key: score for score, sort_key in enumerate(sort_keys, 1)}

        def expand_classes(class_values: list[Any], dtype: type) -> NDArray[Any]:
            return np.array(class_values, dtype)[classes.class_by_hand]

        base_scores = expand_classes([score_by_key[hand.sort_key] for hand in hands], np.int32)
        is_demoted = expand_classes([evaluator.is_demoted_by_235(hand) for hand in hands], bool)
        # The offset puts every hand that is not demoted above every hand that is.
        self.without_235: IntArray = base_scores + len(sort_keys)
        self.with_235: IntArray = np.where(is_demoted, base_scores, self.without_235)
        self.is_235: BoolArray = expand_classes([evaluator.is_235(hand) for hand in hands], bool)
        self.strength: IntArray = expand_classes([hand.entry.strength for hand in hands], np.int16)
        self.wild_count: IntArray = expand_classes([len(hand.wilds) for hand in hands], np.int8)
        category_indices = [
            CATEGORIES.index(entry.category) for entry in evaluator.lookup_table.sorted_entries
        ]
        self.category: IntArray = np.array(category_indices, np.int8)[self.strength - 1]
        self.dealer_qualifies: BoolArray = self.strength >= evaluator.dealer_min_strength
        self._sorted_hands = np.argsort(self.without_235).astype(np.int16)
        self._sort_index_by_hand = np.argsort(self._sorted_hands).astype(np.int16)

    def apply_dealer_qualifier(
        self, scores: IntArray, hand_indices: IntArray | slice = _ALL_HANDS
    ) -> IntArray:
        """Return the `scores` of `hand_indices`, with 0 where the dealer does not qualify."""
        return np.where(self.dealer_qualifies[hand_indices], scores, 0)

    def select_best_hand(self, hand: CardArrays, board: CardArrays) -> IntArray:
        """Return, for each deal, the hand index of the best three cards of `hand` and `board`."""
        from_hand = combinations(hand, 3 - self.rules.from_board)
        from_board = combinations(board, self.rules.from_board)
        candidates = [
            hand_cards + board_cards for hand_cards, board_cards in product(from_hand, from_board)
        ]
        hand_indices = (
            _HAND_INDEX_BY_CARDS.take((first * CARD_COUNT + second) * CARD_COUNT + third)
            for first, second, third in candidates
        )
        if len(candidates) == 1:
            return next(hand_indices)
        best_sort_index = reduce(np.maximum, map(self._sort_index_by_hand.take, hand_indices))
        best_hand: IntArray = self._sorted_hands.take(best_sort_index)
        return best_hand


_build_scores = lru_cache(maxsize=64)(Scores)
# `lru_cache` has no membership test. An entry here disappears when the cache evicts its value.
_cached_scores = WeakValueDictionary[RuleSet, Scores]()


def get_scores(rules: RuleSet) -> Scores:
    # Assign on every call: two threads may each build an instance, and the cache keeps only one.
    _cached_scores[rules] = scores = _build_scores(rules)
    return scores


def has_cached_scores(rules: RuleSet) -> bool:
    return rules in _cached_scores
