"""The storage format of live audio: 16-bit mono WAV at 16 kHz."""

import struct

RATE_HZ = 16_000
BYTES_PER_S = 2 * RATE_HZ
HEADER_BYTES = 44


def build_wav_header(pcm_byte_count: int) -> bytes:
    format_chunk = struct.pack("<IHHIIHH", 16, 1, 1, RATE_HZ, BYTES_PER_S, 2, 16)
    size_fields = struct.pack("<I", pcm_byte_count + HEADER_BYTES - 8), struct.pack("<I", pcm_byte_count)
    return b"RIFF" + size_fields[0] + b"WAVEfmt " + format_chunk + b"data" + size_fields[1]


def to_wav(pcm: bytes) -> bytes:
    return build_wav_header(len(pcm)) + pcm
