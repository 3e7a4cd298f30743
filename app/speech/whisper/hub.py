"""The only access to the Hugging Face hub: every model and voice is downloaded through `fetch_hub_file`."""

from http import HTTPStatus
from pathlib import Path
from typing import Any

METADATA_TIMEOUT_S = 15
MAX_METADATA_TIMEOUT_S = 300


def fetch_hub_file(repository: str, file_name: str, *, tqdm_class: Any = None) -> Path:
    """Return the path of `file_name` of `repository` in the Hugging Face cache, downloading it if needed."""
    from huggingface_hub import constants, hf_hub_download

    constants.HF_HUB_DISABLE_TELEMETRY = True
    # HF_HUB_ETAG_TIMEOUT overrides the `etag_timeout` argument, and a very large value raises OverflowError.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, MAX_METADATA_TIMEOUT_S)
    return Path(hf_hub_download(repository, file_name, tqdm_class=tqdm_class))


def has_hub_file(repository: str, file_name: str, *, timeout_s: float = METADATA_TIMEOUT_S) -> bool:
    """Return whether `repository` contains `file_name`.

    This makes one request and raises if the hub is unreachable, whereas a download retries for minutes.
    """
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    try:
        get_hf_file_metadata(hf_hub_url(repository, file_name), timeout=timeout_s)
    except HfHubHTTPError as error:
        if error.response.status_code == HTTPStatus.NOT_FOUND:
            return False
        raise
    return True
