import os
import subprocess

import pytest
import yaml

from tests.support import prerequisites

REQUIRED_VARIABLES = {
    "CROSSCHECK_PUBLIC_URL": "https://debrief.example.org",
    "CROSSCHECK_ZONE": "UTC",
    "POSTGRES_PASSWORD": "a",
    "REDIS_PASSWORD": "b",
}


@pytest.mark.parametrize("overrides", [{}, {"CROSSCHECK_NETWORK_PREFIX": "10.9.8"}])
def test_only_the_gateway_of_the_compose_network_is_a_trusted_proxy(overrides):
    command = [
        prerequisites.require_program("docker-compose"),
        "-f",
        prerequisites.REPOSITORY / "docker-compose.yml",
        "config",
    ]
    config = yaml.safe_load(subprocess.check_output(command, env=os.environ | REQUIRED_VARIABLES | overrides))
    gateway = config["networks"]["default"]["ipam"]["config"][0]["gateway"]
    assert gateway == f"{overrides.get('CROSSCHECK_NETWORK_PREFIX', '172.29.83')}.1"
    assert config["services"]["web"]["environment"]["CROSSCHECK_TRUSTED_PROXIES"] == gateway
