"""The commands that start each server on the measured core."""

import sys
from contextlib import AbstractContextManager

from bench import workloads
from bench.measure import TASKSET_PREFIX
from tests.utils.server import COMMAND, Server, run_server

SERVE_COMMAND = *TASKSET_PREFIX, COMMAND, "serve"
PYTHON_BASELINE_COMMAND = *TASKSET_PREFIX, sys.executable, "-m", "bench.baseline"
NODE_BASELINE_COMMAND = *TASKSET_PREFIX, "node", "bench/node/baseline.js"
API_KEY_ENV = {"CARD_REFEREE_API_KEYS": workloads.API_KEY}


def run_server_with_api_key() -> AbstractContextManager[Server]:
    return run_server(*SERVE_COMMAND, env=API_KEY_ENV)
