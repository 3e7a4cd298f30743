"""The page that shows who can access a user's data, when it will be deleted, and their consents."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from app.dashboard import components, grade_components
from app.dashboard.routing import register_page
from app.dashboard.session_header import format_day
from app.dashboard.timestamps import format_timestamp
from app.services.accounts.consent import ConsentState
from app.services.common.current_user import Viewer
from app.services.privacy.personal_data import (
    PersonalDataCategory,
    PersonalDataSummary,
    SessionDataSummary,
    get_personal_data_summary,
)

CONSENT_TEXTS = {
    "physiology": (
        "Physiology",
        "Your heart rate, skin response and other body signals are analysed for your debriefs. They "
        "are never part of a signed record.",
        "All your physiology is deleted now, from every session, with its results and your calibrations. "
        "This cannot be undone.",
    ),
    "speech_training": (
        "Improving speech recognition",
        "Corrected clips of your voice may be used to train your school's own speech model.",
        "Your voice is left out of training from now on.",
    ),
}


# All roles have access, because staff can also fly and be measured. Only trainees have the top bar link.
@register_page("/my-data", title="My data", roles=("trainee",), nav="My data", order=60)
@register_page("/my-data", title="My data")
def render_personal_data_page(viewer: Viewer, page: str = "1") -> list[Any]:
    personal_data = get_personal_data_summary(viewer, grade_components.parse_page_number(page))
    consents = [
        consent
        for consent in personal_data.consents
        if consent.purpose != "physiology" or personal_data.physiology_on or consent.granted
    ]
    empty_state = components.build_empty_state(
        "No sessions yet", "Each session that you fly is listed here, with who can see what."
    )
    return [
        components.build_page_header(
            "My data", None, grade_components.build_download_button("Download my data", "/api/v1/me/export")
        ),
        components.build_columns(
            components.build_card("What you have agreed to", *map(_build_consent_row, consents)),
            _build_retention_card(personal_data),
        ),
        *(
            map(_build_session_card, personal_data.sessions)
            if personal_data.sessions
            else [components.build_card(None, empty_state)]
        ),
        grade_components.build_pager("/my-data", personal_data.page, personal_data.has_more),
    ]


def _build_consent_row(state: ConsentState) -> Component:
    title, description, consequence = CONSENT_TEXTS[state.purpose]
    url = f"/api/v1/me/consents/{state.purpose}"
    history = ""
    if state.changed_utc_s:
        recorded_by_text = f", recorded by {state.recorded_by}" if state.granted and state.recorded_by else ""
        history = (
            f"{'Agreed' if state.granted else 'Withdrawn'} "
            f"{format_timestamp(state.changed_utc_s)}{recorded_by_text}."
        )
    if state.granted:
        label = "Withdraw and delete" if state.purpose == "physiology" else "Withdraw"
        action = components.build_api_button(label, "DELETE", url, kind="danger", confirmation=consequence)
    else:
        action = components.build_api_button(
            "Agree", "PUT", url, **components.build_aria_attributes(label=f"Agree: {title}")
        )
    status = (
        components.build_badge("Agreed", "good") if state.granted else components.build_badge("Not agreed")
    )
    text_block = html.Div(
        [
            components.build_row(html.H3(title), status),
            html.P(description),
            html.P(history, className="muted small"),
        ]
    )
    return html.Div([text_block, action], className="setting")


def _build_retention_card(personal_data: PersonalDataSummary) -> Component:
    def describe_retention(days: int | None, start_event: str) -> str:
        return f"Deleted {days:,} days after {start_event}." if days else "Your school has set no time limit."

    return components.build_card(
        "How long it is kept",
        components.build_definition_list(
            {
                "Recordings and physiology": describe_retention(
                    personal_data.lifetimes.recordings_days, "they are uploaded"
                ),
                "Grades": describe_retention(personal_data.lifetimes.records_days, "the last signature"),
                "Self-assessment and comments": "Deleted with the grades, or with the session.",
                "Your own practice": "You can delete it yourself, under its Details tab.",
            }
        ),
        components.build_muted_text(
            "To have everything erased, ask one of your school's managers: "
            f"{', '.join(personal_data.managers)}. "
            "A manager can add instructors, themselves included, to any session but your own practice."
        ),
    )


def _build_data_category_cells(category: PersonalDataCategory) -> list[str]:
    deletion_date = format_timestamp(category.deleted_utc_s) if category.deleted_utc_s else "No date set"
    return [category.what, ", ".join(category.seen_by) or "Nobody", deletion_date]


def _build_session_card(session: SessionDataSummary) -> Component:
    title = [
        html.A(session.title, href=f"/sessions/{session.session_id}/report"),
        html.Span(f" · {format_day(session.day)}", className="muted"),
    ]
    headings = ["What", "Who else can see it now", "Deleted on"]
    table = components.build_table(
        headings, map(_build_data_category_cells, session.holdings), label=f"Your data in {session.title}"
    )
    return components.build_card(
        title,
        html.Div(table, className="holdings")
        if session.holdings
        else components.build_muted_text("It holds nothing of yours."),
        _build_shared_screen_notice(session) if session.has_physiology else None,
        actions=[components.build_badge("Own practice")] if session.solo else [],
    )


def _build_shared_screen_notice(session: SessionDataSummary) -> Component:
    is_visible = session.shows_physiology
    url = f"/api/v1/sessions/{session.session_id}/crew/{session.participant_id}/sharing"
    state = "is shown, so everyone in the room can see it" if is_visible else "is hidden"
    label = "Hide it" if is_visible else "Show it there"
    button = components.build_api_button(
        label, "PUT", url, {"shows_physiology": not is_visible}, kind="small", icon_name="screen"
    )
    return components.build_notice(
        f"On the debrief room's shared screen, your physiology {state}.",
        button,
        tone="warn" if is_visible else "neutral",
    )
