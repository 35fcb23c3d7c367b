"""Functions that each format one sentence about one rule."""

from functools import lru_cache
from typing import NamedTuple

from ..cards import ACE, sort_for_tie_break
from ..evaluator import EvaluatedHand, Evaluator
from ..lookup import Ranks
from ..ruleset import A23, FLUSH_CATEGORIES, Category
from ..showdown import ShowdownResult
from ..sort_key import KeyComponent, ReasonKind
from ..variants import RankingVariant, is_variant_decisive
from .catalog import GameCatalog, HandRole, MessageCatalog, Subject
from .names import capitalize_first, format_ranks

_CATEGORIES_COMPARED_AS_A_WHOLE = frozenset(["trips", "straight", "straight_flush", "number"])


class ComparisonContext(NamedTuple):
    """The circumstances of a comparison that affect its wording."""

    subject: Subject
    is_lowball: bool
    # True if there is a dealer, and neither hand is the dealer's.
    is_among_players: bool = False


def describe_comparison(
    difference: KeyComponent,
    better: EvaluatedHand,
    worse: EvaluatedHand,
    context: ComparisonContext,
    catalog: GameCatalog,
) -> str:
    kind, card_index = difference
    category, better_ranks, worse_ranks = (
        better.entry.category,
        better.entry.ranks,
        worse.entry.ranks,
    )
    # Pass only the values that occur in the sentence, to keep the cache small.
    if kind == "category":
        return _format_comparison(context, catalog, kind, category, worse.entry.category)
    if kind == "rank" and category not in _CATEGORIES_COMPARED_AS_A_WHOLE:
        # The slice is the deciding card, or both cards of a deciding pair.
        end = card_index + better_ranks.count(better_ranks[card_index])
        better_ranks, worse_ranks = better_ranks[card_index:end], worse_ranks[card_index:end]
        return _format_comparison(
            context, catalog, kind, category, category, better_ranks, worse_ranks, card_index
        )
    if kind == "suit":
        suits = (
            sort_for_tie_break(better.plays_as)[card_index].suit
            + sort_for_tie_break(worse.plays_as)[card_index].suit
        )
        return _format_comparison(
            context, catalog, kind, category, category, (better_ranks[card_index],), suits=suits
        )
    return _format_comparison(context, catalog, kind, category, category, better_ranks, worse_ranks)


# Without this cache, a two-seat showdown executes 14% more instructions, or 19% with `explain`.
@lru_cache(maxsize=4096)
def _format_comparison(
    context: ComparisonContext,
    catalog: GameCatalog,
    kind: ReasonKind,
    category: Category,
    worse_category: Category,
    better_ranks: Ranks = (),
    worse_ranks: Ranks = (),
    card_index: int = 0,  # In tie-break order.
    suits: str = "",  # The better suit, then the worse suit.
) -> str:
    messages = catalog.messages
    placeholders = {"subject": messages.subjects[context.subject]}
    if kind == "category":
        placeholders |= {
            "first": catalog.labels[category].singular,
            "second": catalog.labels[worse_category].singular,
        }
    elif kind == "suit":
        better_suit, worse_suit = (messages.suit_names[suit] for suit in suits)
        placeholders |= {
            "rank": messages.rank_names[better_ranks[0]],
            "first_suit": better_suit,
            "second_suit": worse_suit,
        }
    else:
        placeholders["first"] = format_ranks(category, better_ranks, catalog)
        placeholders["second"] = format_ranks(category, worse_ranks, catalog)
        is_kicker = category == "pair" and card_index
        placeholders["card"] = (
            messages.kicker_prefix if is_kicker else messages.deciding_card_prefixes[card_index]
        )
    template = messages.reasons[kind]
    if category != "number":
        placeholders["category"] = catalog.labels[category].plural
    elif kind == "rank":
        # Numbers are compared as a whole, like categories.
        template = messages.reasons["category"]

    text = template.format(**placeholders)
    if context.is_among_players:
        text = messages.among_players.format(text)
    if context.is_lowball and kind in ("category", "rank", "suit"):
        text = messages.lowball.format(text)
        if worse_ranks in ((ACE,), (ACE, ACE)):
            text = messages.ace_stays_high.format(text)
    return capitalize_first(text)


def describe_unqualified_dealer(evaluator: Evaluator, catalog: GameCatalog) -> str:
    template = catalog.messages.reasons["unqualified_dealer"]
    return capitalize_first(template.format(qualifier=format_dealer_qualifier(evaluator, catalog)))


def format_dealer_qualifier(evaluator: Evaluator, catalog: GameCatalog) -> str:
    min_entry = evaluator.dealer_min_entry
    # The category "number" has no label, so format the ranks of its weakest hand instead.
    if isinstance(evaluator.rules.dealer_qualifies_with, str) and min_entry.category != "number":
        return catalog.labels[min_entry.category].singular
    qualifier = format_ranks(min_entry.category, min_entry.ranks, catalog)
    return (
        catalog.messages.suited_qualifier.format(qualifier)
        if min_entry.category in FLUSH_CATEGORIES
        else qualifier
    )


def describe_235_demotion(result: ShowdownResult, catalog: GameCatalog) -> str:
    if result.dealer_qualifies:
        template = catalog.messages.reasons["special_235"]
    else:
        # An unqualified dealer ranks below the demoted trips, even with the 235.
        template = catalog.messages.special_235_among_players
    return capitalize_first(template.format(trips=format_demoted_trips(result.evaluator, catalog)))


def format_demoted_trips(evaluator: Evaluator, catalog: GameCatalog) -> str:
    if evaluator.rules.special_235 == "beats_aces":
        return catalog.messages.format_ranks((ACE, ACE, ACE))
    return catalog.labels["trips"].singular


def describe_suit_order(evaluator: Evaluator, messages: MessageCatalog) -> str:
    suits = [messages.suit_names[suit] for suit in evaluator.best_suits]
    return messages.suits_decide.format(suits=messages.format_list(suits))


def describe_decisive_variants(
    evaluator: Evaluator, better: EvaluatedHand, worse: EvaluatedHand, catalog: GameCatalog
) -> list[str]:
    """Return a sentence for each ranking variant without which `better` would not have won."""
    rules, sentences = evaluator.lookup_table.rules, []
    is_same_category = better.entry.category == worse.entry.category
    for hand in (better, worse):
        for variant in evaluator.variants.get(hand.lookup_key, ()):
            if is_variant_decisive(variant, rules, better.lookup_key, worse.lookup_key):
                sentence = _describe_variant(
                    variant, rules.a23, hand.entry.category, is_same_category, catalog
                )
                if sentence not in sentences:
                    sentences.append(sentence)
    return sentences


def _describe_variant(
    variant: RankingVariant,
    a23: A23,
    category: Category,
    is_same_category: bool,
    catalog: GameCatalog,
) -> str:
    """`category` is the category of the hand that `variant` affects."""
    messages, labels = catalog.messages, catalog.labels
    if variant == "top_trips":
        label, template = labels["trips"], messages.top_trips
    elif variant == "no_flush":
        label, template = labels["flush"], messages.no_flush
    else:
        label = labels["straight_flush" if category == "straight_flush" else "straight"]
        template = (
            messages.a23[a23] if is_same_category or a23 == "none" else messages.a23_is_straight
        )
    return template.format(singular=label.singular, plural=label.plural)


def describe_wild_count(role: HandRole, wild_count: int, messages: MessageCatalog) -> str:
    return messages.wild_counts[wild_count].format(messages.hand_role_labels[role])
