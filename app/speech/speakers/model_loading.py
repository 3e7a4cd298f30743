"""Locate, download and load the speaker model that CROSSCHECK_SPEAKER_MODEL names."""

import re
import shutil
import time
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from app.core.errors import UnavailableError
from app.settings import get_settings
from app.speech.whisper.hub import fetch_hub_file, has_hub_file

if TYPE_CHECKING:
    from app.speech.speakers.embedding import SpeakerModel

DOWNLOAD_RETRY_INTERVAL_S = 3600.0
_HUB_TIMEOUT_S = 4.0
_DEFAULT_FILE_NAME = "3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx"
_HUB_FILE_NAMES = (_DEFAULT_FILE_NAME, "model.onnx", "onnx/model.onnx")
_HUB_NAME_PATTERN = re.compile(r"(?P<repository>\w[\w.-]*/\w[\w.-]*)(/(?P<file_name>\w[\w./-]*\.onnx))?")
_failed_downloads_s: dict[str, float] = {}  # the monotonic time of the last failure, by hub name


def load_speaker_model(*, retry_download: bool = True) -> SpeakerModel:
    """Return the configured model, or raise `UnavailableError` with a reason for instructors.

    Without `retry_download`, a download that failed within `DOWNLOAD_RETRY_INTERVAL_S` is not repeated.
    """
    name = get_settings().speaker_model
    path = find_model_file(name) or _download_model(name, retry_download)
    return _load_model_file(path, path.stat().st_mtime_ns)


def find_model_file(name: str) -> Path | None:
    """Return the ONNX file of the model `name`, or None if it is not on this computer."""
    path = Path(name).expanduser()
    if path.is_dir():
        return min(
            path.rglob("*.onnx"), key=lambda file: (file.name != _DEFAULT_FILE_NAME, file), default=None
        )
    return next(filter(Path.is_file, (path, _build_cache_path(name))), None)


def _build_cache_path(name: str) -> Path:
    return get_settings().model_dir / f"{re.sub(r'[^\w.-]', '--', name).removesuffix('.onnx')}.onnx"


def _download_model(name: str, retry_download: bool) -> Path:
    match = _HUB_NAME_PATTERN.fullmatch(name)
    if not match or match["repository"].endswith(".onnx") or Path(name).is_dir():
        raise UnavailableError(
            "The speaker model was not found. Set CROSSCHECK_SPEAKER_MODEL to an .onnx file, a folder that "
            "holds one, or a hub name."
        )
    download_error = UnavailableError(
        f"The speaker model {name} could not be downloaded. Connect the server to the internet, or set "
        "CROSSCHECK_SPEAKER_MODEL to a copy of the model."
    )
    failed_s = _failed_downloads_s.get(name)
    if (
        not retry_download
        and failed_s is not None
        and time.monotonic() - failed_s < DOWNLOAD_RETRY_INTERVAL_S
    ):
        raise download_error
    file_names = [match["file_name"]] if match["file_name"] else _HUB_FILE_NAMES
    try:
        for file_name in file_names:
            if has_hub_file(match["repository"], file_name, timeout_s=_HUB_TIMEOUT_S):
                return _install_file(fetch_hub_file(match["repository"], file_name), _build_cache_path(name))
        raise FileNotFoundError(f"{match['repository']} has none of {file_names}.")
    except Exception as error:  # the hub client raises unrelated types, and none may fail a transcription
        _failed_downloads_s[name] = time.monotonic()
        raise download_error from error


def _install_file(source_path: Path, cache_path: Path) -> Path:
    cache_path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{cache_path}.lock"):
        if not cache_path.is_file():
            Path(shutil.copyfile(source_path, f"{cache_path}.partial")).replace(cache_path)
    return cache_path


@lru_cache(maxsize=1)
def _load_model_file(path: Path, modified_ns: int) -> SpeakerModel:
    """`modified_ns` is part of the cache key, so that a replaced file is loaded again."""
    from app.speech.speakers.embedding import SpeakerModel

    try:
        return SpeakerModel(path)
    except Exception as error:  # ONNX Runtime's exceptions have no common base class
        raise UnavailableError(
            f"{path.name} is not a speaker model that takes 80 filter bank features. "
            "Correct CROSSCHECK_SPEAKER_MODEL."
        ) from error
