"""Free space on the data directory's disk, and a reserve file that keeps a full disk recoverable.

Signing in and deleting a file both write to the database. When the disk fills, the reserve file is removed to
make room for those writes, and bulk data is refused until the reserve fits again.
"""

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path

from app.settings import get_settings

MAX_RESERVE_BYTES = 16 * 1024**2
MIN_FREE_BYTES = 1024**2


def _get_reserve_path() -> Path:
    return get_settings().data_dir / "disk-reserve"


def _get_reserve_shortfall(total_bytes: int) -> int:
    """Returns the bytes that the reserve file lacks, on a disk of `total_bytes`."""
    reserve_bytes = min(MAX_RESERVE_BYTES, total_bytes // 8)
    try:
        return max(0, reserve_bytes - _get_reserve_path().stat().st_size)
    except FileNotFoundError:
        return reserve_bytes


def get_available_bytes() -> int:
    """Returns the space for bulk data, which excludes a released reserve. Negative when the disk is full."""
    data_directory = get_settings().data_dir.absolute()  # `ready` may run before it is created
    usage = shutil.disk_usage(next(filter(Path.exists, (data_directory, *data_directory.parents))))
    return usage.free - _get_reserve_shortfall(usage.total) - MIN_FREE_BYTES


def require_space(size_bytes: int = 0) -> None:
    """Raises `OSError(ENOSPC)` unless `size_bytes` of bulk data fit."""
    if get_available_bytes() < size_bytes:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def release_reserve_if_full() -> None:
    with suppress(OSError):  # the directory may not exist yet; on Windows, the file may be open
        if shutil.disk_usage(get_settings().data_dir).free < MIN_FREE_BYTES:
            _get_reserve_path().unlink()


def allocate_reserve() -> None:
    """Creates or completes the reserve file if that leaves `MIN_FREE_BYTES` available."""
    shortfall_bytes = _get_reserve_shortfall(shutil.disk_usage(get_settings().data_dir).total)
    if shortfall_bytes and get_available_bytes() >= MIN_FREE_BYTES:
        with _get_reserve_path().open("ab") as reserve:
            reserve.write(bytes(shortfall_bytes))
