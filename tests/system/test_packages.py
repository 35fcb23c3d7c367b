"""Tests of the wheel, installation from a git URL and the container image, outside the checkout."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.utils.client import EXAMPLES, replay_example
from tests.utils.server import BIN_DIRECTORY, PROJECT_ROOT, reserve_port, run_server


def run_command(*command):
    return subprocess.check_output(command, text=True).strip()


def assert_serves_examples_and_docs(url):
    with httpx.Client(base_url=url, follow_redirects=True) as client:
        for example in EXAMPLES.values():
            assert replay_example(client.request, example).json() == example["response"]
        assert "swagger-ui" in client.get("/").text
        assert client.get("/assets/swagger-ui-bundle.js").status_code == 200
        assert "Published sample" in client.get("/openapi.json").text


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_install_preserves_existing_app_package(source, tmp_path):
    run_command(sys.executable, "-m", "venv", tmp_path / "venv")
    pip, python = tmp_path / "venv/bin/pip", tmp_path / "venv/bin/python"
    (site_packages,) = tmp_path.glob("venv/lib/*/site-packages")
    user_files = {
        site_packages / "app/__init__.py": "",
        site_packages / "app/main.py": "app = 'user_app'\n",
    }
    (site_packages / "app").mkdir()
    for file, text in user_files.items():
        file.write_text(text)
    initial_entries = {*site_packages.iterdir()}

    package = f"git+{PROJECT_ROOT.as_uri()}"
    if source == "wheel":
        run_command(BIN_DIRECTORY / "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, PROJECT_ROOT)
        (package,) = tmp_path.glob("card_referee-*.whl")
    run_command(pip, "install", "-q", "--no-deps", package)
    assert {path.name.split("-")[0] for path in {*site_packages.iterdir()} - initial_entries} == {
        "card_referee"
    }
    assert (site_packages / "card_referee/py.typed").exists()
    run_command(pip, "install", "-q", package)
    with run_server(tmp_path / "venv/bin/card-referee", "serve", cwd=tmp_path) as server:
        assert_serves_examples_and_docs(server.url)
    grade_command = [tmp_path / "venv/bin/card-referee", "grade", "rank-only", "--", "true"]
    report = subprocess.run(grade_command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert report.startswith("Failed: an example of the exercise")
    script = (
        "import app.main, card_referee; print(app.main.app, card_referee.full_house([])['sum'])"
    )
    assert run_command(python, "-I", "-B", "-c", script) == "user_app 0"
    run_command(pip, "uninstall", "-q", "-y", "card-referee")
    assert {file: file.read_text() for file in (site_packages / "app").iterdir()} == user_files


@pytest.fixture
def buildah(tmp_path):
    """Yield a buildah command with temporary storage, which holds a stub Python base image."""
    command = ["buildah", "--root", tmp_path / "root", "--runroot", tmp_path / "run"]
    command += ["--storage-driver", "vfs"]
    mirror_query = ("--format", "$(REPO_URI)", "Release: bookworm", "Created-By: Packages")
    mirror = run_command("apt-get", "indextargets", *mirror_query).split()[0]
    include_option = "--include=ca-certificates"
    run_command(
        "debootstrap", "--variant=minbase", include_option, "bookworm", tmp_path / "base", mirror
    )
    # Debian's Python is too old, so install the one from conda-forge.
    python_spec = "python=" + (PROJECT_ROOT / ".python-version").read_text().strip()
    prefix_options = "-p", tmp_path / "python", "--relocate-prefix", "/usr/local"
    run_command(
        "micromamba", "create", "-qy", *prefix_options, "-c", "conda-forge", python_spec, "pip"
    )
    container = run_command(*command, "from", "scratch")
    run_command(*command, "add", "-q", container, tmp_path / "base", "/")
    run_command(*command, "add", "-q", container, tmp_path / "python", "/usr/local")
    run_command(*command, "config", "--env", "PATH=/usr/local/bin:/usr/bin:/bin", container)
    # The official image uses Debian's CA certificates, but conda-forge's Python has its own.
    run_command(
        *command, "config", "--env", "SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt", container
    )
    run_command(*command, "commit", "-q", "--rm", container, "stub-base")
    yield command
    run_command("rm", "-rf", "--one-file-system", tmp_path)


def test_image_serves_as_non_root_user_and_exits_on_sigterm(buildah):
    certificate_mount = ("-v", "/etc/ssl/certs:/etc/ssl/certs:ro")
    options = ("--isolation", "chroot", "--format", "docker", "--pull-never", *certificate_mount)
    run_command(
        *buildah, "build", *options, "--build-arg", "BASE=stub-base", "-t", "referee", PROJECT_ROOT
    )
    config = json.loads(run_command(*buildah, "inspect", "--type", "image", "referee"))["Docker"][
        "config"
    ]
    container, port = run_command(*buildah, "from", "--pull-never", "referee"), reserve_port()
    run_in_container = [
        *buildah,
        "run",
        "--isolation",
        "chroot",
        "--env",
        f"PORT={port}",
        *("--env", "CARD_REFEREE_LOG_FORMAT=json", "--env", "CARD_REFEREE_ACCESS_LOG=on"),
        container,
        "--",
    ]
    health_check = [*run_in_container, *config["Healthcheck"]["Test"][1:]]

    assert run_command(*run_in_container, "id", "-u") == "10001"
    assert subprocess.run(health_check, capture_output=True).returncode != 0
    with run_server(*run_in_container, *config["Cmd"], port=port) as server:
        assert_serves_examples_and_docs(server.url)
        run_command(*health_check)
        os.kill(find_deepest_descendant(server.process.pid), signal.SIGTERM)
        assert server.process.wait(10) == 0
        statuses = {json.loads(line).get("status") for line in server.log.splitlines()}
        assert statuses >= {None, 200, 422}


def find_deepest_descendant(pid):
    for file in Path(f"/proc/{pid}/task").glob("*/children"):
        if children := file.read_text().split():
            return find_deepest_descendant(int(children[0]))
    return pid
