"""Time the import of four hours of ECG, EEG and flight data against a plain read with the underlying library.

    python -m benchmarks.import_speed [--cache DIRECTORY] [CASE...]

Each read runs in a new process and is timed after its imports. Memory is the peak of the whole process.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import edfio
import numpy as np
import psutil
import pyarrow as pa
from pyarrow import csv

from app.readers.formats.flight.flight_csv import HEADINGS
from app.readers.mapping import parse_mapping
from app.readers.read import list_format_modules, read_file

DURATION_S = 4 * 3600
REPEAT_COUNT = 2
ELECTRODES = ["AF3", "F7", "F3", "FC5", "T7", "P7", "O1", "O2", "P8", "T8", "FC6", "F4", "F8", "AF4"]
ECG_MAPPING = parse_mapping(
    {
        "name": "ECG",
        "headings": ["Time", "Value"],
        "time": {"form": "seconds", "column": "Time"},
        "columns": [{"column": "Value", "kind": "ecg", "unit": "mV"}],
    }
)


def generate_noise(sample_count: int, mean: float, decimals: int) -> np.ndarray:
    return (mean + np.random.default_rng(0).normal(size=sample_count)).round(decimals)


def write_edf(path: Path, labels: list[str], rate_hz: int, unit: str) -> None:
    values = generate_noise(DURATION_S * rate_hz, 0, 3)
    edfio.Edf(
        [edfio.EdfSignal(values, rate_hz, label=name, physical_dimension=unit) for name in labels]
    ).write(path)


def write_table(path: Path, columns: dict[str, np.ndarray]) -> None:
    csv.write_csv(pa.table(columns), path)


def write_ecg_table(path: Path) -> None:
    sample_count = DURATION_S * 1024
    write_table(
        path, {"Time": (np.arange(sample_count) / 1024).round(6), "Value": generate_noise(sample_count, 0, 3)}
    )


def write_shimmer(path: Path) -> None:
    sample_count = DURATION_S * 1024
    timestamps_ms = (1.7e12 + np.arange(sample_count) / 1.024).round(3)
    write_table(
        path,
        {"S_Timestamp_Unix_CAL": timestamps_ms, "S_ECG_LL-RA_24BIT_CAL": generate_noise(sample_count, 0, 4)},
    )


def write_emotiv(path: Path) -> None:
    sample_count = DURATION_S * 128
    time_columns = {
        "Timestamp": (1.7e9 + np.arange(sample_count) / 128).round(6),
        "EEG.Counter": np.arange(sample_count) % 128,
    }
    write_table(
        path,
        time_columns
        | dict.fromkeys((f"EEG.{name}" for name in ELECTRODES), generate_noise(sample_count, 4200, 6)),
    )


def generate_flight_columns(headings: list[str]) -> dict[str, np.ndarray]:
    """Return 40 columns at 20 Hz: a time, `headings[1:]`, and auxiliary columns."""
    sample_count = DURATION_S * 20
    names = [*headings[1:], *(f"extra,{index}" for index in range(40 - len(headings)))]
    return {headings[0]: np.arange(sample_count) / 20} | dict.fromkeys(
        names, generate_noise(sample_count, 50, 4)
    )


def write_xplane(path: Path) -> None:
    columns = generate_flight_columns(
        ["_real,_time", "_Vind,_kias", "__alt,ftmsl", "__lat,__deg", "__lon,__deg"]
    )
    header = "|".join(f"{name:>14} " for name in columns)
    np.savetxt(path, np.column_stack(list(columns.values())), "%14.5f ", "|", header=header, comments="")


CASES: dict[str, Callable[[Path], None]] = {
    "ecg-1024hz.edf": lambda path: write_edf(path, ["ECG"], 1024, "mV"),
    "eeg-14x128hz.edf": lambda path: write_edf(path, ELECTRODES, 128, "uV"),
    "eeg-14x256hz.edf": lambda path: write_edf(path, ELECTRODES, 256, "uV"),
    "ecg-1024hz.csv": write_ecg_table,
    "ecg-1024hz-unix.csv": write_shimmer,
    "eeg-14x128hz.csv": write_emotiv,
    "flight-40x20hz.csv": lambda path: write_table(
        path, generate_flight_columns(["time_s", *list(HEADINGS)[:14]])
    ),
    "flight-40x20hz.txt": write_xplane,
}


def read_with_library(path: Path) -> object:
    if path.suffix == ".edf":
        return [signal.data for signal in edfio.read_edf(path).signals]
    return csv.read_csv(path, parse_options=csv.ParseOptions(delimiter="|" if path.suffix == ".txt" else ","))


def get_peak_memory_mb() -> float:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    return (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    )


def run_step(action: str, path: Path) -> None:
    list_format_modules()
    pa.array([0.0]).to_numpy()  # PyArrow imports pandas on first use
    started_s = time.perf_counter()
    if action == "write":
        CASES[path.name](path)
    elif action == "bare":
        read_with_library(path)
    else:
        read_file(path, load_mappings=lambda: [ECG_MAPPING])
    print(json.dumps([time.perf_counter() - started_s, get_peak_memory_mb()]))


def run_step_in_subprocess(action: str, path: Path) -> list[float]:
    command = [sys.executable, "-m", "benchmarks.import_speed", "--step", action, str(path)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES))
    parser.add_argument("--cache", type=Path, help="an existing directory that caches the generated files")
    parser.add_argument("--step", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.step:
        return run_step(options.step, Path(options.cases[0]))
    with tempfile.TemporaryDirectory() as temporary_directory:
        for case in options.cases:
            path = (options.cache or Path(temporary_directory)) / case
            if not path.exists():
                run_step_in_subprocess("write", path)
            (baseline_s, baseline_mb), (crosscheck_s, crosscheck_mb) = (
                min(run_step_in_subprocess(action, path) for _ in range(REPEAT_COUNT))
                for action in ("bare", "ours")
            )
            print(
                f"{case:<18} {path.stat().st_size / 1e6:4.0f} MB   "
                f"bare {baseline_s:5.2f} s {baseline_mb:5.0f} MB   "
                f"Crosscheck {crosscheck_s:5.2f} s {crosscheck_mb:5.0f} MB   "
                f"{crosscheck_s / baseline_s:.1f} times"
            )


if __name__ == "__main__":
    main()
