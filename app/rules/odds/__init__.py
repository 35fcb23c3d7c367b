"""The probability that a hand wins, given the cards that have been seen.

The hero is the seat whose odds are calculated, and has seat index 0. There are three methods:

- `counting` counts deals by inclusion-exclusion, if at most two seats have unseen cards.
- `enumeration` evaluates every deal, if only one hand or the board has unseen cards.
- `sampling` evaluates random deals.

`query` does not import NumPy, so that the services can import it without that start-up cost.
"""
