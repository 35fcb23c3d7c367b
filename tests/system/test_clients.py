"""Tests of clients generated from the OpenAPI document, with each generator's default options."""

import json
import os
import re
import shutil
import subprocess
from importlib import import_module
from pathlib import Path
from typing import get_type_hints

import httpx
import pytest

from tests.utils.client import EXAMPLES
from tests.utils.server import BIN_DIRECTORY

CLIENTS_DIRECTORY = Path(__file__).with_name("clients")
# Every client program in that directory prints the same text.
EXPECTED_OUTPUT = (CLIENTS_DIRECTORY / "expected_output.txt").read_text()
JAR_NAMES = ["gson", "okhttp", "okio", "jsr305", "geronimo-annotation-1.3-spec"]


@pytest.fixture
def openapi_document(server, tmp_path, monkeypatch):
    """Return the OpenAPI document, and save it as openapi.json in a new working directory."""
    monkeypatch.chdir(tmp_path)
    Path("openapi.json").write_bytes(httpx.get(f"{server.url}/openapi.json").content)
    return json.loads(Path("openapi.json").read_bytes())


def run_command(*command):
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def generate_client(generator_name):
    executable = BIN_DIRECTORY / "openapi-generator-cli"
    run_command(executable, "generate", "-i", "openapi.json", "-g", generator_name, "-o", ".")


def test_python_client_calls_every_endpoint(openapi_document, tmp_path, monkeypatch):
    # The generator runs ruff, which must therefore be on PATH.
    generator_bin_directory = BIN_DIRECTORY.parent / "generator/bin"
    monkeypatch.setenv("PATH", str(generator_bin_directory), prepend=os.pathsep)
    monkeypatch.syspath_prepend(tmp_path)
    command = ["openapi-python-client", "generate", "--path", "openapi.json", "--meta", "none"]
    run_command(*command, "--fail-on-warning", "--output-path", "generated")

    with import_module("generated").Client(openapi_document["servers"][0]["url"]) as client:
        for name, example in EXAMPLES.items():
            if example["status"] != 200 and "duplicate-card" not in name:
                continue  # A typed client cannot build most of the invalid requests.
            operation = openapi_document["paths"][example["path"]][example["method"].lower()]
            tag = operation["tags"][0].lower().replace(" ", "_")
            call_operation = import_module(f"generated.api.{tag}.{operation['operationId']}").sync
            arguments = {}
            if "request" in example:
                arguments["body"] = get_type_hints(call_operation)["body"].from_dict(
                    example["request"]
                )
            assert call_operation(client=client, **arguments).to_dict() == example["response"]

        models = import_module("generated.models")
        body = models.ShowdownRequest(
            models.GameId.AK47,
            ["Ts Td 3c", "4d 8h 8c"],
            models.Rules(suit_order="SHDC"),
            explain=True,
        )
        judge_showdown = import_module("generated.api.real_games.judge_showdown").sync
        result = judge_showdown(client=client, body=body)
        assert (result.winners, result.rules.wild_ranks) == ([1], ["A", "K", "7", "4"])


@pytest.mark.usefixtures("openapi_document")
def test_openapi_typescript_client_accepts_examples_and_calls_every_endpoint(server):
    for name in ("package.json", "requests.ts"):
        shutil.copy(CLIENTS_DIRECTORY / name, ".")
    calls = [
        f'await client.POST("{example["path"]}", {{body: {json.dumps(example["request"])}}});\n'
        for example in EXAMPLES.values()
        if example["status"] == 200 and "request" in example
    ]
    Path("call.ts").write_text((CLIENTS_DIRECTORY / "call.ts").read_text() + "".join(calls))
    shutil.copytree(CLIENTS_DIRECTORY / "generator", "generator")
    for directory in (".", "generator"):
        run_command("npm", "install", "--engine-strict", "--no-package-lock", "--prefix", directory)
    run_command("generator/node_modules/.bin/openapi-typescript", "openapi.json", "-o", "schema.ts")
    run_command("npx", "tsc", "--strict", "--module", "nodenext", "--target", "es2022", "call.ts")
    assert run_command("node", "call.js", server.url) == EXPECTED_OUTPUT


@pytest.mark.usefixtures("openapi_document")
def test_typescript_fetch_client_calls_every_endpoint():
    generate_client("typescript-fetch")
    for name in ("package.json", "requests.ts", "call_fetch.ts"):
        shutil.copy(CLIENTS_DIRECTORY / name, ".")
    run_command("npm", "install", "--engine-strict", "--no-package-lock")
    # The generated imports have no file extensions, which Node.js accepts only in CommonJS.
    run_command(
        "npx", "tsc", "--strict", "--module", "commonjs", "--outDir", "built", "call_fetch.ts"
    )
    Path("built/package.json").write_text("{}")
    assert run_command("node", "built/call_fetch.js") == EXPECTED_OUTPUT


@pytest.mark.usefixtures("openapi_document")
def test_go_client_calls_every_endpoint(monkeypatch):
    generate_client("go")
    # Debian 12 has Go 1.19, which cannot parse the patch number in the generated `go` directive.
    module_file = Path("go.mod")
    module_file.write_text(re.sub(r"(?m)^(go \d+\.\d+)\.\d+$", r"\1", module_file.read_text()))
    Path("call").mkdir()
    shutil.copy(CLIENTS_DIRECTORY / "call.go", "call")
    monkeypatch.setenv("GOPROXY", "off")
    assert run_command("go", "run", "./call") == EXPECTED_OUTPUT


@pytest.mark.usefixtures("openapi_document")
def test_java_client_calls_every_endpoint():
    generate_client("java")
    # Debian's OkHttp is older than the generator expects, and takes the media type first.
    api_client_file = Path("src/main/java/org/openapitools/client/ApiClient.java")
    call_pattern = r"RequestBody\.create\((.+?), (mediaType|.*MediaType\.parse\(.+?\))\)"
    patched_source = re.sub(
        call_pattern, r"RequestBody.create(\2, \1)", api_client_file.read_text()
    )
    api_client_file.write_text(patched_source)
    classpath = os.pathsep.join(["classes", *(f"/usr/share/java/{name}.jar" for name in JAR_NAMES)])
    # The stubs replace three small libraries that Debian does not package.
    sources = [CLIENTS_DIRECTORY / "Call.java", *(CLIENTS_DIRECTORY / "java_stubs").iterdir()]
    run_command(
        "javac", "-d", "classes", "-cp", classpath, "-sourcepath", "src/main/java", *sources
    )
    assert run_command("java", "-cp", classpath, "Call") == EXPECTED_OUTPUT
