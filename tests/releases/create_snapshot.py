"""Save a small data directory from this release, its backup, and the data that its instructor can read.

Run `python -m tests.releases.create_snapshot` once for each release, and never change the result. All of its
data is synthetic.
"""

import json
import shutil
import subprocess
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

from tests.support.cli import run_cli_json
from tests.support.flights import DEMO, REST, create_analysed_session
from tests.support.records import amend_record, get_participant_url, sign_record, submit_self_assessment
from tests.support.rigs import RigClient, build_stream
from tests.support.server import Server, assert_success, wait_until

RELEASES_DIRECTORY = Path(__file__).parent


def read_user_data(instructor, session_ids):
    """Return the data that users uploaded or entered.

    Verdicts are omitted: a later release may change them.
    """
    data_by_session = {}
    for session_id in session_ids:
        session_url = f"/sessions/{session_id}"
        view = assert_success(instructor.get(f"{session_url}/debrief"))
        participant_url = get_participant_url(view["session"])
        record_ids = [
            record["id"]
            for pilots in assert_success(instructor.get(f"{session_url}/records"))
            for record in pilots["records"]
        ]
        data_by_session[session_id] = {
            "session": [view["session"][field] for field in ("title", "day", "zone", "scenario", "crew")],
            "files": [
                [file["name"], file["size_bytes"], file["state"]]
                for file in assert_success(instructor.get(f"{session_url}/files"))
            ],
            "said": [
                [round(utterance["start_s"], 2), utterance["text"], utterance["speaker"]]
                for utterance in view["utterances"]
            ],
            "heart rates": [physiology["hr_bpm"][:20] for physiology in view["physiology"].values()],
            "marks": [
                marker["note"]
                for marker in assert_success(instructor.get(f"{session_url}/markers"))["markers"]
            ],
            "notes": [note["text"] for note in assert_success(instructor.get(f"{session_url}/notes"))],
            "rulings": [
                evidence["ruling_note"] for evidence in view["debrief"]["evidence"] if evidence["ruling_note"]
            ],
            "comments": [
                comment["text"] for comment in assert_success(instructor.get(f"{participant_url}/comments"))
            ],
            "records": [instructor.get(f"/records/{record_id}/record.json").text for record_id in record_ids],
        }
    return data_by_session


def create_uploaded_session(instructor, trainee, temporary_directory):
    session = create_analysed_session(instructor, trainee, title="Synthetic upload")
    session_url, participant_url = f"/sessions/{session['id']}", get_participant_url(session)
    subprocess.run(
        [
            "ffmpeg",
            "-v",
            "error",
            "-i",
            DEMO / "cockpit.opus",
            "-t",
            "20",
            "-c",
            "copy",
            temporary_directory / "cockpit.opus",
        ],
        check=True,
    )
    instructor.upload_file(session, temporary_directory / "cockpit.opus")
    instructor.upload_file(session, REST, owner=session["crew"][0], purpose="rest")
    instructor.wait_for_jobs(session)
    log, *_, audio, _ = (
        file["recordings"][0] for file in assert_success(instructor.get(f"{session_url}/files"))
    )
    pairing = {"other_id": log["id"], "moments": [{"own_s": 0, "other_s": 26}]}
    assert_success(instructor.put(f"{session_url}/alignment/{audio['id']}/pairing", json=pairing))
    speech_url = f"{session_url}/speech/{audio['streams'][0]['id']}"
    assert_success(
        instructor.put(
            f"{speech_url}/voices", json={"voice": "channel 1", "speaker": session["crew"][0]["id"]}
        )
    )
    assert_success(
        instructor.put(
            f"{speech_url}/text",
            json={"start_s": 18, "end_s": 19, "text": "A correction", "voice": "channel 1"},
        )
    )
    assert_success(
        instructor.put(f"{session_url}/markers/one", json={"kind": "discuss", "t_s": 90, "note": "A mark"})
    )
    assert_success(instructor.put(f"{session_url}/notes/one", json={"t_s": 90, "text": "A private note"}))
    key = assert_success(instructor.get(f"{session_url}/debrief"))["debrief"]["evidence"][-1]["key"]
    assert_success(
        instructor.post(f"{session_url}/rulings", json=[{"key": key, "action": "reject", "note": "A ruling"}])
    )
    instructor.wait_for_jobs(session)
    submit_self_assessment(trainee, session)
    sign_record(instructor, participant_url)
    amend_record(instructor, participant_url, 4)
    assert_success(trainee.post(f"{participant_url}/comments", json={"text": "A comment"}))
    return session["id"]


def create_live_session(server, instructor):
    session, rig = (
        instructor.create_session(title="Synthetic live session"),
        RigClient(server, "Synthetic rig"),
    )
    timestamps_s = [time.time() - 61 + step / 5 for step in range(300)]
    rig.push_samples(build_stream("hr", timestamps_s, 72), build_stream("gsr", timestamps_s, 300))
    rig.assign_to_session(instructor, session, session["crew"][0], start_utc_s=timestamps_s[0] - 1)
    assert_success(instructor.post(f"/sessions/{session['id']}/live/end"))
    wait_until(
        lambda: assert_success(instructor.get(f"/sessions/{session['id']}/debrief"))["physiology"],
        "the live samples",
    )
    instructor.wait_for_jobs(session)
    return session["id"]


def main(temporary_directory):
    release_directory = RELEASES_DIRECTORY / version("crosscheck")
    release_directory.mkdir()
    with Server(temporary_directory / "data") as server:
        instructor = server.create_account("instructor", "Demo instructor")
        trainee = server.create_account("trainee", "Demo trainee")
        session_ids = [
            create_uploaded_session(instructor, trainee, temporary_directory),
            create_live_session(server, instructor),
        ]
        expected_data = {"email": instructor.email, "sessions": read_user_data(instructor, session_ids)}
    (release_directory / "seen.json").write_text(json.dumps(expected_data, indent=1), encoding="utf-8")
    shutil.make_archive(str(release_directory / "data"), "zip", server.data_dir)
    run_cli_json("backup", release_directory / "backup.zip", "--data-dir", server.data_dir)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        main(Path(directory))
