"""Validate the browser's log of a calibration run, and compute a calibration from it."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from app.core.errors import InvalidInputError
from app.core.event import Event
from app.core.formatting import format_minutes
from app.core.signal import Signal
from app.core.span import Span
from app.physio.calibration import calibrate_mist
from app.physio.calibration_result import Calibration
from app.physio.nback import calibrate_nback, calibrate_rest
from app.physio.result import PhysiologyNotice

LEVEL_COUNT = 5
BLOCK_NAMES_BY_KIND = {
    "rest": ["rest"],
    "mist": ["rest", *(f"level {level}" for level in range(1, LEVEL_COUNT + 1)), "recovery"],
    "nback": ["rest", "1-back", "3-back"],
}
OPTIONAL_BLOCK = "recovery"  # no result depends on it
MAX_BLOCK_S = 3600
# Browser timers fire early, and a reload measures the clock offset again.
MAX_OVERLAP_S = 2.0

ShortText = Annotated[str, Field(max_length=40, pattern=r"^[^\x00]*$")]


class _LogModel(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class CalibrationTrial(_LogModel):
    utc_s: float
    prompt: ShortText
    expected: ShortText | None = Field(description="null where the right thing is not to answer")
    given: ShortText | None
    reaction_ms: float | None = Field(ge=0, le=60_000)


class CalibrationBlock(_LogModel):
    name: ShortText
    start_utc_s: float
    end_utc_s: float
    trials: list[CalibrationTrial] = Field([], max_length=1000)

    @property
    def span(self) -> Span:
        return Span(self.start_utc_s, self.end_utc_s)


class CalibrationLog(_LogModel):
    blocks: list[CalibrationBlock] = Field(max_length=10)


@dataclass(frozen=True)
class BlockResponseSummary:
    name: str
    start_utc_s: float
    end_utc_s: float
    trials: int
    right: int
    median_reaction_ms: float | None  # of the correct responses


def validate_log(log: CalibrationLog, kind: str, reserved_span: Span) -> None:
    """Raise InvalidInputError if `log` is malformed or lies entirely outside `reserved_span`."""
    names = [block.name for block in log.blocks]
    if BLOCK_NAMES_BY_KIND[kind] not in (names, [*names, OPTIONAL_BLOCK]):
        raise InvalidInputError(
            f"This calibration's blocks must be, in order: {', '.join(BLOCK_NAMES_BY_KIND[kind])}."
        )
    for block in log.blocks:
        if not 0 < block.end_utc_s - block.start_utc_s <= MAX_BLOCK_S:
            raise InvalidInputError(f"Block {block.name!r} must end after it starts, within {MAX_BLOCK_S} s.")
    for previous, block in pairwise(log.blocks):
        if block.start_utc_s < max(previous.start_utc_s, previous.end_utc_s - MAX_OVERLAP_S):
            raise InvalidInputError(f"Block {block.name!r} must start after block {previous.name!r} ends.")
    if log.blocks[-1].end_utc_s <= reserved_span.start_s or log.blocks[0].start_utc_s >= reserved_span.end_s:
        raise InvalidInputError(
            "The rig was not assigned to this person at any time in the test: it was taken over first, "
            "or the reservation had expired. Start again."
        )


def add_truncation_notice(calibration: Calibration, log: CalibrationLog, reserved_span: Span) -> Calibration:
    """Return `calibration`, with a warning if `reserved_span` ended before the last analysed block."""
    end_utc_s = max(block.end_utc_s for block in log.blocks if block.name != OPTIONAL_BLOCK)
    if (missing_s := end_utc_s - reserved_span.end_s) <= MAX_OVERLAP_S:
        return calibration
    text = (
        f"The rig was taken over, or its reservation expired, {format_minutes(missing_s)} before the "
        "end of the test. Only the signals until then are used."
    )
    return replace(
        calibration, notices=(PhysiologyNotice("rig_lost", text, warning=True), *calibration.notices)
    )


def summarise_responses(log: CalibrationLog) -> list[BlockResponseSummary]:
    summaries = []
    for block in log.blocks:
        correct_trials = [trial for trial in block.trials if trial.given == trial.expected]
        reactions_ms = [trial.reaction_ms for trial in correct_trials if trial.reaction_ms is not None]
        median_ms = statistics.median(reactions_ms) if reactions_ms else None
        summaries.append(
            BlockResponseSummary(
                block.name,
                block.start_utc_s,
                block.end_utc_s,
                len(block.trials),
                len(correct_trials),
                median_ms,
            )
        )
    return summaries


def _build_block_events(level: int, block: CalibrationBlock) -> list[Event]:
    def build_event(utc_s: float, name: str, **detail: str) -> Event:
        return Event(utc_s, "mist", name, {"level": str(level), **detail})

    response_events = [
        build_event(trial.utc_s, "RESPONSE", is_correct=str(int(trial.given == trial.expected)))
        for trial in block.trials
        if block.span.contains(trial.utc_s)
    ]
    return [
        build_event(block.start_utc_s, "LEVEL_START"),
        *response_events,
        build_event(block.end_utc_s, "LEVEL_END"),
    ]


def compute_calibration(kind: str, log: CalibrationLog, signals: Sequence[Signal]) -> Calibration:
    rest_block, *task_blocks = log.blocks
    if not signals:
        raise InvalidInputError(
            "Nothing that the rig measured during the test has arrived. Check that it is running."
        )
    if kind == "rest":
        return calibrate_rest(signals, rest_block.span)
    if kind == "nback":
        response_events = [*_build_block_events(1, task_blocks[0]), *_build_block_events(3, task_blocks[1])]
        return calibrate_nback(
            signals, rest_block.span, task_blocks[0].span, task_blocks[1].span, response_events
        )
    events = [
        event
        for level, block in enumerate(task_blocks[:LEVEL_COUNT], 1)
        for event in _build_block_events(level, block)
    ]
    return calibrate_mist(signals, signals, events, rest_block.span)
