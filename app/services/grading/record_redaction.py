"""Redact crewmates' names from a record at signing, because a signed record is immutable."""

from pydantic import TypeAdapter
from sqlalchemy import select

from app.core.redaction import NameRedactor, is_full_name
from app.report.record import SignedRecord
from app.store.database import Db
from app.store.tables.sessions import Participant

REPLACEMENT = "(other pilot)"
REDACTION_CAUTION = "The name of an erased person is hidden here. The checksum is of the record as signed."
# The keys of a SignedRecord that can hold typed text or a name, other than its trainee's and its signer's.
RECORD_TEXT_KEYS = frozenset(
    {"title", "subtitle", "label", "detail", "sentence", "ruling", "note", "notes"}
    | {"reason", "summary", "amendment_reason"}
)

_RECORD_ADAPTER = TypeAdapter(SignedRecord)


def redact_crewmates(db: Db, record: SignedRecord) -> SignedRecord:
    """Replace each present or former name of a crewmate, unless it could be an ordinary word, like "Will"."""
    heading = record.heading
    crewmates = select(Participant).filter_by(session_id=heading.session_id)
    protected_names = (heading.trainee, record.instructor)
    names = [
        name
        for crewmate in db.scalars(crewmates.where(Participant.id != heading.participant_id))
        for name in (crewmate.user.name, *crewmate.user.former_names)
        if is_full_name(name) and name not in protected_names
    ]
    if not names:
        return record
    redactor = NameRedactor(names, REPLACEMENT, protected_names)
    return _RECORD_ADAPTER.validate_python(
        redactor.redact_json(_RECORD_ADAPTER.dump_python(record), RECORD_TEXT_KEYS)
    )
