"""Per-worker limits on threads, memory and event loop time, which keep small requests fast."""

import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from anyio import CancelScope, CapacityLimiter, Lock
from anyio.lowlevel import RunVar
from starlette.types import Scope

from . import config
from .problems import make_overloaded_error

_RESERVATION_KEY = "card_referee.memory_reservation"


class JobQueue:
    """A queue for a few threads, bounded by the estimated waiting time."""

    def __init__(self) -> None:
        self._limiter = CapacityLimiter(config.ODDS_THREADS_PER_QUEUE)
        self._pending_seconds = 0.0  # The estimated time of all running and waiting jobs.

    @asynccontextmanager
    async def acquire_thread(self, job_seconds: float, deadline: float) -> AsyncIterator[None]:
        """Wait for a free thread. Raise a 503 if the estimated wait is too long, or at `deadline`.

        The threads share the GIL, so the estimate is the sum of the earlier jobs' times.
        """
        if self._pending_seconds > config.MAX_ODDS_QUEUE_SECONDS:
            raise make_overloaded_error()
        job_seconds = max(job_seconds, config.MIN_ODDS_JOB_SECONDS)
        self._pending_seconds += job_seconds
        try:
            with CancelScope(deadline=deadline) as waiting:
                async with self._limiter:
                    waiting.deadline = math.inf
                    yield
        finally:
            self._pending_seconds -= job_seconds
        if waiting.cancelled_caught:
            raise make_overloaded_error()


@dataclass
class Capacity:
    # Long synchronous work holds this lock, so each loop iteration runs at most one such job.
    event_loop_lock: Lock = field(default_factory=Lock)
    # With two queues for the odds, low-cost requests never wait behind high-cost ones.
    low_cost_queue: JobQueue = field(default_factory=JobQueue)
    high_cost_queue: JobQueue = field(default_factory=JobQueue)
    reserved_bytes: int = 0


_current_capacity = RunVar[Capacity]("capacity")


def get_capacity() -> Capacity:
    """Return the running event loop's `Capacity`. A lock cannot be shared between loops."""
    try:
        return _current_capacity.get()
    except LookupError:
        _current_capacity.set(Capacity())
        return _current_capacity.get()


class MemoryReservation:
    """The memory that one request may hold until its response has been sent."""

    def __init__(self, scope: Scope) -> None:
        self.byte_count = 0
        scope[_RESERVATION_KEY] = self

    @staticmethod
    def from_scope(scope: Scope) -> MemoryReservation:
        reservation: MemoryReservation = scope[_RESERVATION_KEY]
        return reservation

    def resize(self, byte_count: int) -> None:
        """Set the reservation to `byte_count`, or raise a 503 `ProblemError`.

        A reservation can grow to half of the available memory, which leaves the other half for
        smaller requests.
        """
        # `byte_count` is an estimate. No request uses more than half of the budget.
        byte_count = min(byte_count, config.MEMORY_BUDGET_BYTES // 2)
        if byte_count == self.byte_count:
            return
        capacity = get_capacity()
        available_bytes = config.MEMORY_BUDGET_BYTES - capacity.reserved_bytes + self.byte_count
        if byte_count > max(self.byte_count, available_bytes // 2):
            raise make_overloaded_error()
        capacity.reserved_bytes += byte_count - self.byte_count
        self.byte_count = byte_count
