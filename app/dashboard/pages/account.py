"""The page for the current user's password and API tokens."""

from typing import Any

from dash import Input, Output, State, html
from dash.development.base_component import Component

from app.dashboard import components
from app.dashboard.callbacks import declare_callback
from app.dashboard.routing import register_page
from app.dashboard.timestamps import format_timestamp
from app.services.accounts import credentials, passwords, users
from app.services.common.current_user import ROLE_NAMES, Viewer


@register_page("/account", title="Your account")
def render_account_page(viewer: Viewer) -> list[Any]:
    password_card = components.build_card(
        "Password",
        components.build_muted_text(
            "Changing it signs you out everywhere else, and revokes your API tokens."
        ),
        components.build_widget("password", shortest=passwords.MIN_CHARACTERS),
    )
    tokens_card = components.build_card(
        "API tokens",
        components.build_muted_text(
            "A token lets a program of yours do what you can do, until you revoke it."
        ),
        html.Div(_build_token_table(viewer), id="account-tokens"),
        components.build_text_field("Name of a new token", "account-token-name", maxLength=200),
        html.Div(id="account-problem"),
        components.build_row(
            components.build_button("Make a token", icon_name="plus", id="account-make-token")
        ),
    )
    subtitle = " · ".join(
        filter(None, [viewer.name, ROLE_NAMES[viewer.role], users.get_current_person(viewer).email])
    )
    return [
        components.build_page_header(
            "Your account", subtitle, components.build_button("My data", href="/my-data")
        ),
        components.build_columns(components.build_stack(password_card), components.build_stack(tokens_card)),
    ]


def _build_token_table(viewer: Viewer) -> Component | None:
    rows = [
        [
            token.name,
            format_timestamp(token.created_utc_s),
            components.build_api_button(
                "Revoke", "DELETE", f"/api/v1/me/tokens/{token.id}", kind="plain small"
            ),
        ]
        for token in credentials.list_api_tokens(viewer)
    ]
    return components.build_table(["Name", "Made", "Action"], rows, label="API tokens") if rows else None


@declare_callback(
    Output("account-tokens", "children"),
    Input("account-make-token", "n_clicks"),
    State("account-token-name", "value"),
    error_id="account-problem",
)
def create_token(viewer: Viewer, _: int, name: str) -> Component:
    api_token = credentials.create_api_token(viewer, name)
    return components.build_stack(
        _build_token_table(viewer),
        components.build_widget("copy", label="Your new token, shown only now", text=api_token.token),
    )
