"""Validates an odds query, selects its method, and estimates its cost."""

from dataclasses import dataclass
from math import ceil, comb
from typing import Literal, NamedTuple

from ..cards import DECK, MAX_JOKERS, UNSEEN, Hand
from ..errors import ErrorLocation, RuleError, pluralize_noun
from ..evaluator import Evaluator
from ..ruleset import MinHand
from ..validation import validate_board_size, validate_card_groups, validate_hand_size

Method = Literal["counting", "enumeration", "sampling"]

# A completion is one combination of cards for the unseen cards of a hand or the board. This limit
# allows any four unseen cards.
_MAX_COMPLETION_COUNT = comb(len(DECK) + MAX_JOKERS, 4)

# The unit of cost is one lookup of three cards, which takes about 8 ns.
COST_PER_SECOND = 125_000_000
MAX_COST = 2 * COST_PER_SECOND
COST_PER_DRAW = 3
COST_PER_FILTERED_CARD = 0.5  # To remove the hands that were sampled from ranges from a deck.
MAX_SCORING_COST = 10_000_000  # To build the `Scores` of a rule set that is not cached.
_KNOWN_HERO_COUNTING_COST = 200_000
_HERO_RANGE_COUNTING_COST = 2_000_000

_UNSEEN_CARD_HINT = " Write ? for each unseen card."


def can_enumerate(live_count: int, unseen_count: int) -> bool:
    return comb(live_count, unseen_count) <= _MAX_COMPLETION_COUNT


class AcceptanceRateError(RuleError):
    """Too few deals satisfy the minimum hands to draw the samples within the cost limit."""


class Player(NamedTuple):
    hand: Hand  # Each unseen card is `UNSEEN`.
    min_hand: MinHand | None = None
    is_dealer: bool = False


