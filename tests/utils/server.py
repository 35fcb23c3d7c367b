"""Runs server processes on the loopback interface, for the tests and the benchmarks."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from unittest.mock import patch

PROJECT_ROOT = Path(__file__).parents[2]
BIN_DIRECTORY = Path(sys.executable).parent
COMMAND = str(BIN_DIRECTORY / "card-referee")
TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d{4} ")


@dataclass
class Server:
    process: subprocess.Popen
    port: int
    log_file: Path
    startup_seconds: float

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return self.log_file.read_text()

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=20)

    def get_memory_mib(self, field="VmRSS"):
        """Return a field of /proc/PID/status: VmRSS is the resident size, and VmHWM its peak."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) / 1024

    def get_cpu_ticks(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        user_ticks, system_ticks = fields[13:15]
        return int(user_ticks) + int(system_ticks)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "The condition was still false after 30 s."
        time.sleep(0.01)


def reserve_port():
    """Return a port that a server can bind, and that the kernel will not assign to another test."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        host, port = listener.getsockname()
        with socket.create_connection((host, port)):
            server_socket, _ = listener.accept()
            # Closing this end first keeps the port in TIME_WAIT, for 60 s on Linux.
            server_socket.close()
    return port


def is_healthy(port, health_path, ssl_context):
    connect = partial(HTTPSConnection, context=ssl_context) if ssl_context else HTTPConnection
    connection = connect("127.0.0.1", port, timeout=5)
    try:
        with suppress(OSError):
            connection.request("GET", health_path)
            return connection.getresponse().status == 200
        return False
    finally:
        connection.close()


def override_limits(**limits):
    """Replace constants of the web layer in this process. Each keyword is `module__NAME`.

    Raises AttributeError if the constant does not exist.
    """
    for name, value in limits.items():
        patch(f"card_referee.web.{name.replace('__', '.')}", value).start()


def build_serve_command(**limits):
    """Return a `card-referee serve` command that first passes `limits` to `override_limits`."""
    statements = [
        "from card_referee.cli.main import main",
        "from tests.utils.server import override_limits",
        f"override_limits(**{limits!r})",
        "raise SystemExit(main())",
    ]
    return sys.executable, "-c", "; ".join(statements), "serve"


@contextmanager
def run_server(*command, port=None, env=None, cwd=PROJECT_ROOT, health="/healthz", tls=None):
    """Run a command that listens on $PORT, by default `card-referee serve`, and yield a `Server`.

    The server is ready once a GET of the path `health` returns 200. `tls` is the client's
    `SSLContext`, for a server that uses HTTPS.
    """
    port = port or reserve_port()
    with tempfile.NamedTemporaryFile() as log_file:
        start_time = time.perf_counter()
        process = subprocess.Popen(
            command or [COMMAND, "serve"],
            env={**os.environ, "PORT": str(port), "PYTHONPATH": str(PROJECT_ROOT), **(env or {})},
            cwd=cwd,
            stdout=log_file,
            stderr=log_file,
        )
        try:
            while not is_healthy(port, health, tls):
                if process.poll() is not None or time.perf_counter() - start_time > 60:
                    log = Path(log_file.name).read_text()
                    raise RuntimeError(f"The server did not start on port {port}:\n{log}")
                time.sleep(0.01)
            yield Server(process, port, Path(log_file.name), time.perf_counter() - start_time)
        finally:
            process.terminate()
            try:
                process.wait(15)
            finally:
                process.kill()
