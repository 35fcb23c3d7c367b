"""Divides a test's cases between `make test` and `make system-test`."""

import pytest


def mark_system_cases(*cases):
    """Return parameters that only `make system-test` runs. A tuple is several arguments."""
    return [
        pytest.param(*(case if isinstance(case, tuple) else [case]), marks=pytest.mark.system)
        for case in cases
    ]
