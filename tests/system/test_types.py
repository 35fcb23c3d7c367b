"""Type-checks the Python examples in the docs, as a user's project would."""

import doctest
import subprocess

from tests.utils.docs import DOC_PAGES, extract_code_blocks
from tests.utils.server import BIN_DIRECTORY, PROJECT_ROOT


def test_docs_examples_pass_strict_mypy(tmp_path):
    # mypy cannot resolve an editable install.
    (tmp_path / "card_referee").symlink_to(PROJECT_ROOT / "app")
    programs = dict(
        zip(["embedding", "request_id"], extract_code_blocks("deployment", "python"), strict=True)
    )
    for page in DOC_PAGES:
        examples = doctest.DocTestParser().get_examples(
            "\n".join(extract_code_blocks(page, "pycon"))
        )
        programs[page] = "".join(example.source for example in examples)
    files = [tmp_path / f"from_{name}.py" for name in programs]
    for file, program in zip(files, programs.values(), strict=True):
        file.write_text(program, "utf-8")
    assert sum(map(bool, programs.values())) >= 7
    result = subprocess.run(
        [BIN_DIRECTORY / "mypy", "--strict", *files], cwd=tmp_path, capture_output=True
    )
    assert result.returncode == 0, result.stdout.decode()
