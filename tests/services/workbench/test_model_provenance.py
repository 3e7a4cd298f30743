"""A model trained from a manifest is deleted when any contributor withdraws consent or is erased."""

from tests.support.cli import run_cli_json
from tests.support.physiology import write_study, zip_study
from tests.support.server import assert_success, wait_until


def test_archive_and_imported_models_are_deleted_by_withdrawal_and_erasure(server, tmp_path):
    instructor = server.create_account("instructor")
    manifest_subject, file_owner, unrelated_trainee = (server.create_account("trainee") for _ in range(3))
    (tmp_path / "study").mkdir()
    manifest_path = write_study(tmp_path / "study", subject_count=3)
    manifest_path.write_text(manifest_path.read_text().replace("p0,", f"{manifest_subject.email},"))
    session = instructor.create_session(file_owner)
    instructor.upload_file(session, tmp_path / "study" / "1_work.txt", owner=session["crew"][0])
    instructor.wait_for_jobs(session)

    def is_withdrawn(version):
        versions = assert_success(instructor.get("/workload/versions"))
        return next(row["withdrawn"] for row in versions if row["id"] == version["id"])

    query = {"name": "study.zip", "signals": "heart", "models": "neighbours"}
    run = assert_success(
        instructor.post("/workload/archives", params=query, content=zip_study(manifest_path).read_bytes())
    )
    run_url = f"/workload/runs/{run['id']}"
    wait_until(
        lambda: assert_success(instructor.get(run_url))["job"]["state"] in ("done", "failed"),
        "the comparison",
    )
    saved_version = assert_success(instructor.post(f"{run_url}/versions", json={"model": "neighbours"}))
    assert_success(unrelated_trainee.delete("/me/consents/physiology"))
    assert not is_withdrawn(saved_version)
    assert_success(instructor.delete(f"/sessions/{session['id']}"))
    assert_success(file_owner.delete("/me/consents/physiology"))
    assert is_withdrawn(saved_version)
    assert instructor.get(run_url).status_code == 404

    model_path = tmp_path / "model.json"
    options = ("--out", model_path, "--model", "neighbours", "--signals", "heart")
    run_cli_json("workload", "train", manifest_path, *options)
    imported_version = assert_success(instructor.post("/workload/versions", content=model_path.read_bytes()))
    assert_success(server.admin.delete(f"/people/{manifest_subject.id}"))
    assert is_withdrawn(imported_version)
