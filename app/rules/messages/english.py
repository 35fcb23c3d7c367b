"""The English catalog. Sentences are capitalized after they are assembled."""

from collections.abc import Sequence

from ..cards import RANK_NAMES, Card
from ..lookup import ACE_TWO_THREE, Ranks
from ..notation.tokens import ENGLISH_RANKS
from ..ruleset import Category
from .catalog import CategoryLabels, MessageCatalog

_POKER: dict[Category, CategoryLabels] = {
    "trips": CategoryLabels("three of a kind", "trips", "three {ranks}"),
    "straight_flush": CategoryLabels(
        "a straight flush", "straight flushes", "straight flush {cards}"
    ),
    "flush": CategoryLabels("a flush", "flushes", "flush, {rank} high"),
    "straight": CategoryLabels("a straight", "straights", "straight {cards}"),
    "pair": CategoryLabels("a pair", "pairs", "pair of {ranks}"),
    "high_card": CategoryLabels("high card", "high card", "{rank} high"),
}
_TEEN_PATTI: dict[Category, CategoryLabels] = _POKER | {
    "trips": CategoryLabels("a trail", "trails", "trail of {ranks}"),
    "straight_flush": CategoryLabels("a pure sequence", "pure sequences", "pure sequence {cards}"),
    "flush": CategoryLabels("a colour", "colours", "colour, {rank} high"),
    "straight": CategoryLabels("a sequence", "sequences", "sequence {cards}"),
}
_BRAG: dict[Category, CategoryLabels] = _POKER | {
    "trips": CategoryLabels("a prial", "prials", "prial of {ranks}"),
    "straight_flush": CategoryLabels("a running flush", "running flushes", "running flush {cards}"),
    "straight": CategoryLabels("a run", "runs", "run {cards}"),
}
_SUIT_SYMBOLS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}


def _format_ranks(ranks: Ranks) -> str:
    return "A-2-3" if ranks == ACE_TWO_THREE else "-".join(RANK_NAMES[rank] for rank in ranks)


def _format_card(card: Card) -> str:
    return "joker" if card.is_joker else RANK_NAMES[card.rank] + _SUIT_SYMBOLS[card.suit]


