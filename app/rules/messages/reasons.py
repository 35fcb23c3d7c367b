"""The explanation of a showdown's result."""

from ..evaluator import EvaluatedHand, Evaluator
from ..showdown import ShowdownResult
from ..sort_key import DemotionRule, ReasonKind
from . import sentences
from .catalog import GameCatalog, HandRole, MessageCatalog, Subject
from .sentences import ComparisonContext

HEADS_UP_CONTEXTS = {
    is_lowball: ComparisonContext("both", is_lowball) for is_lowball in (False, True)
}


def explain_showdown(result: ShowdownResult, catalog: GameCatalog) -> tuple[ReasonKind, str]:
    """Return the reason's kind and text: any demotion, then the comparison of the top two hands.

    The showdown must have at least two seats.
    """
    evaluator, messages = result.evaluator, catalog.messages
    winner_index, runner_up_index = result.get_top_two_seats()
    winner, runner_up = result.hands[winner_index], result.hands[runner_up_index]

    if result.demoted_seats_by_rule:
        decisive_rules = result.find_decisive_demotions()
        parts = _describe_demotions(result, decisive_rules, catalog)
        difference = result.find_difference_without_demotions(winner_index, runner_up_index)
    else:
        decisive_rules, parts = [], []
        difference = result.find_difference(winner_index, runner_up_index)
    kind: ReasonKind = "tie"
    if difference:
        kind = difference.kind
        is_heads_up = len(result.hands) == 2
        context = (
            HEADS_UP_CONTEXTS[evaluator.rules.lowball]
            if is_heads_up
            else _get_multi_seat_context(result, runner_up_index)
        )
        parts.append(sentences.describe_comparison(difference, winner, runner_up, context, catalog))
        parts += explain_applied_rules(kind, winner, runner_up, evaluator, catalog)
    if len(result.winners) > 1 and _has_challenger_lost_tie(result):
        parts.append(messages.challenger_loses_tie)
    if winner.wilds or runner_up.wilds:
        parts += _describe_top_two_wilds(winner, runner_up, len(result.winners), messages)
    return decisive_rules[0] if decisive_rules else kind, messages.sentence_separator.join(parts)


def _describe_demotions(
    result: ShowdownResult, decisive_rules: list[DemotionRule], catalog: GameCatalog
) -> list[str]:
    parts = []
    if not result.dealer_qualifies:
        parts.append(sentences.describe_unqualified_dealer(result.evaluator, catalog))
    if "special_235" in decisive_rules:
        parts.append(sentences.describe_235_demotion(result, catalog))
    return parts


def explain_applied_rules(
    kind: ReasonKind,
    better: EvaluatedHand,
    worse: EvaluatedHand,
    evaluator: Evaluator,
    catalog: GameCatalog,
) -> list[str]:
    """Return a sentence for each rule that affected the comparison and may surprise a player."""
    if kind == "category" or kind == "rank":
        if better.lookup_key in evaluator.variants or worse.lookup_key in evaluator.variants:
            return sentences.describe_decisive_variants(evaluator, better, worse, catalog)
    elif evaluator.rules.hand_size > 3:
        return [catalog.messages.best_three_cards]
    return []


def _get_multi_seat_context(result: ShowdownResult, runner_up_index: int) -> ComparisonContext:
    subject: Subject = "best" if len(result.winners) > 1 else "top_two"
    dealer = result.dealer
    excludes_dealer = (
        dealer is not None and dealer != runner_up_index and dealer not in result.winners
    )
    return ComparisonContext(subject, result.evaluator.rules.lowball, excludes_dealer)


def _describe_top_two_wilds(
    winner: EvaluatedHand, runner_up: EvaluatedHand, winner_count: int, messages: MessageCatalog
) -> list[str]:
    winner_role: HandRole = "winner"
    runner_up_role: HandRole = "loser"
    if winner_count > 1:
        winner_role = runner_up_role = "one_tied"
        if winner.wilds:
            runner_up_role = "other" if winner_count == 2 else "another_tied"
    parts = []
    if winner.wilds:
        parts.append(sentences.describe_wild_count(winner_role, len(winner.wilds), messages))
    if runner_up.wilds:
        parts.append(sentences.describe_wild_count(runner_up_role, len(runner_up.wilds), messages))
    return parts


def _has_challenger_lost_tie(result: ShowdownResult) -> bool:
    if result.challenger is None:
        return False
    return result.find_difference(result.winners[0], result.challenger).kind == "challenger"
