"""Storage of live data as `Chunk` rows, with timestamps in Unix seconds.

Samples are little-endian records of a float64 time and a float64 value, or one float32 for each named
channel. Events are JSON lines. Audio is 16-bit PCM at 16 kHz. The data of one stream's chunks can therefore
be concatenated.
"""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, FunctionElement, LargeBinary, and_, delete, insert, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler

from app.core.event import Event
from app.core.signal import NON_PHYSIOLOGY_KINDS, Signal
from app.core.span import Span
from app.core.wav import BYTES_PER_S, RATE_HZ
from app.store.database import Db
from app.store.tables.recordings import Recording, Stream
from app.store.tables.rigs import Chunk

MAX_CHUNK_DURATION_S = 600  # lets the index on end_utc_s also bound start_utc_s


@dataclass(frozen=True)
class ChunkData:
    """The content columns of one `Chunk` row."""

    kind: str
    unit: str
    channels: str
    start_utc_s: float
    end_utc_s: float
    data: bytes


CHUNK_DATA_COLUMNS = [getattr(Chunk, name) for name in ChunkData.__annotations__]
IS_PHYSIOLOGY = Chunk.kind.not_in(NON_PHYSIOLOGY_KINDS)
_INSERT_STATEMENT = insert(Chunk)


class BlobConcat(FunctionElement[bytes]):
    """SQL aggregate that concatenates binary values in unspecified order.

    It returns one row because Python's SQLite driver releases the GIL for every row, and reacquiring the GIL
    is slow on a busy server.
    """

    type = LargeBinary()
    inherit_cache = True


@compiles(BlobConcat, "sqlite")
def _compile_concat_for_sqlite(element: BlobConcat, compiler: SQLCompiler, **options: Any) -> str:
    return f"CAST(group_concat({compiler.process(element.clauses, **options)}, '') AS BLOB)"


@compiles(BlobConcat, "postgresql")
def _compile_concat_for_postgresql(element: BlobConcat, compiler: SQLCompiler, **options: Any) -> str:
    return f"string_agg({compiler.process(element.clauses, **options)}, '')"


@lru_cache(maxsize=64)
def _build_record_dtype(channels: str) -> np.dtype:
    values_field = ("values", "<f4", (channels.count("\n") + 1,)) if channels else ("values", "<f8")
    return np.dtype([("t", "<f8"), values_field])


def pack_samples(kind: str, unit: str, channel_names: Sequence[str], utc_s: Any, values: Any) -> ChunkData:
    channels = "\n".join(channel_names)
    records = np.empty(len(utc_s), _build_record_dtype(channels))
    records["t"], records["values"] = utc_s, values
    return ChunkData(kind, unit, channels, float(min(utc_s)), float(max(utc_s)), records.tobytes())


def pack_events(events: Sequence[Event]) -> ChunkData:
    lines = "".join(json.dumps([event.t_s, event.kind, event.name, event.detail]) + "\n" for event in events)
    return ChunkData(
        "events",
        "",
        "",
        min(event.t_s for event in events),
        max(event.t_s for event in events),
        lines.encode(),
    )


def pack_audio(start_utc_s: float, pcm: bytes) -> ChunkData:
    return ChunkData("audio", "", "", start_utc_s, start_utc_s + len(pcm) / BYTES_PER_S, pcm)


def unpack_events(data: bytes) -> list[Event]:
    return [Event(*fields) for fields in json.loads(b"[" + b",".join(data.splitlines()) + b"]")]


def count_records(chunk: ChunkData) -> int:
    if chunk.kind == "events":
        return chunk.data.count(b"\n")
    return len(chunk.data) // _build_record_dtype(chunk.channels).itemsize


def slice_chunk(chunk: ChunkData, from_utc_s: float, before_utc_s: float) -> ChunkData | None:
    """Return the part of `chunk` in [`from_utc_s`, `before_utc_s`), or None if that part is empty."""
    if chunk.end_utc_s < from_utc_s or chunk.start_utc_s >= before_utc_s:
        return None
    if from_utc_s <= chunk.start_utc_s and chunk.end_utc_s < before_utc_s:
        return chunk
    if chunk.kind == "audio":
        start_index, end_index = (
            round((min(max(utc_s, chunk.start_utc_s), chunk.end_utc_s) - chunk.start_utc_s) * RATE_HZ)
            for utc_s in (from_utc_s, before_utc_s)
        )
        pcm = chunk.data[2 * start_index : 2 * end_index]
        return pack_audio(max(from_utc_s, chunk.start_utc_s), pcm) if pcm else None
    if chunk.kind == "events":
        events = [event for event in unpack_events(chunk.data) if from_utc_s <= event.t_s < before_utc_s]
        return pack_events(events) if events else None
    records = np.frombuffer(chunk.data, _build_record_dtype(chunk.channels))
    records = records[(records["t"] >= from_utc_s) & (records["t"] < before_utc_s)]
    if not records.size:
        return None
    start_utc_s, end_utc_s = float(records["t"].min()), float(records["t"].max())
    return replace(chunk, start_utc_s=start_utc_s, end_utc_s=end_utc_s, data=records.tobytes())


def split_long_chunk(chunk: ChunkData) -> list[ChunkData]:
    """Split `chunk` into segments of at most MAX_CHUNK_DURATION_S."""
    segments = []
    while chunk.end_utc_s - chunk.start_utc_s > MAX_CHUNK_DURATION_S:
        split_utc_s = chunk.start_utc_s + MAX_CHUNK_DURATION_S
        head, tail = slice_chunk(chunk, -math.inf, split_utc_s), slice_chunk(chunk, split_utc_s, math.inf)
        assert head
        assert tail
        segments.append(head)
        chunk = tail
    return [*segments, chunk]


