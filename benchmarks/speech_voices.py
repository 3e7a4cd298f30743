"""Measure speaker turns on one shared microphone: accuracy, processor time, and memory over four hours.

The recogniser does not run. Settings were chosen on seeds below `FIRST_SEED`.
"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from app.speech.audio.channel_selection import select_channels
from app.speech.audio.decoding import RATE_HZ, AudioChannel, create_channel
from app.speech.speakers.embedding import SpeakerModel
from app.speech.speakers.model_loading import load_speaker_model
from app.speech.speakers.turns import split_turns
from tests.support.speakers.conversations import (
    build_placeholder_utterances,
    load_lesson,
    load_real_speakers,
    mix_conversation,
    score_turns,
    split_samples_live,
)
from tests.support.synthetic.audio import Samples
from tests.support.synthetic.clips import ClipSpan

FIRST_SEED = 100
CONDITIONS: dict[str, tuple[tuple[str, ...], dict]] = {
    "3 voices": (("p1", "p4", "p6"), {"turn_count": 90}),
    "3 voices, all gaps 0.2 s": (("p1", "p4", "p6"), {"turn_count": 60, "gaps_s": (0.2,)}),
    "3 voices, 10 dB, 0.6 s echo": (
        ("p1", "p4", "p6"),
        {"turn_count": 60, "snr_db": 10, "reverberation_s": 0.6},
    ),
    "3 voices, 15 turns": (("p1", "p4", "p6"), {"turn_count": 15}),
    "3 voices, overlaps": (("p1", "p4", "p6"), {"turn_count": 60, "gaps_s": (-0.4, 0.3, 1.0, 2.0)}),
    "2 voices": (("p4", "p6"), {"turn_count": 40}),
    "1 voice": (("p1",), {"turn_count": 40, "gaps_s": (2.0,)}),
}


def report_accuracy(name: str, recordings: list[tuple[Samples, list[ClipSpan]]], model: SpeakerModel) -> None:
    counts: Counter[str] = Counter()
    voice_counts, cpu_s, speech_s = [], 0.0, 0.0
    for samples, reference_turns in recordings:
        (source_channel,) = select_channels([create_channel(samples)])
        start_s = time.process_time()
        turns = split_turns(source_channel, model)
        cpu_s += time.process_time() - start_s
        speech_s += sum(span.duration_s for span in source_channel.speech_spans)
        score = score_turns(build_placeholder_utterances(turns), reference_turns)
        counts += score.counts
        voice_counts.append(score.voice_count)
    print(
        f"{name}: {counts['correct'] / counts['reference turns']:.1%} correct, voices {voice_counts}, "
        f"{60 * cpu_s / speech_s:.1f} CPU-s per minute of speech, {dict(counts)}",
        flush=True,
    )


def report_scaling(hours: float, model: SpeakerModel) -> None:
    """Split the lesson, repeated to a length of `hours`, and print the time and the peak resident memory."""
    samples, _ = load_lesson("lesson")
    lesson_pcm = create_channel(samples).pcm
    process, peak_bytes = psutil.Process(), 0

    def sample_memory(fraction: float = 1.0, stage: str = "") -> None:
        nonlocal peak_bytes
        peak_bytes = max(peak_bytes, process.memory_info().rss)

    with tempfile.TemporaryFile() as pcm:
        for _ in range(round(hours * 3600 * RATE_HZ / len(samples))):
            lesson_pcm.seek(0)
            pcm.write(lesson_pcm.read())
        (source_channel,) = select_channels([AudioChannel(1, 1, pcm)])
        start_s = time.process_time()
        turns = split_turns(source_channel, model, progress=sample_memory)
    sample_memory()
    print(
        f"{hours:g} h: {len(turns)} turns, {len({turn.voice for turn in turns})} voices, "
        f"{time.process_time() - start_s:.0f} CPU-s, {peak_bytes / 1e9:.2f} GB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3, help="the number of recordings for each condition")
    parser.add_argument("--hours", type=float, nargs="+", help="measure recordings of these lengths instead")
    parser.add_argument("--model", type=Path, help="an ONNX file; the default is the configured model")
    options = parser.parse_args()
    model = SpeakerModel(options.model) if options.model else load_speaker_model()
    if options.hours:
        for hours in options.hours:
            report_scaling(hours, model)
        return
    for name in ("lesson", "solo"):
        report_accuracy(name, [load_lesson(name)], model)
    real_speakers = load_real_speakers()
    for name, (samples, reference_turns) in {
        "lesson": load_lesson("lesson"),
        "3 voices": mix_conversation(real_speakers, turn_count=60, seed=FIRST_SEED),
    }.items():
        score = score_turns(split_samples_live(samples, model), reference_turns)
        print(f"{name}, live: {score.accuracy:.1%} correct, {score.voice_count} voices, {dict(score.counts)}")
    for name, (speakers, mix_options) in CONDITIONS.items():
        clips_by_speaker = {speaker: real_speakers[speaker] for speaker in speakers}
        seeds = range(FIRST_SEED, FIRST_SEED + options.seeds)
        report_accuracy(
            name, [mix_conversation(clips_by_speaker, seed=seed, **mix_options) for seed in seeds], model
        )


if __name__ == "__main__":
    main()
