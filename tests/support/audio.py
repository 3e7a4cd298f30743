"""Generate audio and video files for speech tests."""

import subprocess

import numpy as np

from app.speech.audio.decoding import decode_channels
from tests.support.prerequisites import require_program, require_shared_data
from tests.support.synthetic.audio import RATE_HZ, generate_silence, mix_audio, write_audio
from tests.support.synthetic.clips import load_pilot_clips


def run_ffmpeg(*arguments):
    """Run ffmpeg and return the last of `arguments`, which is the output path."""
    subprocess.run([require_program("ffmpeg"), "-v", "error", "-y", *map(str, arguments)], check=True)
    return arguments[-1]


def load_real_clips(pilot):
    return load_pilot_clips(pilot, directory=require_shared_data("pilot-speech"))


def generate_beep(duration_s=0.3):
    return (0.4 * np.sin(2 * np.pi * 800 * np.arange(round(duration_s * RATE_HZ)) / RATE_HZ)).astype(
        np.float32
    )


def mix_track(duration_s, *timed_clips):
    """Return low-level white noise with each `(offset_s, samples)` of `timed_clips` mixed in."""
    samples = generate_silence(duration_s)
    samples += np.random.default_rng(len(timed_clips)).normal(0, 2e-4, len(samples))
    for offset_s, clip_samples in timed_clips:
        mix_audio(samples, clip_samples, offset_s)
    return samples


def write_screen_recording(path, *tracks):
    """Write an MKV file with H.264 video and one AAC track for each of `tracks`."""
    inputs = [
        argument
        for i, samples in enumerate(tracks)
        for argument in ("-i", write_audio(path.with_suffix(f".{i}.wav"), samples))
    ]
    video_input = ["-f", "lavfi", "-i", f"color=size=64x48:rate=5:duration={len(tracks[0]) / RATE_HZ}"]
    maps = [argument for index in range(len(tracks) + 1) for argument in ("-map", index)]
    return run_ffmpeg(
        *video_input, *inputs, *maps, "-c:v", "libx264", "-pix_fmt", "yuv420p", "-c:a", "aac", path
    )


def find_beep_times_s(path):
    with decode_channels(path) as channels:
        loud_indices = np.flatnonzero(np.abs(channels[0].read_samples(0, channels[0].sample_count)) > 0.1)
    return list(loud_indices[np.diff(loud_indices, prepend=-RATE_HZ) > RATE_HZ / 2] / RATE_HZ)
