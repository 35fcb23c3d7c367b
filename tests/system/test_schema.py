"""A fuzz test of the server against its OpenAPI document, with Schemathesis."""

import os
import subprocess

from tests.utils.server import BIN_DIRECTORY

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]


def test_responses_conform_to_openapi_document(server, tmp_path):
    command = [BIN_DIRECTORY / "schemathesis", "run", f"{server.url}/openapi.json"]
    command += ["--url", server.url, "--checks", ",".join(CHECKS), "--seed", "1"]
    command += ["--max-examples", os.environ.get("FUZZ_EXAMPLES", "50")]
    assert subprocess.run(command, cwd=tmp_path).returncode == 0
