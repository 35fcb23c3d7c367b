"""NumPy code that processes many deals at once.

The odds and `card_referee.arrays` share every module but `deals`, which only the latter uses.
"""
