"""Routes for the advice stream to simulators and for the instructor's override."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import Field

from app.api.live.batches import RigBearerToken
from app.api.physiology import PARTICIPANT_PATH
from app.api.schemas import CurrentUser, RequestModel
from app.core.errors import AuthenticationError
from app.services.live import advice, batches

router = APIRouter(tags=["advice"])

POLL_INTERVAL_S = 0.2
HEARTBEAT_INTERVAL_S = 5


class AdviceOverrideRequest(RequestModel):
    actions: list[Annotated[str, Field(max_length=60)]] = Field(
        max_length=20, description="Empty for no advice"
    )


def _load_active_advice_json(token: str) -> str:
    rig_context = batches.authenticate_rig(token)
    active_advice = advice.get_active_advice(rig_context.session_id, rig_context.participant_id)
    return json.dumps({"advice": [asdict(advice_item) for advice_item in active_advice]})


async def _iter_advice_events(token: str, latest_json: str, deadline_s: float) -> AsyncIterator[str]:
    last_sent_json, last_sent_s = None, 0.0
    while True:
        if latest_json != last_sent_json or time.monotonic() - last_sent_s > HEARTBEAT_INTERVAL_S:
            yield f"data: {latest_json}\n\n" if latest_json != last_sent_json else ":\n\n"
            last_sent_json, last_sent_s = latest_json, time.monotonic()
        if time.monotonic() >= deadline_s:
            return
        await asyncio.sleep(POLL_INTERVAL_S)
        try:
            latest_json = await run_in_threadpool(_load_active_advice_json, token)
        except AuthenticationError:
            return


@router.get(
    "/rig/advice", response_class=StreamingResponse, responses={200: {"content": {"text/event-stream": {}}}}
)
async def stream_advice(
    token: RigBearerToken, for_s: Annotated[float, Query(ge=0, le=3600)] = 300
) -> StreamingResponse:
    """Stream all active advice as server-sent events, initially and on each change, for `for_s` seconds."""
    events = _iter_advice_events(
        token, await run_in_threadpool(_load_active_advice_json, token), time.monotonic() + for_s
    )
    return StreamingResponse(events, media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


@router.get(f"{PARTICIPANT_PATH}/advice")
def get_advice(viewer: CurrentUser, session_id: str, participant_id: str) -> advice.AdviceState:
    return advice.get_advice_state(viewer, session_id, participant_id)


@router.put(f"{PARTICIPANT_PATH}/advice/override", status_code=204)
def override_advice(
    viewer: CurrentUser, session_id: str, participant_id: str, body: AdviceOverrideRequest
) -> None:
    """Send `actions` instead of the rules' actions until the override is deleted."""
    advice.override_advice(viewer, session_id, participant_id, body.actions)


@router.delete(f"{PARTICIPANT_PATH}/advice/override", status_code=204, name="resume_rules")
def delete_advice_override(viewer: CurrentUser, session_id: str, participant_id: str) -> None:
    advice.override_advice(viewer, session_id, participant_id, None)
