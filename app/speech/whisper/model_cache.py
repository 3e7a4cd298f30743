"""Resolve a speech model, downloading and converting it on first use."""

import hashlib
import io
import re
import shutil
from pathlib import Path
from typing import Any

from filelock import FileLock

from app.core.errors import InvalidInputError, UnavailableError
from app.core.progress import Progress
from app.settings import get_settings
from app.speech.transcript import ignore_progress
from app.speech.whisper.hub import fetch_hub_file, has_hub_file

_METADATA_FILES = (
    "config.json",
    "generation_config.json",
    "preprocessor_config.json",
    "tokenizer.json",
    "vocabulary.json",
    "vocabulary.txt",
)
_HUB_NAME_PATTERN = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def resolve_model_directory(name: str, progress: Progress = ignore_progress) -> Path:
    """Return the directory of the model `name` in the CTranslate2 format.

    `name` is a hub name or a directory, of a Hugging Face model, a CTranslate2 model or a LoRA adapter.
    """
    local_path = Path(name).expanduser()
    if (local_path / "model.bin").is_file():
        return local_path
    if not local_path.is_dir() and not _HUB_NAME_PATTERN.fullmatch(name):
        raise InvalidInputError(
            f"The speech model '{name}' is neither a folder nor a hub name such as openai/whisper-small.en. "
            "Correct CROSSCHECK_SPEECH_MODEL."
        )
    model_directory = get_settings().model_dir / (
        compute_cache_name(local_path) if local_path.is_dir() else _build_hub_directory_name(name)
    )
    if not model_directory.is_dir():
        model_directory.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{model_directory}.lock"):
            if not model_directory.is_dir():
                _install_model(
                    local_path if local_path.is_dir() else download_model(name, progress),
                    model_directory,
                    progress,
                )
    return model_directory


def is_model_cached(name: str) -> bool:
    """Return whether the model `name` can be loaded without a download."""
    is_downloaded = (
        _HUB_NAME_PATTERN.fullmatch(name)
        and (get_settings().model_dir / _build_hub_directory_name(name)).is_dir()
    )
    return bool(is_downloaded) or Path(name).expanduser().is_dir()


def _build_hub_directory_name(name: str) -> str:
    return name.replace("/", "--")


def compute_cache_name(source: Path) -> str:
    """Hash the file metadata of `source`, so that retraining into it invalidates the converted model."""
    files = sorted(path for path in source.resolve().iterdir() if path.is_file())
    fingerprint = repr([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files])
    return f"local--{hashlib.sha256(fingerprint.encode()).hexdigest()[:16]}"


def _install_model(source: Path, model_directory: Path, progress: Progress) -> None:
    from app.speech.whisper.conversion import convert_model, find_adapter_base_model

    base_model = find_adapter_base_model(source)
    if base_model:
        base_directory = (
            Path(base_model) if Path(base_model).is_dir() else download_model(base_model, progress)
        )
    progress(1.0, "Preparing the speech model")
    partial_directory = Path(f"{model_directory}.partial")
    shutil.rmtree(partial_directory, ignore_errors=True)
    if (source / "model.bin").is_file():
        shutil.copytree(source, partial_directory)
    elif base_model:
        convert_model(base_directory, partial_directory, adapter=source)
    else:
        convert_model(source, partial_directory)
    partial_directory.rename(model_directory)


def download_model(name: str, progress: Progress = ignore_progress) -> Path:
    """Return the directory of the hub model `name` in the Hugging Face cache, downloading it if needed."""
    import huggingface_hub as hub
    from huggingface_hub.errors import HTTPError, RepositoryNotFoundError

    from app.speech.whisper.conversion import REQUIRED_FILES

    progress_bar_class = _create_progress_bar_class(progress)
    cached_paths = [
        hub.try_to_load_from_cache(name, file_name) for file_name in ("model.safetensors", *REQUIRED_FILES)
    ]
    if all(isinstance(path, str) for path in cached_paths):
        return Path(str(cached_paths[0])).parent
    try:
        progress(0.0, "Downloading the speech model")
        weights_file = next(
            (file_name for file_name in ("model.safetensors", "model.bin") if has_hub_file(name, file_name)),
            None,
        )
        if weights_file is None:
            raise InvalidInputError(f"{name} holds no Whisper weights. Correct CROSSCHECK_SPEECH_MODEL.")
        for file_name in _METADATA_FILES:
            if has_hub_file(name, file_name):
                fetch_hub_file(name, file_name, tqdm_class=_create_progress_bar_class(ignore_progress))
        return fetch_hub_file(name, weights_file, tqdm_class=progress_bar_class).parent
    except RepositoryNotFoundError as error:
        raise InvalidInputError(
            f"The model hub has no model '{name}'. Correct CROSSCHECK_SPEECH_MODEL."
        ) from error
    except (HTTPError, OSError) as error:
        raise UnavailableError(
            f"The speech model {name} is not on this computer yet and could not be downloaded "
            f"({str(error).partition(chr(10))[0] or 'no answer'}). Connect to the internet once and try "
            "again, or set CROSSCHECK_SPEECH_MODEL to a folder that holds the model."
        ) from error


def _create_progress_bar_class(progress: Progress) -> Any:
    from tqdm import tqdm

    class ProgressBar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO(), "disable": False, "mininterval": 0.5})

        def display(self, *_: Any, **__: Any) -> None:
            if self.total:
                progress_text = f"{self.n / 1e6:.0f} of {self.total / 1e6:.0f} MB"
                progress(min(self.n / self.total, 1.0), f"Downloading the speech model ({progress_text})")

    return ProgressBar
