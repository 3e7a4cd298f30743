"""The forms that an instructor or a trainee fills in, and their completeness checks."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

from app.core.errors import InvalidInputError
from app.report.scales import GRADES_REQUIRING_REASON, WORKLOAD_SCALES, Grade, WorkloadScaleId

MAX_TEXT_CHARACTERS = 4000


def _replace_control_characters(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", " ", text.replace("\r\n", "\n"))


FreeText = Annotated[str, Field(max_length=MAX_TEXT_CHARACTERS), AfterValidator(_replace_control_characters)]


class _SheetBaseModel(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class RatingSheet(_SheetBaseModel):
    """`grades` is keyed by competency code. An absent competency has not been rated yet."""

    grades: dict[Annotated[str, Field(max_length=200)], Grade] = Field({}, max_length=200)

    @field_validator("grades", mode="before")
    @classmethod
    def _reject_boolean_grades(cls, grades: object) -> object:
        if isinstance(grades, dict) and any(isinstance(grade, bool) for grade in grades.values()):
            raise ValueError('a grade is a number from 1 to 5, or "not_observed"')
        return grades

    def get_competency_codes(self) -> set[str]:
        return set(self.grades)

    def validate_codes(self, codes: Sequence[str]) -> None:
        if unknown_codes := sorted(self.get_competency_codes() - set(codes)):
            raise InvalidInputError(
                f"This session has no competency “{unknown_codes[0]}”. Use one of: {', '.join(codes)}."
            )

    def list_missing_entries(self, codes: Sequence[str]) -> list[str]:
        unrated_codes = [code for code in codes if code not in self.grades]
        return [f"a rating for {', '.join(unrated_codes)}"] if unrated_codes else []


class GradeSheet(RatingSheet):
    reasons: dict[Annotated[str, Field(max_length=200)], FreeText] = Field({}, max_length=200)
    summary: FreeText = ""
    amendment_reason: FreeText = ""

    def get_competency_codes(self) -> set[str]:
        return {*self.grades, *self.reasons}

    def list_missing_entries(self, codes: Sequence[str]) -> list[str]:
        return super().list_missing_entries(codes) + [
            f"a reason for the {self.grades[code]} in {code}"
            for code in codes
            if self.grades.get(code) in GRADES_REQUIRING_REASON and not self.reasons.get(code, "").strip()
        ]


class SelfAssessmentSheet(RatingSheet):
    went_well: FreeText = ""
    next_time: FreeText = ""
    workload: dict[WorkloadScaleId, Annotated[int, Field(ge=0, le=100, multiple_of=5, strict=True)]] = {}

    def list_missing_entries(self, codes: Sequence[str]) -> list[str]:
        unrated_names = [scale.name.lower() for scale in WORKLOAD_SCALES if scale.id not in self.workload]
        return super().list_missing_entries(codes) + (
            [f"a rating for {', '.join(unrated_names)}"] if unrated_names else []
        )

    def compute_raw_tlx(self) -> float:
        """Return the mean of the six `workload` scales. The sheet must be complete."""
        return round(sum(self.workload.values()) / len(WORKLOAD_SCALES), 1)