@dataclass
class OddsQuery:
    """A validated query. The constructor raises `RuleError` for invalid input."""

    evaluator: Evaluator
    hand: Hand
    opponents: list[Player]
    board: Hand = ()
    dead: Hand = ()

    def __post_init__(self) -> None:
        self.seats = [Player(self.hand), *self.opponents]
        self.has_shared_deck = self.evaluator.rules.deck == "shared"
        self._validate_cards()
        self.min_strengths = self._get_min_strengths()
        self.dealer_index = self._find_dealer()
        groups = [*(seat.hand for seat in self.seats), self.board]
        self._unseen_counts = [group.count(UNSEEN) for group in groups if UNSEEN in group]
        self._live_count = self._count_live_cards(groups)
        self.method = self._select_method()

    def _validate_cards(self) -> None:
        rules = self.evaluator.rules
        hands: dict[ErrorLocation, Hand] = {("hand",): self.hand}
        hands |= {("opponents", index): seat.hand for index, seat in enumerate(self.opponents)}
        for location, hand in hands.items():
            validate_hand_size(rules, len(hand), *location, hint=_UNSEEN_CARD_HINT)
        validate_board_size(rules, len(self.board), _UNSEEN_CARD_HINT)
        if self.dead and not self.has_shared_deck:
            message = 'Dead cards require a shared deck, but `rules.deck` is "per_player".'
            raise RuleError("invalid_field", message, "dead")
        validate_card_groups(rules, hands | {("board",): self.board, ("dead",): self.dead})

    def _get_min_strengths(self) -> list[int]:
        min_strengths = []
        for seat_index, seat in enumerate(self.seats):
            min_strength = self.evaluator.get_min_strength(seat.min_hand)
            if min_strength is None:
                raise make_unsatisfiable_error(seat_index)
            min_strengths.append(min_strength)
        return min_strengths

    def _find_dealer(self) -> int | None:
        dealers = [seat_index for seat_index, seat in enumerate(self.seats) if seat.is_dealer]
        if len(dealers) > 1:
            message = f"Expected one dealer, but `opponents[{dealers[0] - 1}]` is also the dealer."
            raise RuleError("invalid_field", message, "opponents", dealers[1] - 1, "dealer")
        return dealers[0] if dealers else None

    def _count_live_cards(self, groups: list[Hand]) -> int:
        """Return the number of cards from which the unseen cards are drawn.

        With per-player decks, it is the number for the first hand that has unseen cards.
        """
        rules, unseen_count = self.evaluator.rules, sum(self._unseen_counts)
        if not self.has_shared_deck:
            seen_count = rules.hand_size - self._unseen_counts[0] if unseen_count else 0
            return rules.deck_size - seen_count
        seen_count = sum(map(len, groups)) - unseen_count
        live_count = rules.deck_size - seen_count - len(self.dead)
        if live_count < unseen_count:
            required = f"{unseen_count} unseen {pluralize_noun('card', unseen_count)}"
            message = f"The request has {required}, but the deck has only {live_count} left."
            raise RuleError("invalid_field", message, "dead" if self.dead else "opponents")
        return live_count

    def _select_method(self) -> Method:
        incomplete_group_count, unseen_count = len(self._unseen_counts), sum(self._unseen_counts)
        if self.evaluator.rules.plays_as_dealt:
            return "counting" if incomplete_group_count <= 2 else "sampling"
        if incomplete_group_count <= 1 and can_enumerate(self._live_count, unseen_count):
            return "enumeration"
        return "sampling"

    @property
    def is_exact(self) -> bool:
        return self.method != "sampling"

    @property
    def combinations_per_seat(self) -> int:
        """The number of three-card combinations from which a seat plays the best."""
        from_board = self.evaluator.rules.from_board
        return comb(len(self.hand), 3 - from_board) * comb(len(self.board), from_board)

    def estimate_cost(self, sample_count: int) -> int:
        """Return the cost of the calculation, assuming that sampling rejects no deal."""
        if self.method == "counting":
            return _HERO_RANGE_COUNTING_COST if UNSEEN in self.hand else _KNOWN_HERO_COUNTING_COST
        if self.method == "enumeration":
            deal_count = comb(self._live_count, sum(self._unseen_counts))
            return deal_count * self.estimate_deal_cost(len(self.seats), draw_count=0)
        return self._estimate_range_cost() + sample_count * self._estimate_sample_cost()

    def validate_sample_count(self, sample_count: int) -> None:
        """Raise `RuleError` if `sample_count` would exceed `MAX_COST` even without rejections."""
        if self.is_exact or self.estimate_cost(sample_count) <= MAX_COST:
            return
        max_count = (MAX_COST - self._estimate_range_cost()) // self._estimate_sample_cost()
        message = (
            f"`samples` must be at most {max_count:,} for this request to stay within the cost"
            f" limit, got {sample_count:,}."
        )
        if any(seat.min_hand for seat in self.opponents):
            message += " The maximum is lower if opponents[].at_least rejects deals."
        raise RuleError("invalid_field", message, "samples")

    def _count_range_completions(self) -> list[int]:
        """Return the number of completions of each hand whose range the sampler enumerates."""
        if UNSEEN in self.board:
            return []
        rules, completion_counts = self.evaluator.rules, []
        for seat in self.opponents:
            unseen_count = seat.hand.count(UNSEEN)
            own_live_count = rules.deck_size - rules.hand_size + unseen_count
            live_count = self._live_count if self.has_shared_deck else own_live_count
            if seat.min_hand and can_enumerate(live_count, unseen_count):
                completion_counts.append(comb(live_count, unseen_count))
        return completion_counts

    def _estimate_range_cost(self) -> int:
        return sum(self._count_range_completions()) * self.combinations_per_seat

    def _estimate_sample_cost(self) -> int:
        cost = self.estimate_deal_cost(len(self.seats), draw_count=sum(self._unseen_counts))
        if self.has_shared_deck and any(count > 1 for count in self._count_range_completions()):
            cost += ceil(COST_PER_FILTERED_CARD * self._live_count)
        return cost

    def estimate_deal_cost(self, seat_count: int, draw_count: int) -> int:
        return seat_count * self.combinations_per_seat + draw_count * COST_PER_DRAW


def make_unsatisfiable_error(seat_index: int | None = None) -> RuleError:
    """Return the error for a minimum hand that no deal satisfies.

    Without `seat_index`, the error is for the minimum hands of all seats together.
    """
    if seat_index is None:
        message = "No deal satisfies the `at_least` of all opponents together."
        return RuleError("invalid_field", message, "opponents")
    message = "No possible hand of this opponent satisfies `at_least`."
    return RuleError("invalid_field", message, "opponents", seat_index - 1, "at_least")
