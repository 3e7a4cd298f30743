"""Routes for user management."""

from fastapi import APIRouter

from app.api.schemas import CurrentUser, RequestModel
from app.services.accounts import consent, sign_in_links, users
from app.services.common.current_user import Role

router = APIRouter(prefix="/people", tags=["people"])


class CreatePersonRequest(RequestModel):
    name: str
    role: Role = "trainee"
    email: str | None = None
    cohort: str | None = None


class UpdatePersonRequest(RequestModel):
    name: str | None = None
    role: Role | None = None
    email: str | None = None
    cohort: str | None = None
    active: bool | None = None


class OneTimeLinkResponse(RequestModel):
    path: str


@router.get("")
def list_people(viewer: CurrentUser, role: Role | None = None, search: str = "") -> list[users.Person]:
    return users.list_people(viewer, roles=(role,) if role else (), search=search)


@router.post("", status_code=201)
def add_person(viewer: CurrentUser, body: CreatePersonRequest) -> users.Person:
    return users.add_person(viewer, **dict(body))


@router.get("/instructors")
def list_instructors(_: CurrentUser) -> dict[str, str]:
    """Return the names, by id, of the users who can be invited to a session."""
    return users.load_instructor_names()


@router.get("/{user_id}")
def get_person(viewer: CurrentUser, user_id: str) -> users.Person:
    return users.get_person(viewer, user_id)


@router.patch("/{user_id}")
def update_person(viewer: CurrentUser, user_id: str, body: UpdatePersonRequest) -> users.Person:
    return users.update_person(viewer, user_id, **dict(body))


@router.post("/{user_id}/link", status_code=201, name="make_password_link")
def create_password_link(viewer: CurrentUser, user_id: str) -> OneTimeLinkResponse:
    """Create a one-time invitation or password reset link that is valid for three days."""
    return OneTimeLinkResponse(path=sign_in_links.create_password_link(viewer, user_id))


@router.delete("/{user_id}/consents/{purpose}", status_code=204, name="withdraw_consent_for")
def withdraw_person_consent(viewer: CurrentUser, user_id: str, purpose: consent.ConsentPurpose) -> None:
    """Withdraw consent at the request of `user_id`, who does not have to sign in."""
    consent.withdraw_consent(viewer, purpose, user_id)
