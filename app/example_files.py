"""The location of the example requests, in an installed package or in a checkout."""

from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).parent
_INSTALLED_EXAMPLES = _PACKAGE_DIRECTORY / "examples"
_CHECKOUT_EXAMPLES = _PACKAGE_DIRECTORY.parent / "openapi-examples"
EXAMPLES_DIRECTORY = _INSTALLED_EXAMPLES if _INSTALLED_EXAMPLES.is_dir() else _CHECKOUT_EXAMPLES
