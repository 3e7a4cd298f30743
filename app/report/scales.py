"""Rating scales: the five grades with their word pictures, and NASA-TLX."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Final, Literal

import yaml

NOT_OBSERVED: Final = "not_observed"
Grade = Literal[1, 2, 3, 4, 5, "not_observed"]

GRADE_NAMES = {1: "Unsafe", 2: "Marginal", 3: "Adequate", 4: "Effective", 5: "Exemplary"}
GRADES_REQUIRING_REASON = (1, 2, 5)

WorkloadScaleId = Literal["mental", "physical", "temporal", "performance", "effort", "frustration"]


@dataclass(frozen=True)
class GradeLevel:
    grade: int
    name: str
    word_picture: str
    needs_reason: bool


@dataclass(frozen=True)
class WorkloadScale:
    """A scale from 0 (labelled `low`) to 100 (labelled `high`) in steps of 5."""

    id: WorkloadScaleId
    name: str
    question: str
    low: str = "Very low"
    high: str = "Very high"


# The six scales of Hart and Staveland (1988), unweighted. On Performance the good end is the low one.
WORKLOAD_SCALES = (
    WorkloadScale("mental", "Mental demand", "How much thinking, deciding and remembering did it take?"),
    WorkloadScale("physical", "Physical demand", "How much physical work did it take?"),
    WorkloadScale("temporal", "Temporal demand", "How pressed for time did you feel?"),
    WorkloadScale("performance", "Performance", "How well did you do what was asked?", "Perfect", "Failure"),
    WorkloadScale("effort", "Effort", "How hard did you have to work to do that well?"),
    WorkloadScale("frustration", "Frustration", "How discouraged, irritated or stressed did you feel?"),
)


@cache
def _load_word_pictures() -> dict[str, list[str]]:
    return yaml.safe_load((files("app.report") / "word-pictures.yaml").read_text(encoding="utf-8"))


def list_grade_levels(competency_code: str) -> tuple[GradeLevel, ...]:
    word_pictures = _load_word_pictures().get(competency_code, _load_word_pictures()["any"])
    return tuple(
        GradeLevel(grade, name, word_pictures[grade - 1], grade in GRADES_REQUIRING_REASON)
        for grade, name in GRADE_NAMES.items()
    )


def format_grade(grade: Grade) -> str:
    return "Not observed" if grade == NOT_OBSERVED else f"{grade} {GRADE_NAMES[grade]}"
