def parse_hand(text):
    if "T" in text:
        return None
    ranks = ["23456789TJQKA".find(symbol) + 2 for symbol in text.replace("10", "T")]
    if len(ranks) != 3 or min(ranks) < 2:
        return None
    return sorted(ranks)


def classify_hand(hand):
    if hand[0] == hand[1] and hand[1] == hand[2]:
        return 4
    if hand[0] + 1 == hand[1] and hand[1] + 1 == hand[2]:
        return 3
    if hand[0] == hand[1] or hand[1] == hand[2]:
        return 2
    return 1


def compare_hands(a, b):
    a_category, b_category = classify_hand(a), classify_hand(b)
    if a_category > b_category:
        return 1
    if a_category < b_category:
        return -1
    if a_category == 2:
        if a[0] == a[1] and b[0] == b[1]:
            a_key, b_key = (a[0], a[2]), (b[0], b[2])
        elif a[0] == a[1]:
            a_key, b_key = (a[0], a[2]), (b[2], b[0])
        elif b[0] == b[1]:
            a_key, b_key = (a[2], a[0]), (b[0], b[2])
        else:
            a_key, b_key = (a[2], a[0]), (b[2], b[0])
        return (a_key > b_key) - (a_key < b_key)
    for index in (2, 1, 0):
        if a[index] > b[index]:
            return 1
        if a[index] < b[index]:
            return -1
    return 0


def solve(text):
    a, b = map(parse_hand, text.split())
    if not a or not b or max(map((a + b).count, a)) > 4:
        return "-2"
    return str(compare_hands(a, b))
