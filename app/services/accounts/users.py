"""Create, query and update user accounts and their roles."""

import re
from dataclasses import dataclass

from sqlalchemy import select

from app.core.errors import ConflictError, InvalidInputError, NotFoundError, PermissionDeniedError
from app.core.text_search import SearchQuery, fold_text
from app.services.accounts import credentials
from app.services.accounts.renaming import rename_user
from app.services.accounts.revocations import record_revocation
from app.services.common import audit
from app.services.common.current_user import MANAGER_ROLES, STAFF_ROLES, Role, Viewer, build_viewer
from app.services.common.validation import validate_line
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.users import User

ASSIGNABLE_ROLES: dict[Role, tuple[Role, ...]] = {
    "admin": ("admin", "head", "instructor", "trainee"),
    "head": ("instructor", "trainee"),
    "instructor": ("trainee",),
    "trainee": (),
}


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    email: str | None
    role: Role
    cohort: str | None
    active: bool
    has_password: bool


def build_person(user: User, *, with_email: bool = True) -> Person:
    email = user.email if with_email else None
    return Person(
        user.id,
        user.name,
        email,
        build_viewer(user).role,
        user.cohort,
        user.active,
        user.password_hash is not None,
    )


def load_user_by_email(db: Db, email: str) -> User:
    user = db.scalar(select(User).filter_by(email=email.strip().lower(), active=True))
    if user is None:
        raise NotFoundError(f"No active account has the address {email}.")
    return user


def validate_unused_email(db: Db, raw_email: str) -> str:
    email = validate_line(raw_email, "The email address").lower()
    if not re.fullmatch(r"[^@\s]+@[^@\s]+", email):
        raise InvalidInputError(f"“{email}” is not an email address. Write it as name@example.org.")
    if db.scalar(select(User.id).filter_by(email=email)):
        raise ConflictError(f"Another account already has the address {email}.")
    return email


def require_managed_user(db: Db, viewer: Viewer, user_id: str) -> User:
    viewer.require_role(*MANAGER_ROLES)
    # Recheck the role in this transaction, or two administrators could remove each other concurrently.
    if db.scalar(select(User.role).filter_by(id=viewer.id, active=True)) != viewer.role:
        raise PermissionDeniedError("Your account has just been changed. Load the page again.")
    user = db.get(User, user_id)
    if user is None:
        raise NotFoundError(f"User {user_id!r} does not exist.")
    if user.role not in ASSIGNABLE_ROLES[viewer.role]:
        raise PermissionDeniedError("Only an administrator can manage this account.")
    return user


def _require_assignable_role(viewer: Viewer, role: Role) -> None:
    if role not in ASSIGNABLE_ROLES[viewer.role]:
        raise PermissionDeniedError(f"Your role cannot give someone the role “{role}”.")


def _normalise_cohort(raw_cohort: str | None) -> str | None:
    return validate_line(raw_cohort, "The cohort") if raw_cohort and raw_cohort.strip() else None


def create_user(
    db: Db, viewer: Viewer, name: str, role: Role, email: str | None = None, cohort: str | None = None
) -> User:
    _require_assignable_role(viewer, role)
    user = User(
        name=validate_line(name, "The name"),
        email=validate_unused_email(db, email) if email and email.strip() else None,
        role=role,
        cohort=_normalise_cohort(cohort),
    )
    db.add(user)
    db.flush()
    audit.record_action(db, viewer, "added a person", user.id)
    return user


def add_person(
    viewer: Viewer, name: str, role: Role, email: str | None = None, cohort: str | None = None
) -> Person:
    with write_transaction() as db:
        return build_person(create_user(db, viewer, name, role, email, cohort))


def get_person(viewer: Viewer, user_id: str) -> Person:
    with read_transaction() as db:
        return build_person(require_managed_user(db, viewer, user_id))


def get_current_person(viewer: Viewer) -> Person:
    with read_transaction() as db:
        return build_person(db.get_one(User, viewer.id))


def list_people(viewer: Viewer, *, roles: tuple[Role, ...] = (), search: str = "") -> list[Person]:
    """List users that match `roles` and `search`. Only managers get email addresses and inactive users."""
    viewer.require_role(*STAFF_ROLES)
    is_manager = viewer.role in MANAGER_ROLES
    query = select(User)
    if roles:
        query = query.where(User.role.in_(roles))
    search_query = SearchQuery(search)
    with read_transaction() as db:
        return [
            build_person(user, with_email=is_manager)
            for user in sorted(db.scalars(query), key=lambda user: fold_text(user.name))
            if (user.active or is_manager) and search_query.matches(user.name, user.cohort)
        ]


def load_instructor_names() -> dict[str, str]:
    """Return active staff names by user id. No role is required: trainees invite staff to solo sessions."""
    query = select(User.id, User.name).where(User.role.in_(STAFF_ROLES), User.active)
    with read_transaction() as db:
        return {row.id: row.name for row in sorted(db.execute(query), key=lambda row: fold_text(row.name))}


def update_person(
    viewer: Viewer,
    user_id: str,
    *,
    name: str | None = None,
    email: str | None = None,
    role: Role | None = None,
    cohort: str | None = None,
    active: bool | None = None,
) -> Person:
    """Update the fields that are not None. An empty `email` or `cohort` clears that field."""
    with write_transaction() as db:
        user = require_managed_user(db, viewer, user_id)
        if user.id == viewer.id and (active is False or role not in (None, user.role)):
            raise ConflictError(
                "You cannot change your own role or turn off your own account. Ask another administrator."
            )
        if name is not None:
            rename_user(db, user, validate_line(name, "The name"))
        if email is not None and (email.strip().lower() or None) != user.email:
            if not email.strip() and user.id == viewer.id:
                raise ConflictError("You cannot clear your own email address, because you sign in with it.")
            user.email = validate_unused_email(db, email) if email.strip() else None
        if role is not None:
            _require_assignable_role(viewer, role)
            if role != user.role:
                record_revocation(db, "role", user.id, role)
            user.role = role
        if cohort is not None:
            user.cohort = _normalise_cohort(cohort)
        if active is not None and active != user.active:
            record_revocation(db, "activation" if active else "deactivation", user.id)
            user.active = active
        if not user.active:
            credentials.revoke_all_credentials(db, user.id)
        audit.record_action(db, viewer, "changed a person", user.id)
        return build_person(user)
