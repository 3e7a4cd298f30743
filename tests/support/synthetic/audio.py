"""Read, mix and write mono float32 audio at 16 kHz."""

from collections.abc import Sequence
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from app.speech.audio.decoding import decode_channels

RATE_HZ = 16_000
CODECS = {".wav": "pcm_s16le", ".flac": "flac", ".opus": "libopus"}
CHANNEL_LAYOUTS = {1: "mono", 2: "stereo", 3: "3.0"}
OPUS_BITS_PER_S_PER_CHANNEL = 16_000

Samples = NDArray[np.float32]


def generate_silence(duration_s: float) -> Samples:
    return np.zeros(round(duration_s * RATE_HZ), dtype=np.float32)


def get_duration_s(samples: Samples) -> float:
    return len(samples) / RATE_HZ


def mix_audio(track: Samples, samples: Samples, offset_s: float) -> None:
    start_index = round(offset_s * RATE_HZ)
    track[start_index : start_index + len(samples)] += samples


def generate_cockpit_noise(sample_count: int, *, rms: float, seed: int) -> Samples:
    """Generate airflow noise, low-pass filtered at 300 Hz, plus the hum of a 400 Hz electrical bus."""
    from scipy.signal import butter, sosfilt

    white_noise = np.random.default_rng(seed).standard_normal(sample_count)
    airflow = sosfilt(butter(1, 300, fs=RATE_HZ, output="sos"), white_noise)
    hum = 0.1 * airflow.std() * np.sin(2 * np.pi * 400 * np.arange(sample_count) / RATE_HZ)
    noise = airflow + hum
    return (noise * rms / noise.std()).astype(np.float32)


def apply_intercom_filter(samples: Samples) -> Samples:
    """Add reverberation to `samples` and band-pass filter them to 300-2,800 Hz."""
    from scipy.signal import butter, fftconvolve, sosfilt

    impulse_response = 0.04 * np.random.default_rng(0).normal(size=6000) * np.exp(-np.arange(6000) / 900)
    impulse_response[0] = 1
    band_pass = butter(4, [300, 2800], "band", fs=RATE_HZ, output="sos")
    filtered_samples = sosfilt(band_pass, fftconvolve(samples, impulse_response)[: len(samples)])
    return (filtered_samples * 0.5 / np.abs(filtered_samples).max()).astype(np.float32)


def read_audio(path: Path) -> Samples:
    """Decode the first channel of the file at `path`."""
    with decode_channels(path) as channels:
        return channels[0].read_samples(0, channels[0].sample_count)


def write_audio(path: Path, channels: Samples | Sequence[Samples]) -> Path:
    """Write one to three `channels` as WAV, FLAC or Opus, according to the suffix of `path`."""
    planes = np.clip(np.atleast_2d(np.asarray(channels, dtype=np.float32)), -1, 1)
    layout = CHANNEL_LAYOUTS[len(planes)]
    # Opus encodes a stereo pair jointly, which causes crosstalk. Mapping family 255 does not.
    options = {"mapping_family": "255"} if path.suffix == ".opus" and layout != "mono" else {}
    with av.open(str(path), "w", options={"fflags": "+bitexact"}) as container:
        stream = container.add_stream(CODECS[path.suffix], rate=RATE_HZ, layout=layout, options=options)
        assert isinstance(stream, av.AudioStream)
        if path.suffix == ".opus":
            stream.codec_context.bit_rate = OPUS_BITS_PER_S_PER_CHANNEL * len(planes)
        for start_index in range(0, planes.shape[1], RATE_HZ):
            frame_samples = np.ascontiguousarray(planes[:, start_index : start_index + RATE_HZ])
            frame = av.AudioFrame.from_ndarray(frame_samples, format="fltp", layout=layout)
            frame.sample_rate, frame.pts = RATE_HZ, start_index
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def generate_non_speech_audio() -> list[Samples]:
    """Generate chimes, a warning horn, a wailer, clicks, and bursts of airflow and white noise."""
    t_s = np.arange(round(1.5 * RATE_HZ)) / RATE_HZ
    white_noise = np.random.default_rng(0).standard_normal(len(t_s))
    waveforms = [np.sin(2 * np.pi * pitch_hz * t_s) * np.exp(-3 * t_s) for pitch_hz in (440, 587, 880, 1200)]
    waveforms += [np.sign(np.sin(2 * np.pi * pitch_hz * t_s)) * (t_s % 0.5 < 0.3) for pitch_hz in (140, 250)]
    waveforms += [
        np.sin(2 * np.pi * 700 * t_s + 80 * np.sin(2 * np.pi * 3 * t_s)),
        white_noise * (t_s % 0.1 < 0.005),
    ]
    waveforms += [white_noise * np.hanning(len(t_s)) / 3, generate_cockpit_noise(len(t_s), rms=0.4, seed=1)]
    return [(0.25 * waveform).astype(np.float32) for waveform in waveforms]
