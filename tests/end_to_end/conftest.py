import subprocess

import pytest

from tests.support import prerequisites


@pytest.fixture
def small_disk(tmp_path):
    """The mount point of a 64 MB tmpfs."""
    disk = tmp_path / "disk"
    disk.mkdir()
    result = subprocess.run(
        [prerequisites.require_program("mount"), "-t", "tmpfs", "-o", "size=64m", "none", disk],
        capture_output=True,
    )
    if result.returncode:
        prerequisites.skip_or_fail("needs permission to mount a tmpfs")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)
