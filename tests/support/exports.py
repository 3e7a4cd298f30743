"""Parse CSV exports and the personal data export."""

import csv
import io
import zipfile

from tests.support.server import assert_success


def download_export(account):
    response = account.get("/me/export")
    assert_success(response)
    return zipfile.ZipFile(io.BytesIO(response.content))


def read_live_heart_rates(archive):
    """Return the heart rate samples from rigs, as a sorted list of (session id, bpm)."""
    return sorted(
        (name.split("/")[1], float(line.split(b",")[1]))
        for name in archive.namelist()
        if name.endswith("-seconds-hr.csv")
        for line in archive.read(name).splitlines()
    )


def read_original_files(archive):
    return {archive.read(name) for name in archive.namelist() if "/files/" in name}


def parse_csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))
