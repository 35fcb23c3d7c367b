"""Draws docs/odds.png from simulated deals of Three Card Poker."""

import numpy as np
from matplotlib.figure import Figure

from card_referee import arrays, odds, showdown

GAME = "three_card_poker"
CHUNK_COUNT = 40
DEALS_PER_CHUNK = 5_000_000
HANDS_BY_TICK_LABEL = {
    "5 3 2": "5s3h2d",
    "Q 6 4": "Qs6h4d",
    "A 4 2": "As4h2d",
    "2 2 3": "2s2h3d",
    "flush": "5s3s2s",
}


def compute_percentiles() -> np.ndarray:
    """Return the percentage of hands that are weaker than each strength, weakest first."""
    rows = odds(GAME, "? ? ?", 0, breakdown="strength")["breakdown"]
    hand_counts = np.array([row["deals"] for row in reversed(rows)])
    return 100 * (hand_counts.cumsum() - hand_counts) / hand_counts.sum()


def simulate_win_rates(seat_count: int, strength_count: int) -> np.ndarray:
    """Return the percentage of outright wins for each strength, weakest first, over all seats."""
    hand_counts, win_counts = np.zeros((2, strength_count))
    for seed in range(CHUNK_COUNT):
        hands, _ = arrays.deal(GAME, DEALS_PER_CHUNK, seat_count, seed=seed)
        place, strength, _ = arrays.showdown(GAME, hands)
        is_first = place == 1
        is_sole_winner = is_first & (is_first.sum(axis=1, keepdims=True) == 1)
        hand_counts += np.bincount(strength.ravel() - 1, minlength=strength_count)
        win_counts += np.bincount(strength[is_sole_winner] - 1, minlength=strength_count)
    return 100 * win_counts / hand_counts


def main() -> None:
    percentiles = compute_percentiles()
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    for seat_count in (2, 4, 6):
        win_rates = simulate_win_rates(seat_count, len(percentiles))
        axes.plot(percentiles, win_rates, label=f"{seat_count} seats")
    tick_strengths = [
        showdown(GAME, [hand])["hands"][0]["strength"] for hand in HANDS_BY_TICK_LABEL.values()
    ]
    tick_positions = [percentiles[strength - 1] for strength in tick_strengths]
    axes.set_xticks(tick_positions, list(HANDS_BY_TICK_LABEL))
    axes.set(xlabel="hand, spaced by how often it is dealt", ylabel="deals won alone (%)")
    axes.set(title="Three Card Poker: win rate by hand", xlim=(0, 100), ylim=(0, 100))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig("docs/odds.png", dpi=100)


if __name__ == "__main__":
    main()
