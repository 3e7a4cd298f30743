"""Dependencies and the request base class that routes share."""

from typing import Annotated

from fastapi import Depends, Query, Request
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict

from app.core.errors import AuthenticationError
from app.services.common.current_user import Viewer, get_current_viewer

_bearer_scheme = HTTPBearer(auto_error=False, description="From /sign-in, or made on your account page.")


async def _require_current_user(request: Request, _: Annotated[object, Depends(_bearer_scheme)]) -> Viewer:
    """Return the current user, and reject a request whose X-Expected-User header differs.

    A queued request sets that header, because another user may have signed in since it was queued.
    """
    viewer = get_current_viewer()
    if request.headers.get("x-expected-user", viewer.id) != viewer.id:
        raise AuthenticationError(
            "X-Expected-User is not the id of the signed-in user. Sign in as that user."
        )
    return viewer


CurrentUser = Annotated[Viewer, Depends(_require_current_user)]
PageNumber = Annotated[int, Query(ge=1, le=1_000_000)]


class RequestModel(BaseModel):
    """Base class of request bodies. Unknown fields are rejected."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
