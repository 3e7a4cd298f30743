"""Speech data sets: Parquet files with one clip, its text and its speaker per row.

The `audio` column uses the schema of Hugging Face `datasets`, so the files are compatible in both directions.
"""

import io
import tempfile
import wave
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from app.core.errors import InvalidInputError, LimitExceededError
from app.core.span import Span
from app.readers.source import SourceFile
from app.readers.table import SourceTable
from app.speech.audio.decoding import RATE_HZ, AudioChannel, Samples, decode_channels
from app.speech.datasets.input_tables import (
    SPEAKER_HEADING,
    TEXT_HEADING,
    UNKNOWN_SPEAKER,
    read_clip_list,
    read_timed_texts,
)
from app.speech.evaluation.comparison import require_speakers

MAX_CLIP_S = 30.0  # Whisper's input length

_MAX_TOTAL_DURATION_RATIO = 3  # rows may overlap, since speakers may talk simultaneously
_ROW_BATCH_SIZE = 64
_SCHEMA = pa.schema(
    [
        ("audio", pa.struct([("bytes", pa.binary()), ("path", pa.string())])),
        ("text", pa.string()),
        ("speaker", pa.string()),
        ("duration_s", pa.float64()),
    ]
)


@dataclass(frozen=True, eq=False)
class SpeechExample:
    speaker: str
    text: str
    samples: Samples

    @property
    def duration_s(self) -> float:
        return len(self.samples) / RATE_HZ


@dataclass(frozen=True)
class SpeechDatasetSummary:
    clips_by_speaker: dict[str, int]
    duration_s: float

    @property
    def clip_count(self) -> int:
        return sum(self.clips_by_speaker.values())


def write_dataset(path: Path, examples: Iterable[SpeechExample]) -> SpeechDatasetSummary:
    """Write `examples` to `path` atomically, and return a summary."""
    clip_counts: Counter[str] = Counter()
    duration_s, example_iterator = 0.0, iter(examples)
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as temporary_directory:
        partial_path = Path(temporary_directory) / path.name
        with pq.ParquetWriter(partial_path, _SCHEMA, compression="zstd") as writer:
            while batch := list(islice(example_iterator, _ROW_BATCH_SIZE)):
                rows = [
                    _build_row(example, row_number)
                    for row_number, example in enumerate(batch, clip_counts.total() + 1)
                ]
                writer.write_table(pa.Table.from_pylist(rows, _SCHEMA))
                clip_counts.update(example.speaker for example in batch)
                duration_s += sum(example.duration_s for example in batch)
        partial_path.replace(path)
    return SpeechDatasetSummary(dict(clip_counts), duration_s)


def _build_row(example: SpeechExample, row_number: int) -> dict[str, Any]:
    wav_buffer = io.BytesIO()
    with open_wav_writer(wav_buffer) as wav:
        wav.writeframes(encode_pcm(example.samples))
    return {
        "audio": {"bytes": wav_buffer.getvalue(), "path": f"{row_number:06}.wav"},
        "text": example.text,
        "speaker": example.speaker,
        "duration_s": example.duration_s,
    }


def open_wav_writer(file: Any) -> wave.Wave_write:
    wav = wave.Wave_write(file)
    wav.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
    return wav


def encode_pcm(samples: Samples) -> bytes:
    return np.clip(np.round(samples * 32768), -32768, 32767).astype(np.int16).tobytes()


def split_recording(
    recording_path: Path, times_path: Path, *, channel: int | None = None
) -> Iterator[SpeechExample]:
    """Yield one example per row of the table at `times_path`.

    `channel` is 1-based. If it is None, all channels are mixed.
    """
    rows = read_timed_texts(times_path)
    with decode_channels(recording_path) as channels:
        if channel and channel > len(channels):
            raise InvalidInputError(f"{recording_path.name} has no channel {channel}, only {len(channels)}.")
        selected_channels = [channels[channel - 1]] if channel else channels
        length_s = max(selected_channel.sample_count for selected_channel in selected_channels) / RATE_HZ
        if sum(row.span.duration_s for row in rows) > _MAX_TOTAL_DURATION_RATIO * length_s + MAX_CLIP_S:
            raise LimitExceededError(
                f"The rows of {times_path.name} add up to over "
                f"{_MAX_TOTAL_DURATION_RATIO} times the length of "
                f"{recording_path.name}. Check that the two belong together, and the form of the times."
            )
        for row in rows:
            _check_clip_duration(f"Row {row.row_number} of {times_path.name}", row.span.duration_s)
            # A table with integer seconds may round the last end time up.
            if row.span.start_s >= length_s or row.span.end_s > length_s + 1:
                raise InvalidInputError(
                    f"Row {row.row_number} of {times_path.name} ends at {row.span.end_s:.1f} s, "
                    f"but {recording_path.name} "
                    f"lasts {length_s:.1f} s. Check that the two belong together, and the form of the times."
                )
            yield SpeechExample(row.speaker, row.text, mix_channels(selected_channels, row.span))


