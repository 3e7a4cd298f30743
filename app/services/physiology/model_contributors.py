"""Identify a load model's training subjects. A contributor is a user id or a manifest fingerprint."""

from sqlalchemy import select

from app.store.database import Db
from app.store.tables.recordings import File
from app.store.tables.sessions import Participant
from app.store.tables.users import User
from app.workload.training.provenance import hash_subject


def list_identifiers(db: Db, user: User) -> set[str]:
    """Return every value in a `contributors` list that identifies `user`."""
    labels = filter(None, [user.id, user.name, user.email, *user.former_names])
    file_hash_query = select(File.sha256).join(Participant, Participant.id == File.participant_id)
    file_hashes = db.scalars(file_hash_query.where(Participant.user_id == user.id))
    return {user.id, *map(hash_subject, labels), *file_hashes}


def resolve_contributors(db: Db, fingerprints: tuple[str, ...]) -> list[str]:
    """Return `fingerprints` and the id of each user whose sensor file they identify.

    The id is included because the file may be deleted before a withdrawal.
    """
    owner_query = select(Participant.user_id, File.sha256).join(File, File.participant_id == Participant.id)
    contributors = set(fingerprints)
    return sorted(
        contributors | {user_id for user_id, sha256 in db.execute(owner_query) if sha256 in contributors}
    )
