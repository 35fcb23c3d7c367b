"""The parent process of `serve --workers`, which starts, watches and replaces the workers."""

import time
from typing import override

from uvicorn.supervisors.multiprocess import SIGNALS, Multiprocess, Process

from . import config
from .log_config import logger

_EXIT_SIGNAL_NAMES = "INT", "TERM", "BREAK"
_POLL_INTERVAL_SECONDS = 0.5


class WorkerSupervisor(Multiprocess):
    @override
    def terminate_all(self) -> None:
        super().terminate_all()
        # An open listener would queue connections that no worker will accept.
        for listener in self.sockets:
            listener.close()

    @override
    def restart_all(self) -> None:
        """Replace the workers one at a time.

        uvicorn's version allows a new worker only the 5 s of a health check, and does nothing else
        while it waits.
        """
        for index in range(len(self.processes)):
            new_worker = Process(self.config, self.sockets)
            new_worker.start()
            if not self._wait_until_ready(new_worker):
                new_worker.kill()
                new_worker.join()
                if not self._is_exiting():
                    logger.error(
                        "The restart was aborted, because a new worker failed or did not start"
                        " within %s s. %d of %d workers still accept the previous API keys.",
                        config.WORKER_STARTUP_TIMEOUT_SECONDS,
                        len(self.processes) - index,
                        len(self.processes),
                    )
                return
            old_worker, self.processes[index] = self.processes[index], new_worker
            old_worker.terminate()
            old_worker.join()

    def _wait_until_ready(self, worker: Process) -> bool:
        deadline = time.monotonic() + config.WORKER_STARTUP_TIMEOUT_SECONDS
        while time.monotonic() < deadline and worker.exitcode is None and not self._is_exiting():
            if worker.wait_until_ready(_POLL_INTERVAL_SECONDS):
                # Each late reply to a ping would delay the detection of a hang.
                while worker.parent_conn.poll():
                    worker.parent_conn.recv()
                return True
            self.keep_subprocess_alive()
        return False

    def _is_exiting(self) -> bool:
        is_signalled = any(SIGNALS[number] in _EXIT_SIGNAL_NAMES for number in self.signal_queue)
        return is_signalled or self.should_exit.is_set()
