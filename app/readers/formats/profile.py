"""Read a person's baseline and thresholds from JSON. Other keys, such as `levels`, are ignored."""

from pydantic import TypeAdapter, ValidationError

from app.core.errors import InvalidInputError
from app.core.profile import Profile
from app.core.recording import ParsedRecording
from app.core.signal import GROVE_COUNTS, MICROSIEMENS
from app.readers.assemble import FileFormat
from app.readers.source import SourceFile

FORMAT = FileFormat("profile", "Baseline and thresholds")


def recognises(source: SourceFile) -> bool:
    text = "".join(source.top_lines)
    return text.lstrip().startswith("{") or '"baseline":' in text


def read(source: SourceFile) -> list[ParsedRecording]:
    try:
        profile = TypeAdapter(Profile).validate_json("\n".join(source.read_lines()))
    except ValidationError as error:
        first_error = error.errors()[0]
        raise _build_profile_error(
            source, "".join(f"{part}: " for part in first_error["loc"]) + first_error["msg"]
        ) from error
    if profile.gsr_unit not in (GROVE_COUNTS, MICROSIEMENS):
        raise _build_profile_error(
            source, f"gsr_unit is {profile.gsr_unit[:20]}, not {GROVE_COUNTS} or {MICROSIEMENS}"
        )
    for level in filter(None, (profile.baseline, profile.high)):
        if not (20 <= level.hr_bpm <= 250 and 0 < level.gsr < 10_000):
            raise _build_profile_error(
                source, f"no person has {level.hr_bpm:g} bpm with a GSR of {level.gsr:g}"
            )
    return [ParsedRecording(FORMAT.id, FORMAT.label, None, profile=profile)]


def _build_profile_error(source: SourceFile, cause: str) -> InvalidInputError:
    return source.build_error(
        f"is not a profile ({cause}). A profile has baseline.hr_bpm, baseline.gsr and gsr_unit; "
        "`crosscheck calibrate --json` writes one."
    )