def _format_list(items: Sequence[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


ENGLISH = MessageCatalog(
    labels_by_terminology={"poker": _POKER, "teen_patti": _TEEN_PATTI, "brag": _BRAG},
    name_of_235="Special 2-3-5",
    rank_names=ENGLISH_RANKS,
    plural_rank_names={rank: f"{word}s" for rank, word in ENGLISH_RANKS.items()} | {6: "sixes"},
    indefinite_rank_names={rank: f"a {word}" for rank, word in ENGLISH_RANKS.items()}
    | {14: "an ace", 8: "an eight"},
    suit_names={"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"},
    plural_joker_name="jokers",
    format_card=_format_card,
    format_list=_format_list,
    format_ranks=_format_ranks,
    reasons={
        "unqualified_dealer": "the dealer does not qualify (that takes {qualifier} or better), "
        "and so loses to every player.",
        "special_235": "a 2-3-5 of mixed suits at the table beats {trips}, "
        "which drops below every other hand.",
        "tie": "{subject} are {first}, so they tie.",
        "challenger": "{subject} are {first}, and the challenger loses a tie.",
        "category": "{first} beats {second}.",
        "rank": "{subject} are {category}; {card}{first} beats {second}.",
        "wilds": "{subject} play as {first}, and the one with fewer wilds wins.",
        "suit": "{subject} are {category}; "
        "the {rank} of {first_suit} beats the {rank} of {second_suit}.",
    },
    special_235_among_players="a 2-3-5 of mixed suits at the table drops {trips} "
    "below every other player's hand.",
    subjects={"both": "both hands", "top_two": "the top two hands", "best": "the best hands"},
    deciding_card_prefixes=("", "on the second card, ", "on the third card, "),
    kicker_prefix="on the odd card, ",
    lowball="low wins: {}",
    ace_stays_high="{} The ace stays high.",
    among_players="among the players, {}",
    suited_qualifier="{} of one suit",
    a23={
        "none": "A-2-3 is not {singular} under these rules.",
        "lowest": "The rules make A-2-3 the lowest of the {plural}.",
        "second": "The rules make A-2-3 the second highest of the {plural}, after A-K-Q.",
        "highest": "The rules make A-2-3 the highest of the {plural}.",
    },
    a23_is_straight="A-2-3 is {singular} under these rules.",
    top_trips="The rules make 3-3-3 the highest of the {plural}.",
    no_flush="Three cards of one suit are not {singular} under these rules.",
    best_three_cards="Only the best three cards count.",
    challenger_loses_tie="The challenger has an equal hand, but a challenger loses a tie.",
    wild_counts={1: "{} plays one wild.", 2: "{} plays two wilds.", 3: "{} plays three wilds."},
    hand_role_labels={
        "winner": "The winning hand",
        "loser": "The beaten hand",
        "one_tied": "One tied hand",
        "another_tied": "Another",
        "other": "The other hand",
    },
    outcomes={
        "win": "Your hand ({first}) beats {opponent} ({second}).",
        "tie": "Your hand ({first}) ties with {opponent} ({second}).",
        "lose": "Your hand ({first}) loses to {opponent} ({second}).",
    },
    opponent_hands={
        "dealer": "the dealer's",
        "winner": "the winner's",
        "tied_winner": "another winner's",
    },
    own_possessive="your",
    opponent_possessives={
        "dealer": "the dealer's",
        "winner": "the winner's",
        "tied_winner": "the other hand's",
    },
    in_own_hand="in your hand,",
    in_opponent_hand={
        "dealer": "in the dealer's hand,",
        "winner": "in the winner's hand,",
        "tied_winner": "in the other hand,",
    },
    fixed_wilds={"singular": "{cards} is wild here.", "plural": "{cards} are wild here."},
    wild_in_hand="The {position} card of each hand is wild here.",
    additional_wild_in_hand="So is the {position} other card of each hand.",
    wild_in_hand_labels={"lowest": "lowest", "highest": "highest"},
    wild_by_matching_rank="So is any card of that rank in the same hand.",
    plays_as={
        "singular": "{prefix} {wilds} plays as {substitutes}.",
        "plural": "{prefix} {wilds} play as {substitutes}.",
    },
    retains_face_value={
        "singular": "{prefix} {wilds} plays as itself.",
        "plural": "{prefix} {wilds} play as themselves.",
    },
    counts_as_wild="A wild counts as one even where it stays itself.",
    wild_may_copy_hand_card="A wild may copy a card in another hand.",
    wild_may_copy_board_card="A wild may copy a card on the board.",
    wild_is_best_card="A wild becomes the best card, whatever the other hands hold.",
    from_board={1: "Exactly one board card plays: {}.", 2: "Exactly two board cards play: {}."},
    board_in_both="{cards} in both hands",
    board_in_each="{first} in your hand, {second} in {opponent}",
    closest_to_999="The number closest to 999 wins.",
    digits={
        "zero": "Tens and court cards count 0.",
        "one": "An ace counts 1.",
        "both": "Tens and court cards count 0, and an ace counts 1.",
    },
    suits_decide="The ranks tie, so suits decide, best first: {suits}.",
    suits_do_not_decide="Suits break no ties here.",
    per_player_decks="Each hand has a deck of its own.",
    dealer_qualifies="The dealer qualifies: that takes {qualifier} or better.",
    no_wraparound="K-A-2 is not {straight}.",
    ace_is_high="Aces are high, so yours is not your lowest card.",
    restrictions_235={
        "only_trips": "2-3-5 beats only {trips}; otherwise it is an ordinary hand.",
        "only_natural": "The rule that 2-3-5 beats {trips} needs mixed suits and no wild.",
        "off": "2-3-5 does not beat {trips} under these rules.",
    },
    sentence_separator=" ",
    full_house={
        "best": "The best allowed full house is {cards} (sum {sum}).",
        "excluded": "The best one with a sum above {max_sum} is {cards} (sum {sum}).",
        "all_excluded": "The sum of every full house exceeds max.",
        "no_triple": "There is no full house: no rank occurs three times.",
        "no_pair": "There is no full house: the cards have a triple, but no pair of another rank.",
    },
)
