"""The page for adding rigs and for renewing or revoking their tokens."""

from typing import Any

from dash import ALL, Input, Output, State, ctx, html
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from app.dashboard import components
from app.dashboard.callbacks import declare_callback
from app.dashboard.routing import register_page
from app.services.common.current_user import MANAGER_ROLES, Viewer
from app.services.live import rigs

TOKEN_AND_LIST_OUTPUTS = (
    Output("rigs-token", "children", allow_duplicate=True),
    Output("rigs-list", "children", allow_duplicate=True),
)


@register_page("/rigs", title="Rigs", roles=MANAGER_ROLES)
def render_rigs_page(viewer: Viewer) -> list[Any]:
    subtitle = (
        "A rig is a computer that sends sensor readings, simulator events or audio. Its token can only send."
    )
    add_rig_card = components.build_card(
        "Add a rig",
        components.build_row(
            components.build_text_field(
                "Name", "rigs-name", maxLength=200, placeholder="Simulator 1, left seat"
            ),
            components.build_button("Add rig", id="rigs-add", kind="primary", icon_name="plus"),
        ),
        html.Div(id="rigs-problem"),
        html.Div(id="rigs-token"),
    )
    return [
        components.build_page_header(
            "Rigs", subtitle, components.build_button("Watch them live", href="/live", icon_name="pulse")
        ),
        add_rig_card,
        components.build_card("Rigs", html.Div(_build_rig_table(viewer), id="rigs-list")),
    ]


def _build_rig_table(viewer: Viewer) -> Component:
    rows = [
        (
            rig.name,
            components.build_badge("Revoked") if rig.revoked else components.build_badge("Valid", "good"),
            _build_token_button(rig),
        )
        for rig in rigs.list_rigs(viewer)
    ]
    return (
        components.build_table(["Name", "Token", "Change"], rows, label="Rigs")
        if rows
        else components.build_muted_text("None yet.")
    )


def _build_token_button(rig: rigs.RigInfo) -> Component:
    """Return the revoke or renew button for `rig`.

    A valid token must be revoked before it is replaced, so that one accidental click cannot disconnect a rig.
    """
    if rig.revoked:
        return components.build_button("New token", id={"renew-rig": rig.id}, kind="small")
    warning = f"{rig.name} can send nothing until it has a new token. What it has recorded stays."
    return components.build_api_button(
        "Revoke", "DELETE", f"/api/v1/rigs/{rig.id}/token", confirmation=warning, kind="danger small"
    )


def _build_token_instructions(rig_token: rigs.RigToken) -> Component:
    return components.build_stack(
        components.build_notice(
            f"The token of {rig_token.name} is shown only this once. On the rig's computer, run:", tone="good"
        ),
        html.Pre(f"crosscheck rig run --server THIS_SERVERS_ADDRESS --token {rig_token.token}"),
        components.build_muted_text(
            "With no hardware, “replay” in place of “run” plays the synthetic demo flight."
        ),
    )


@declare_callback(
    *TOKEN_AND_LIST_OUTPUTS,
    Input("rigs-add", "n_clicks"),
    State("rigs-name", "value"),
    error_id="rigs-problem",
)
def add_rig(viewer: Viewer, _: int, name: str) -> tuple[Component, Component]:
    return _build_token_instructions(rigs.add_rig(viewer, name)), _build_rig_table(viewer)


@declare_callback(*TOKEN_AND_LIST_OUTPUTS, Input({"renew-rig": ALL}, "n_clicks"), error_id="rigs-problem")
def renew_rig_token(viewer: Viewer, clicks: list[int | None]) -> tuple[Component, Component]:
    if not any(clicks):
        raise PreventUpdate
    return _build_token_instructions(
        rigs.renew_rig_token(viewer, ctx.triggered_id["renew-rig"])
    ), _build_rig_table(viewer)
