"""The showdown: the place of each seat, and the rule that decided between two seats."""

from collections.abc import Collection, Sequence
from typing import Literal

from .cards import Hand
from .evaluator import EvaluatedHand, Evaluator
from .lookup import SortKey
from .sort_key import TIE, DemotionRule, Demotions, KeyComponent, build_seat_keys
from .validation import validate_deal, validate_seat_index

MAX_SEAT_COUNT = 17  # The number of three-card hands that 52 cards can fill.

Outcome = Literal["win", "tie", "lose"]


class ShowdownResult:
    """The ranking of evaluated hands. The caller must have validated the deal."""

    def __init__(
        self,
        evaluator: Evaluator,
        hands: Sequence[EvaluatedHand],
        challenger: int | None = None,
        dealer: int | None = None,
    ) -> None:
        self.evaluator, self.hands = evaluator, hands
        self.challenger, self.dealer = challenger, dealer
        self.demoted_seats_by_rule: dict[DemotionRule, Collection[int]] = {}
        if dealer is not None and hands[dealer].entry.strength < evaluator.dealer_min_strength:
            self.demoted_seats_by_rule["unqualified_dealer"] = [dealer]
        if evaluator.rules.special_235 != "off" and any(map(evaluator.is_235, hands)):
            # As a pairwise rule, "235 beats trips" is not transitive, so the trips are demoted.
            seats = [i for i, hand in enumerate(hands) if evaluator.is_demoted_by_235(hand)]
            if seats:
                self.demoted_seats_by_rule["special_235"] = seats
        self._sort_keys = self._build_sort_keys(self.demoted_seats_by_rule)
        self.places, self.winners = _rank_seats(self._sort_keys)

    @property
    def dealer_qualifies(self) -> bool:
        return "unqualified_dealer" not in self.demoted_seats_by_rule

    def get_outcome(self, seat_index: int, other_index: int) -> Outcome:
        place, other_place = self.places[seat_index], self.places[other_index]
        if place == other_place:
            return "tie"
        return "win" if place < other_place else "lose"

    def get_top_two_seats(self) -> tuple[int, int]:
        """Return the first winner, and another winner or else the first seat in second place."""
        winners = self.winners
        return winners[0], winners[-1] if len(winners) > 1 else self.places.index(2)

    def find_difference(self, seat_index: int, other_index: int) -> KeyComponent:
        """Return the sort key component that decides between two seats."""
        return self.evaluator.key_builder.find_difference(
            self._sort_keys[seat_index], self._sort_keys[other_index], self.demoted_seats_by_rule
        )

    def find_difference_without_demotions(
        self, better_index: int, worse_index: int
    ) -> KeyComponent | None:
        """Like `find_difference`, but return `None` if only a demotion explains the order."""
        sort_keys = self._build_sort_keys({})
        better_key, worse_key = sort_keys[better_index], sort_keys[worse_index]
        if better_key > worse_key:
            return self.evaluator.key_builder.find_difference(better_key, worse_key, {})
        return TIE if self.places[better_index] == self.places[worse_index] else None

    def find_decisive_demotions(self) -> list[DemotionRule]:
        """Return the demotion rules that change the winners, separately or else together."""
        demotions = self.demoted_seats_by_rule

        def are_decisive(*rules: DemotionRule) -> bool:
            remaining = {rule: seats for rule, seats in demotions.items() if rule not in rules}
            _, winners = _rank_seats(self._build_sort_keys(remaining))
            return winners != self.winners

        decisive_rules = [rule for rule in demotions if are_decisive(rule)]
        if not decisive_rules and are_decisive(*demotions):
            return list(demotions)
        return decisive_rules

    def _build_sort_keys(self, demotions: Demotions) -> list[SortKey]:
        hand_keys = [hand.sort_key for hand in self.hands]
        if demotions or self.challenger is not None:
            return build_seat_keys(hand_keys, demotions, self.challenger)
        return hand_keys


def _rank_seats(sort_keys: list[SortKey]) -> tuple[list[int], list[int]]:
    """Return the place of each seat (1, 1, 3 after a tie), and the seats in first place."""
    if len(sort_keys) == 2 and sort_keys[0] != sort_keys[1]:  # This shortcut gains 5% in Python.
        return ([1, 2], [0]) if sort_keys[0] > sort_keys[1] else ([2, 1], [1])
    descending_keys = sorted(sort_keys, reverse=True)
    places, winners = [], []
    for seat_index, sort_key in enumerate(sort_keys):
        place = descending_keys.index(sort_key) + 1
        places.append(place)
        if place == 1:
            winners.append(seat_index)
    return places, winners


def evaluate_showdown(
    evaluator: Evaluator,
    hands: Sequence[Hand],
    board: Hand = (),
    challenger: int | None = None,
    dealer: int | None = None,
) -> ShowdownResult:
    """Validate a deal and rank its hands. `challenger` and `dealer` are seat indices."""
    validate_deal(evaluator.rules, hands, board)
    if challenger is not None:
        validate_seat_index(challenger, len(hands), "challenger")
    if dealer is not None:
        validate_seat_index(dealer, len(hands), "dealer")
    if evaluator.plays_as_dealt:
        evaluated_hands = [evaluator.evaluate_three_cards(hand) for hand in hands]
    else:
        evaluated_hands = [evaluator.evaluate_hand(hand, board) for hand in hands]
    return ShowdownResult(evaluator, evaluated_hands, challenger, dealer)
