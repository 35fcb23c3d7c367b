"""The Python baseline: an async FastAPI application over PokerKit, served by stock uvicorn."""

import os
from typing import TypedDict

import uvicorn
from fastapi import FastAPI
from pokerkit import RankOrder, RhodeIslandHoldemHand
from pydantic import BaseModel

app = FastAPI()


class CompareRequest(BaseModel):
    a: str
    b: str


class CompareResponse(BaseModel):
    winner: str | None
    a: str
    b: str


@app.post("/compare")
async def compare_hands(body: CompareRequest) -> CompareResponse:
    hand_a, hand_b = RhodeIslandHoldemHand(body.a), RhodeIslandHoldemHand(body.b)
    winner = "a" if hand_a > hand_b else "b" if hand_b > hand_a else None
    return CompareResponse(winner=winner, a=hand_a.entry.label, b=hand_b.entry.label)


class HandDetails(TypedDict):
    cards: list[str]
    category: str


class DetailedResult(TypedDict):
    winner: str | None
    a: HandDetails
    b: HandDetails


class BatchRequest(BaseModel):
    items: list[CompareRequest]


RANK_INDICES = {rank: index for index, rank in enumerate(RankOrder.STANDARD)}


def _describe_hand(hand: RhodeIslandHoldemHand) -> HandDetails:
    cards = sorted(hand.cards, key=lambda card: RANK_INDICES[card.rank], reverse=True)
    return {"cards": [repr(card) for card in cards], "category": hand.entry.label}


def compare_with_details(a: str, b: str) -> DetailedResult:
    """Return the winner, sorted hands and categories: our `compare_suited` without its reason."""
    hand_a, hand_b = RhodeIslandHoldemHand(a), RhodeIslandHoldemHand(b)
    winner = "a" if hand_a > hand_b else "b" if hand_b > hand_a else None
    return {"winner": winner, "a": _describe_hand(hand_a), "b": _describe_hand(hand_b)}


@app.post("/compare/batch")
async def compare_batch(body: BatchRequest) -> list[DetailedResult]:
    return [compare_with_details(item.a, item.b) for item in body.items]


@app.get("/healthz")
async def check_health() -> str:
    return "ok"


if __name__ == "__main__":
    uvicorn.run(app, port=int(os.environ["PORT"]), http="httptools", access_log=False)
