"""Grade and self-assess through the HTTP API."""

import io

from pypdf import PdfReader

from tests.support.server import assert_success

COMPETENCY_CODES = ("KNO", "PRO", "COM", "FPA", "FPM", "LTW", "PSD", "SAW", "WLM")
WORKLOAD_RATINGS = {
    "mental": 80,
    "physical": 10,
    "temporal": 65,
    "performance": 40,
    "effort": 70,
    "frustration": 35,
}


def get_participant_url(session, index=0):
    return f"/sessions/{session['id']}/crew/{session['crew'][index]['id']}"


def build_grade_sheet(grades=3, **fields):
    """Build a sheet from one grade for all competencies or a list of nine. Grades 1, 2 and 5 get a reason."""
    grades_by_code = dict(
        zip(
            COMPETENCY_CODES,
            grades if isinstance(grades, list) else [grades] * len(COMPETENCY_CODES),
            strict=True,
        )
    )
    reasons = {code: f"Reason for {code}" for code, grade in grades_by_code.items() if grade in (1, 2, 5)}
    return {"grades": grades_by_code, "reasons": reasons, **fields}


def save_grade_sheet(instructor, participant_url, sheet):
    draft_version = assert_success(instructor.get(f"{participant_url}/grading"))["stamp"]
    return assert_success(
        instructor.put(f"{participant_url}/grading", json={"sheet": sheet, "stamp": draft_version})
    )["stamp"]


def sign_record(instructor, participant_url, grades=3, **fields):
    draft_version = save_grade_sheet(instructor, participant_url, build_grade_sheet(grades, **fields))
    return assert_success(
        instructor.post(f"{participant_url}/grading/signature", json={"stamp": draft_version})
    )["record_id"]


def amend_record(instructor, participant_url, grades, reason="Listened again"):
    assert_success(instructor.post(f"{participant_url}/grading/amendment"))
    return sign_record(instructor, participant_url, grades, amendment_reason=reason)


def submit_self_assessment(trainee, session, grades=4, **fields):
    url = f"/sessions/{session['id']}/self-assessment"
    sheet = {"grades": build_grade_sheet(grades)["grades"], "workload": WORKLOAD_RATINGS, **fields}
    draft_version = assert_success(
        trainee.put(url, json={"sheet": sheet, "stamp": assert_success(trainee.get(url))["stamp"]})
    )["stamp"]
    assert_success(trainee.post(f"{url}/submission", json={"stamp": draft_version}))


def get_report(viewer, participant_url):
    return assert_success(viewer.get(f"{participant_url}/report"))["report"]


def extract_pdf_text(response):
    assert_success(response)
    return " ".join(
        " ".join(page.extract_text() for page in PdfReader(io.BytesIO(response.content)).pages).split()
    )
