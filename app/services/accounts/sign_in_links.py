"""One-time links for first-account setup, passwords and sign-in, and the QR code that signs a tablet in."""

from dataclasses import dataclass

from sqlalchemy import delete, select

from app.core.errors import ConflictError, NotFoundError
from app.services.accounts import credentials, users
from app.services.accounts.credentials import CredentialKind
from app.services.accounts.passwords import hash_password
from app.services.accounts.revocations import record_revocation
from app.services.common import access, audit
from app.services.common.current_user import Viewer, build_viewer
from app.services.common.validation import validate_line
from app.settings import get_settings
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.users import Credential, User

INVALID_LINK_MESSAGE = "This link has been used or has expired. Ask your administrator for a new one."
TABLET_LINK_TTL_S = 300.0


@dataclass(frozen=True)
class LinkInfo:
    sets_password: bool
    name: str | None  # None if the link creates an administrator
    email: str | None


def _issue_link_path(
    db: Db,
    kind: CredentialKind,
    user_id: str | None,
    redirect_path: str = "/",
    lifetime_s: float | None = None,
) -> str:
    if kind == "password_link":
        db.execute(delete(Credential).filter_by(kind=kind, user_id=user_id))
    return f"/link/{credentials.issue_credential(db, kind, user_id, redirect_path, lifetime_s)}"


def create_setup_link() -> str | None:
    """Create the link that sets up the first administrator. Return None if an active one exists."""
    with write_transaction() as db:
        admin_id = db.scalar(select(User.id).filter_by(role="admin", active=True).limit(1))
        return None if admin_id else _issue_link_path(db, "password_link", None)


def create_operator_link(email: str | None) -> str:
    """Create a link that sets the password of `email`, or creates an administrator if it is None.

    It checks no authorisation: it is for an operator with access to the data directory.
    """
    with write_transaction() as db:
        user_id = users.load_user_by_email(db, email).id if email else None
        audit.record_action(db, None, "made a password link", user_id)
        return _issue_link_path(db, "password_link", user_id)


def create_password_link(viewer: Viewer, user_id: str) -> str:
    """Create a link that invites `user_id` or resets their password."""
    with write_transaction() as db:
        user = users.require_managed_user(db, viewer, user_id)
        if not user.active:
            raise ConflictError(f"{user.name}'s account is turned off. Turn it on first.")
        audit.record_action(db, viewer, "made a password link", user.id)
        return _issue_link_path(db, "password_link", user.id)


def create_sign_in_link(viewer: Viewer, redirect_path: str = "/", *, lifetime_s: float | None = None) -> str:
    """Create a link that signs `viewer` in on another device and redirects to `redirect_path`."""
    with write_transaction() as db:
        audit.record_action(db, viewer, "made a sign-in link")
        return _issue_link_path(db, "sign_in_link", viewer.id, redirect_path, lifetime_s)


def describe_link(token: str) -> LinkInfo:
    with read_transaction() as db:
        link = db.scalar(
            select(Credential).where(
                credentials.match_valid_credential(token, "password_link", "sign_in_link")
            )
        )
        if link is None:
            raise NotFoundError(INVALID_LINK_MESSAGE)
        user = db.get(User, link.user_id) if link.user_id else None
        return LinkInfo(
            link.kind == "password_link", user.name if user else None, user.email if user else None
        )


def _consume_link(db: Db, token: str, kind: CredentialKind) -> tuple[str | None, str]:
    delete_statement = (
        delete(Credential)
        .where(credentials.match_valid_credential(token, kind))
        .returning(Credential.user_id, Credential.label)
    )
    link = db.execute(delete_statement).first()
    if link is None:
        raise NotFoundError(INVALID_LINK_MESSAGE)
    return link.user_id, link.label


def sign_in_with_link(token: str) -> tuple[str, str]:
    """Consume the link `token`, and return a sign-in token and the redirect path."""
    with write_transaction() as db:
        user_id, redirect_path = _consume_link(db, token, "sign_in_link")
        audit.record_action(db, build_viewer(db.get_one(User, user_id)), "signed in")
        return credentials.issue_credential(db, "sign_in", user_id), redirect_path


def set_password(token: str, password: str, *, name: str = "", email: str = "") -> str:
    """Consume the link `token`, set the password, and return a sign-in token.

    `name` and `email` are required only if the account lacks them.
    """
    describe_link(token)  # validate the token before the expensive password hash
    password_hash = hash_password(password)
    with write_transaction() as db:
        user_id, _ = _consume_link(db, token, "password_link")
        user = (
            db.get_one(User, user_id)
            if user_id
            else User(name=validate_line(name, "Your name"), role="admin")
        )
        user.email = user.email or users.validate_unused_email(db, email)
        if user.password_hash:
            record_revocation(db, "password", user.id)
        user.password_hash = password_hash
        db.add(user)
        db.flush()
        credentials.revoke_all_credentials(db, user.id)
        audit.record_action(db, build_viewer(user), "set their password")
        return credentials.issue_credential(db, "sign_in", user.id)


@dataclass(frozen=True)
class TabletLink:
    """`url` and `image` are None if the server has no `public_url` that another device can reach."""

    url: str | None
    image: str | None  # the QR code as a data URI


def create_tablet_link(viewer: Viewer, session_id: str) -> TabletLink:
    import segno

    with read_transaction() as db:
        access.require_edit_access(db, viewer, session_id)
    if not (base_url := get_settings().public_url):
        return TabletLink(None, None)
    path = create_sign_in_link(viewer, f"/sessions/{session_id}/simulator", lifetime_s=TABLET_LINK_TTL_S)
    url = base_url.rstrip("/") + path
    return TabletLink(url, segno.make(url).svg_data_uri(light="white", scale=6))
