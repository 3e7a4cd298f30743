"""Queries for the debrief's flight replay."""

from app.charts.replay import ReplayChunk, ReplayOverview, build_replay_chunk, build_replay_overview
from app.services.common.current_user import Viewer
from app.services.debrief.page import get_page_view


def get_replay_overview(viewer: Viewer, session_id: str, *, screen: bool) -> ReplayOverview:
    view = get_page_view(viewer, session_id, screen=screen)
    return build_replay_overview(view.flight, view.debrief)


def get_replay_chunk(viewer: Viewer, session_id: str, start_s: float, *, screen: bool) -> ReplayChunk:
    return build_replay_chunk(get_page_view(viewer, session_id, screen=screen).flight, start_s)
