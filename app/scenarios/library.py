"""Load built-in scenarios, scenario files and framework files."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from app.core.errors import InvalidInputError
from app.scenarios.framework import Framework, load_default_framework, parse_framework
from app.scenarios.model import Scenario
from app.scenarios.parse import parse_scenario
from app.scenarios.problems import MAX_DOCUMENT_CHARACTERS


@cache
def load_builtin_texts() -> dict[str, str]:
    """Return the YAML text of each built-in scenario, by name."""
    resources = sorted((files("app.scenarios") / "builtin").iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".yaml"): file.read_text(encoding="utf-8")
        for file in resources
        if file.name.endswith(".yaml")
    }


def load_builtin_scenarios() -> dict[str, Scenario]:
    return {name: _load_builtin_scenario(name) for name in load_builtin_texts()}


def load_scenario(name_or_path: str | Path, *, framework: Framework | None = None) -> Scenario:
    """Load the built-in scenario or file `name_or_path`.

    A file's OBs must be in `framework`, if it is set.
    """
    if (name := str(name_or_path).lower()) in load_builtin_texts():
        return _load_builtin_scenario(name)
    path = Path(name_or_path)
    if not path.is_file():
        raise InvalidInputError(
            f"There is no scenario '{name_or_path}'. Give the path of a YAML file, "
            f"or one of: {', '.join(load_builtin_texts())}."
        )
    return parse_scenario(read_document(path), name=path.name, framework=framework)


@cache
def load_flight_threats() -> Scenario:
    """Load the threats that are listened for under any scenario."""
    return parse_scenario((files("app.scenarios") / "flight_threats.yaml").read_text(encoding="utf-8"))


def load_framework(path: Path | None) -> Framework:
    return parse_framework(read_document(path), name=path.name) if path else load_default_framework()


def read_document(path: Path) -> str:
    with path.open("rb") as file:
        return decode_document(file.read(4 * MAX_DOCUMENT_CHARACTERS + 4), path.name)


def decode_document(body: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    text = from_bytes(body, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None:
        raise InvalidInputError(f"{name} is not a text file. Save it as plain text, in UTF-8.")
    return str(text)


@cache
def _load_builtin_scenario(name: str) -> Scenario:
    return parse_scenario(load_builtin_texts()[name], name=f"{name}.yaml")
