"""`analyse` with two sources of the same measurement."""

import json

from tests.support.cli import run_cli
from tests.support.flights import PROFILE, SENSOR
from tests.support.physiology import write_rig_file


def test_two_different_profiles_are_rejected(tmp_path):
    profile = json.loads(PROFILE.read_text(encoding="utf-8"))
    profile["baseline"]["hr_bpm"] += 5
    other_path = tmp_path / "other.json"
    other_path.write_text(json.dumps(profile), encoding="utf-8")
    result = run_cli("analyse", SENSOR, PROFILE, other_path, "--scenario", "none")
    assert result.returncode == 2
    assert "--profile" in result.stderr


def test_overlapping_sensor_files_are_reported(tmp_path):
    first, second = (write_rig_file(tmp_path / f"{hr_bpm}.csv", [hr_bpm] * 60, 500) for hr_bpm in (70, 90))
    result = run_cli("analyse", first, second, "--scenario", "none")
    assert "90.csv overlaps 70.csv, which is used there for heart rate" in " ".join(result.stdout.split())
