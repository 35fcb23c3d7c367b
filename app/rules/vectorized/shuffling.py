"""The shuffle that the sampled odds and `card_referee.arrays` share."""

import numpy as np

from .scores import IntArray

DEAL_CHUNK_SIZE = 4096  # In deals. Changing it changes every seeded result.


def build_decks(card_indices: IntArray, deal_count: int) -> IntArray:
    """Return one column of `card_indices` for each deal."""
    cards = np.repeat(card_indices.astype(np.int8), deal_count)
    return cards.reshape(len(card_indices), deal_count)


def draw_cards(rng: np.random.Generator, decks: IntArray, card_count: int) -> IntArray:
    """Draw `card_count` cards from each column of `decks`, and return one row for each draw.

    This is a partial Fisher-Yates shuffle, which overwrites `decks`.
    """
    deck_size, deal_count = decks.shape
    flat_decks = decks.ravel()  # A flat index is faster than a row and a column index.
    columns = np.arange(deal_count)
    drawn_cards = np.empty((card_count, deal_count), dtype=np.int64)
    for row in range(card_count):
        flat_indices = rng.integers(row, deck_size, deal_count) * deal_count + columns
        drawn_cards[row] = flat_decks[flat_indices]
        flat_decks[flat_indices] = flat_decks[row * deal_count : (row + 1) * deal_count]
    return drawn_cards
