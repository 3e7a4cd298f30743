"""The pages for grading a session's pilots and for viewing a signed record."""

from typing import Any

from dash import Input, State, dcc, html
from dash.development.base_component import Component

from app.core.errors import InvalidInputError, NotFoundError
from app.dashboard import components, grade_components
from app.dashboard.callbacks import declare_callback, reload_page
from app.dashboard.routing import register_page
from app.dashboard.session_header import build_session_header, format_day
from app.report.record import SignedRecord
from app.report.scales import Grade
from app.services.accounts import users
from app.services.common.current_user import STAFF_ROLES, Viewer
from app.services.grading import amendments, drafts, second_gradings, signed_records
from app.services.grading.drafts import GradingState
from app.services.grading.signed_records import PilotRecords
from app.services.sessions import sessions
from app.services.sessions.sessions import SessionDetail


@register_page("/sessions/{session_id}/grade", title="Grade", tab="Grade", roles=STAFF_ROLES, order=40)
def render_grading_page(viewer: Viewer, session_id: str, pilot: str = "") -> list[Any]:
    session = sessions.get_session(viewer, session_id)
    return [
        build_session_header(viewer, session_id, current_tab="Grade"),
        *_build_page_content(viewer, session, pilot),
    ]


def _build_page_content(viewer: Viewer, session: SessionDetail, selected_pilot_id: str) -> list[Any]:
    report_button = components.build_button("Open the report", href=f"/sessions/{session.id}/report")
    if session.solo:
        return [
            components.build_card(
                None,
                components.build_empty_state(
                    "Practice is not graded", "The trainee flew it alone.", report_button
                ),
            )
        ]
    if session.own_participant_id:
        return [
            components.build_card(
                None,
                components.build_empty_state(
                    "You flew this session", "Your grades are in your report.", report_button
                ),
            )
        ]
    records_by_pilot = {
        pilot_records.participant_id: pilot_records
        for pilot_records in signed_records.list_session_records(viewer, session.id)
    }
    second_grading_card = _build_second_grading_card(viewer, session)
    takeover_notices = {
        pilot_id: _build_takeover_notice(session, records_by_pilot[pilot_id])
        for pilot_id in amendments.list_orphaned_pilot_ids(viewer, session.id)
    }
    if not session.instructs:
        return [
            *takeover_notices.values(),
            *map(_build_signed_records_card, records_by_pilot.values()),
            second_grading_card,
        ]
    states = {state.participant_id: state for state in drafts.list_grading_states(viewer, session.id)}
    selected_pilot_id = selected_pilot_id or next(iter(states))
    if selected_pilot_id not in states:
        raise NotFoundError("That person is not in this session's crew.")
    state, labels = (
        states[selected_pilot_id],
        {participant_id: _build_pilot_label(pilot_state) for participant_id, pilot_state in states.items()},
    )
    pilot_switch = grade_components.build_pilot_switch(
        f"/sessions/{session.id}/grade", labels, selected_pilot_id
    )
    if state.record_id:
        card = _build_signed_records_card(
            records_by_pilot[selected_pilot_id],
            *_build_signed_record_actions(session.id, state, states, records_by_pilot[selected_pilot_id]),
        )
        return [pilot_switch, takeover_notices.get(selected_pilot_id), card, second_grading_card]
    grading_widget = components.build_widget(
        "records/grading",
        components.build_loading_indicator(),
        class_name="stack",
        session=session.id,
        pilot=selected_pilot_id,
    )
    notices = [
        takeover_notices.get(selected_pilot_id),
        _build_blindness_notice(state, records_by_pilot[selected_pilot_id]),
    ]
    return [pilot_switch, *notices, grading_widget, second_grading_card if state.kind == "record" else None]


