import os
import subprocess
import sys

FETCH_SCRIPT = """
from app.speech.whisper.hub import fetch_hub_file
print(fetch_hub_file("openai/whisper-tiny.en", "config.json").read_text())
"""


def test_a_download_into_an_empty_cache_succeeds_with_a_very_large_etag_timeout(tmp_path):
    environment = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_ETAG_TIMEOUT": "1500000000"}
    result = subprocess.run(
        [sys.executable, "-c", FETCH_SCRIPT], env=environment, capture_output=True, text=True
    )
    assert "WhisperForConditionalGeneration" in result.stdout, result.stderr
