import os
import re
import ssl
import subprocess

import httpx
import yaml

from tests.support import prerequisites
from tests.support.cli import run_cli
from tests.support.server import PASSWORD, Server

FORM = {"name": "Test administrator", "email": "admin@example.org", "password": PASSWORD}


def test_lan_serves_https_with_a_certificate_that_persists_across_restarts(tmp_path):
    with Server(tmp_path / "data", "--lan", "--no-workers") as server:
        certificate = server.data_dir / "lan-certificate.pem"
        original_certificate = certificate.read_bytes()
        link = server.url + re.search(r"/link/\S+", server.output)[0]
        ssl_context = ssl.create_default_context(cafile=certificate)
        assert (
            "Secure"
            in httpx.post(link, data=FORM, verify=ssl_context, trust_env=False, timeout=60).headers[
                "set-cookie"
            ]
        )
        server.stop()
        server.start()
        assert certificate.read_bytes() == original_certificate


def test_behind_a_proxy_the_public_name_is_the_only_other_origin(tmp_path):
    with Server(tmp_path / "data", "--no-workers", public_url="https://debrief.example.org") as server:
        assert server.printed_link.startswith("https://debrief.example.org/link/")
        link = server.url + re.search(r"/link/\S+", server.output)[0]
        proxy_headers = {
            "Host": "debrief.example.org",
            "Origin": "https://debrief.example.org",
            "X-Forwarded-Proto": "https",
        }
        with httpx.Client(headers=proxy_headers, trust_env=False, timeout=60) as client:
            assert client.post(link, data=FORM, headers={"Origin": "https://example.org"}).status_code == 403
            response = client.post(link, data=FORM)
        assert "Secure" in response.headers["set-cookie"]
        assert "strict-transport-security" in response.headers


def test_the_error_for_a_port_in_use_names_the_port(server, tmp_path):
    result = run_cli("serve", "--port", server.port, "--data-dir", tmp_path, "--no-browser")
    assert (result.returncode, f"Cannot listen on 127.0.0.1:{server.port}" in result.stderr) == (2, True)


def test_the_compose_file_is_valid_needs_its_secrets_and_publishes_only_the_web_port():
    command = [
        prerequisites.require_program("docker-compose"),
        "-f",
        prerequisites.REPOSITORY / "docker-compose.yml",
        "config",
    ]
    variables = {
        "CROSSCHECK_PUBLIC_URL": "https://debrief.example.org",
        "CROSSCHECK_ZONE": "UTC",
        "REDIS_PASSWORD": "a",
    }
    assert (
        "POSTGRES_PASSWORD"
        in subprocess.run(command, env=os.environ | variables, capture_output=True, text=True).stderr
    )
    config_yaml = subprocess.check_output(command, env=os.environ | variables | {"POSTGRES_PASSWORD": "b"})
    services = yaml.safe_load(config_yaml)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["web"]
    assert all("healthcheck" in service for service in services.values())
    for name in ("web", "signal-worker", "speech-worker"):
        assert run_cli(*services[name]["command"], "--help").returncode == 0
