"""A short flight whose files can be added, moved and deleted by name."""

from datetime import datetime, timedelta

from tests.support.audio import mix_track
from tests.support.server import assert_success, wait_until
from tests.support.synthetic.audio import write_audio

START = datetime(2026, 6, 12, 10, 0)
AUDIO_OFFSET_S = 200
LOG_ROWS = (
    (0, "BUTTONID", "START_SCENARIO"),
    (5, "SPEECH", "I have control."),
    (210, "EVENTCODE", "WRONG_RUNWAY"),
    (214, "SPEECH", "Captain wrong runway."),
    (250, "EVENTCODE", "END_SCENARIO"),
)


def write_flight_files(directory, logged_call="Captain wrong runway."):
    """Return the paths of an undated log, its second export, a sensor file and 60 s of silent audio."""
    names = {"log": "log.csv", "export": "export.csv", "sensor": "sensor.csv", "audio": "cockpit.wav"}
    paths = {role: directory / name for role, name in names.items()}
    log = "Timestamp,Event_Time,Event,Content\n" + "".join(
        f"{START + timedelta(seconds=t_s):%H:%M:%S},{t_s},{event},{text}\n" for t_s, event, text in LOG_ROWS
    )
    log = log.replace("Captain wrong runway.", logged_call)
    paths["log"].write_text(log, encoding="utf-8")
    paths["export"].write_text(log.replace("I have control", "My controls"), encoding="utf-8")
    samples = (f"'{START + timedelta(seconds=t_s)},{70 + t_s % 5},{340 + t_s % 7}\n" for t_s in range(260))
    paths["sensor"].write_text("Timestamp_Beijing,HR,GSR\n" + "".join(samples), encoding="utf-8")
    write_audio(paths["audio"], mix_track(60))
    return paths


class AnnotatedFlight:
    """`files` has the uploaded files by their role, which is a key of `paths`."""

    def __init__(self, instructor, paths, *roles, trainees=()):
        self.instructor, self.paths, self.files = instructor, paths, {}
        self.session = instructor.create_session(*trainees, day="2026-01-09")
        self.url = f"/sessions/{self.session['id']}"
        for role in roles:
            self.upload_file(role)

    def send_request(self, method, path, body=None):
        return assert_success(self.instructor.request(method, f"{self.url}/{path}", json=body))

    def get_json(self, path):
        return self.send_request("GET", path)

    def upload_file(self, role, crew_index=0):
        owner = self.session["crew"][crew_index] if role == "sensor" else None
        file_id = self.instructor.upload_file(self.session, self.paths[role], owner=owner)["id"]

        def find_imported_file():
            return next((f for f in self.get_json("files") if f["id"] == file_id and f["recordings"]), None)

        self.files[role] = wait_until(find_imported_file, f"the import of {role}", interval_s=0.03)

    def delete_file(self, role):
        self.send_request("DELETE", f"files/{self.files.pop(role)['id']}")

    def get_recording_id(self, role):
        return self.files[role]["recordings"][0]["id"]

    def pair_files(self, role, other_role, offset_s):
        body = {"other_id": self.get_recording_id(other_role), "moments": [{"own_s": 0, "other_s": offset_s}]}
        self.send_request("PUT", f"alignment/{self.get_recording_id(role)}/pairing", body)

    def correct_text(self, start_s, text):
        stream_id = self.files["audio"]["recordings"][0]["streams"][0]["id"]
        body = {"start_s": start_s, "end_s": start_s + 2, "text": text}
        self.send_request("PUT", f"speech/{stream_id}/text", body)

    def add_entries(self, t_s, name="first"):
        """Add a marker, a role swap, an observation and a note, each with a text that starts with `name`."""
        for kind in ("discuss", "role_swap"):
            body = {"t_s": t_s, "kind": kind, "note": f"{name} {kind}"}
            self.send_request("PUT", f"markers/{name}-{kind}", body)
        for kind in ("observation", "note"):
            self.send_request("PUT", f"{kind}s/{name}", {"t_s": t_s, "text": f"{name} {kind}"})

    def get_debrief_page(self):
        return self.get_json("room")["room"]

    def get_entry_times(self, debrief_page=None):
        """Return the time of each attached marker, observation and note, by its text."""
        debrief_page = debrief_page or self.get_debrief_page()
        entries = [*debrief_page["markers"], *debrief_page["observations"], *debrief_page["notes"]]
        return {entry.get("note") or entry["text"]: entry["t_s"] for entry in entries}

    def get_runway_evidence(self):
        evidence = self.get_debrief_page()["debrief"]["evidence"]
        return next(item for item in evidence if item["key"].startswith("threat:wrong_runway"))

    def rule_on_runway(self, action, **fields):
        key = self.get_runway_evidence()["key"]
        self.send_request("POST", "rulings", [{"key": key, "action": action, **fields}])

    def add_runway_call(self):
        """Align the audio with the log's call and add it as a correction, so the verdict is `called`."""
        self.upload_file("audio")
        self.pair_files("audio", "log", AUDIO_OFFSET_S)
        self.instructor.wait_for_jobs(self.session)
        self.correct_text(12, "Captain, wrong runway")
