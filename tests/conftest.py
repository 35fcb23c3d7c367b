import gc

import pytest
from hypothesis import settings

from tests.utils.server import run_server

pytest.register_assert_rewrite("tests.rules.odds_reference", "tests.web.sockets")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=500
)
settings.load_profile("seeded")

# At its default threshold, the garbage collector takes a fifth of the tests' CPU time.
gc.set_threshold(50_000)


@pytest.fixture(scope="module")
def server():
    with run_server() as running_server:
        yield running_server
        assert "Traceback" not in running_server.log