def exclude_interval(chunk: ChunkData, from_utc_s: float, before_utc_s: float) -> list[ChunkData]:
    """Return the parts of `chunk` outside [`from_utc_s`, `before_utc_s`)."""
    remainders = slice_chunk(chunk, -math.inf, from_utc_s), slice_chunk(chunk, before_utc_s, math.inf)
    return [remainder for remainder in remainders if remainder]


def insert_chunks(
    db: Db, rig_id: str, chunks: Iterable[ChunkData], received_utc_s: float, stream_id: str | None = None
) -> None:
    insert_rows(db, build_chunk_rows(rig_id, chunks, received_utc_s, stream_id))


def build_chunk_rows(
    rig_id: str, chunks: Iterable[ChunkData], received_utc_s: float, stream_id: str | None = None
) -> list[dict[str, Any]]:
    common_columns = {"rig_id": rig_id, "stream_id": stream_id, "received_utc_s": received_utc_s}
    return [vars(segment) | common_columns for chunk in chunks for segment in split_long_chunk(chunk)]


def insert_rows(db: Db, rows: list[dict[str, Any]]) -> None:
    if rows:
        db.connection().execute(_INSERT_STATEMENT, rows)


def match_unassigned_chunks(rig_id: Any, from_utc_s: Any, before_utc_s: Any) -> ColumnElement[bool]:
    """Build a condition for chunks of `rig_id` that have no stream and overlap the interval."""
    return and_(
        Chunk.stream_id.is_(None),
        Chunk.rig_id == rig_id,
        Chunk.end_utc_s.between(from_utc_s, before_utc_s + MAX_CHUNK_DURATION_S),
        Chunk.start_utc_s < before_utc_s,
        # an audio chunk's end is exclusive
        (Chunk.kind != "audio") | (Chunk.end_utc_s > from_utc_s + 0.001),
    )


def pop_chunks(
    db: Db, condition: ColumnElement[bool], from_utc_s: float, before_utc_s: float, limit: int | None
) -> list[ChunkData]:
    """Delete and return the data in [`from_utc_s`, `before_utc_s`) of chunks matching `condition`.

    At most `limit` rows are processed. Their data outside the interval is reinserted as unassigned chunks.
    """
    id_query = select(Chunk.id).where(condition).order_by(Chunk.end_utc_s).limit(limit).correlate(None)
    delete_statement = delete(Chunk).where(Chunk.id.in_(id_query))
    rows = db.connection().execute(
        delete_statement.returning(Chunk.id, Chunk.rig_id, Chunk.received_utc_s, *CHUNK_DATA_COLUMNS)
    )
    popped_chunks = []
    for _, rig_id, received_utc_s, *chunk_columns in sorted(rows):
        chunk = ChunkData(*chunk_columns)
        insert_chunks(db, rig_id, exclude_interval(chunk, from_utc_s, before_utc_s), received_utc_s)
        popped_chunks.append(slice_chunk(chunk, from_utc_s, before_utc_s))
    return [chunk for chunk in popped_chunks if chunk]


def concatenate_chunks(chunks: Sequence[ChunkData]) -> ChunkData:
    return replace(
        chunks[0],
        start_utc_s=min(chunk.start_utc_s for chunk in chunks),
        end_utc_s=max(chunk.end_utc_s for chunk in chunks),
        data=b"".join(chunk.data for chunk in chunks),
    )


def group_by_stream(chunks: Iterable[ChunkData]) -> dict[tuple[str, str, str], list[ChunkData]]:
    groups: dict[tuple[str, str, str], list[ChunkData]] = {}
    for chunk in chunks:
        groups.setdefault((chunk.kind, chunk.unit, chunk.channels), []).append(chunk)
    return groups


def unpack_signal(kind: str, unit: str, channels: str, data: bytes, origin_utc_s: float = 0.0) -> Signal:
    records = np.frombuffer(data, _build_record_dtype(channels))
    sort_indices = np.argsort(records["t"], kind="stable")
    channel_names = tuple(channels.split("\n")) if channels else ()
    return Signal(
        kind, unit, records["t"][sort_indices] - origin_utc_s, records["values"][sort_indices], channel_names
    )


def unpack_signals(chunks: Iterable[ChunkData]) -> list[Signal]:
    return [
        unpack_signal(*key, b"".join(chunk.data for chunk in group))
        for key, group in group_by_stream(chunks).items()
        if key[0] not in ("events", "audio")
    ]


def get_origin_utc_s(recording: Recording) -> float:
    """Return the Unix time of zero on the clock of the live `recording`."""
    return datetime.fromisoformat(recording.clock["zero"]).timestamp()


def _read_stream_data(db: Db, stream: Stream, span: Span | None) -> tuple[bytes, float]:
    origin_utc_s = get_origin_utc_s(db.get_one(Recording, stream.recording_id))
    query = select(Chunk.data).filter_by(stream_id=stream.id)
    if span is not None:
        query = query.where(
            Chunk.end_utc_s >= origin_utc_s + span.start_s, Chunk.start_utc_s <= origin_utc_s + span.end_s
        )
    return b"".join(db.scalars(query.order_by(Chunk.id))), origin_utc_s


def read_signal(db: Db, stream: Stream, span: Span | None = None) -> Signal:
    signal = unpack_signal(
        stream.kind, stream.unit, "\n".join(stream.channels), *_read_stream_data(db, stream, span)
    )
    return signal if span is None else signal.crop(span)


def read_events(db: Db, stream: Stream, span: Span | None = None) -> list[Event]:
    data, origin_utc_s = _read_stream_data(db, stream, span)
    events = [replace(event, t_s=event.t_s - origin_utc_s) for event in unpack_events(data)]
    return sorted(
        (event for event in events if span is None or span.contains(event.t_s)), key=lambda event: event.t_s
    )