def read_dataset(path: Path) -> Iterator[SpeechExample]:
    """Read a Parquet data set, or a table that lists clips with the columns audio, text and speaker."""
    with path.open("rb") as file:
        is_parquet = file.read(4) == b"PAR1"
    if is_parquet:
        yield from _read_parquet(path)
        return
    for clip in read_clip_list(path):
        yield SpeechExample(clip.speaker, clip.text, _read_clip(clip.audio, clip.audio.name))


def read_speaker_examples(path: Path, speakers: Collection[str]) -> list[SpeechExample]:
    """Return the examples of `speakers`, or all examples if `speakers` is empty."""
    examples = list(read_dataset(path))
    require_speakers(speakers, [example.speaker for example in examples])
    return [example for example in examples if not speakers or example.speaker in speakers]


def _read_parquet(path: Path) -> Iterator[SpeechExample]:
    with tempfile.TemporaryDirectory() as temporary_directory:
        clip_path = Path(temporary_directory) / "clip"
        for row_number, (audio, text, speaker) in enumerate(_iter_parquet_rows(path), start=1):
            row_label = f"Row {row_number} of {path.name}"
            audio_bytes = audio.get("bytes") if isinstance(audio, dict) else audio
            if not isinstance(audio_bytes, bytes) or not isinstance(text, str):
                raise InvalidInputError(f"{row_label} lacks its sound or its text. Make the data set again.")
            clip_path.write_bytes(audio_bytes)
            speaker_name = UNKNOWN_SPEAKER if speaker in (None, "") else str(speaker)
            yield SpeechExample(speaker_name, text.strip(), _read_clip(clip_path, row_label))


def _iter_parquet_rows(path: Path) -> Iterator[tuple[object, object, object]]:
    try:
        with pq.ParquetFile(path) as file:
            if not file.metadata.num_rows:
                raise InvalidInputError(f"{path.name} holds no clips. Make the data set again.")
            column_names = file.schema_arrow.names
            table = SourceTable(SourceFile(path, path.name), column_names, first_row=0)
            audio_column, text_column = (
                column_names[table.require_column("audio", "audio")],
                column_names[table.require_column(TEXT_HEADING, "text")],
            )
            speaker_column = (
                None if (index := table.find_column(SPEAKER_HEADING)) is None else column_names[index]
            )
            for batch in file.iter_batches(
                _ROW_BATCH_SIZE, columns=[*filter(None, (audio_column, text_column, speaker_column))]
            ):
                yield from (
                    (row[audio_column], row[text_column], row.get(speaker_column))
                    for row in batch.to_pylist()
                )
    except (pa.ArrowException, OSError) as error:
        raise InvalidInputError(
            f"{path.name} is damaged or cut off ({error}). Copy or make it again."
        ) from error


def _read_clip(path: Path, name: str) -> Samples:
    with ExitStack() as stack:
        try:
            channels = stack.enter_context(decode_channels(path))
        except InvalidInputError as error:
            raise InvalidInputError(
                f"{name} holds no readable sound. Save the clip again as WAV or FLAC."
            ) from error
        span = Span(0.0, max(channel.sample_count for channel in channels) / RATE_HZ)
        _check_clip_duration(name, span.duration_s)
        return mix_channels(channels, span)


def mix_channels(channels: Sequence[AudioChannel], span: Span) -> Samples:
    channel_samples = [channel.read_span(span) for channel in channels]
    mixed_samples = np.zeros(max(map(len, channel_samples)), np.float32)
    for samples in channel_samples:
        mixed_samples[: len(samples)] += samples / len(channel_samples)
    return mixed_samples


def _check_clip_duration(name: str, duration_s: float) -> None:
    if duration_s > MAX_CLIP_S:
        raise LimitExceededError(
            f"{name} lasts {duration_s:.1f} s; the limit for a clip is {MAX_CLIP_S:.0f} s. Split it."
        )
