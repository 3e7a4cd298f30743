"""The competency framework: competencies and their Observable Behaviors (OBs), read from a CSV file."""

import csv
import io
import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from app.scenarios.problems import DocumentProblem, InvalidDocumentError, validate_document_size

REQUIRED_COLUMNS = ("competency_code", "competency_name", "ob_id", "short_label")


@dataclass(frozen=True, slots=True)
class Behavior:
    id: str  # a string, because 2.10 and 2.1 are different ids
    label: str


@dataclass(frozen=True, slots=True)
class Competency:
    code: str
    name: str
    behaviors: tuple[Behavior, ...]


@dataclass(frozen=True)
class Framework:
    competencies: tuple[Competency, ...]

    def get_labels_by_id(self) -> dict[str, str]:

        return {ob.id: ob.label for competency in self.competencies for ob in competency.behaviors}


def normalise_ob_id(text: str) -> str:
    return re.sub(r"(?i)^OB[ _-]*(?=\d)", "", text.strip())


def load_default_framework_text() -> str:
    return (files("app.scenarios") / "observable-behaviors.csv").read_text(encoding="utf-8")


@cache
def load_default_framework() -> Framework:
    return parse_framework(load_default_framework_text())


def parse_framework(text: str, *, name: str = "The framework") -> Framework:
    validate_document_size(text, name)
    names: dict[str, str] = {}
    behaviors: dict[str, list[Behavior]] = {}
    first_lines: dict[str, int] = {}
    problems = []
    for line, row in _parse_csv_rows(text, name):
        code, title, raw_id, label = row
        ob = normalise_ob_id(raw_id)
        if empty_columns := [column for column, cell in zip(REQUIRED_COLUMNS, row, strict=True) if not cell]:
            problems.append(
                DocumentProblem(line, f"{empty_columns[0]} is empty. Fill it in, or remove the row.")
            )
        elif first_lines.setdefault(ob, line) != line:
            message = (
                f"OB {ob} is already on line {first_lines[ob]}. A spreadsheet turns 2.10 into 2.1: "
                "write it as 'OB 2.10'."
            )
            problems.append(DocumentProblem(line, message))
        elif names.setdefault(code, title) != title:
            problems.append(
                DocumentProblem(line, f"{code} is named '{names[code]}' above. Use one name for it.")
            )
        else:
            behaviors.setdefault(code, []).append(Behavior(ob, label))
    if problems or not behaviors:
        raise InvalidDocumentError(
            name, problems or [DocumentProblem(1, "There are no OBs. Add a row for each.")]
        )
    return Framework(tuple(Competency(code, names[code], tuple(obs)) for code, obs in behaviors.items()))


def _parse_csv_rows(text: str, name: str) -> list[tuple[int, list[str]]]:
    """Return the line number and the REQUIRED_COLUMNS cells of each non-empty row below the header."""
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text.lstrip("\ufeff"), newline=""), delimiter=separator)
        try:
            rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        except csv.Error as error:
            raise InvalidDocumentError(
                name, [DocumentProblem(reader.line_num, f"This is not a CSV file: {error}.")]
            ) from error
        for index, (_, cells) in enumerate(rows):
            header = [cell.lower().replace(" ", "_") for cell in cells]
            if set(REQUIRED_COLUMNS) <= set(header):
                column_indices = [header.index(column) for column in REQUIRED_COLUMNS]
                return [
                    (
                        line,
                        [
                            row[column_index] if column_index < len(row) else ""
                            for column_index in column_indices
                        ],
                    )
                    for line, row in rows[index + 1 :]
                    if any(row)
                ]
    raise InvalidDocumentError(
        name,
        [DocumentProblem(1, f"No header was found. It must name the columns {', '.join(REQUIRED_COLUMNS)}.")],
    )
