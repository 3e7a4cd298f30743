"""Upgrades the markers, observations, notes and rulings that release 0.1.0 stored.

This needs the layout and the verdicts of each session, which a schema migration cannot compute.
"""

import logging
from collections.abc import Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

from sqlalchemy import and_, or_, select

from app.clock.edit_positions import AnchorResolver, ReferenceRank, TimeAnchor
from app.clock.placement import Layout
from app.core.errors import CrosscheckError
from app.debrief.judge import judge_flight
from app.debrief.verdicts.rulings import UNKNOWN_VERDICT, KeyResolver, collect_computed_verdicts
from app.services.common.access import increment_revision
from app.services.common.edits import list_current_edits
from app.services.debrief.annotation_loader import annotate_flight
from app.services.debrief.flight_loader import load_recorded_flight
from app.services.recordings import time_anchors
from app.services.recordings.placement import load_layout
from app.services.scenarios.queries import load_session_framework, load_session_scenario
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.recordings import Recording
from app.store.tables.sessions import Edit, TrainingSession

MAX_GAP_S = 300.0

log = logging.getLogger(__name__)


def upgrade_edits() -> None:
    """Idempotent. A session whose files cannot be read is retried at the next start."""
    is_outdated = or_(
        and_(
            Edit.kind.in_(time_anchors.TIMED_EDIT_KINDS),
            Edit.body["when", "references"].as_string().is_(None),
        ),
        and_(Edit.kind == "ruling", Edit.body["found_verdict"].as_string().is_(None)),
    )
    with read_transaction() as db:
        query = select(Edit.session_id).filter_by(superseded=False).where(is_outdated)
        session_ids = db.scalars(query.distinct()).all()
    for session_id in session_ids:
        for upgrade in (_upgrade_anchors, _upgrade_rulings):
            try:
                with write_transaction() as db:
                    increment_revision(db, session_id)
                    if session := db.get(TrainingSession, session_id):
                        upgrade(db, session)
            except (OSError, ValueError, CrosscheckError) as error:
                log.warning("Cannot upgrade the edits of session %s: %s.", session_id, type(error).__name__)


def _upgrade_anchors(db: Db, session: TrainingSession) -> None:
    layout = load_layout(db, session)
    resolver = AnchorResolver.from_layout(layout)
    for edit in time_anchors.list_timed_edits(db, session.id):
        if "recording_id" in edit.body["when"]:
            anchor = _repair_anchor(db, edit, layout, resolver, ZoneInfo(session.zone))
            edit.body = edit.body | {"when": time_anchors.dump_anchor(anchor)}
    time_anchors.refresh_anchors(db, session.id)


def _repair_anchor(
    db: Db, edit: Edit, layout: Layout, resolver: AnchorResolver, zone: ZoneInfo
) -> TimeAnchor:
    """Release 0.1.0 anchored `edit` to the first unpaired recording, which was often a sensor file.

    Re-anchor it to the flight's recordings that existed when it was made. If its recording has since been
    deleted or paired, recover the original position.
    """
    anchor = time_anchors.parse_anchor(edit.body["when"])
    flight = AnchorResolver(
        {
            recording_id: recording
            for recording_id, recording in resolver.recordings.items()
            if recording.rank != ReferenceRank.SENSOR
            and db.get_one(Recording, recording_id).created_utc_s <= edit.created_utc_s
        }
    )
    current_utc_s = resolver.resolve_anchor(anchor)
    if current_utc_s is None or layout.recordings[anchor.references[0].recording_id].method == "pairing":
        current_utc_s = next(_recover_positions(db, anchor, flight, zone), current_utc_s)
    return flight.create_anchor(current_utc_s) if flight.recordings and current_utc_s is not None else anchor


def _recover_positions(db: Db, anchor: TimeAnchor, flight: AnchorResolver, zone: ZoneInfo) -> Iterator[float]:
    """Yield the timeline positions within `flight` that `anchor` can have had, the most reliable first."""
    time_of_day = datetime.fromtimestamp(anchor.utc_s, zone).timetz()
    for recording_id, recording in sorted(flight.recordings.items(), key=lambda item: item[1].rank):
        row, candidates = db.get_one(Recording, recording_id), []
        if row.paired_with_id is None and row.paired_offset_s:  # its reference was deleted
            own_s = (anchor.references[0].own_s - row.paired_offset_s) / row.paired_scale
            candidates.append(recording.placement.to_timeline(own_s))
        for edge_s in (recording.span.start_s, recording.span.end_s):  # an undated log changed its date
            day = datetime.fromtimestamp(edge_s, zone).date()
            candidates.append(datetime.combine(day, time_of_day).timestamp())
        yield from (utc_s for utc_s in candidates if recording.measure_gap_s(utc_s) <= MAX_GAP_S)


def _upgrade_rulings(db: Db, session: TrainingSession) -> None:
    """The verdict at the time of the ruling was not stored, so record the current one."""
    edits = [
        edit for edit in list_current_edits(db, session.id, "ruling") if not edit.body.get("found_verdict")
    ]
    if not edits:
        return
    flight, clocks, _ = load_recorded_flight(db, session)
    scenario_and_framework = (
        load_session_scenario(db, session),
        load_session_framework(db, session),
    )
    verdicts = collect_computed_verdicts(
        judge_flight(annotate_flight(db, session.id, flight, clocks), *scenario_and_framework)
    )
    key_resolver = KeyResolver(verdicts)
    for edit in edits:
        verdict = verdicts.get(key_resolver.resolve_key(edit.body["key"]), UNKNOWN_VERDICT)
        edit.body = edit.body | {"found_verdict": verdict}
