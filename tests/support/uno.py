"""Build the firmware and run it in simavr with synthetic sensor voltages."""

import subprocess
from pathlib import Path

import numpy as np

from app.rig.lines import parse_line
from tests.support.prerequisites import REPOSITORY, require_program, skip_or_fail

MV_PER_COUNT = 5000 / 1023


def build_firmware(build_directory):
    require_program("avr-g++")
    for path in ("/usr/share/arduino/hardware/arduino/avr", "/usr/include/simavr"):
        if not Path(path).exists():
            skip_or_fail("needs the Debian packages arduino-core-avr, libsimavr-dev and libelf-dev")
    command = [
        require_program("make"),
        "-s",
        "-j2",
        "-C",
        REPOSITORY / "firmware",
        f"BUILD={build_directory}",
    ]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return build_directory


def generate_pulse_wave(beats_s, duration_s, *, height=150, seed=0):
    """Return ADC counts at 1 kHz: systolic and dicrotic waves, with breathing, mains hum and noise."""
    t_s = np.arange(round(duration_s * 1000)) / 1000
    wave = np.zeros_like(t_s)
    for beat_s, interval_s in zip(beats_s, np.gradient(beats_s), strict=True):
        width_scale = np.sqrt(interval_s)
        wave += np.exp(-0.5 * ((t_s - beat_s) / (0.06 * width_scale)) ** 2)
        wave += 0.4 * np.exp(-0.5 * ((t_s - beat_s - 0.27 * width_scale) / (0.09 * width_scale)) ** 2)
    breath = np.sin(2 * np.pi * 0.25 * t_s)
    noise = np.random.default_rng(seed).normal(0, 0.02, t_s.size)
    return 480 + height * (
        wave * (1 + 0.15 * breath) + 0.3 * breath + 0.1 * np.sin(2 * np.pi * 50 * t_s) + noise
    )


def run_firmware(build_directory, pulse_counts, gsr_counts=309):
    inputs = np.column_stack(np.broadcast_arrays(gsr_counts, pulse_counts)).clip(0, 1023)
    millivolts = np.ceil(inputs * MV_PER_COUNT).astype("=u2")
    command = [build_directory / "run_uno", build_directory / "crosscheck_rig.elf"]
    stdout = subprocess.run(command, input=millivolts.tobytes(), capture_output=True, check=True).stdout
    # simavr prints "Loaded" lines, and the last line may be incomplete.
    lines = [
        parse_line(raw_line) for raw_line in stdout.split(b"\n")[:-1] if not raw_line.startswith(b"Loaded")
    ]
    assert None not in lines
    return lines


def list_values(lines, kind, from_s=0.0, to_s=np.inf):
    return [line.values[kind] for line in lines if kind in line.values and from_s <= line.device_s < to_s]
