"""The pure rules core: it parses cards, evaluates hands and ranks them at a showdown.

Terms of the card games:

seat      A player's position at the table: an index into the list of hands.
board     Community cards, which every seat may use.
category  The type of a hand, such as trips (three of a kind), straight or pair.
strength  The position of a hand in a game's ranking, from 1 (worst) up, before tie-breaks.
place     A seat's finishing position, from 1 (best).
wild      A card that plays as the card that makes its hand strongest. Any other card is natural.
lowball   A game in which the lowest hand wins.
235       A natural 2-3-5 of mixed suits, which beats trips in Zha Jin Hua.
"""
