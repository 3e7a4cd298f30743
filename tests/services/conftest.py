import pytest

from tests.support.rigs import RigClient
from tests.support.server import Server


@pytest.fixture
def rig(server):
    with RigClient(server) as client:
        yield client


@pytest.fixture(scope="module")
def isolated_server(tmp_path_factory):
    """A server for one module. It has no speech model, so transcription fails at once; audio still plays."""
    with Server(tmp_path_factory.mktemp("isolated") / "data", speech_model="absent") as server:
        yield server
