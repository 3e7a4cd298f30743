"""A session on a real server whose stored transcript is set by the test, as a transcription would set it."""

import numpy as np
from sqlalchemy import update

from app.core.span import Span
from app.core.utterance import Utterance, Word
from app.services.speech.transcription import TRANSCRIPT_ADAPTER
from app.speech.transcript import AudioSource, Transcript, Voice
from app.store.tables.recordings import Result
from app.store.tables.sessions import TrainingSession
from tests.support.rigs import connect_database
from tests.support.server import assert_success
from tests.support.synthetic.audio import RATE_HZ, write_audio

DURATION_S = 60
WORD_DURATION_S = 0.5


def build_line(start_s, text, voice, **flags):
    words = tuple(
        Word(word, start_s + WORD_DURATION_S * index, start_s + WORD_DURATION_S * (index + 1), 0.9)
        for index, word in enumerate(text.split())
    )
    return Utterance(start_s, words[-1].end_s, text, words, voice=voice, **flags)


class TranscribedSession:
    def __init__(self, server, instructor, directory, *trainees):
        self.server, self.instructor = server, instructor
        self.session = instructor.create_session(*trainees, scenario="none")
        self.path = f"/sessions/{self.session['id']}"
        self.monitoring_id, self.flying_id = (member["id"] for member in self.session["crew"])
        samples = np.zeros(DURATION_S * RATE_HZ, np.float32)
        instructor.upload_file(self.session, write_audio(directory / "room.wav", samples))
        instructor.wait_for_jobs(self.session)
        self.stream_id = self.get_speech()["stream_id"]

    def store_transcript(self, *lines):
        coverage = (Span(0, DURATION_S),)
        voices = tuple(Voice(label, "recording") for label in sorted({line.voice for line in lines}))
        transcript = Transcript(lines, coverage, "test", (AudioSource("recording", 1, 0, coverage),), voices)
        body = TRANSCRIPT_ADAPTER.dump_json(transcript).decode()
        with connect_database(self.server) as db:
            db.execute(
                update(Result).filter_by(stream_id=self.stream_id, kind="transcript").values(body=body)
            )
            db.execute(
                update(TrainingSession)
                .filter_by(id=self.session["id"])
                .values(revision=TrainingSession.revision + 1)
            )

    def get_speech(self):
        return assert_success(self.instructor.get(f"{self.path}/speech"))[0]

    def list_lines(self):
        return [(line["text"], line["speaker"]) for line in self.get_speech()["utterances"]]

    def get_span(self, text):
        (line,) = [line for line in self.get_speech()["utterances"] if line["text"] == text]
        return {"start_s": line["start_s"], "end_s": line["end_s"]}

    def send_edit(self, method, resource, **body):
        return self.instructor.request(
            method, f"{self.path}/speech/{self.stream_id}/{resource}", json=body or None
        )

    def apply_edit(self, method, resource, **body):
        return assert_success(self.send_edit(method, resource, **body))
