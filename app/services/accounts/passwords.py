"""Password authentication with rate limiting."""

import time
from functools import cache

from pwdlib import PasswordHash
from sqlalchemy import delete, func, select

from app.core.errors import AuthenticationError, InvalidInputError, RateLimitError
from app.services.accounts import credentials
from app.services.accounts.credentials import hash_token
from app.services.accounts.revocations import record_revocation
from app.services.common import audit
from app.services.common.current_user import Viewer, build_viewer
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.users import SignInAttempt, User

MIN_CHARACTERS = 10
MAX_CHARACTERS = 256
ATTEMPT_WINDOW_S = 15 * 60
MAX_ATTEMPTS_PER_ACCOUNT = 10
MAX_ATTEMPTS_PER_ADDRESS = 100  # all users of a school may share one IP address

_argon2 = PasswordHash.recommended()


def hash_password(password: str) -> str:
    if not MIN_CHARACTERS <= len(password) <= MAX_CHARACTERS:
        raise InvalidInputError(f"Choose a password of {MIN_CHARACTERS} to {MAX_CHARACTERS} characters.")
    return _argon2.hash(password)


@cache
def _get_dummy_hash() -> str:
    """Return the hash to verify for an unknown email, so that response time does not reveal accounts."""
    return _argon2.hash("decoy")


def _enforce_rate_limit(email: str, address: str) -> None:
    """Count a sign-in attempt, or raise RateLimitError if `email` or `address` has made too many."""
    hashes = {"email_hash": hash_token(email), "address_hash": hash_token(address)}
    with write_transaction() as db:
        db.execute(delete(SignInAttempt).where(SignInAttempt.utc_s < time.time() - ATTEMPT_WINDOW_S))
        for (column, value), limit in zip(
            hashes.items(), (MAX_ATTEMPTS_PER_ACCOUNT, MAX_ATTEMPTS_PER_ADDRESS), strict=True
        ):
            if (
                db.execute(select(func.count(SignInAttempt.id)).filter_by(**{column: value})).scalar_one()
                >= limit
            ):
                raise RateLimitError(
                    f"Too many failed attempts. Try again in {ATTEMPT_WINDOW_S // 60} minutes."
                )
        db.add(SignInAttempt(**hashes))


def _verify_password(email: str, password: str, address: str) -> User:
    _enforce_rate_limit(email, address)
    with read_transaction() as db:
        user = db.scalar(select(User).filter_by(email=email, active=True))
    stored_hash = user.password_hash if user else None
    if not _argon2.verify(password, stored_hash or _get_dummy_hash()) or user is None or stored_hash is None:
        raise AuthenticationError("That email address and password do not match an account.")
    with write_transaction() as db:
        db.execute(delete(SignInAttempt).filter_by(email_hash=hash_token(email)))
    return user


def _check_account_unchanged(db: Db, user: User) -> None:
    """Raise AuthenticationError if `user` changed password or was deactivated during verification."""
    if db.scalar(select(User.password_hash).filter_by(id=user.id, active=True)) != user.password_hash:
        raise AuthenticationError("This account has just been changed. Sign in again.")


def sign_in(email: str, password: str, address: str) -> str:
    """Authenticate the user and return a token for a cookie or an Authorization header."""
    user = _verify_password(email.strip().lower(), password, address)
    with write_transaction() as db:
        _check_account_unchanged(db, user)
        audit.record_action(db, build_viewer(user), "signed in")
        return credentials.issue_credential(db, "sign_in", user.id)


def change_password(viewer: Viewer, current_password: str, new_password: str, address: str) -> str:
    """Set the viewer's password, revoke all their credentials, and return a new sign-in token."""
    new_hash = hash_password(new_password)
    with read_transaction() as db:
        email = db.get_one(User, viewer.id).email
    user = _verify_password(email or "", current_password, address)
    with write_transaction() as db:
        _check_account_unchanged(db, user)
        db.get_one(User, viewer.id).password_hash = new_hash
        record_revocation(db, "password", viewer.id)
        credentials.revoke_all_credentials(db, viewer.id)
        audit.record_action(db, viewer, "changed their password")
        return credentials.issue_credential(db, "sign_in", viewer.id)
