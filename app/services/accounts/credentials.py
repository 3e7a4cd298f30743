"""Browser sign-ins, API tokens and one-time links. Only a hash of each is stored."""

import hashlib
import secrets
import time
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import ColumnElement, and_, delete, or_, select

from app.core.errors import NotFoundError
from app.services.accounts.revocations import record_revocation
from app.services.common import audit
from app.services.common.current_user import Viewer, build_viewer
from app.services.common.validation import validate_line
from app.services.jobs.declarations import register_periodic_task
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.users import Credential, User

CredentialKind = Literal["sign_in", "api", "password_link", "sign_in_link"]

HOUR_S = 3600
CREDENTIAL_TTL_S: dict[CredentialKind, float | None] = {
    "sign_in": 12 * HOUR_S,
    "api": None,
    "password_link": 72 * HOUR_S,
    "sign_in_link": HOUR_S / 4,
}


@dataclass(frozen=True)
class ApiToken:
    id: str
    name: str
    created_utc_s: float
    token: str | None = None  # returned only at creation


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def issue_credential(
    db: Db, kind: CredentialKind, user_id: str | None, label: str = "", lifetime_s: float | None = None
) -> str:
    token = secrets.token_urlsafe(32)
    lifetime_s = lifetime_s or CREDENTIAL_TTL_S[kind]
    expires_utc_s = lifetime_s and time.time() + lifetime_s
    db.add(
        Credential(
            token_hash=hash_token(token), kind=kind, user_id=user_id, label=label, expires_utc_s=expires_utc_s
        )
    )
    return token


def match_valid_credential(token: str, *kinds: CredentialKind) -> ColumnElement[bool]:
    is_unexpired = or_(Credential.expires_utc_s.is_(None), Credential.expires_utc_s > time.time())
    return and_(Credential.token_hash == hash_token(token), Credential.kind.in_(kinds), is_unexpired)


def authenticate_token(token: str) -> Viewer | None:
    with read_transaction() as db:
        user = db.scalar(
            select(User).join(Credential).where(match_valid_credential(token, "sign_in", "api"), User.active)
        )
        return build_viewer(user) if user else None


def revoke_all_credentials(db: Db, user_id: str) -> None:
    db.execute(delete(Credential).filter_by(user_id=user_id))
    record_revocation(db, "credentials", user_id)


def sign_out(token: str) -> None:
    with write_transaction() as db:
        db.execute(delete(Credential).where(match_valid_credential(token, "sign_in")))


def create_api_token(viewer: Viewer, name: str) -> ApiToken:
    with write_transaction() as db:
        token = issue_credential(db, "api", viewer.id, validate_line(name, "The token's name"))
        row = db.scalars(select(Credential).where(match_valid_credential(token, "api"))).one()
        audit.record_action(db, viewer, "made an API token", row.id)
        return ApiToken(row.id, row.label, row.created_utc_s, token)


def list_api_tokens(viewer: Viewer) -> list[ApiToken]:
    query = select(Credential).filter_by(user_id=viewer.id, kind="api").order_by(Credential.created_utc_s)
    with read_transaction() as db:
        return [ApiToken(row.id, row.label, row.created_utc_s) for row in db.scalars(query)]


def revoke_api_token(viewer: Viewer, token_id: str) -> None:
    with write_transaction() as db:
        delete_statement = delete(Credential).filter_by(id=token_id, user_id=viewer.id, kind="api")
        if db.scalar(delete_statement.returning(Credential.id)) is None:
            raise NotFoundError("You have no such token.")
        record_revocation(db, "api_token", viewer.id, token_id)
        audit.record_action(db, viewer, "revoked an API token", token_id)


@register_periodic_task(interval_s=HOUR_S)
def purge_expired_credentials() -> None:
    with write_transaction() as db:
        db.execute(delete(Credential).where(Credential.expires_utc_s < time.time()))
