"""The committed OpenAPI document. To regenerate it: `python -m tests.api.openapi_snapshot`."""

import json
from pathlib import Path

from app.server.application import build_api

SNAPSHOT_PATH = Path(__file__).with_name("openapi.json")


def render_openapi_document():
    """Keys are sorted, so that the order in which routers are included does not change the text."""
    return json.dumps(build_api().openapi(), indent=1, sort_keys=True, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    SNAPSHOT_PATH.write_text(render_openapi_document(), encoding="utf-8", newline="\n")
