"""Validation errors in a scenario or framework file, with line numbers."""

from collections.abc import Iterable
from dataclasses import dataclass

from app.core.errors import InvalidInputError, LimitExceededError

MAX_DOCUMENT_CHARACTERS = 200_000
MAX_PROBLEMS = 20


@dataclass(frozen=True, slots=True, order=True)
class DocumentProblem:
    line: int
    message: str


class InvalidDocumentError(InvalidInputError):
    def __init__(self, name: str, problems: Iterable[DocumentProblem]) -> None:
        self.problems = tuple(sorted(set(problems))[:MAX_PROBLEMS])
        super().__init__(
            "\n".join(f"{name}, line {problem.line}: {problem.message}" for problem in self.problems)
        )


def validate_document_size(text: str, name: str) -> None:
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise LimitExceededError(
            f"{name} has {len(text):,} characters, and the limit is {MAX_DOCUMENT_CHARACTERS:,}. "
            "Check that it is the right file."
        )
