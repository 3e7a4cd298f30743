"""Parse a rig's serial lines: the firmware's format, and the plain `BPM:72,GSR:309` of other sketches."""

import re
from binascii import crc_hqx
from dataclasses import dataclass

CHECKSUMMED_LINE_PATTERN = re.compile(rb"(T:(\d{1,10}),(.*))\*([0-9A-F]{4})")
SAMPLE_PATTERN = re.compile(
    rb"BPM: ?(?P<hr>\d{1,3}(?:\.\d+)?|off|wait), ?GSR: ?(?P<gsr>\d{1,4}(?:\.\d+)?|off)", re.IGNORECASE
)
BEAT_PATTERN = re.compile(rb"IBI:(?P<rr>\d{1,4})")


@dataclass(frozen=True)
class SerialLine:
    values: dict[str, float | None]  # by signal kind; None if the sensor has no value
    device_s: float | None = None


def parse_line(raw_line: bytes) -> SerialLine | None:
    """Parse `raw_line`. Return None if it is malformed or its checksum is wrong."""
    text, device_s = raw_line.strip(), None
    if checksum_match := CHECKSUMMED_LINE_PATTERN.fullmatch(text):
        if crc_hqx(checksum_match[1], 0) != int(checksum_match[4], 16):
            return None
        text, device_s = checksum_match[3], int(checksum_match[2]) / 1000
    match = SAMPLE_PATTERN.fullmatch(text) or (checksum_match and BEAT_PATTERN.fullmatch(text))
    if not match:
        return None
    values = {
        kind: float(value) if value[:1].isdigit() else None for kind, value in match.groupdict().items()
    }
    return SerialLine(values, device_s)
