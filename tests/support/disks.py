"""Exhaust the free space of the `small_disk` fixture."""

import pytest


def fill_disk(disk):
    with pytest.raises(OSError, match="No space"):
        (disk / "filler").write_bytes(bytes(64 * 1024**2))
    return disk / "filler"
