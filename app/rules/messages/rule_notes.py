"""Notes about rules that a player may misunderstand, added only where they are relevant."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from ..cards import ACE, JOKER, CardMask, Hand, build_mask, decode_mask
from ..evaluator import EvaluatedHand, Evaluator
from ..lookup import get_lookup_key
from ..ruleset import NUMBER_ORDER
from ..showdown import Outcome
from ..sort_key import ReasonKind
from . import sentences
from .catalog import GameCatalog, MessageCatalog, OpponentRole

_KING = 13
_STRENGTH_REASONS: tuple[ReasonKind, ...] = ("category", "rank")
_TIE_REASONS: tuple[ReasonKind, ...] = ("tie", "challenger")


@dataclass(slots=True)
class Matchup:
    """The hand of the seat that receives the explanation, and the hand that it is compared with."""

    evaluator: Evaluator
    own_hand: EvaluatedHand
    opponent_hand: EvaluatedHand
    dealt_cards: Hand  # All cards that were dealt to the seat.
    board: Hand
    outcome: Outcome
    kind: ReasonKind
    opponent_role: OpponentRole
    catalog: GameCatalog

    @property
    def is_outranked(self) -> bool:
        return self.outcome == "lose" and self.kind in _STRENGTH_REASONS


type RuleNote = Callable[[Matchup], str | None]


def list_applicable_notes(evaluator: Evaluator, game_has_235: bool) -> list[RuleNote]:
    rules = evaluator.rules
    notes: list[RuleNote] = [
        _describe_digits if rules.order == NUMBER_ORDER else _describe_wraparound
    ]
    if rules.wild_in_hand == "lowest":
        notes.append(_describe_high_ace)
    if rules.from_board:
        notes.append(_describe_board_cards)
    elif rules.hand_size > 3:
        notes.append(_describe_best_three_cards)
    if rules.order != NUMBER_ORDER and (game_has_235 or rules.special_235 != "off"):
        notes.append(_describe_235_restrictions)
    if not rules.suit_order:
        notes.append(_describe_ignored_suits)
    if rules.deck == "per_player":
        notes.append(_describe_per_player_decks)
    if rules.dealer_qualifies_with:
        notes.append(_describe_dealer_qualification)
    return notes


def _describe_digits(matchup: Matchup) -> str | None:
    digits = matchup.own_hand.entry.ranks + matchup.opponent_hand.entry.ranks
    templates = matchup.catalog.messages.digits
    if 0 in digits:
        return templates["both" if 1 in digits else "zero"]
    return templates["one"] if 1 in digits else None


def _describe_wraparound(matchup: Matchup) -> str | None:
    """Return a note if K-A-2 would have changed the result by counting as a straight."""
    evaluator = matchup.evaluator
    may_have_a_two = matchup.dealt_cards[-1].rank == 2 or matchup.board or evaluator.rules.lowball
    if not may_have_a_two or not matchup.is_outranked:
        return None
    candidates: Iterable[Hand]
    wilds: Hand
    if evaluator.rules.lowball:
        candidates = [matchup.opponent_hand.plays_as]
        wilds, higher_hand = (), matchup.own_hand
    else:
        candidates = evaluator.list_combinations(matchup.dealt_cards, matchup.board)
        wilds, higher_hand = matchup.own_hand.wilds, matchup.opponent_hand
    order = evaluator.rules.order
    for cards in candidates:
        if cards[2].rank == 2 and _is_wraparound(cards, wilds):
            *_, is_suited = get_lookup_key(cards)
            straight_category = evaluator.lookup_table.entries[4, 3, 2, is_suited].category
            if order.index(straight_category) <= order.index(higher_hand.entry.category):
                return matchup.catalog.messages.no_wraparound.format(
                    straight=matchup.catalog.labels["straight"].singular
                )
    return None


def _is_wraparound(cards: Hand, wilds: Hand) -> bool:
    """Return whether the cards are K-A-2, or K-2 with a wild that could be the ace."""
    ranks = [card.rank for card in cards if card not in wilds]
    return ranks in ([ACE, _KING, 2], [_KING, 2])


def _describe_high_ace(matchup: Matchup) -> str | None:
    """Return a note if the losing seat may have expected its ace to be wild as the lowest card."""
    if not matchup.is_outranked or matchup.evaluator.rules.lowball:
        return None
    for card in matchup.own_hand.dealt:
        if card.rank == ACE and card not in matchup.own_hand.wilds:
            return matchup.catalog.messages.ace_is_high
    return None


def _describe_board_cards(matchup: Matchup) -> str:
    messages, board_card_count = matchup.catalog.messages, matchup.evaluator.rules.from_board
    # All jokers share one mask bit, so exclude it. `_format_board_cards` pads with jokers.
    board_mask = build_mask(matchup.board) & ~JOKER.mask
    own_cards = _format_board_cards(
        build_mask(matchup.own_hand.dealt) & board_mask, board_card_count, messages
    )
    opponent_cards = _format_board_cards(
        build_mask(matchup.opponent_hand.dealt) & board_mask, board_card_count, messages
    )
    if own_cards == opponent_cards:
        return messages.from_board[board_card_count].format(
            messages.board_in_both.format(cards=own_cards)
        )
    opponent_label = messages.opponent_hands[matchup.opponent_role]
    text = messages.board_in_each.format(
        first=own_cards, second=opponent_cards, opponent=opponent_label
    )
    return messages.from_board[board_card_count].format(text)


@cache  # Without this cache, a showdown with a board and `explain` executes 8% more instructions.
def _format_board_cards(mask: CardMask, board_card_count: int, messages: MessageCatalog) -> str:
    """List the cards in `mask`, padded with jokers to `board_card_count` cards."""
    cards = [JOKER] * (board_card_count - mask.bit_count()) + decode_mask(mask)
    return messages.format_list([messages.format_card(card) for card in cards])


def _describe_best_three_cards(matchup: Matchup) -> str | None:
    """Return a note if the losing hand has two pair, a full house or four of a kind.

    For tied hands, `explain_applied_rules` gives the same sentence.
    """
    repeat_count = len(matchup.dealt_cards) - len({card.rank for card in matchup.dealt_cards})
    is_trips_alone = repeat_count == 2 and matchup.own_hand.entry.category == "trips"
    if repeat_count > 1 and not is_trips_alone and matchup.is_outranked:
        return matchup.catalog.messages.best_three_cards
    return None


def _describe_235_restrictions(matchup: Matchup) -> str | None:
    """Return the reason why a hand that is, or resembles, a 235 did not win."""
    evaluator, own_hand = matchup.evaluator, matchup.own_hand
    if not matchup.is_outranked or not (own_hand.wilds or own_hand.lookup_key[0] == 5):
        return None
    ranks = [card.rank for card in own_hand.dealt if card not in own_hand.wilds]
    if len({5, 3, 2}.intersection(ranks)) < len(ranks):
        return None
    templates = matchup.catalog.messages.restrictions_235
    if evaluator.rules.special_235 == "off":
        if not evaluator.is_235(own_hand) or matchup.opponent_hand.entry.category != "trips":
            return None
        template = templates["off"]
    elif evaluator.is_235(own_hand):
        template = templates["only_trips"]
    elif evaluator.is_demoted_by_235(matchup.opponent_hand):
        template = templates["only_natural"]
    else:
        return None
    return template.format(trips=sentences.format_demoted_trips(evaluator, matchup.catalog))


def _describe_ignored_suits(matchup: Matchup) -> str | None:
    if matchup.kind in _TIE_REASONS and matchup.own_hand.entry.category != "number":
        is_same = build_mask(matchup.own_hand.plays_as) == build_mask(
            matchup.opponent_hand.plays_as
        )
        return None if is_same else matchup.catalog.messages.suits_do_not_decide
    return None


def _describe_per_player_decks(matchup: Matchup) -> str | None:
    shared_mask = (
        build_mask(matchup.own_hand.dealt) & build_mask(matchup.opponent_hand.dealt) & ~JOKER.mask
    )
    return matchup.catalog.messages.per_player_decks if shared_mask else None


def _describe_dealer_qualification(matchup: Matchup) -> str | None:
    """Return a note if the dealer's hand has the category and the top rank of the qualifier."""
    if matchup.opponent_role != "dealer" or matchup.outcome == "win":
        return None
    dealer_entry, min_entry = matchup.opponent_hand.entry, matchup.evaluator.dealer_min_entry
    if (dealer_entry.category, dealer_entry.ranks[0]) != (min_entry.category, min_entry.ranks[0]):
        return None
    qualifier = sentences.format_dealer_qualifier(matchup.evaluator, matchup.catalog)
    return matchup.catalog.messages.dealer_qualifies.format(qualifier=qualifier)
