"""The header of every session page: title, crew and tabs."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from dash import html
from dash.development.base_component import Component

from app.dashboard import components
from app.dashboard.shell import build_session_tabs
from app.services.common.current_user import Viewer
from app.services.sessions import sessions
from app.services.sessions.crew import CrewMember

ROLE_ABBREVIATIONS = {"monitoring": "PM", "flying": "PF"}


def format_day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def format_crew(crew: Sequence[CrewMember]) -> str:
    return ", ".join(f"{member.name} ({ROLE_ABBREVIATIONS[member.role]})" for member in crew)


def build_session_header(viewer: Viewer, session_id: str, *actions: Any, current_tab: str) -> Component:
    """`current_tab` is the page's tab."""
    session = sessions.get_session(viewer, session_id)
    scenario = None if session.scenario_title == session.title else session.scenario_title
    subtitle = " · ".join(filter(None, [scenario, format_day(session.day), format_crew(session.crew)]))
    title = [
        html.H1(session.title),
        components.build_badge("Synthetic data", "info") if session.synthetic else None,
        components.build_muted_text(subtitle),
    ]
    children = [
        html.Div(title, className="session-title"),
        components.build_row(*actions),
        build_session_tabs(viewer, session_id, current_tab),
    ]
    return html.Div(children, className="session-header")
