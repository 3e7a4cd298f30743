"""Locating, downloading and validating the speaker model."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import onnx
import pytest
from huggingface_hub import constants as hub_constants

from app.core.errors import UnavailableError
from app.settings import get_settings
from app.speech.speakers.model_loading import find_model_file, load_speaker_model

FEATURES = np.random.default_rng(0).standard_normal((100, 80), np.float32)


@pytest.fixture(scope="module")
def expected_embedding():
    return load_speaker_model().compute_embedding(FEATURES)


@pytest.fixture(scope="module")
def model_path(expected_embedding):
    return find_model_file(get_settings().speaker_model)


@pytest.fixture
def select_model(monkeypatch, tmp_path):
    monkeypatch.setattr(get_settings(), "model_dir", tmp_path / "models")
    return lambda name: monkeypatch.setattr(get_settings(), "speaker_model", str(name))


@pytest.fixture
def hub_requests(monkeypatch, tmp_path, model_path):
    """Serve the model as `onnx/model.onnx` of "school/voices" on a local hub, and return the request log."""
    content, requested_paths = model_path.read_bytes(), []

    class HubHandler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requested_paths.append(self.path)
            is_model = self.path == "/school/voices/resolve/main/onnx/model.onnx" or "0" * 40 in self.path
            self.send_response(200 if is_model else 404 if self.path.startswith("/school/voices/") else 403)
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content) if is_model else 0))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(content)

    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as hub:
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        endpoint = f"http://127.0.0.1:{hub.server_port}"
        template = hub_constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(hub_constants.ENDPOINT, endpoint)
        monkeypatch.setattr(hub_constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(hub_constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(hub_constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield requested_paths
        hub.shutdown()


def test_a_model_in_a_directory_needs_no_metadata_or_particular_tensor_names(
    select_model, tmp_path, model_path, expected_embedding
):
    model = onnx.compose.add_prefix(onnx.load(model_path), "other_")
    del model.metadata_props[:]
    onnx.save(model, tmp_path / "voices.onnx")
    select_model(tmp_path)
    assert load_speaker_model().compute_embedding(FEATURES) == pytest.approx(expected_embedding, abs=1e-4)


@pytest.mark.parametrize("file_name", ["corrupt.onnx", "absent.onnx", "empty directory"])
def test_an_unusable_path_gives_a_message_that_names_the_setting(select_model, tmp_path, file_name):
    (tmp_path / "corrupt.onnx").write_text("not a model")
    (tmp_path / "empty directory").mkdir()
    select_model(tmp_path / file_name)
    with pytest.raises(UnavailableError, match="CROSSCHECK_SPEAKER_MODEL"):
        load_speaker_model()


def test_a_hub_model_is_downloaded_once(select_model, hub_requests, expected_embedding):
    select_model("school/voices")
    assert load_speaker_model().compute_embedding(FEATURES) == pytest.approx(expected_embedding, abs=1e-4)
    hub_requests.clear()
    load_speaker_model()
    assert hub_requests == []


def test_a_failed_download_takes_one_request_and_is_not_repeated_for_live_audio(select_model, hub_requests):
    select_model("school/forbidden")
    for retry_download, expected_count in ((False, 1), (False, 1), (True, 2)):
        with pytest.raises(UnavailableError, match="could not be downloaded"):
            load_speaker_model(retry_download=retry_download)
        assert len(hub_requests) == expected_count


@pytest.mark.parametrize(
    "graph_body",
    [
        "embedding = Identity(features)",
        "embedding = ReduceMax<axes=[1, 2]>(features)",
        "zeros = Sub(features, features) embedding = ReduceMax<axes=[1]>(zeros)",
    ],
    ids=["one output per frame", "one score", "constant"],
)
def test_a_model_that_takes_the_features_and_gives_no_embedding_is_rejected(
    select_model, tmp_path, graph_body
):
    header = (
        '<ir_version: 8, opset_import: ["" : 13]> model (float[1, T, 80] features) => (float[] embedding)'
    )
    onnx.save(onnx.parser.parse_model(f"{header} {{ {graph_body} }}"), tmp_path / "other.onnx")
    select_model(tmp_path / "other.onnx")
    with pytest.raises(UnavailableError, match="not a speaker model") as error:
        load_speaker_model()
    assert isinstance(error.value.__cause__, ValueError)
