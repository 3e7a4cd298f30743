"""Mix clips of several speakers into one room recording, and score speaker turns against it."""

import csv
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.signal import fftconvolve

from app.clock.placement import Placement
from app.core.span import Span
from app.core.utterance import Utterance
from app.speech.audio.channel_selection import select_channels
from app.speech.audio.decoding import create_channel
from app.speech.speakers.example_selection import select_example_spans
from app.speech.speakers.turns import VoiceExample, split_turns
from tests.support.prerequisites import require_shared_data
from tests.support.synthetic.audio import (
    RATE_HZ,
    generate_cockpit_noise,
    generate_silence,
    get_duration_s,
    mix_audio,
    read_audio,
)
from tests.support.synthetic.clips import ClipSpan, load_pilot_clips

SPEECH_RMS = 0.05
GAPS_S = (0.2, 0.2, 0.3, 0.5, 1.0, 3.0)
_FRAME_SAMPLES = 160


def load_real_speakers():
    """Return the trimmed clips of each real speaker. The sets p1 and p2 are one person."""
    clips_by_speaker = {}
    for clip in load_pilot_clips(directory=require_shared_data("pilot-speech")):
        speaker = "p1" if clip.speaker == "p2" else clip.speaker
        trimmed_clip = replace(clip, speaker=speaker, samples=trim_silence(clip.samples))
        clips_by_speaker.setdefault(speaker, []).append(trimmed_clip)
    return clips_by_speaker


def load_lesson(name):
    """Return the samples and the reference turns of the recording `name` in the lesson directory."""
    with require_shared_data(f"lesson/{name}_truth.csv").open(encoding="utf-8", newline="") as table:
        reference_turns = [
            ClipSpan(float(row["start"]), float(row["end"]), row["speaker"], row["text"])
            for row in csv.DictReader(table)
        ]
    return read_audio(require_shared_data(f"lesson/{name}.opus")), reference_turns


