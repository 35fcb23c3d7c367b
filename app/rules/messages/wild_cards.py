"""Sentences that state which cards of two hands were wild, why, and which cards they played as."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations

from ..cards import JOKER, Card, CardMask, Hand, build_mask, decode_mask
from ..evaluator import EvaluatedHand, Evaluator
from ..ruleset import FLUSH_CATEGORIES
from ..sort_key import ReasonKind
from ..wilds import RANK_MASKS
from .catalog import GrammaticalNumber, MessageCatalog, OpponentRole
from .names import capitalize_first


@dataclass(frozen=True, slots=True)
class _WildSummary:
    """The wilds of one hand."""

    sentence: str | None = None
    # All cards that are wild under the fixed rules (jokers, ranks, cards) that this hand uses.
    fixed_wild_mask: CardMask = 0
    wild_in_hand_count: int = 0  # The wilds that result from `wild_in_hand`.
    has_retained_wild: bool = False
    # The substitutes that `sentence` names with their suits.
    named_substitute_mask: CardMask = 0


_NO_WILDS = _WildSummary()


class WildExplainer:
    """Describes the wilds of any seat's hand, and of the hand that all seats are compared with."""

    def __init__(
        self,
        opponent_hand: EvaluatedHand,
        board: Hand,
        evaluator: Evaluator,
        messages: MessageCatalog,
    ) -> None:
        self._opponent_hand, self._evaluator, self._messages = opponent_hand, evaluator, messages
        self._board_mask = build_mask(board) if board else 0
        self._opponent_summaries: dict[tuple[OpponentRole, bool], _WildSummary] = {}

    def describe_wilds(
        self,
        own_hand: EvaluatedHand,
        own_cards: Hand,
        kind: ReasonKind,
        opponent_role: OpponentRole,
    ) -> list[str]:
        """`own_cards` are all cards that were dealt to the seat, which excludes the board."""
        messages, is_decided_by_suit = self._messages, kind == "suit"
        own = self._summarize_hand(
            own_hand, messages.own_possessive, messages.in_own_hand, is_decided_by_suit
        )
        opponent = self._opponent_summaries.get((opponent_role, is_decided_by_suit))
        if opponent is None:
            opponent = self._summarize_hand(
                self._opponent_hand,
                messages.opponent_possessives[opponent_role],
                messages.in_opponent_hand[opponent_role],
                is_decided_by_suit,
            )
            self._opponent_summaries[opponent_role, is_decided_by_suit] = opponent

        wild_in_hand_count = max(own.wild_in_hand_count, opponent.wild_in_hand_count)
        parts = [
            _describe_wild_rules(
                own.fixed_wild_mask | opponent.fixed_wild_mask,
                wild_in_hand_count,
                self._evaluator,
                messages,
            )
        ]
        if own.sentence:
            parts.append(own.sentence)
        if opponent.sentence:
            parts.append(opponent.sentence)
        if kind == "wilds" and (own.has_retained_wild or opponent.has_retained_wild):
            parts.append(messages.counts_as_wild)
        if substitute_mask := opponent.named_substitute_mask:
            if substitute_mask & build_mask(own_cards):
                parts.append(messages.wild_may_copy_hand_card)
            if substitute_mask & self._board_mask:
                parts.append(messages.wild_may_copy_board_card)
        return parts

    def _summarize_hand(
        self, hand: EvaluatedHand, possessive: str, board_wild_prefix: str, is_decided_by_suit: bool
    ) -> _WildSummary:
        """The sentence starts with `possessive`, or `board_wild_prefix` for a wild on the board."""
        if not hand.wilds:
            return _NO_WILDS
        dealt, plays_as, wild_mask = hand.dealt, hand.plays_as, build_mask(hand.wilds)
        natural_mask = (dealt[0].mask | dealt[1].mask | dealt[2].mask) & ~wild_mask
        substitute_mask = (plays_as[0].mask | plays_as[1].mask | plays_as[2].mask) & ~natural_mask
        shows_suits = is_decided_by_suit or hand.entry.category in FLUSH_CATEGORIES
        prefix = board_wild_prefix if wild_mask & self._board_mask else possessive
        return _summarize_wilds(
            wild_mask, substitute_mask, shows_suits, prefix, self._evaluator, self._messages
        )


