"""Each message catalog has every template, with the placeholders that the code supplies."""

from collections.abc import Mapping
from string import Formatter
from typing import get_args, get_origin, get_type_hints

import pytest

from card_referee.rules.messages import LANGUAGES
from card_referee.rules.messages.catalog import MessageCatalog, Terminology
from card_referee.rules.ruleset import CATEGORIES

# The code supplies both placeholders of each pair, so a language may use either.
PLACEHOLDER_ALIASES = {"plural": "singular", "ranks": "rank"}


def get_templates(messages):
    """Return the strings of a catalog by name, such as `reasons['tie']`."""
    templates = {}
    for field_name, value in vars(messages).items():
        if isinstance(value, str):
            templates[field_name] = value
        elif field_name != "labels_by_terminology" and not callable(value):
            items = value.items() if isinstance(value, Mapping) else enumerate(value)
            templates |= {f"{field_name}[{key!r}]": template for key, template in items}
    return templates


def get_placeholders(template):
    """Return the name, format specification and conversion of each replacement field."""
    fields = [
        (PLACEHOLDER_ALIASES.get(name, name), *options)
        for _, name, *options in Formatter().parse(template)
        if name is not None
    ]
    # A named field may be repeated, but each positional field consumes one argument.
    has_positional_field = any(not name for name, *_ in fields)
    return sorted(fields) if has_positional_field else set(fields)


@pytest.mark.parametrize("tag", LANGUAGES)
def test_catalog_has_every_template(tag):
    expected = set(get_templates(LANGUAGES["en"]))
    for field_name, annotation in get_type_hints(MessageCatalog).items():
        if get_origin(annotation) is Mapping and field_name != "labels_by_terminology":
            key_type, _ = get_args(annotation)
            expected |= {f"{field_name}[{key!r}]" for key in get_args(key_type)}
    missing = expected - get_templates(LANGUAGES[tag]).keys()
    assert not missing, f"{tag} lacks {', '.join(sorted(missing))}"


@pytest.mark.parametrize("tag", sorted(LANGUAGES.keys() - {"en"}))
def test_catalog_placeholders_match_english(tag):
    """test_messages.py formats each English template, which verifies its placeholders."""
    english_templates = get_templates(LANGUAGES["en"])
    for name, template in get_templates(LANGUAGES[tag]).items():
        expected = get_placeholders(english_templates[name])
        assert get_placeholders(template) == expected, f"{tag} has wrong placeholders in {name}"


@pytest.mark.parametrize("tag", LANGUAGES)
def test_catalog_labels_every_category(tag):
    labels_by_terminology = LANGUAGES[tag].labels_by_terminology
    assert {"poker"} <= labels_by_terminology.keys() <= set(get_args(Terminology))
    for terminology, labels in labels_by_terminology.items():
        for category in set(CATEGORIES) - {"number"}:
            location = f"labels_by_terminology[{terminology!r}][{category!r}]"
            assert category in labels, f"{tag} lacks {location}"
            actual = {name for name, *_ in get_placeholders(labels[category].name)}
            assert actual in ({"rank"}, {"cards"}), f"{tag} has wrong placeholders in {location}"
