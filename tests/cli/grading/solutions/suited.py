RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
SUITS = {"H": 8, "S": 6, "D": 4, "C": 2}


def parse_hand(line):
    words = line.split()
    if words[0] == words[1] or words[0] == words[2] or words[1] == words[2]:
        return None
    if any(word[0] not in SUITS or word[1:] not in RANKS for word in words):
        return None
    return sorted([(RANKS.index(word[1:]), SUITS[word[0]], word) for word in words], reverse=True)


def classify_hand(hand):
    ranks, suits, _ = zip(*hand, strict=False)
    is_straight = ranks[0] - ranks[1] == 1 and ranks[1] - ranks[2] == 1
    if is_straight and suits[0] == suits[1] and suits[1] == suits[2]:
        return 5
    if ranks[0] == ranks[2]:
        return 4
    if is_straight:
        return 3
    if ranks[0] == ranks[1] or ranks[1] == ranks[2]:
        return 2
    return 1


def compare_hands(a, b):
    a_category, b_category = classify_hand(a), classify_hand(b)
    if a_category != b_category:
        return a_category - b_category
    if a_category == 2:
        a = [a[1], a[2], a[0]] if a[1][0] == a[2][0] else a
        b = [b[1], b[2], b[0]] if b[1][0] == b[2][0] else b
    for index, part in [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 1)]:
        if a[index][part] > b[index][part]:
            return 1
        if a[index][part] < b[index][part]:
            return -1
    return 0


def solve(text):
    a, b = map(parse_hand, text.splitlines())
    if not a or not b:
        return "Input Error!"
    difference = compare_hands(a, b)
    verdict = "Winner is A!" if difference > 0 else "Winner is B!" if difference < 0 else "Draw!"
    return f"{verdict}\nA: {a[0][2]} {a[1][2]} {a[2][2]}\nB: {b[0][2]} {b[1][2]} {b[2][2]}"
