"""A memory measurement that the tests and the benchmark share."""

import tracemalloc

from card_referee import arrays


def measure_array_overhead_bytes(game, seat_count, deal_count):
    """Return the peak memory of `arrays.deal` and `arrays.showdown`, excluding their results."""
    tracemalloc.start()
    hands, _ = arrays.deal(game, deal_count, seat_count, seed=1)
    result = arrays.showdown(game, hands)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak_bytes - hands.nbytes - sum(array.nbytes for array in result)
