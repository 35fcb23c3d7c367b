"""Runs the `card-referee` command for `python -m card_referee`."""

import sys

from .cli.main import main

sys.exit(main())
