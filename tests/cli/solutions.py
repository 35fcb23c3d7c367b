"""Solutions to the three exercises that share no code with the package, and bugs to insert.

Each reads one case, and imports nothing, so that it starts quickly.
"""

_RANK_ONLY = """
def parse_hand(text):
    if "T" in text:
        return None
    ranks = sorted("23456789TJQKA".find(symbol) for symbol in text.replace("10", "T"))
    return ranks if len(ranks) == 3 and min(ranks) >= 0 else None

def score_hand(ranks):
    low, middle, high = ranks[:3]
    if low == high:
        return 3, high
    if [middle, high] == [low + 1, low + 2]:
        return 2, high
    if middle in (low, high):
        return 1, middle, low + high - middle
    return 0, high, middle, low

a, b = map(parse_hand, input().split())
if not a or not b or max(map((a + b).count, a)) > 4:
    print(-2)
else:
    print((score_hand(a) > score_hand(b)) - (score_hand(a) < score_hand(b)))
"""
_SUITED = """
RANKS, SUITS = "2 3 4 5 6 7 8 9 10 J Q K A".split(), "CDSH"

def parse_hand(text):
    words = text.split()
    if len(words) != 3 or len(set(words)) < len(words):
        return None
    if any(word[0] not in SUITS or word[1:] not in RANKS for word in words):
        return None
    return sorted([(RANKS.index(word[1:]), SUITS.index(word[0])) for word in words], reverse=True)

def score_hand(cards):
    ranks = [rank for rank, _ in cards]
    ranks, suits = zip(*sorted(cards, key=lambda card: -ranks.count(card[0])))
    is_straight = ranks == (ranks[0], ranks[0] - 1, ranks[0] - 2)
    is_flush = len(set(suits)) == 1
    category = [is_straight and is_flush, len(set(ranks)) == 1, is_straight, len(set(ranks)) == 2]
    return category, ranks, suits

a, b = parse_hand(input()), parse_hand(input())
if not a or not b:
    print("Input Error!")
else:
    first, second = score_hand(a), score_hand(b)
    print("Winner is A!" if first > second else "Winner is B!" if first < second else "Draw!")
    for label, cards in (("A:", a), ("B:", b)):
        print(label, *(SUITS[suit] + RANKS[rank] for rank, suit in cards))
"""
_FULL_HOUSE = """
_, max_sum = map(int, input().split())
cards = [*map(int, input().split())]
candidates = [
    (triple, pair) for triple in set(cards) for pair in set(cards) - {triple}
    if cards.count(triple) >= 3 and cards.count(pair) >= 2 and 3 * triple + 2 * pair <= max_sum
]
print(*max(candidates, key=lambda values: [(value - 2) % 13 for value in values], default=(0, 0)))
"""
SOLUTIONS = {"rank-only": _RANK_ONLY, "suited": _SUITED, "full-house": _FULL_HOUSE}

# Each bug replaces the first string of its pair with the second.
BUGS = {
    "rank-only": {
        "accepts T": ('"T" in text', "False"),
        "accepts lower case": ("text.replace", "text.upper().replace"),
        "accepts four cards": ("len(ranks) == 3", "len(ranks) >= 3"),
        "accepts five of a rank": ("> 4", "> 6"),
        "ignores the kicker": (", low + high - middle", ""),
        "A-2-3 is a straight": ("low + 2]:", "low + 2] or ranks == [0, 1, 12]:"),
    },
    "suited": {
        "accepts a duplicate card": (" or len(set(words)) < len(words)", ""),
        "accepts lower case": ("text.split", "text.upper().split"),
        "wrong suit order": ('"CDSH"', '"DCSH"'),
        "compares only the first suit": ("category, ranks, suits", "category, ranks, suits[0]"),
        "compares the kicker first": ("-ranks.count(card[0])", "0"),
        "a flush beats a pair": ("is_straight, len(", "is_straight, is_flush, len("),
        "has no draw": ("first < second", "first <= second"),
    },
    "full-house": {
        "excludes the maximum": ("<= max_sum", "< max_sum"),
        "the ace is low": ("(value - 2) % 13", "value"),
        "reuses the triple": (" - {triple}", ""),
    },
}
