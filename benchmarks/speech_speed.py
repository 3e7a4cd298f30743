"""Time the whole `crosscheck transcribe` process against stock faster-whisper's batched pipeline.

Both load the same model and use all cores. Stock gets VAD and word times, with and without the prompt.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from app.scenarios import load_scenario
from benchmarks import speech_comparison as comparison
from benchmarks import speech_stock
from tests.support.synthetic.audio import get_duration_s, write_audio
from tests.support.synthetic.clips import concatenate_clips, load_pilot_clips


def time_command(arguments: list[str]) -> tuple[str, float, float]:
    """Run Python with `arguments`. Return its output, and its wall-clock and CPU times in seconds."""
    times_before, start_s = os.times(), time.perf_counter()
    output = subprocess.check_output([sys.executable, *arguments], encoding="utf-8")
    elapsed_s, times = time.perf_counter() - start_s, os.times()
    cpu_s = times.children_user + times.children_system
    return output, elapsed_s, cpu_s - times_before.children_user - times_before.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pilots", nargs="*", default=["p1", "p2", "p4", "p6"])
    samples, clips = concatenate_clips(load_pilot_clips(*parser.parse_args().pilots))
    model_directory, prompt = comparison.build_stock_arguments(load_scenario("busan"))
    print(f"{get_duration_s(samples):.0f} s of recording, {len(clips)} clips")
    with tempfile.TemporaryDirectory() as directory:
        path = str(write_audio(Path(directory) / "joined.wav", samples))
        commands = {
            "Crosscheck": ["-m", "app", "transcribe", path, "--scenario", "busan", "--json"],
            "Stock": [speech_stock.__file__, model_directory, prompt, path],
            "Stock, no prompt": [speech_stock.__file__, model_directory, "", path],
        }
        for name, arguments in commands.items():
            text, elapsed_s, cpu_s = time_command(arguments)
            if "--json" in arguments:
                text = " ".join(utterance["text"] for utterance in json.loads(text)["utterances"])
            errors = comparison.format_errors(comparison.score_whole_text(clips, text))
            print(f"{name:17} {elapsed_s:6.1f} s, CPU {cpu_s:6.1f} s   {errors}", flush=True)


if __name__ == "__main__":
    main()
