"""One test case of an exercise."""

from typing import NamedTuple


class Case(NamedTuple):
    description: str  # Cases that test the same rule have the same description.
    input: str
