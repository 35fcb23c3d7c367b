"""Formats the explanation of a full-house result."""

from ..full_house import FullHouse, FullHouseAnalysis
from .catalog import MessageCatalog


def explain_full_house(analysis: FullHouseAnalysis, max_sum: int, messages: MessageCatalog) -> str:
    """Describe the best full house, or why there is none, and the best that `max_sum` excludes."""
    templates = messages.full_house
    if analysis.best_allowed:
        sentences = [_format_sentence(templates["best"], analysis.best_allowed, max_sum)]
    elif analysis.best_excluded:
        sentences = [templates["all_excluded"]]
    else:
        sentences = [templates["no_pair" if analysis.has_triple else "no_triple"]]
    if analysis.best_excluded:
        sentences.append(_format_sentence(templates["excluded"], analysis.best_excluded, max_sum))
    return messages.sentence_separator.join(sentences)


def _format_sentence(template: str, full_house: FullHouse, max_sum: int) -> str:
    triple_value, pair_value = full_house
    values = [triple_value] * 3 + [pair_value] * 2
    return template.format(cards=" ".join(map(str, values)), sum=sum(values), max_sum=max_sum)
