"""Storage of samples and events in the data directory."""

import json
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from app.core.event import Event
from app.core.signal import FloatArray, Signal
from app.store import data_directory


def save_signal(relative_path: str, signal: Signal) -> None:
    """Write `signal` to the directory `relative_path` as two arrays that can be memory-mapped."""
    for name, array in (("t_s", signal.t_s), ("values", signal.values)):
        with data_directory.write_atomically(f"{relative_path}/{name}.npy") as output_file:
            np.save(output_file, array, allow_pickle=False)


def load_samples(relative_path: str) -> tuple[FloatArray, FloatArray]:
    path = data_directory.resolve_path(relative_path)
    return np.load(path / "t_s.npy", mmap_mode="r"), np.load(path / "values.npy", mmap_mode="r")


def save_events(relative_path: str, events: Iterable[Event]) -> None:
    with data_directory.write_atomically(relative_path) as output_file:
        output_file.write(
            json.dumps([(event.t_s, event.kind, event.name, event.detail) for event in events]).encode()
        )


def load_events(relative_path: str) -> list[Event]:
    return list(_load_cached_events(relative_path))


# a stored log is immutable, and is reread after every ruling on its session
@lru_cache(maxsize=4)
def _load_cached_events(relative_path: str) -> list[Event]:
    return [Event(*fields) for fields in json.loads(data_directory.resolve_path(relative_path).read_bytes())]
