"""Routes for signing in and for the current user's account."""

from fastapi import APIRouter, Request, Response

from app.api.schemas import CurrentUser, RequestModel
from app.services.accounts import consent, credentials, passwords, users
from app.web import cookies

router = APIRouter(tags=["accounts"])


class SignInRequest(RequestModel):
    email: str
    password: str


class PasswordChangeRequest(RequestModel):
    current: str
    new: str


class TokenResponse(RequestModel):
    token: str


class CreateTokenRequest(RequestModel):
    name: str


@router.post("/sign-in")
def sign_in(request: Request, body: SignInRequest) -> TokenResponse:
    """Return a token that is valid for 12 hours. Send it as `Authorization: Bearer TOKEN`."""
    return TokenResponse(
        token=passwords.sign_in(body.email, body.password, cookies.get_client_address(request))
    )


@router.get("/me", name="me")
def get_own_account(viewer: CurrentUser) -> users.Person:
    return users.get_current_person(viewer)


@router.put("/me/password")
def change_password(
    viewer: CurrentUser, request: Request, response: Response, body: PasswordChangeRequest
) -> TokenResponse:
    """Change the caller's password, end their other sign-ins and revoke their API tokens."""
    token = passwords.change_password(viewer, body.current, body.new, cookies.get_client_address(request))
    cookies.set_sign_in_cookie(request, response, token)
    return TokenResponse(token=token)


@router.get("/me/tokens")
def list_tokens(viewer: CurrentUser) -> list[credentials.ApiToken]:
    return credentials.list_api_tokens(viewer)


@router.post("/me/tokens", status_code=201)
def create_token(viewer: CurrentUser, body: CreateTokenRequest) -> credentials.ApiToken:
    """Create an API token with the caller's permissions, valid until revoked. It is returned only once."""
    return credentials.create_api_token(viewer, body.name)


@router.delete("/me/tokens/{token_id}", status_code=204)
def revoke_token(viewer: CurrentUser, token_id: str) -> None:
    credentials.revoke_api_token(viewer, token_id)


@router.get("/me/consents")
def list_consents(viewer: CurrentUser) -> list[consent.ConsentState]:
    return consent.list_own_consents(viewer)


@router.put("/me/consents/{purpose}", status_code=204, name="give_consent")
def grant_consent(viewer: CurrentUser, purpose: consent.ConsentPurpose) -> None:
    consent.grant_consent(viewer, purpose)


@router.delete("/me/consents/{purpose}", status_code=204)
def withdraw_consent(viewer: CurrentUser, purpose: consent.ConsentPurpose) -> None:
    """Withdraw consent. For `physiology`, also delete the caller's physiological data and results."""
    consent.withdraw_consent(viewer, purpose)
