"""Generate the files of app/demo/lesson: `python -m tests.support.synthetic.lessons.demo`."""

from pathlib import Path

from tests.support.synthetic import audio
from tests.support.synthetic.demo import DEMO_DIRECTORY, apply_radio_filter, write_json
from tests.support.synthetic.lessons.builder import TimedStep, simulate_lesson, write_flight
from tests.support.synthetic.lessons.lesson_file import Lesson, load_lesson
from tests.support.synthetic.lessons.speech import synthesise_turn

LESSON_PATH = Path(__file__).with_name("manchester_demo.yaml")
LESSON_DIRECTORY = DEMO_DIRECTORY / "lesson"
CHANNEL_SPEAKERS = ("CPT", "FO", "INS")
NOISE_RMS = 0.0015
RADIO_GAIN = 0.6

MANIFEST = {
    "notice": "Synthetic: a model-written script, text-to-speech voices and a simulated flight.",
    "zone": "Europe/London",
    "day": "2026-09-17",
    "crew": [
        {"name": "Demo captain", "seat": "left", "role": "flying"},
        {"name": "Demo FO", "seat": "right", "role": "monitoring"},
    ],
    "flight": "flight-data.csv",
    "audio": {"file": "headsets.opus", "channels": ["left", "right", "other"]},
    "credit": (
        "Spoken by Piper's en_US john, ljspeech and norman voices (rhasspy/piper-voices), "
        "reportedly trained on public-domain recordings."
    ),
}


def mix_headset_channels(
    lesson: Lesson, timed_steps: list[TimedStep], duration_s: float
) -> list[audio.Samples]:
    """Return one channel for each of CHANNEL_SPEAKERS. The instructor speaks as the controller, by radio."""
    sample_count = round(duration_s * audio.RATE_HZ)
    channels = {
        speaker: audio.generate_cockpit_noise(sample_count, rms=NOISE_RMS, seed=index)
        for index, speaker in enumerate(CHANNEL_SPEAKERS)
    }
    for timed in timed_steps:
        if speaker := timed.step.speaker:
            samples = synthesise_turn(timed.step.text, *lesson.voices[speaker])
            if speaker == "INS":
                samples = RADIO_GAIN * apply_radio_filter(samples)
            audio.mix_audio(channels[speaker], samples, timed.start_s)
    return list(channels.values())


def main() -> None:
    lesson = load_lesson(LESSON_PATH)
    timed_steps, aircraft = simulate_lesson(lesson, with_audio=True)
    LESSON_DIRECTORY.mkdir(exist_ok=True)
    write_flight(LESSON_DIRECTORY / MANIFEST["flight"], aircraft.rows)
    channels = mix_headset_channels(lesson, timed_steps, aircraft.t_s - lesson.audio_offset_s)
    audio.write_audio(LESSON_DIRECTORY / MANIFEST["audio"]["file"], channels)
    write_json(
        LESSON_DIRECTORY / "demo.json", {"title": lesson.title, "scenario": lesson.scenario} | MANIFEST
    )


if __name__ == "__main__":
    main()
