"""The service as a user would embed it: an ordinary application with one dependency."""

from fastapi import Depends, HTTPException, Request

from bench.workloads import API_KEY
from card_referee.main import create_app


async def check_api_key(request: Request) -> None:
    if request.headers.get("authorization") != f"Bearer {API_KEY}":
        raise HTTPException(401)


app = create_app([Depends(check_api_key)])
