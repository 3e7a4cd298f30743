"""Store user decisions on a debrief: rulings, the agenda, and physiology on the shared screen."""

import time
from collections.abc import Sequence
from dataclasses import replace

from app.core.errors import ConflictError, InvalidInputError, NotFoundError, PermissionDeniedError
from app.debrief.flight import Ruling
from app.debrief.verdicts.rulings import KeyResolver, collect_computed_verdicts, list_selectable_outcomes
from app.services.accounts.revocations import record_revocation
from app.services.common import access, audit
from app.services.common.current_user import Viewer
from app.services.common.edits import list_current_edits, put_edit, supersede_edit
from app.services.debrief.annotation_loader import serialise_ruling
from app.services.debrief.annotations import validate_behaviors
from app.services.debrief.queries import get_debrief
from app.store.database import Db, write_transaction
from app.store.tables.base import generate_id


def _load_verdict_keys(viewer: Viewer, session_id: str) -> set[str]:
    return set(collect_computed_verdicts(get_debrief(viewer, session_id).debrief))


def add_rulings(viewer: Viewer, session_id: str, rulings: Sequence[Ruling]) -> None:
    """Store `rulings` atomically. Each is applied on top of the earlier rulings on its item."""
    debrief = get_debrief(viewer, session_id).debrief
    verdicts = collect_computed_verdicts(debrief)
    titles = {
        item.key: item.title for items in (debrief.threats, debrief.calls, debrief.evidence) for item in items
    }
    with write_transaction() as db:
        session_access = access.require_edit_access(db, viewer, session_id)
        now_s = time.time()
        for index, ruling in enumerate(rulings):
            if ruling.key not in verdicts:
                raise NotFoundError(
                    "The debrief no longer has that item. Look again: the evidence has changed."
                )
            verdict, title = verdicts[ruling.key], titles[ruling.key]
            if ruling.found_verdict not in (None, verdict):
                raise ConflictError(f"The verdict on “{title}” has changed. Review it again before you rule.")
            body = serialise_ruling(
                replace(_validate_ruling(db, session_access, ruling), found_verdict=verdict, title=title)
            )
            edit = put_edit(
                db, session_access, "ruling", generate_id(), body, participant_id=ruling.participant_id
            )
            edit.created_utc_s = (
                now_s + index * 1e-5
            )  # preserves the order despite the coarse clock of Windows


def _validate_ruling(db: Db, session_access: access.SessionAccess, ruling: Ruling) -> Ruling:
    if ruling.participant_id:
        session_access.get_participant(ruling.participant_id)
    outcomes = list_selectable_outcomes(ruling.key)
    if ruling.action == "decide" and ruling.outcome not in outcomes:
        choices = f"Choose one of: {', '.join(outcomes)}." if outcomes else "It has no outcome to decide."
        raise InvalidInputError(f"That item cannot be decided as “{ruling.outcome}”. {choices}")
    if ruling.action == "reclassify" and ruling.obs is None and not (ruling.bearing or ruling.participant_id):
        raise InvalidInputError("To reclassify an item, give its OBs, its bearing or its pilot.")
    return (
        ruling
        if ruling.obs is None
        else replace(ruling, obs=tuple(validate_behaviors(db, session_access, ruling.obs)))
    )


def undo_rulings(viewer: Viewer, session_id: str, key: str) -> None:
    """Delete the rulings on item `key`, restoring the automatic verdict."""
    keys = KeyResolver(_load_verdict_keys(viewer, session_id))
    with write_transaction() as db:
        session_access = access.require_edit_access(db, viewer, session_id)
        for edit in list_current_edits(db, session_id, "ruling"):
            if keys.resolve_key(edit.body["key"]) == key:
                supersede_edit(db, session_access, "ruling", edit.anchor)


def set_agenda(viewer: Viewer, session_id: str, order: Sequence[str], dropped: Sequence[str]) -> None:
    """`order` lists the keys to put first or add.

    Empty `order` and `dropped` restore the suggested agenda.
    """
    with write_transaction() as db:
        body = {"order": list(order), "dropped": list(dropped)}
        put_edit(db, access.require_edit_access(db, viewer, session_id), "agenda", "agenda", body)


def set_physiology_sharing(viewer: Viewer, session_id: str, participant_id: str, *, is_shared: bool) -> None:
    with write_transaction() as db:
        session_access = access.require_view_access(db, viewer, session_id)
        if session_access.own_participant_id != participant_id:
            raise PermissionDeniedError(
                "Only its owner can choose whether physiology is on the shared screen."
            )
        session_access.get_participant(participant_id).shows_physiology = is_shared
        if not is_shared:
            record_revocation(db, "shared_screen", viewer.id, session_id)
        access.increment_revision(db, session_id)
        audit.record_action(
            db,
            viewer,
            f"{'showed' if is_shared else 'hid'} their physiology on the shared screen",
            session_id,
        )
