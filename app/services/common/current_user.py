"""The authenticated user of the current request, and the user roles."""

from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal, cast

from app.core.errors import AuthenticationError, PermissionDeniedError
from app.store.tables.users import User

Role = Literal["admin", "head", "instructor", "trainee"]

ROLE_NAMES: dict[Role, str] = {
    "admin": "Administrator",
    "head": "Head of training",
    "instructor": "Instructor",
    "trainee": "Trainee",
}
MANAGER_ROLES: tuple[Role, ...] = ("admin", "head")
STAFF_ROLES: tuple[Role, ...] = (*MANAGER_ROLES, "instructor")


@dataclass(frozen=True)
class Viewer:
    id: str
    name: str
    role: Role

    def require_role(self, *roles: Role) -> None:
        if self.role not in roles:
            role_names = ", ".join(ROLE_NAMES[role].lower() for role in roles)
            raise PermissionDeniedError(f"This needs one of these roles: {role_names}.")


def build_viewer(user: User) -> Viewer:
    return Viewer(user.id, user.name, cast(Role, user.role))


viewer_context: ContextVar[Viewer | None] = ContextVar("signed_in", default=None)


def get_current_viewer() -> Viewer:
    viewer = viewer_context.get()
    if viewer is None:
        raise AuthenticationError("Sign in first.")
    return viewer
