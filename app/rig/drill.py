"""A reference simulator: a synthetic trainee performs an eight-step drilling task that adapts to advice.

`Drill` is the simulator's side of the loop. `run_drill` contains all the client code that a real simulator
needs.
"""

import json
import random
import secrets
import threading
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import count
from typing import Any

import httpx

from app.core.errors import UnavailableError
from app.rig.uplink import format_response_error

STEP_COUNT = 8
TICK_S = 0.2
ERROR_CODES = ("ERROR_WHERE", "ERROR_HOW", "ERROR_WHY", "ERROR_OBJECT")
GUIDANCE_ACTIONS = {"arrow", "demonstration", "spoken_explanation", "haptic_cue"}
CHALLENGE_ACTIONS = {"inject_fault", "reflective_question", "time_pressure"}
DIFFICULTY_RANGE = (1, 5)
ADAPT_INTERVAL_S = 20
AROUSAL_TIME_CONSTANT_S = 8
REST_BPM, REST_COUNTS = 70, 350


@dataclass
class Drill:
    step_s: float
    difficulty: int
    rng: random.Random
    step: int = 0
    elapsed_s: float = 0.0
    step_remaining_s: float = 0.0
    adapted_s: float = -ADAPT_INTERVAL_S
    arousal: float = 0.0  # 0 at rest, 1 at maximum
    error_code: str = ERROR_CODES[0]

    @property
    def is_finished(self) -> bool:
        return self.step > STEP_COUNT

    def advance(self, advice: Collection[str]) -> list[str]:
        """Advance the simulation by `TICK_S`, and return the names of the events in that interval."""
        events = [] if self.step else ["TASK_START", f"DIFFICULTY_{self.difficulty}"]
        self.elapsed_s += TICK_S
        self.step_remaining_s -= TICK_S * (0.7 if "slow_down" in advice else 1)
        if self.step_remaining_s <= 0:
            self.step, self.step_remaining_s, self.error_code = (
                self.step + 1,
                self.step_s,
                self.rng.choice(ERROR_CODES),
            )
            events.append("TASK_END" if self.is_finished else f"STEP_{self.step}")
        target_arousal = (self.difficulty - DIFFICULTY_RANGE[0]) / (DIFFICULTY_RANGE[1] - DIFFICULTY_RANGE[0])
        self.arousal += (target_arousal - self.arousal) * TICK_S / AROUSAL_TIME_CONSTANT_S
        errors_per_step = 2 * target_arousal * (0.5 if GUIDANCE_ACTIONS.intersection(advice) else 1)
        if not self.is_finished and self.rng.random() < errors_per_step * TICK_S / self.step_s:
            events.append(self.error_code)
        return events + self._adapt_difficulty(set(advice))

    def _adapt_difficulty(self, advice: set[str]) -> list[str]:
        change = -1 if "simplify" in advice else 1 if advice & CHALLENGE_ACTIONS else 0
        new_difficulty = self.difficulty + change
        if (
            not change
            or not DIFFICULTY_RANGE[0] <= new_difficulty <= DIFFICULTY_RANGE[1]
            or self.elapsed_s - self.adapted_s < ADAPT_INTERVAL_S
        ):
            return []
        self.difficulty, self.adapted_s = new_difficulty, self.elapsed_s
        return [f"DIFFICULTY_{new_difficulty}"]

    def sample_physiology(self) -> tuple[float, float]:
        """Return a synthetic heart rate in bpm and a GSR value in Grove counts."""
        hr_bpm = REST_BPM * (1 + 0.2 * self.arousal) + self.rng.gauss(0, 1)
        return round(hr_bpm), round(REST_COUNTS * (1 - 0.25 * self.arousal) + self.rng.gauss(0, 2))


class AdviceListener(threading.Thread):
    """Stores the latest advice from the server's event stream, and reconnects when the stream ends."""

    def __init__(self, client: httpx.Client) -> None:
        super().__init__(daemon=True)
        self._client = client
        self.advice: list[dict[str, Any]] = []

    def run(self) -> None:
        while not self._client.is_closed:
            try:
                with self._client.stream("GET", "advice") as response:
                    for line in response.raise_for_status().iter_lines():
                        if line.startswith("data:"):
                            self.advice = json.loads(line.removeprefix("data:"))["advice"]
            except httpx.HTTPError, RuntimeError:
                self.advice = []  # discard stale advice
                time.sleep(1)


def run_drill(
    client: httpx.Client, drill: Drill, *, synthetic_physiology: bool, write_line: Callable[[str], None]
) -> None:
    boot_id, seq = secrets.token_hex(8), count()

    def send_request(method: str, route: str, **body: Any) -> dict[str, Any]:
        try:
            response = client.request(
                method, route, json={"boot": boot_id, "seq": next(seq), **body} if body else None
            )
        except httpx.HTTPError as error:
            raise UnavailableError(f"The server cannot be reached ({error}). Check --server.") from error
        if not response.is_success:
            raise UnavailableError(f"The server refused the simulator: {format_response_error(response)}")
        return response.json()

    clock_offset_s = send_request("GET", "clock")["time"] - time.time()
    if note := send_request("GET", "state")["note"]:
        write_line(note)
    listener = AdviceListener(client)
    listener.start()
    start_s, previous_advice = time.monotonic(), set[str]()
    while not drill.is_finished:
        advice = {advice_item["action"] for advice_item in listener.advice}
        lines = [f"advice: {action}" for action in sorted(advice - previous_advice)]
        events, previous_advice, now_s = drill.advance(advice), advice, time.time() + clock_offset_s
        for line in (*lines, *events):
            write_line(f"{drill.elapsed_s:6.1f}  {line}")
        if events:
            send_request("POST", "events", events=[{"t": now_s, "name": name} for name in events])
        if synthetic_physiology:
            samples = zip(("hr", "gsr"), ("bpm", "grove_counts"), drill.sample_physiology(), strict=True)
            send_request(
                "POST",
                "samples",
                streams=[
                    {"kind": kind, "unit": unit, "t": [now_s], "values": [value]}
                    for kind, unit, value in samples
                ],
            )
        time.sleep(max(0.0, start_s + drill.elapsed_s - time.monotonic()))
