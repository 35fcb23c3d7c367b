"""The explanation that one seat receives for its result against another seat."""

from collections.abc import Sequence
from functools import lru_cache

from ..cards import Hand
from ..ruleset import RuleSet
from ..showdown import Outcome, ShowdownResult
from ..sort_key import ReasonKind
from . import rule_notes, sentences
from .catalog import GameCatalog, MessageCatalog, OpponentRole
from .reasons import HEADS_UP_CONTEXTS, explain_applied_rules
from .rule_notes import Matchup
from .wild_cards import WildExplainer


class SeatExplainer:
    """Compares each seat with the dealer, or with the first winner if there is no dealer."""

    def __init__(
        self,
        result: ShowdownResult,
        hands: Sequence[Hand],
        board: Hand,
        names: Sequence[str],
        default_rules: RuleSet,
        catalog: GameCatalog,
    ) -> None:
        """`default_rules` are the game's rules without house rules, which its players expect."""
        self._result, self._hands, self._board = result, hands, board
        self._names, self._catalog = names, catalog
        self._rule_notes = rule_notes.list_applicable_notes(
            result.evaluator, default_rules.special_235 != "off"
        )
        self.opponent_index = result.winners[0] if result.dealer is None else result.dealer
        self._wild_explainer = WildExplainer(
            result.hands[self.opponent_index], board, result.evaluator, catalog.messages
        )

    def explain_seat(self, seat_index: int) -> tuple[Outcome, ReasonKind, str]:
        result, opponent_index, catalog = self._result, self.opponent_index, self._catalog
        evaluator, messages = result.evaluator, catalog.messages
        own, opponent = result.hands[seat_index], result.hands[opponent_index]
        outcome = result.get_outcome(seat_index, opponent_index)
        difference = result.find_difference(seat_index, opponent_index)
        kind = difference.kind
        opponent_role: OpponentRole = "dealer"
        if opponent_index != result.dealer:
            opponent_role = "tied_winner" if outcome == "tie" else "winner"

        parts = [
            _format_headline(
                outcome,
                self._names[seat_index],
                self._names[opponent_index],
                opponent_role,
                messages,
            )
        ]
        if kind == "unqualified_dealer":
            parts.append(sentences.describe_unqualified_dealer(evaluator, catalog))
        elif kind == "special_235":
            parts.append(sentences.describe_235_demotion(result, catalog))
        elif kind == "rank" and own.entry.category == "number" and not evaluator.rules.lowball:
            # The headline has already compared the numbers.
            parts.append(messages.closest_to_999)
        else:
            better, worse = (opponent, own) if outcome == "lose" else (own, opponent)
            if kind == "suit":
                parts.append(sentences.describe_suit_order(evaluator, messages))
            context = HEADS_UP_CONTEXTS[evaluator.rules.lowball]
            parts.append(sentences.describe_comparison(difference, better, worse, context, catalog))
            parts += explain_applied_rules(kind, better, worse, evaluator, catalog)
        if own.wilds or opponent.wilds:
            parts += self._wild_explainer.describe_wilds(
                own, self._hands[seat_index], kind, opponent_role
            )
            if kind == "special_235" and outcome == "lose" and own.wilds:
                parts.append(messages.wild_is_best_card)
        matchup = Matchup(
            evaluator,
            own,
            opponent,
            self._hands[seat_index],
            self._board,
            outcome,
            kind,
            opponent_role,
            catalog,
        )
        for get_note in self._rule_notes:
            if sentence := get_note(matchup):
                parts.append(sentence)
        return outcome, kind, messages.sentence_separator.join(parts)


# Without this cache, a five-seat showdown with `explain` executes 7% more instructions.
@lru_cache(maxsize=8192)
def _format_headline(
    outcome: Outcome,
    own_name: str,
    opponent_name: str,
    opponent_role: OpponentRole,
    messages: MessageCatalog,
) -> str:
    return messages.outcomes[outcome].format(
        first=own_name, second=opponent_name, opponent=messages.opponent_hands[opponent_role]
    )
