"""The text of the documentation, and functions that extract its examples."""

import re

from tests.utils.server import PROJECT_ROOT

DOC_FILES = [
    PROJECT_ROOT / "README.md",
    PROJECT_ROOT / "CHANGELOG.md",
    *sorted(PROJECT_ROOT.glob("docs/*.md")),
]
DOC_PAGES = {file.stem: file.read_text("utf-8") for file in DOC_FILES}
ALL_DOCS_TEXT = "\n".join(DOC_PAGES.values())


def extract_code_blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", DOC_PAGES[page], re.DOTALL)


def extract_table(page, header):
    """Return the cells of each body row of the Markdown table that starts with `header`."""
    rows = DOC_PAGES[page].split(header)[1].split("\n\n")[0].splitlines()[2:]
    return [row.strip("| ").split(" | ") for row in rows]
