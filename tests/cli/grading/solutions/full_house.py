def get_rank(value):
    return 14 if value == 1 else value


def solve(text):
    card_count, max_sum, *cards = map(int, text.split())
    counts = [0] * 14
    for index in range(0, card_count):
        counts[cards[index]] += 1
    best_triple = best_pair = 0
    for triple in range(1, 14):
        for pair in range(1, 14):
            if triple == pair or counts[triple] < 3 or counts[pair] < 2:
                continue
            if 3 * triple + 2 * pair <= max_sum and (
                get_rank(triple) > get_rank(best_triple)
                or (triple == best_triple and get_rank(pair) > get_rank(best_pair))
            ):
                best_triple, best_pair = triple, pair
    return f"{best_triple} {best_pair}"
