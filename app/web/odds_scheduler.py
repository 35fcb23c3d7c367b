"""Runs an odds calculation on the event loop or on a thread, depending on its estimated time."""

from contextlib import suppress

import anyio
from fastapi import Request

from ..rules.odds import engine  # noqa: F401  # Load NumPy before the first request.
from ..rules.odds.query import COST_PER_SECOND, MAX_COST, AcceptanceRateError
from ..services.odds import OddsAnswer, OddsRequest, calculate_odds, estimate_cost
from . import config
from .asgi import cancel_on_disconnect
from .capacity import get_capacity


async def schedule_odds(body: OddsRequest, request: Request) -> OddsAnswer:
    seconds = estimate_cost(body) / COST_PER_SECOND
    if seconds <= config.MAX_INLINE_ODDS_SECONDS and body.query.is_exact:
        return calculate_odds(body)

    capacity = get_capacity()
    deadline = anyio.current_time() + config.ODDS_QUEUE_TIMEOUT_SECONDS
    async with cancel_on_disconnect(request):
        if seconds <= config.MAX_LOW_COST_ODDS_SECONDS:
            low_cost_limit = int(config.MAX_LOW_COST_ODDS_SECONDS * COST_PER_SECOND)
            with suppress(AcceptanceRateError):  # Then retry with the higher cost limit.
                async with capacity.low_cost_queue.acquire_thread(seconds, deadline):
                    return await anyio.to_thread.run_sync(calculate_odds, body, low_cost_limit)
        # The estimate assumes that sampling rejects no deal. Under `at_least`, the acceptance rate
        # is unknown until sampling starts, so assume the worst case.
        if any(opponent.min_hand for opponent in body.query.opponents):
            seconds = MAX_COST / COST_PER_SECOND
        async with capacity.high_cost_queue.acquire_thread(seconds, deadline):
            return await anyio.to_thread.run_sync(calculate_odds, body, MAX_COST)
