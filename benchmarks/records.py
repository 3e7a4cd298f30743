"""Time the trends with 10,000 graded sessions, and the reports and exports of a short and a long session."""

import os
import random
import statistics
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from sqlalchemy import insert

from app.services.scenarios.queries import resolve_framework_document, resolve_scenario_document
from app.settings import get_settings
from app.store.database import write_transaction
from app.store.tables.assessments import Assessment, SignedGrade, SignedThreat
from app.store.tables.base import generate_id
from app.store.tables.sessions import Participant, TrainingSession
from app.store.tables.users import User
from tests.support.records import COMPETENCY_CODES, get_participant_url, sign_record, submit_self_assessment
from tests.support.server import Server, assert_success
from tests.support.synthetic.session import write_session

THREATS = ("LNAV not re-engaged", "Wrong runway", "High on profile")
DAY_COUNT = 730
SECOND_GRADING_PROBABILITY = 0.1
REPEAT_COUNT = 3


class TrendRowGenerator:
    """Generates synthetic rows for the tables that trends read. The records have no signed copy."""

    def __init__(self, scenario_id: str, framework_id: str) -> None:
        self.session_defaults = {
            "scenario_id": scenario_id,
            "framework_id": framework_id,
            "zone": "UTC",
            "synthetic": True,
        }
        self.rng = random.Random(0)
        self.rows = {
            table: [] for table in (User, TrainingSession, Participant, Assessment, SignedGrade, SignedThreat)
        }
        self.instructors = [
            self.add_row(User, name=f"Instructor {n}", role="instructor", cohort=None) for n in range(12)
        ]
        self.trainees = [
            self.add_row(User, name=f"Trainee {n}", role="trainee", cohort=f"Cohort {n % 8 + 1}")
            for n in range(600)
        ]

    def add_row(self, table: type, **values: object) -> str:
        self.rows[table].append({"id": generate_id(), **values})
        return self.rows[table][-1]["id"]

    def add_session(self, day: date, skill: float) -> None:
        first_grader_id, second_grader_id = self.rng.sample(self.instructors, 2)
        session_id = self.add_row(
            TrainingSession,
            title="Synthetic session",
            day=day,
            owner_id=first_grader_id,
            **self.session_defaults,
        )
        outcomes = self.rng.choices(
            ("called", "late", "missed", "unclear"), (skill**2, 3, 2, 1), k=len(THREATS)
        )
        for user_id, seat, role in zip(
            self.rng.sample(self.trainees, 2), ("left", "right"), ("flying", "monitoring"), strict=True
        ):
            pilot_id = self.add_row(Participant, session_id=session_id, user_id=user_id, seat=seat, role=role)
            levels = [
                self.rng.gauss(skill + 0.2 * (index % 4 - 1.5), 0.7) for index in range(len(COMPETENCY_CODES))
            ]
            record_id = self.add_assessment(pilot_id, first_grader_id, "record", levels)
            self.rows[SignedThreat] += [
                {
                    "assessment_id": record_id,
                    "key": title,
                    "scenario": "Busan circling approach",
                    "title": title,
                    "outcome": outcome,
                }
                for title, outcome in zip(THREATS, outcomes, strict=True)
            ]
            if self.rng.random() < SECOND_GRADING_PROBABILITY:
                self.add_assessment(pilot_id, second_grader_id, "second", levels)

    def add_assessment(self, pilot_id: str, author_id: str, kind: str, levels: list[float]) -> str:
        grades = {
            code: min(max(round(self.rng.gauss(level, 0.4)), 1), 5)
            for code, level in zip(COMPETENCY_CODES, levels, strict=True)
        }
        values = {
            "participant_id": pilot_id,
            "author_id": author_id,
            "kind": kind,
            "signed_utc_s": time.time(),
            "session_day": self.rows[TrainingSession][-1]["day"],
            "session_title": self.rows[TrainingSession][-1]["title"],
            "scenario_name": "busan",
        }
        row_id = self.add_row(Assessment, sheet={"grades": grades}, **values)
        self.rows[SignedGrade] += [
            {"assessment_id": row_id, "competency": c, "grade": g} for c, g in grades.items()
        ]
        return row_id


def populate_database(session_count: int) -> None:
    with write_transaction() as db:
        generator = TrendRowGenerator(
            resolve_scenario_document(db, "busan").id, resolve_framework_document(db).id
        )
        for index in range(session_count):
            generator.add_session(
                date(2025, 1, 1) + timedelta(days=index * DAY_COUNT // session_count),
                3 + 0.7 * index / session_count,
            )
        for table, rows in generator.rows.items():
            db.execute(insert(table), rows)


def time_request(label: str, client, path: str) -> None:
    times_ms = []
    for _ in range(REPEAT_COUNT):
        started_s = time.perf_counter()
        response = client.get(path).raise_for_status()
        times_ms.append(1000 * (time.perf_counter() - started_s))
    median_ms, size_kb = statistics.median(times_ms), len(response.content) / 1000
    print(f"{label:38} first {times_ms[0]:6.0f} ms   median {median_ms:6.0f} ms {size_kb:8.0f} kB")


def time_session_requests(server: Server, directory: Path, hours: float) -> None:
    instructor, trainee = server.create_account("instructor"), server.create_account("trainee")
    session, files = instructor.create_session(trainee), write_session(directory, hours=hours)
    instructor.upload_file(session, files.log)
    instructor.upload_file(session, files.sensor, owner=session["crew"][0])
    instructor.wait_for_jobs(session)
    participant_url = get_participant_url(session)
    time_request(f"{hours} h: grade sheet", instructor, f"{participant_url}/grading")
    record_id = sign_record(instructor, participant_url)
    submit_self_assessment(trainee, session)
    time_request(f"{hours} h: report", trainee, f"{participant_url}/report")
    time_request(f"{hours} h: report as PDF", trainee, f"{participant_url}/report.pdf")
    time_request(f"{hours} h: record as PDF", trainee, f"/records/{record_id}/record.pdf")
    time_request(f"{hours} h: signals as CSV", trainee, f"/sessions/{session['id']}/exports/signals.csv")


def main() -> None:
    with tempfile.TemporaryDirectory() as directory, Server(Path(directory) / "data") as server:
        os.environ["CROSSCHECK_DATA_DIR"] = str(server.data_dir)
        get_settings.cache_clear()
        populate_database(10_000)
        head = server.create_account("head")
        print(assert_success(head.get("/trends"))["records"], "records")
        for path in ("", "?cohort=Cohort 1", "/threats", "/agreement", "/records", "/exports/grades.csv"):
            time_request(f"trends{path}", head, f"/trends{path}")
        for hours in (0.1, 4):
            time_session_requests(server, Path(directory) / str(hours), hours)


if __name__ == "__main__":
    main()
