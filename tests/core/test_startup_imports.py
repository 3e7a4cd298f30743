"""Slow libraries are imported on first use, since every server and worker start would pay for them."""

import subprocess
import sys

SLOW_MODULES = {
    "scipy.ndimage",
    "scipy.signal",
    "scipy.stats",
    "sklearn",
    "onnxruntime",
    "ctranslate2",
    "pandas",
}


def test_the_server_and_workers_start_without_importing_slow_libraries():
    code = "import sys, app.server.application, app.services.registry; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not SLOW_MODULES.intersection(modules)
