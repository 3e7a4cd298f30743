import httpx
import pytest

from tests.support.cli import run_cli
from tests.support.server import PASSWORD, Account, assert_success


@pytest.fixture
def anonymous_client(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client:
        yield client


def test_the_first_link_works_once(server, anonymous_client):
    assert assert_success(server.admin.get("/me"))["role"] == "admin"
    response = anonymous_client.post(
        server.printed_link, data={"name": "X", "email": "x@example.org", "password": PASSWORD}
    )
    assert response.status_code == 404


def test_a_page_redirects_to_sign_in_and_back(instructor, anonymous_client):
    page_response = anonymous_client.get("/sessions/new?a=b")
    assert page_response.headers["location"] == "/sign-in?next=/sessions/new%3Fa%3Db"
    form = {"email": instructor.email.upper(), "password": PASSWORD}
    sign_in_response = anonymous_client.post(page_response.headers["location"], data=form)
    assert sign_in_response.headers["location"] == "/sessions/new?a=b"
    assert "HttpOnly" in sign_in_response.headers["set-cookie"]
    assert assert_success(anonymous_client.get("/api/v1/me"))["id"] == instructor.id


@pytest.mark.parametrize(
    "next_url", ["//example.org", "/\\example.org", "https://example.org", "/\t/example.org"]
)
def test_signing_in_never_redirects_to_another_site(instructor, anonymous_client, next_url):
    form = {"email": instructor.email, "password": PASSWORD}
    assert anonymous_client.post("/sign-in", params={"next": next_url}, data=form).headers["location"] == "/"


def test_signing_out_revokes_the_token(instructor, anonymous_client):
    anonymous_client.post("/sign-in", data={"email": instructor.email, "password": PASSWORD})
    saved_cookies = dict(anonymous_client.cookies)
    anonymous_client.post("/sign-out")
    anonymous_client.cookies.update(saved_cookies)
    assert anonymous_client.get("/api/v1/me").status_code == 401


def test_ten_failed_sign_ins_block_the_correct_password(server, anonymous_client):
    email = server.create_account("trainee").email
    responses = [
        anonymous_client.post("/api/v1/sign-in", json={"email": email, "password": "wrong"})
        for _ in range(10)
    ]
    assert {response.status_code for response in responses} == {401}
    assert (
        anonymous_client.post("/api/v1/sign-in", json={"email": email, "password": PASSWORD}).status_code
        == 429
    )


def test_a_short_password_does_not_consume_the_link(server, anonymous_client):
    person = assert_success(server.admin.post("/people", json={"name": "<b>Trainee</b>"}))
    path = assert_success(server.admin.post(f"/people/{person['id']}/link"))["path"]
    response = anonymous_client.post(path, data={"email": "short@example.org", "password": "short"})
    assert response.status_code == 422
    assert "&lt;b&gt;Trainee" in response.text
    assert (
        anonymous_client.post(path, data={"email": "short@example.org", "password": PASSWORD}).status_code
        == 303
    )


def test_the_command_prints_a_link_that_resets_a_password(server, anonymous_client):
    trainee = server.create_account("trainee")
    result = run_cli(
        "link", trainee.email, "--port", server.port, "--data-dir", server.data_dir, env=server.env
    )
    assert anonymous_client.post(result.stdout.strip(), data={"password": PASSWORD}).status_code == 303
    assert trainee.get("/me").status_code == 401
    assert Account(server.url, trainee.email).id == trainee.id


def test_an_api_token_is_stored_hashed_and_can_be_revoked(server, instructor, anonymous_client):
    api_token = assert_success(instructor.post("/me/tokens", json={"name": "A script"}))
    headers = {"Authorization": f"Bearer {api_token['token']}"}
    assert assert_success(anonymous_client.get("/api/v1/me", headers=headers))["id"] == instructor.id
    assert not any(api_token["token"].encode() in path.read_bytes() for path in server.data_dir.glob("*.db*"))
    assert_success(instructor.delete(f"/me/tokens/{api_token['id']}"))
    assert anonymous_client.get("/api/v1/me", headers=headers).status_code == 401


def test_deactivating_an_account_signs_it_out(server, anonymous_client):
    trainee = server.create_account("trainee")
    assert_success(server.admin.patch(f"/people/{trainee.id}", json={"active": False}))
    assert trainee.get("/me").status_code == 401
    assert (
        anonymous_client.post(
            "/api/v1/sign-in", json={"email": trainee.email, "password": PASSWORD}
        ).status_code
        == 401
    )


def test_no_user_can_grant_a_role_above_their_own(server, instructor):
    head = server.create_account("head")
    assert head.post("/people", json={"name": "A", "role": "admin"}).status_code == 403
    assert head.patch(f"/people/{instructor.id}", json={"role": "admin"}).status_code == 403
    assert head.post(f"/people/{server.admin.id}/link").status_code == 403
    assert instructor.post("/people", json={"name": "A", "role": "instructor"}).status_code == 403
    assert server.admin.patch(f"/people/{server.admin.id}", json={"role": "trainee"}).status_code == 409


def test_cross_site_writes_and_dns_rebinding_are_rejected(server, instructor):
    assert (
        instructor.post(
            "/me/tokens", json={"name": "x"}, headers={"Origin": "https://example.org"}
        ).status_code
        == 403
    )
    assert (
        instructor.post("/me/tokens", json={"name": "x"}, headers={"Sec-Fetch-Site": "same-site"}).status_code
        == 403
    )
    assert instructor.get("/me", headers={"Host": "example.org"}).status_code == 403
    assert instructor.get("/me", headers={"Host": f"localhost:{server.port}"}).status_code == 200


def test_pages_have_a_content_security_policy(anonymous_client):
    policy = anonymous_client.get("/sign-in").headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "unsafe-eval" not in policy


def test_a_large_body_is_refused_with_or_without_a_length(anonymous_client):
    assert anonymous_client.post("/api/v1/sign-in", content=b" " * 20_000).status_code == 413
    assert anonymous_client.post("/api/v1/sign-in", content=iter([b" " * 20_000])).status_code == 413