def trim_silence(samples):
    """Remove what precedes and follows the frames within 25 dB of the peak, and normalise the level."""
    power = samples[: len(samples) // _FRAME_SAMPLES * _FRAME_SAMPLES].reshape(-1, _FRAME_SAMPLES).var(axis=1)
    loud_indices = np.flatnonzero(power > power.max() / 10**2.5)
    trimmed = samples[loud_indices[0] * _FRAME_SAMPLES : (loud_indices[-1] + 1) * _FRAME_SAMPLES]
    return trimmed * np.float32(SPEECH_RMS / np.sqrt(power[loud_indices].mean()))


def mix_conversation(clips_by_speaker, *, turn_count, seed, gaps_s=GAPS_S, snr_db=15.0, reverberation_s=0.4):
    """Return the samples and reference turns of speakers who alternate. A negative gap is an overlap.

    All speakers have the same level and room impulse response, so that only their voices differ.
    """
    rng = np.random.default_rng(seed)
    queues = {speaker: list(rng.permutation(clips)) for speaker, clips in clips_by_speaker.items()}
    clips, reference_turns, start_s = [], [], 1.0
    while len(clips) < turn_count and (speakers := [speaker for speaker in queues if queues[speaker]]):
        other_speakers = [speaker for speaker in speakers if not clips or speaker != clips[-1].speaker]
        clips.append(clip := queues[rng.choice(other_speakers or speakers)].pop())
        end_s = start_s + get_duration_s(clip.samples)
        reference_turns.append(ClipSpan(start_s, end_s, clip.speaker, clip.text))
        start_s = max(end_s + rng.choice(gaps_s), start_s)
    samples = generate_silence(max(turn.end_s for turn in reference_turns) + 1)
    for clip, turn in zip(clips, reference_turns, strict=True):
        mix_audio(samples, clip.samples, turn.start_s)
    noise = generate_cockpit_noise(len(samples), rms=SPEECH_RMS / 10 ** (snr_db / 20), seed=seed)
    return add_reverberation(samples, reverberation_s, rng) + noise, reference_turns


def add_reverberation(samples, reverberation_s, rng):
    """Add a tail that decays by 60 dB in `reverberation_s`, with half the energy of the direct sound."""
    decay = np.logspace(0, -3, round(reverberation_s * RATE_HZ))
    impulse_response = rng.standard_normal(len(decay)) * decay
    impulse_response *= np.sqrt(0.5) / np.linalg.norm(impulse_response)
    impulse_response[0] = 1
    return (fftconvolve(samples, impulse_response)[: len(samples)] / np.sqrt(1.5)).astype(np.float32)


def split_samples(samples, model, examples=()):
    """Return an utterance with no text for each turn in `samples`."""
    (source_channel,) = select_channels([create_channel(samples)])
    return build_placeholder_utterances(split_turns(source_channel, model, examples))


def split_samples_live(samples, model, segment_s=8.0):
    """Split `samples` as live audio is: in segments that end between speech spans, each after the last."""
    (source_channel,) = select_channels([create_channel(samples)])
    boundaries_s = [0.0]
    for previous, following in pairwise(source_channel.speech_spans):
        if previous.end_s - boundaries_s[-1] > segment_s:
            boundaries_s.append((previous.end_s + following.start_s) / 2)
    read_span, utterances = source_channel.channel.read_span, []
    for start_s, end_s in pairwise([*boundaries_s, get_duration_s(samples)]):
        examples = [
            VoiceExample(read_span(span), label) for span, label in select_example_spans(utterances).items()
        ]
        utterances += map(
            Placement(start_s).map_utterance, split_samples(read_span(Span(start_s, end_s)), model, examples)
        )
    return utterances


def build_placeholder_utterances(turns):
    return [turn.label_utterance(Utterance(turn.span.start_s, turn.span.end_s, "")) for turn in turns]


@dataclass(frozen=True)
class TurnScore:
    counts: Counter
    voice_count: int
    errors: list

    @property
    def accuracy(self):
        return self.counts["correct"] / self.counts["reference turns"]


def score_turns(turns, reference_turns):
    """Score `turns`, which are utterances, against `reference_turns`.

    Voices are mapped one-to-one to speakers. A reference turn is correct if its speaker's voice has most of
    the speech detected in it. A turn is mixed if it covers 0.3 s of each of two speakers.
    """
    overlaps_s = np.array(
        [
            [Span(turn.start_s, turn.end_s).measure_overlap_s(reference) for turn in turns]
            for reference in reference_turns
        ]
    )
    voices, voice_indices = np.unique([str(turn.voice) for turn in turns], return_inverse=True)
    speakers, speaker_indices = np.unique([turn.speaker for turn in reference_turns], return_inverse=True)
    speaker_overlaps_s = np.eye(len(speakers))[speaker_indices].T @ overlaps_s
    confusion_s = speaker_overlaps_s @ np.eye(len(voices))[voice_indices] * (voices != "None")
    voice_by_speaker = dict(zip(*linear_sum_assignment(confusion_s, maximize=True), strict=True))
    is_certain = np.array([not turn.voice_uncertain for turn in turns])
    counts = Counter({"reference turns": len(reference_turns), "turns": len(turns)})
    counts["mixed"] = int(((speaker_overlaps_s > 0.3).sum(axis=0) > 1).sum())
    counts["uncertain"] = int((~is_certain).sum())
    counts["overlapped"] = sum(turn.overlapped for turn in turns)
    errors = []
    for reference, speaker_index, row_s in zip(reference_turns, speaker_indices, overlaps_s, strict=True):
        is_match = voice_indices == voice_by_speaker.get(speaker_index)
        if row_s[is_match].sum() > row_s.sum() / 2:
            counts["correct"] += 1
        else:
            errors.append(reference)
            counts["wrong and certain"] += int(row_s[~is_match & is_certain].sum() > row_s.sum() / 2)
    return TurnScore(counts, int((voices != "None").sum()), errors)
