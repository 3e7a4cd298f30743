"""Measure live speech latency with the default model, for one utterance and for a complete debrief.

python -m benchmarks.rig_speech [--seconds 374] [--hours-before 0]
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from app.core.wav import RATE_HZ, to_wav
from app.speech.evaluation.word_errors import score_transcripts
from tests.support.rigs import RigClient, build_stream
from tests.support.server import Account, Server, assert_success, wait_until
from tests.support.synthetic.clips import concatenate_clips, load_pilot_clips
from tests.support.synthetic.session import write_session

CHUNK_S = 2
UTTERANCE_COUNT = 10


def encode_wav(samples: np.ndarray) -> bytes:
    return to_wav((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())


def time_utterances(rig: RigClient) -> None:
    samples, clip_spans = concatenate_clips(load_pilot_clips("p4")[: UTTERANCE_COUNT + 1])
    delays_s = []
    for span in clip_spans:
        wav = encode_wav(samples[round(span.start_s * RATE_HZ) : round(span.end_s * RATE_HZ)])
        started_s = time.perf_counter()
        assert_success(rig.post("/utterances", params={"scenario": "busan", "wait_s": 110}, content=wav))
        delays_s.append(time.perf_counter() - started_s)
    first_s, *later_delays_s = delays_s
    print(
        f"Utterance: median {np.median(later_delays_s):.1f} s, "
        f"longest {max(later_delays_s):.1f} s, first {first_s:.1f} s"
    )


def replay_earlier_hours(rig: RigClient, directory: Path, hours: float) -> None:
    """Replay `hours` of events and sensor samples. Audio is omitted: it would already be transcribed."""
    synthetic_session = write_session(directory / "flown", hours=hours)
    command = rig.build_command(
        "replay", synthetic_session.log, synthetic_session.sensor, "--at-once", spool=directory / "spool.db"
    )
    subprocess.run(command, check=True, capture_output=True)
    wait_until(lambda: rig.load_stored_signal("hr", unassigned=True) is None, "ingestion", 600)


def time_debrief(instructor: Account, session: dict, rig: RigClient, seconds: int) -> None:
    samples, clip_spans = concatenate_clips(load_pilot_clips())
    started_s = time.time()
    for start_s in range(0, seconds, CHUNK_S):
        time.sleep(max(0, started_s + start_s + CHUNK_S - time.time()))
        rig.push_audio(
            started_s + start_s, encode_wav(samples[start_s * RATE_HZ : (start_s + CHUNK_S) * RATE_HZ])
        )
        t = started_s + start_s + np.arange(5 * CHUNK_S) / 5
        rig.push_samples(build_stream("hr", t, 75), build_stream("gsr", t, 300))
    ended_s, path = time.time(), f"/sessions/{session['id']}"
    assert_success(instructor.post(f"{path}/live/end"))
    wait_until(lambda: rig.load_stored_signal("hr", unassigned=True) is None, "ingestion")
    wait_until(
        lambda: not any(s["transcribing"] for s in assert_success(instructor.get(f"{path}/speech"))),
        "speech",
        600,
    )
    assert all(job["state"] == "done" for job in instructor.wait_for_jobs(session))
    debrief = assert_success(instructor.get(f"{path}/debrief"))
    recognised_text = " ".join(
        utterance["text"] for utterance in debrief["utterances"] if utterance["source"] == "audio"
    )
    errors = score_transcripts(
        [" ".join(span.text for span in clip_spans if span.start_s < seconds)], [recognised_text]
    )
    print(f"Debrief complete {time.time() - ended_s:.1f} s after the end; WER {errors.wer:.1%} {errors}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=374)
    parser.add_argument("--hours-before", type=float, default=0)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as temporary_directory,
        Server(Path(temporary_directory) / "data") as server,
    ):
        instructor, rig = server.create_account("instructor"), RigClient(server)
        time_utterances(rig)
        session = instructor.create_session()
        rig.assign_to_session(
            instructor, session, session["crew"][0], start_utc_s=time.time() - options.hours_before * 3600 - 5
        )
        if options.hours_before:
            replay_earlier_hours(rig, Path(temporary_directory), options.hours_before)
        time_debrief(instructor, session, rig, options.seconds)


if __name__ == "__main__":
    main()