# Without this cache, an AK47 showdown with `explain` executes 44% more instructions.
@lru_cache(maxsize=16384)
def _summarize_wilds(
    wild_mask: CardMask,
    substitute_mask: CardMask,
    shows_suits: bool,
    prefix: str,
    evaluator: Evaluator,
    messages: MessageCatalog,
) -> _WildSummary:
    suited_wilds = decode_mask(wild_mask & ~JOKER.mask)
    # Jokers share one bit, so their count follows from the number of substitutes.
    wilds = [JOKER] * (substitute_mask.bit_count() - len(suited_wilds)) + suited_wilds
    substitutes = _match_substitutes(wilds, decode_mask(substitute_mask))
    grammatical_number: GrammaticalNumber = "singular" if len(wilds) == 1 else "plural"
    if shows_suits:
        substitute_names = messages.format_list(
            [messages.format_card(card) for card in substitutes]
        )
    elif grammatical_number == "plural" and len({card.rank for card in substitutes}) == 1:
        substitute_names = messages.plural_rank_names[substitutes[0].rank]
    else:
        substitute_names = messages.format_list(
            [messages.indefinite_rank_names[card.rank] for card in substitutes]
        )
    templates = messages.retains_face_value if wild_mask == substitute_mask else messages.plays_as
    wild_names = messages.format_list([messages.format_card(card) for card in wilds])
    sentence = capitalize_first(
        templates[grammatical_number].format(
            prefix=prefix, wilds=wild_names, substitutes=substitute_names
        )
    )

    rules, fixed_wild_mask, wild_in_hand_count = evaluator.rules, wild_mask & JOKER.mask, 0
    for card in suited_wilds:
        if card.rank in rules.wild_ranks:
            fixed_wild_mask |= RANK_MASKS[card.rank]
        elif card in rules.wild_cards:
            fixed_wild_mask |= card.mask
        else:
            wild_in_hand_count += 1
    has_retained_wild = any(
        wild.rank == card.rank for wild, card in zip(wilds, substitutes, strict=True)
    )
    named_substitute_mask = substitute_mask & ~wild_mask if shows_suits else 0
    return _WildSummary(
        sentence, fixed_wild_mask, wild_in_hand_count, has_retained_wild, named_substitute_mask
    )


def _match_substitutes(wilds: list[Card], substitutes: list[Card]) -> tuple[Card, ...]:
    """Order `substitutes` so that each wild is paired with itself, or else with its own rank."""

    def count_matches(order: tuple[Card, ...]) -> int:
        pairs = zip(wilds, order, strict=True)
        return sum((wild == card) + (wild.rank == card.rank) for wild, card in pairs)

    return max(permutations(substitutes), key=count_matches)


# Without this cache, an AK47 showdown with `explain` executes 25% more instructions.
@lru_cache(maxsize=4096)
def _describe_wild_rules(
    fixed_wild_mask: CardMask,
    wild_in_hand_count: int,
    evaluator: Evaluator,
    messages: MessageCatalog,
) -> str:
    rules, parts = evaluator.rules, []
    if fixed_wild_mask:
        cards = decode_mask(fixed_wild_mask & ~JOKER.mask)
        ranks = sorted({card.rank for card in cards} & rules.wild_ranks, reverse=True)
        card_names = [messages.format_card(card) for card in cards if card.rank not in ranks]
        group_names = [messages.plural_joker_name] if fixed_wild_mask & JOKER.mask else []
        group_names += [messages.plural_rank_names[rank] for rank in ranks]
        template = messages.fixed_wilds[
            "plural" if group_names or len(card_names) > 1 else "singular"
        ]
        parts.append(
            capitalize_first(template.format(cards=messages.format_list(group_names + card_names)))
        )
    if wild_in_hand_count and rules.wild_in_hand != "none":
        template = messages.additional_wild_in_hand if fixed_wild_mask else messages.wild_in_hand
        parts.append(template.format(position=messages.wild_in_hand_labels[rules.wild_in_hand]))
    if wild_in_hand_count > 1:
        parts.append(messages.wild_by_matching_rank)
    return messages.sentence_separator.join(parts)
