"""Tests of the lower bounds in pyproject.toml, which let the package install beside others."""

import json
import re
import subprocess
import sys
import tomllib

from packaging.requirements import Requirement
from packaging.version import Version

from tests.utils.server import BIN_DIRECTORY, PROJECT_ROOT

PROJECT = tomllib.loads((PROJECT_ROOT / "pyproject.toml").read_text())["project"]


def run_uv(*arguments):
    return subprocess.check_output([BIN_DIRECTORY / "uv", *arguments], cwd=PROJECT_ROOT, text=True)


def test_tests_pass_with_lowest_versions(tmp_path):
    python = tmp_path / "venv/bin/python"
    run_uv("venv", "--python", sys.executable, tmp_path / "venv")
    install = "pip", "install", "--python", python
    run_uv(*install, "--resolution=lowest-direct", "--editable=.")
    pins_file = tmp_path / "pins.txt"
    pins_file.write_text(run_uv("pip", "freeze", "--python", python, "--exclude-editable"))
    run_uv(*install, "--constraint", pins_file, "--editable=.[telemetry]", "--group=test")

    packages = json.loads(run_uv("pip", "list", "--python", python, "--format=json"))
    actual = {package["name"]: Version(package["version"]) for package in packages}
    for requirement in map(Requirement, PROJECT["dependencies"]):
        if lower_bound := re.search(r">=([\d.]+)", str(requirement.specifier)):
            assert actual[requirement.name] == Version(lower_bound[1]), requirement.name

    command = [python, "-m", "pytest", "--quiet", "--numprocesses=3", "-p", "no:cacheprovider"]
    command += ["-m", ""]  # This includes the tests with the marker `system`.
    command += ["-p", "no:anyio"]  # The oldest anyio's plugin uses a deprecated name of pytest.
    result = subprocess.run(
        command,
        cwd=PROJECT_ROOT,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout[-10_000:] + result.stderr[-2000:]


def test_package_resolves_with_numba_and_older_fastapi(tmp_path):
    (tmp_path / "other.in").write_text("numba>=0.68\nfastapi<0.171")
    pins = run_uv("pip", "compile", "--quiet", "pyproject.toml", tmp_path / "other.in")
    assert "numba==" in pins
