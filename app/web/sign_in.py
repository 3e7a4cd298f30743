"""The sign-in and password pages. They are plain HTML forms, so that password managers recognise them."""

import re
from html import escape
from typing import Annotated

from fastapi import APIRouter, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from app.core.errors import CrosscheckError
from app.services.accounts import credentials, passwords, sign_in_links
from app.web import cookies
from app.web.errors import get_http_status

router = APIRouter(include_in_schema=False)

FormField = Annotated[str, Form()]

PAGE_TEMPLATE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · Crosscheck</title>
<link rel="icon" href="/static/logo.svg">
<script src="/static/theme.js"></script>
<link rel="stylesheet" href="/static/crosscheck.css">
</head>
<body>
<main class="doorway">
<a class="brand" href="/"><img src="/static/logo.svg" alt="">Crosscheck</a>
<form class="card" method="post"><h1>{title}</h1>{problem}{body}</form>
</main>
</body>
</html>"""


def _render_page(title: str, body: str, error: CrosscheckError | None = None) -> HTMLResponse:
    error_html = f'<p class="notice tone-bad" role="alert">{escape(str(error))}</p>' if error else ""
    return HTMLResponse(
        PAGE_TEMPLATE.format(title=escape(title), problem=error_html, body=body),
        get_http_status(error) if error else 200,
    )


def _render_field(label: str, name: str, attributes: str, value: str = "") -> str:
    control = f'<input id="{name}" name="{name}" value="{escape(value)}" required {attributes}>'
    return f'<div class="field"><label for="{name}">{label}</label>{control}</div>'


def _render_submit_button(label: str) -> str:
    return f'<button class="button primary" type="submit">{label}</button>'


def _build_signed_in_redirect(request: Request, token: str, next_url: str) -> Response:
    local_path_match = re.fullmatch(r"/(?![/\\])[^\x00-\x1f]*", next_url)
    response = RedirectResponse(next_url if local_path_match else "/", 303)
    cookies.set_sign_in_cookie(request, response, token)
    return response


def _render_sign_in_page(email: str = "", error: CrosscheckError | None = None) -> HTMLResponse:
    body = (
        _render_field("Email address", "email", 'type="email" autocomplete="username" autofocus', email)
        + _render_field("Password", "password", 'type="password" autocomplete="current-password"')
        + _render_submit_button("Sign in")
        + '<p class="hint">No password, or forgotten it? Ask your administrator for a link. '
        + "On the server, <code>crosscheck link</code> prints one.</p>"
    )
    return _render_page("Sign in", body, error)


@router.get("/sign-in")
def show_sign_in() -> Response:
    return _render_sign_in_page()


@router.post("/sign-in")
def sign_in(request: Request, email: FormField = "", password: FormField = "", next: str = "/") -> Response:
    try:
        return _build_signed_in_redirect(
            request, passwords.sign_in(email, password, cookies.get_client_address(request)), next
        )
    except CrosscheckError as error:
        return _render_sign_in_page(email, error)


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    credentials.sign_out(cookies.get_request_token(request) or "")
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(cookies.get_cookie_name())
    return response


def _render_password_page(
    link: sign_in_links.LinkInfo, name: str, email: str, error: CrosscheckError | None = None
) -> HTMLResponse:
    readonly_attribute = "readonly" if link.email else ""
    body = (
        ("" if link.name else _render_field("Your name", "name", 'autocomplete="name" autofocus', name))
        + _render_field(
            "Email address",
            "email",
            f'type="email" autocomplete="username" {readonly_attribute}',
            link.email or email,
        )
        + _render_field(
            f"New password ({passwords.MIN_CHARACTERS} characters or more)",
            "password",
            f'type="password" autocomplete="new-password" minlength="{passwords.MIN_CHARACTERS}"',
        )
        + _render_submit_button("Save and sign in")
    )
    return _render_page(
        f"Welcome, {link.name}" if link.name else "Create the administrator's account", body, error
    )


def _render_invalid_link_page(error: CrosscheckError) -> HTMLResponse:
    return _render_page("This link no longer works", '<a class="button primary" href="/">Continue</a>', error)


@router.get("/link/{token}")
def open_link(request: Request, token: str) -> Response:
    try:
        link = sign_in_links.describe_link(token)
        return (
            _render_password_page(link, "", "")
            if link.sets_password
            else _build_signed_in_redirect(request, *sign_in_links.sign_in_with_link(token))
        )
    except CrosscheckError as error:
        return _render_invalid_link_page(error)


@router.post("/link/{token}")
def set_password(
    request: Request, token: str, password: FormField = "", name: FormField = "", email: FormField = ""
) -> Response:
    try:
        link = sign_in_links.describe_link(token)
    except CrosscheckError as error:
        return _render_invalid_link_page(error)
    try:
        return _build_signed_in_redirect(
            request, sign_in_links.set_password(token, password, name=name, email=email), "/"
        )
    except CrosscheckError as error:
        return _render_password_page(link, name, email, error)
