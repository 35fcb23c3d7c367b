"""Tests of the Makefile's check for the minimum Python version."""

import os
import subprocess
import sys

import pytest

from tests.utils.server import PROJECT_ROOT

OLD_PYTHON_SCRIPT = """#!/bin/sh
exec {python} -c "import sys; sys.version_info = (3, 13, 9); $2"
"""


def run_make(*arguments):
    command = ["make", "--no-print-directory", "-C", PROJECT_ROOT, *arguments]
    return subprocess.run(command, capture_output=True, text=True, env={"PATH": os.environ["PATH"]})


@pytest.fixture
def old_python(tmp_path):
    python = tmp_path / "old/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text(OLD_PYTHON_SCRIPT.format(python=sys.executable))
    python.chmod(0o755)
    return python


@pytest.mark.parametrize("target", ["run", "test"])
def test_make_rejects_old_python_without_creating_venv(tmp_path, old_python, target):
    result = run_make(target, f"PYTHON={old_python}", f"VENV={tmp_path / 'venv'}")
    (line,) = result.stderr.splitlines()
    assert "needs Python 3.14 or newer" in line
    assert (result.returncode, result.stdout, (tmp_path / "venv").exists()) == (2, "", False)


def test_make_recreates_venv_of_old_python(old_python):
    venv = old_python.parents[1]
    for name in ("pyvenv.cfg", "bin/pip", "run.installed"):
        (venv / name).touch()
    commands = run_make("--dry-run", "run", f"PYTHON={sys.executable}", f"VENV={venv}").stdout
    assert commands.startswith(f"{sys.executable} -m venv --clear {venv}\n")
    assert "requirements/run.txt" in commands
