"""Routes for the debrief page's payload, timeline, flight replay and search."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from pydantic import TypeAdapter

from app.api.schemas import CurrentUser
from app.charts.model import Timeline
from app.charts.replay import ReplayChunk, ReplayOverview
from app.core.errors import InvalidInputError
from app.core.span import Span
from app.services.debrief import page as debrief_page
from app.services.debrief import replay
from app.services.debrief.page_schemas import DebriefPage
from app.services.debrief.search import SearchResults, search_debrief
from app.services.jobs.job_status import JobStatus

router = APIRouter(prefix="/sessions/{session_id}", tags=["debrief"])

SharedScreenFlag = Annotated[bool, Query(description="Only what may be on the shared screen.")]
WindowBound = Annotated[float | None, Query(ge=-1e10, le=1e10)]
JOB_LIST_ADAPTER = TypeAdapter(list[JobStatus])


def _parse_parameter_kinds(
    parameters: Annotated[
        str | None,
        Query(max_length=4000, description="The kinds of flight parameter that get a lane, comma-separated."),
    ] = None,
) -> frozenset[str] | None:
    return None if parameters is None else frozenset(parameters.split(","))


ParameterKinds = Annotated[frozenset[str] | None, Depends(_parse_parameter_kinds)]


@dataclass(frozen=True)
class DebriefPageUpdate:
    stamp: str
    jobs: list[JobStatus]
    room: DebriefPage | None


@router.get("/room", response_model=DebriefPageUpdate, name="get_room")
def get_debrief_page(
    viewer: CurrentUser,
    session_id: str,
    parameter_kinds: ParameterKinds,
    screen: SharedScreenFlag = False,
    known: str = "",
) -> Response:
    """Return the debrief page's payload. `room` is null if `known` equals the current `stamp`."""
    snapshot, jobs = debrief_page.get_page_snapshot(
        viewer, session_id, screen=screen, parameter_kinds=parameter_kinds
    )
    # The payload is cached as JSON, so that a long session is not serialised for each request.
    json_fragments = (
        snapshot.etag.encode(),
        JOB_LIST_ADAPTER.dump_json(jobs),
        b"null" if known == snapshot.etag else snapshot.json,
    )
    return Response(b'{"stamp":"%s","jobs":%s,"room":%s}' % json_fragments, media_type="application/json")


@router.get("/timeline")
def get_timeline(
    viewer: CurrentUser,
    session_id: str,
    parameter_kinds: ParameterKinds,
    start_s: WindowBound = None,
    end_s: WindowBound = None,
    cells: Annotated[int, Query(ge=1, le=20_000)] = 700,
    screen: SharedScreenFlag = False,
) -> Timeline:
    """Return the lanes between `start_s` and `end_s`, each downsampled to about `cells` marks."""
    if start_s is None and end_s is None:
        window = None
    elif start_s is None or end_s is None or start_s >= end_s:
        raise InvalidInputError("Give both start_s and a later end_s, or neither.")
    else:
        window = Span(start_s, end_s)
    return debrief_page.get_timeline(
        viewer, session_id, window, cells, screen=screen, parameter_kinds=parameter_kinds
    )


@router.get("/replay")
def get_replay(viewer: CurrentUser, session_id: str, screen: SharedScreenFlag = False) -> ReplayOverview:
    """Return the flown track, its runways and approaches, and the range of each displayed parameter."""
    return replay.get_replay_overview(viewer, session_id, screen=screen)


@router.get("/replay/samples")
def get_replay_samples(
    viewer: CurrentUser,
    session_id: str,
    start_s: Annotated[float, Query(ge=-1e10, le=1e10)] = 0,
    screen: SharedScreenFlag = False,
) -> ReplayChunk:
    """Return two minutes of the displayed parameters, from `start_s`."""
    return replay.get_replay_chunk(viewer, session_id, start_s, screen=screen)


@router.get("/search", name="search")
def search_debrief_page(
    viewer: CurrentUser,
    session_id: str,
    text: Annotated[str, Query(max_length=200)],
    screen: SharedScreenFlag = False,
) -> SearchResults:
    return search_debrief(viewer, session_id, text, screen=screen)