def _build_takeover_notice(session: SessionDetail, pilot: PilotRecords) -> Component:
    pilot_id = pilot.participant_id
    button = components.build_api_button(
        "Take over and amend",
        "POST",
        f"/api/v1/sessions/{session.id}/crew/{pilot_id}/grading/takeover",
        kind="small",
        confirmation="You see the signed grades and become an instructor of this session. "
        "The record stands until you sign the next version in your own name.",
        redirect_url=grade_components.build_url(f"/sessions/{session.id}/grade", pilot=pilot_id),
    )
    message = f"The instructor who signed the record of {pilot.name} can no longer amend it."
    return components.build_notice(message, button, tone="neutral")


def _build_blindness_notice(state: GradingState, pilot: PilotRecords) -> Component | None:
    if state.version > 1:
        return None
    if state.blind:
        return _build_unblinding_notice(pilot)
    message = (
        "You have had access to another instructor's grades for this pilot, in a record, a report, an "
        "export or the trends. Your grading will be left out of the agreement figures."
    )
    return components.build_notice(message, tone="warn")


def _build_pilot_label(state: GradingState) -> Component:
    unsigned_label = "Amending" if state.version > 1 else "Draft" if state.started else "To grade"
    badge = (
        components.build_badge("Signed", "good")
        if state.record_id
        else components.build_badge(unsigned_label)
    )
    return html.Span([state.trainee, badge], className="row")


def _build_signed_record_actions(
    session_id: str, state: GradingState, states: dict[str, GradingState], pilot: PilotRecords
) -> list[Any]:
    url = f"/api/v1/sessions/{session_id}/crew/{state.participant_id}/grading/amendment"
    session_url = f"/sessions/{session_id}"
    is_current = any(record.id == state.record_id for record in pilot.records)
    buttons = [components.build_api_button("Amend", "POST", url, icon_name="edit")] if is_current else []
    if state.kind == "record":
        buttons.append(
            components.build_button(
                "Report and self-assessment",
                href=grade_components.build_url(f"{session_url}/report", pilot=state.participant_id),
            )
        )
    return buttons + [
        components.build_button(
            f"Grade {other_state.trainee}",
            kind="primary",
            href=grade_components.build_url(f"{session_url}/grade", pilot=pilot_id),
        )
        for pilot_id, other_state in states.items()
        if not other_state.record_id
    ]


def _build_unblinding_notice(pilot: PilotRecords) -> Component | None:
    if not pilot.may_open_anyway:
        return None
    button = components.build_button("Open it", kind="small", href=f"/records/{pilot.may_open_anyway[0]}")
    message = "A manager may read the other instructor's record first. Your grading is then not blind."
    return components.build_notice(message, button, tone="neutral")


def _build_signature_row(record: SignedRecord) -> Component:
    kind_label = "Record" if record.kind == "record" else "Second grading"
    signed_at = record.heading.format_local_time(record.signed_utc_s)
    description = f"version {record.version}, signed by {record.instructor}, {signed_at}"
    pdf_button = grade_components.build_download_button(
        "PDF", f"/api/v1/records/{record.id}/record.pdf", "small quiet"
    )
    return components.build_row(
        components.build_icon("lock"),
        html.A(kind_label, href=f"/records/{record.id}"),
        html.Span(description, className="muted"),
        pdf_button,
    )


def _build_signed_records_card(pilot: PilotRecords, *actions: Any) -> Component:
    if not pilot.records:
        return components.build_card(
            pilot.name,
            components.build_empty_state(
                "Not graded yet", "Grades appear here once an instructor signs.", icon_name="lock"
            ),
        )
    grades = [
        {competency_grade.code: competency_grade for competency_grade in record.grades}
        for record in pilot.records
    ]
    rows = [
        [
            competency_grade.name,
            *(
                _build_grade_cell(grades_by_code[code].grade, grades_by_code[code].reason)
                for grades_by_code in grades
            ),
        ]
        for code, competency_grade in grades[0].items()
    ]
    table = components.build_table(
        ["Competency", *(record.instructor for record in pilot.records)],
        rows,
        label=f"Grades of {pilot.name}",
    )
    agreement = None
    if pilot.agreement:
        cells = [grade_components.build_agreement_cells(pilot.agreement)]
        agreement = components.build_stack(
            html.H3("Agreement of the two first signatures"),
            components.build_table(
                grade_components.AGREEMENT_HEADINGS, cells, label=f"Agreement on {pilot.name}"
            ),
        )
    return components.build_card(
        pilot.name, *map(_build_signature_row, pilot.records), table, agreement, actions=actions
    )


