"""Runs nginx with deploy/nginx.conf, for the system tests and the soak test."""

import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.utils.server import PROJECT_ROOT, reserve_port

# The paths are relative to a temporary directory, so nginx can run without root.
MAIN_CONFIG = """
daemon off;
pid nginx.pid;
events { worker_connections 1024; }
http {
    access_log off;
    client_body_temp_path body;
    fastcgi_temp_path fastcgi;
    proxy_temp_path proxy;
    scgi_temp_path scgi;
    uwsgi_temp_path uwsgi;
    include site.conf;
}
"""


@contextmanager
def run_proxy(first_port, second_port):
    """Run nginx in front of the replicas on two loopback ports, and yield the service's URL."""
    port = reserve_port()
    site_config = (PROJECT_ROOT / "deploy/nginx.conf").read_text()
    for default_port, test_port in ((8080, port), (8001, first_port), (8002, second_port)):
        site_config = site_config.replace(f":{default_port}", f":{test_port}")
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        directory.chmod(0o755)  # If nginx starts as root, its workers run as another user.
        (directory / "nginx.conf").write_text(MAIN_CONFIG)
        (directory / "site.conf").write_text(site_config)
        log_file = directory / "error.log"
        executable = shutil.which("nginx") or "/usr/sbin/nginx"
        command = [executable, "-p", directory, "-c", directory / "nginx.conf", "-e", log_file]
        with subprocess.Popen(command) as nginx:
            try:
                # nginx writes this file after it starts listening.
                while not (directory / "nginx.pid").exists():
                    if nginx.poll() is not None:
                        raise RuntimeError(f"nginx did not start:\n{log_file.read_text()}")
                    time.sleep(0.05)
                yield f"http://127.0.0.1:{port}/referee"
            finally:
                nginx.terminate()
