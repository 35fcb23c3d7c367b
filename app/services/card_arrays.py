"""Validates a caller's card numbers, which are an array of any integer type or nested sequences."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from operator import index
from typing import Any, TypeGuard

import numpy as np
from numpy.ma import MaskedArray, is_masked

from ..rules.errors import RuleError
from ..rules.vectorized.deals import Deals
from ..rules.vectorized.scores import IntArray

_MAX_NESTING_DEPTH = 8  # A list may contain itself.


class CardArray:
    """Card numbers whose first axis is the deal. Sequences are converted one chunk at a time."""

    def __init__(self, field_name: str, raw_cards: Any) -> None:  # noqa: ANN401
        if isinstance(raw_cards, Deals):
            message = f"Expected an array, got a `Deals` tuple. Pass its `.{field_name}`."
            raise RuleError("invalid_field", message, field_name)
        self._field_name = field_name
        with _convert_exceptions(field_name):
            if isinstance(raw_cards, deque):  # A deque does not support slicing.
                raw_cards = list(raw_cards)
            self._cards = raw_cards if _is_sequence(raw_cards) else np.asanyarray(raw_cards)
            self.shape = _infer_shape(self._cards)

    def validate(self, *axis_names: str) -> None:
        """Require one dimension for each of `axis_names`, and an integer dtype."""
        if len(self.shape) != len(axis_names):
            message = f"Expected shape ({', '.join(axis_names)}), got {self.shape}."
            raise RuleError("invalid_field", message, self._field_name)
        cards = self._cards
        if isinstance(cards, np.ndarray) and cards.size and cards.dtype.kind not in "iu":
            message = f"Expected integers, got {cards.dtype}. `arrays.numbers` converts card names."
            raise RuleError("invalid_field", message, self._field_name)

    def __getitem__(self, deal_slice: slice) -> IntArray:
        """Return a chunk of deals, or raise `RuleError` for its first malformed deal."""
        with _convert_exceptions(self._field_name):
            chunk = self._cards[deal_slice]
        if isinstance(chunk, np.ndarray) and not is_masked(chunk):
            return np.asarray(chunk)
        deal_shape = self.shape[1:]
        array = _convert_to_array(chunk, (len(chunk), *deal_shape))
        if array is None:
            deal_index = next(
                deal_index
                for deal_index, deal in enumerate(chunk, deal_slice.start)
                if _convert_to_array(deal, deal_shape) is None
            )
            message = f"In deal {deal_index}: Expected unmasked integers with shape {deal_shape}."
            raise RuleError("invalid_field", message, self._field_name, deal_index)
        return array


@contextmanager
def _convert_exceptions(field_name: str) -> Iterator[None]:
    """Convert any exception to `RuleError`, because a caller's object can raise any type."""
    try:
        yield
    except Exception as error:
        message = (
            f"Expected an array of card numbers, but conversion raised {type(error).__name__}."
        )
        raise RuleError("invalid_field", message, field_name) from error


def _infer_shape(cards: object) -> tuple[int, ...]:
    """Return the shape of `cards`. For nested sequences, use the first item at each depth."""
    shape: list[int] = []
    while _is_sequence(cards) and len(shape) < _MAX_NESTING_DEPTH:
        shape.append(len(cards))
        cards = cards[0] if cards else None
    return (*shape, *map(index, getattr(cards, "shape", ())))


def _is_sequence(value: object) -> TypeGuard[Sequence[Any]]:
    return isinstance(value, Sequence) and not isinstance(value, (str, bytes, memoryview))


def _convert_to_array(rows: Sequence[Any], shape: tuple[int, ...]) -> IntArray | None:
    """Return `rows` as an array, or `None` unless they are unmasked integers of this `shape`."""
    with suppress(Exception):  # A caller's object can raise any exception.
        items = np.array(rows, dtype=object)  # With an integer dtype, True would become 1.
        item_types = set(map(type, items.flat))
        is_valid = items.shape == shape and all(map(_is_integer_type, item_types))
        if is_valid and not _has_masked_value(rows, len(shape)):
            return items.astype(np.int64)
    return None


def _has_masked_value(rows: Sequence[Any], depth: int) -> bool:
    """Search every nesting level, because NumPy discards the masks of arrays inside a list."""
    level, masked_arrays = [rows], []
    for _ in range(depth - 1):
        level = list(chain.from_iterable(level))
        masked_arrays += [row for row in level if isinstance(row, MaskedArray)]
    return is_masked(rows) or any(map(is_masked, masked_arrays))


def _is_integer_type(item_type: type) -> bool:
    return item_type is int or issubclass(item_type, np.integer)
