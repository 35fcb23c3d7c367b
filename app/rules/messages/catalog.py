"""The structure of a message catalog. Each language has one module, and an entry in `LANGUAGES`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..cards import Card
from ..lookup import Ranks
from ..ruleset import A23, Category
from ..showdown import Outcome
from ..sort_key import ReasonKind

# The set of category names that a game uses. If a language lacks one, it falls back to poker.
Terminology = Literal["poker", "poker_time", "zhajinhua", "teen_patti", "brag"]
# The hand that a sentence about wilds refers to.
HandRole = Literal["winner", "loser", "one_tied", "another_tied", "other"]
# The role of the seat that another seat is compared with.
OpponentRole = Literal["dealer", "winner", "tied_winner"]
GrammaticalNumber = Literal["singular", "plural"]
# The hands that are compared: the only two, the best two of many, or several that tie.
Subject = Literal["both", "top_two", "best"]


class CategoryLabels(NamedTuple):
    """The names of a category."""

    singular: str  # a pair
    plural: str  # pairs
    # The template for a hand's name, with {rank} (king), {ranks} (kings) or {cards} (6-5-4).
    name: str


@dataclass(frozen=True, eq=False, kw_only=True)
class MessageCatalog:
    labels_by_terminology: Mapping[Terminology, Mapping[Category, CategoryLabels]]
    name_of_235: str  # Used only if the hand demoted trips.
    rank_names: Mapping[int, str]
    plural_rank_names: Mapping[int, str]
    indefinite_rank_names: Mapping[int, str]
    suit_names: Mapping[str, str]
    plural_joker_name: str
    format_card: Callable[[Card], str]
    format_list: Callable[[Sequence[str]], str]  # A, B and C
    format_ranks: Callable[[Ranks], str]  # For one rank, a pair, or three ranks.

    reasons: Mapping[ReasonKind, str]
    special_235_among_players: str  # Replaces the reason if the dealer does not qualify.
    subjects: Mapping[Subject, str]
    deciding_card_prefixes: tuple[str, str, str]
    kicker_prefix: str
    lowball: str
    ace_stays_high: str
    among_players: str
    suited_qualifier: str

    a23: Mapping[A23, str]
    a23_is_straight: str
    top_trips: str
    no_flush: str
    best_three_cards: str
    challenger_loses_tie: str
    wild_counts: Mapping[int, str]  # By number of cards.
    hand_role_labels: Mapping[HandRole, str]

    # The messages from here to `restrictions_235` address one seat.
    outcomes: Mapping[Outcome, str]
    opponent_hands: Mapping[OpponentRole, str]
    own_possessive: str
    opponent_possessives: Mapping[OpponentRole, str]
    # These replace the possessives for a wild on the board, which belongs to no seat.
    in_own_hand: str
    in_opponent_hand: Mapping[OpponentRole, str]

    fixed_wilds: Mapping[GrammaticalNumber, str]
    wild_in_hand: str
    additional_wild_in_hand: str
    wild_in_hand_labels: Mapping[Literal["lowest", "highest"], str]
    wild_by_matching_rank: str
    plays_as: Mapping[GrammaticalNumber, str]
    retains_face_value: Mapping[GrammaticalNumber, str]
    counts_as_wild: str
    wild_may_copy_hand_card: str
    wild_may_copy_board_card: str
    wild_is_best_card: str

    from_board: Mapping[int, str]  # By number of cards.
    board_in_both: str
    board_in_each: str
    closest_to_999: str
    digits: Mapping[Literal["zero", "one", "both"], str]
    suits_decide: str
    suits_do_not_decide: str
    per_player_decks: str
    dealer_qualifies: str
    no_wraparound: str
    ace_is_high: str
    restrictions_235: Mapping[Literal["only_trips", "only_natural", "off"], str]

    sentence_separator: str

    # The explanation of the full-house exercise. The placeholders are {cards}, {sum} and {max_sum}.
    full_house: Mapping[Literal["best", "excluded", "all_excluded", "no_triple", "no_pair"], str]


@dataclass(frozen=True, eq=False)
class GameCatalog:
    """The messages of one language, with the category labels of one game."""

    messages: MessageCatalog
    labels: Mapping[Category, CategoryLabels]