def _build_grade_cell(grade: Grade, reason: str) -> Component:
    return html.Div(
        [grade_components.build_grade_chip(grade), html.Span(reason, className="prose")], className="graded"
    )


def _build_second_grading_card(viewer: Viewer, session: SessionDetail) -> Component:
    graders = second_gradings.list_second_graders(viewer, session.id)
    excluded_user_ids = {
        viewer.id,
        *(grader.user_id for grader in graders),
        *(member.user_id for member in session.crew),
    }
    excluded_user_ids |= {instructor.id for instructor in session.instructors if not instructor.invited}
    candidate_names = {
        person.id: person.name
        for person in users.list_people(viewer, roles=STAFF_ROLES)
        if person.active and person.id not in excluded_user_ids
    }
    url = f"/api/v1/sessions/{session.id}/second-graders"
    grader_rows = [
        components.build_row(
            html.Strong(grader.name),
            components.build_badge(
                f"Signed {grader.signed} of {grader.pilots}",
                "good" if grader.signed == grader.pilots else "neutral",
            ),
            None
            if grader.signed
            else components.build_api_button(
                "Cancel",
                "DELETE",
                f"{url}/{grader.user_id}",
                kind="small quiet",
                confirmation="Their draft is deleted, and they can no longer open this session.",
            ),
        )
        for grader in graders
    ]
    request_form = components.build_row(
        components.build_select_field(
            "Instructor", "second-grader", candidate_names, placeholder="Choose an instructor"
        ),
        components.build_button("Ask for a second grading", id="ask-second-grader"),
    )
    return components.build_card(
        "Blind second grading",
        components.build_muted_text(
            "A colleague grades from the same evidence. Neither sees the other's grades before signing."
        ),
        *grader_rows,
        request_form
        if candidate_names
        else None
        if graders
        else components.build_muted_text("There is no other instructor to ask yet."),
        html.Div(id="second-grader-problem"),
        dcc.Store(id="graded-session", data=session.id),
    )


@declare_callback(
    Input("ask-second-grader", "n_clicks"),
    State("graded-session", "data"),
    State("second-grader", "value"),
    error_id="second-grader-problem",
)
def request_second_grading(viewer: Viewer, _: int, session_id: str, user_id: str | None) -> None:
    if not user_id:
        raise InvalidInputError("Choose an instructor first.")
    second_gradings.request_second_grading(viewer, session_id, user_id)
    reload_page()


@register_page("/records/{record_id}", title="Signed record")
def render_signed_record_page(viewer: Viewer, record_id: str) -> list[Any]:
    record = signed_records.open_record(viewer, record_id).record
    heading, url = record.heading, f"/api/v1/records/{record_id}"
    title = f"{'Signed record' if record.kind == 'record' else 'Second grading'}: {heading.trainee}"
    subtitle = [
        html.A(heading.title, href=f"/sessions/{heading.session_id}"),
        f" · {format_day(heading.day)} · pilot {heading.role}, "
        f"{heading.seat} seat · version {record.version} ",
        components.build_badge("Synthetic data", "info") if heading.synthetic else None,
    ]
    downloads = [
        grade_components.build_download_button("PDF", f"{url}/record.pdf"),
        grade_components.build_download_button("JSON", f"{url}/record.json"),
    ]
    return [
        components.build_page_header(title, subtitle, *downloads),
        components.build_widget(
            "records/record", components.build_loading_indicator(), class_name="stack", record=record_id
        ),
    ]
