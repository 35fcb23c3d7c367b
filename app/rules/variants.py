"""Ranking rules that vary between games, and whether one of them decided a comparison."""

from functools import cache
from typing import Literal, get_args

from .lookup import ACE_TWO_THREE, LookupKey, LookupTable, get_lookup_table, list_lookup_keys
from .ruleset import A23, NUMBER_ORDER, LookupRules

RankingVariant = Literal["a23", "top_trips", "no_flush"]


@cache
def get_variants_by_lookup_key(rules: LookupRules) -> dict[LookupKey, list[RankingVariant]]:
    """Return, for each hand whose strength depends on a variant, the variants that affect it."""
    if rules.order == NUMBER_ORDER:
        return {}
    variants: dict[LookupKey, list[RankingVariant]] = {
        (*ACE_TWO_THREE, is_suited): ["a23"] for is_suited in (False, True)
    }
    if rules.top_trips == "3":
        variants[3, 3, 3, False] = ["top_trips"]
    if "flush" not in rules.order:
        for high, middle, low, is_suited in list_lookup_keys((), can_be_suited=True):
            if is_suited:
                variants.setdefault((high, middle, low, True), []).append("no_flush")
    return variants


def is_variant_decisive(
    variant: RankingVariant, rules: LookupRules, better: LookupKey, worse: LookupKey
) -> bool:
    """Return whether `better` would not beat `worse` under another value of `variant`."""
    return any(
        table.entries[better].strength <= table.entries[worse].strength
        for table in _get_alternative_tables(variant, rules)
    )


@cache
def _get_alternative_tables(variant: RankingVariant, rules: LookupRules) -> list[LookupTable]:
    if variant == "a23":
        return [get_lookup_table(rules._replace(a23=a23)) for a23 in get_args(A23)]
    if variant == "top_trips":
        return [get_lookup_table(rules._replace(top_trips="A"))]
    rules_with_flush = rules._replace(order=(*rules.order[:-2], "flush", "pair", "high_card"))
    return [get_lookup_table(rules_with_flush)]
