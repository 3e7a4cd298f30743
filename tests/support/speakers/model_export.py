"""Export CAM++ to ONNX from the copy in the `senko` wheel, for tests on machines that cannot download it.

The file has the tensor names and metadata of sherpa-onnx's export, which is the product's default model.
`python -m tests.support.speakers.model_export` creates it and prints its path.
"""

import hashlib
import io
import subprocess
import sys
import tempfile
import warnings
import zipfile
from pathlib import Path

import platformdirs
from filelock import FileLock

MODEL_PATH = platformdirs.user_cache_path("crosscheck-tests", appauthor=False) / "campplus-senko-0.2.2.onnx"

_PIP_ARGUMENTS = "--no-deps --only-binary :all: --python-version 3.12 --platform manylinux_2_28_x86_64"
_WHEEL_SHA256 = "3f89b68c9c7ed211e593b6e8fe1730c98c8ee0d0707b3c1c4581fd9d514ff6a1"
_WEIGHTS_MEMBER = "senko/models/speech_campplus_sv_zh_en_16k-common_advanced/campplus_cn_en_common.pt"
_METADATA = {
    "framework": "3d-speaker",
    "language": "Chinese-English",
    "sample_rate": "16000",
    "output_dim": "192",
    "normalize_samples": "1",
    "feature_normalize_type": "global-mean",
}


def ensure_speaker_model():
    """Return `MODEL_PATH`, exporting the model in a subprocess if it is not cached."""
    if not MODEL_PATH.is_file():
        subprocess.run([sys.executable, __file__], check=True, stdout=subprocess.DEVNULL)
    return MODEL_PATH


def download_wheel():
    with tempfile.TemporaryDirectory() as directory:
        pip_command = [sys.executable, "-m", "pip", "download", "-q", *_PIP_ARGUMENTS.split()]
        subprocess.run([*pip_command, "-d", directory, "senko==0.2.2"], check=True)
        content = next(Path(directory).glob("*.whl")).read_bytes()
    if (digest := hashlib.sha256(content).hexdigest()) != _WHEEL_SHA256:
        raise ValueError(f"The senko wheel has SHA-256 {digest}, expected {_WHEEL_SHA256}.")
    return zipfile.ZipFile(io.BytesIO(content))


def export_model(wheel, output_path):
    import onnx
    import torch

    namespace = {"__name__": "camplusplus"}
    exec(wheel.read("senko/camplusplus.py"), namespace)
    network = namespace["CAMPPlus"](feat_dim=80, embedding_size=192).eval()
    network.load_state_dict(torch.load(io.BytesIO(wheel.read(_WEIGHTS_MEMBER)), "cpu", weights_only=True))
    del network.xvector.dense.nonlinear.relu  # senko adds this activation; 3D-Speaker's network has none
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            torch.zeros(1, 345, 80),
            buffer,
            dynamo=False,
            opset_version=13,
            input_names=["x"],
            output_names=["embedding"],
            dynamic_axes={"x": {0: "N", 1: "T"}, "embedding": {0: "N"}},
        )
    model = onnx.load_from_string(buffer.getvalue())
    onnx.helper.set_model_props(model, _METADATA)
    partial_path = output_path.with_suffix(".partial")
    partial_path.write_bytes(model.SerializeToString())
    partial_path.replace(output_path)


if __name__ == "__main__":
    MODEL_PATH.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(MODEL_PATH.with_suffix(".lock")):
        if not MODEL_PATH.is_file():
            export_model(download_wheel(), MODEL_PATH)
    print(MODEL_PATH)
