"""The endpoints, in the order of the docs page."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Literal, TypedDict

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.routing import APIRoute

from ..rules.compare import INVALID_CODE, INVALID_VERDICT
from ..services import compare, full_house, games, showdown
from ..services.compare import RankOnlyAnswer, RankOnlyRequest, SuitedAnswer, SuitedRequest
from ..services.full_house import FullHouseAnswer, FullHouseRequest
from ..services.games import GameList
from ..services.odds import OddsAnswer, OddsRequest
from ..services.showdown import ShowdownAnswer, ShowdownRequest
from . import batch_models, descriptions
from .api_keys import preload_api_keys
from .batch import Batch
from .odds_scheduler import schedule_odds
from .problems import POST_ERROR_RESPONSES
from .route_class import RefereeRoute, add_error_fields


@asynccontextmanager
async def _validate_api_keys(app: FastAPI) -> AsyncIterator[None]:
    preload_api_keys(app)  # An invalid setting makes the startup fail.
    yield


router = APIRouter(
    prefix="/v1",
    route_class=RefereeRoute,
    lifespan=_validate_api_keys,
    strict_content_type=False,
    generate_unique_id_function=lambda route: route.name,
)


@router.post(
    "/compare/rank-only",
    summary="Compare two rank-only hands",
    description=descriptions.RANK_ONLY,
    tags=["Main endpoints"],
    responses=POST_ERROR_RESPONSES,
)
@add_error_fields({"code": INVALID_CODE})
async def compare_rank_only(body: RankOnlyRequest) -> RankOnlyAnswer:
    return compare.compare_rank_only(body)


@router.post(
    "/compare/suited",
    summary="Compare two suited hands",
    description=descriptions.SUITED,
    tags=["Main endpoints"],
    responses=POST_ERROR_RESPONSES,
)
@add_error_fields({"verdict": INVALID_VERDICT})
async def compare_suited(body: SuitedRequest) -> SuitedAnswer:
    return compare.compare_suited(body)


@router.post(
    "/full-house",
    summary="Find the best full house",
    description=descriptions.FULL_HOUSE,
    tags=["Main endpoints"],
    responses=POST_ERROR_RESPONSES,
)
async def find_full_house(body: FullHouseRequest) -> FullHouseAnswer:
    return full_house.find_full_house(body)


@router.post(
    "/showdown",
    summary="Judge a showdown",
    description=descriptions.SHOWDOWN,
    tags=["Real games"],
    responses=POST_ERROR_RESPONSES,
)
async def judge_showdown(body: ShowdownRequest) -> ShowdownAnswer:
    return showdown.judge_showdown(body)


@router.post(
    "/odds",
    summary="Calculate the odds of a hand",
    description=descriptions.ODDS,
    tags=["Real games"],
    responses=POST_ERROR_RESPONSES,
)
async def calculate_odds(body: OddsRequest, request: Request) -> OddsAnswer:
    return await schedule_odds(body, request)


@router.get("/games", summary="List the games", description=descriptions.GAMES, tags=["Real games"])
async def list_games() -> GameList:
    return games.list_games()


@router.post(
    "/compare/rank-only/batch",
    summary="Compare two rank-only hands (batch)",
    description=descriptions.BATCH,
    tags=["Batches"],
    responses=POST_ERROR_RESPONSES,
    response_model=batch_models.RankOnlyBatchAnswer,
)
@add_error_fields({"code": INVALID_CODE})
async def compare_rank_only_batch(
    body: batch_models.RankOnlyBatchRequest, request: Request, response: Response
) -> Response:
    batch = Batch(body.items, compare.compare_rank_only, RankOnlyRequest)
    return await batch.build_response(request, response)


@router.post(
    "/compare/suited/batch",
    summary="Compare two suited hands (batch)",
    description=descriptions.BATCH,
    tags=["Batches"],
    responses=POST_ERROR_RESPONSES,
    response_model=batch_models.SuitedBatchAnswer,
)
@add_error_fields({"verdict": INVALID_VERDICT})
async def compare_suited_batch(
    body: batch_models.SuitedBatchRequest, request: Request, response: Response
) -> Response:
    batch = Batch(body.items, compare.compare_suited, SuitedRequest)
    return await batch.build_response(request, response)


@router.post(
    "/full-house/batch",
    summary="Find the best full house (batch)",
    description=descriptions.BATCH,
    tags=["Batches"],
    responses=POST_ERROR_RESPONSES,
    response_model=batch_models.FullHouseBatchAnswer,
)
async def find_full_house_batch(
    body: batch_models.FullHouseBatchRequest, request: Request, response: Response
) -> Response:
    batch = Batch(body.items, full_house.find_full_house, FullHouseRequest)
    return await batch.build_response(request, response)


@router.post(
    "/showdown/batch",
    summary="Judge a showdown (batch)",
    description=descriptions.BATCH,
    tags=["Batches"],
    responses=POST_ERROR_RESPONSES,
    response_model=batch_models.ShowdownBatchAnswer,
)
async def judge_showdown_batch(
    body: batch_models.ShowdownBatchRequest, request: Request, response: Response
) -> Response:
    batch = Batch(body.items, showdown.judge_showdown, ShowdownRequest)
    return await batch.build_response(request, response)


class Health(TypedDict):
    status: Literal["ok"]


async def check_health() -> Health:
    """Returns 200 while the service is running."""
    return {"status": "ok"}


# This route is not on a router, where it would inherit the application's dependencies.
health_route = APIRoute(
    "/healthz",
    check_health,
    operation_id="check_health",
    summary="Check health",
    tags=["Operations"],
)
