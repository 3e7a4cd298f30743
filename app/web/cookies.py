"""Set the sign-in cookie, and read the token of a request."""

import hashlib

from starlette.requests import HTTPConnection
from starlette.responses import Response

from app.settings import get_settings


def get_cookie_name() -> str:
    """Return a cookie name that is specific to `data_dir`.

    Cookies are not scoped by port, so the demo and a real installation on one host need different names.
    """
    return f"crosscheck_{hashlib.sha256(bytes(get_settings().data_dir)).hexdigest()[:8]}"


def is_secure_request(request: HTTPConnection) -> bool:
    return request.url.scheme == "https" or (get_settings().public_url or "").startswith("https:")


def get_bearer_token(request: HTTPConnection) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def get_request_token(request: HTTPConnection) -> str | None:
    return get_bearer_token(request) or request.cookies.get(get_cookie_name())


def set_sign_in_cookie(request: HTTPConnection, response: Response, token: str) -> None:
    response.set_cookie(
        get_cookie_name(), token, httponly=True, samesite="lax", secure=is_secure_request(request)
    )


def get_client_address(request: HTTPConnection) -> str:
    return request.client.host if request.client else ""
