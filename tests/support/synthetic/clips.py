"""Concatenate speech clips into one recording, with random pauses between them."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tests.support.synthetic.audio import Samples, generate_silence, get_duration_s, read_audio

PILOT_SPEECH = Path(__file__).parents[4] / "shared" / "data" / "pilot-speech"
PAUSE_RANGE_S = (2.0, 8.0)


@dataclass(frozen=True, eq=False)
class Clip:
    speaker: str
    text: str
    samples: Samples


@dataclass(frozen=True)
class ClipSpan:
    start_s: float
    end_s: float
    speaker: str
    text: str


def load_pilot_clips(*speakers: str, directory: Path = PILOT_SPEECH) -> list[Clip]:
    """Load the clips of `speakers`, or of all speakers if none is passed, in the order of references.csv."""
    with (directory / "references.csv").open(encoding="utf-8", newline="") as table:
        rows = [row for row in csv.DictReader(table) if not speakers or row["speaker"] in speakers]
    return [Clip(row["speaker"], row["text"], read_audio(directory / row["audio"])) for row in rows]


def concatenate_clips(clips: Iterable[Clip], *, seed: int = 0) -> tuple[Samples, list[ClipSpan]]:
    """Return the concatenated samples and the span of each clip, which includes the clip's own silence."""
    rng = np.random.default_rng(seed)
    segments = [generate_silence(rng.uniform(*PAUSE_RANGE_S))]
    offset_s = get_duration_s(segments[0])
    clip_spans = []
    for clip in clips:
        pause = generate_silence(rng.uniform(*PAUSE_RANGE_S))
        clip_spans.append(
            ClipSpan(offset_s, offset_s + get_duration_s(clip.samples), clip.speaker, clip.text)
        )
        segments += [clip.samples, pause]
        offset_s = clip_spans[-1].end_s + get_duration_s(pause)
    return np.concatenate(segments), clip_spans


def write_clip_spans(path: Path, clip_spans: Sequence[ClipSpan]) -> Path:
    """Write `clip_spans` as the CSV table that `crosscheck speech cut` reads."""
    with path.open("w", encoding="utf-8", newline="") as table:
        writer = csv.writer(table)
        writer.writerow(["start", "end", "speaker", "text"])
        writer.writerows(
            [round(span.start_s, 3), round(span.end_s, 3), span.speaker, span.text] for span in clip_spans
        )
    return path
