"""The routes that return a session's debrief and its flight analysis."""

from dataclasses import dataclass

from fastapi import APIRouter

from app.api.schemas import CurrentUser
from app.core.utterance import Utterance
from app.debrief.result import Debrief
from app.flight.merge import merge_analyses
from app.flight.result import FlightAnalysis
from app.physio.result import Physiology
from app.services.debrief.flight_loader import FlightMedia
from app.services.debrief.queries import DebriefPurpose, get_debrief
from app.services.sessions.sessions import SessionDetail

router = APIRouter(tags=["debrief"])


@dataclass(frozen=True)
class SessionDebrief:
    """Times are seconds after `zero_utc_s`. If there is an event log, they equal its timestamps."""

    session: SessionDetail
    zero_utc_s: float
    debrief: Debrief
    utterances: tuple[Utterance, ...]
    physiology: dict[str, Physiology]  # by participant id
    media: tuple[FlightMedia, ...]


@dataclass(frozen=True, kw_only=True)
class SessionFlight(FlightAnalysis):
    """The result of `crosscheck flight`. Times are seconds after `zero_utc_s`, as in the debrief."""

    zero_utc_s: float
    is_live: bool


@router.get("/sessions/{session_id}/flight", name="get_flight")
def get_session_flight(viewer: CurrentUser, session_id: str) -> SessionFlight:
    """Return the take-offs, approaches, gates and exceedances recorded so far."""
    view = get_debrief(viewer, session_id)
    analysis = merge_analyses(view.debrief.flight_analyses)
    return SessionFlight(
        **vars(analysis), zero_utc_s=view.clocks.flight.origin_s, is_live=view.flight.growing
    )


@router.get("/sessions/{session_id}/debrief", name="get_debrief")
def get_session_debrief(
    viewer: CurrentUser, session_id: str, purpose: DebriefPurpose = "own"
) -> SessionDebrief:
    view = get_debrief(viewer, session_id, purpose)
    flight = view.flight
    return SessionDebrief(
        view.session,
        view.clocks.flight.origin_s,
        view.debrief,
        flight.utterances,
        dict(flight.physiology),
        view.media,
    )
