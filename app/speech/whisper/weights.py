"""Read a model's weights from a CTranslate2 model file (binary version 6)."""

import struct
from pathlib import Path
from typing import IO

import numpy as np

_VERSION = 6
_DTYPES = ("float32", "int8", "int16", "int32", "float16", "uint16")  # uint16 stores bfloat16


class WeightReader:
    """Reads weights by CTranslate2 name. Each is read on demand, so that the model is in memory only once."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._tensor_locations: dict[str, tuple[int, str, list[int]]] = {}
        with path.open("rb") as file:
            if (version := _read_integer(file)) != _VERSION:
                raise ValueError(f"its CTranslate2 binary version is {version}, expected {_VERSION}")
            _read_string(file), _read_integer(file)  # the model's kind and revision
            for _ in range(_read_integer(file)):
                name = _read_string(file)
                shape = [_read_integer(file) for _ in range(_read_integer(file, "B"))]
                dtype, size = _DTYPES[_read_integer(file, "B")], _read_integer(file)
                self._tensor_locations[name] = (file.tell(), dtype, shape)
                file.seek(size, 1)
            for _ in range(_read_integer(file)):
                alias, name = _read_string(file), _read_string(file)
                self._tensor_locations[alias] = self._tensor_locations[name]
                if f"{name}_scale" in self._tensor_locations:
                    self._tensor_locations[f"{alias}_scale"] = self._tensor_locations[f"{name}_scale"]

    def count_layers(self, stack: str) -> int:
        return sum(
            name.startswith(stack) and name.endswith("ffn/linear_0/weight") for name in self._tensor_locations
        )

    def read_floats(self, name: str) -> np.ndarray:
        raw_array = self._read_raw(name)
        if raw_array.dtype == np.uint16:
            return (raw_array.astype(np.uint32) << 16).view(np.float32)
        if f"{name}_scale" not in self._tensor_locations:
            return raw_array.astype(np.float32)
        scale = self.read_floats(f"{name}_scale").reshape(-1, *[1] * (raw_array.ndim - 1))
        return np.divide(raw_array, scale, dtype=np.float32)

    def read_quantised(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """Return the matrix `name` as int8 values, and the dequantisation scale of each row."""
        if self._tensor_locations[name][1] == "int8":
            return self._read_raw(name), 1 / self.read_floats(f"{name}_scale")
        matrix = self.read_floats(name)
        row_scales = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / 127
        return np.rint(matrix / row_scales[:, None]).astype(np.int8), row_scales

    def _read_raw(self, name: str) -> np.ndarray:
        offset, dtype, shape = self._tensor_locations[name]
        return np.fromfile(self._path, dtype, int(np.prod(shape)), offset=offset).reshape(shape)


def _read_integer(file: IO[bytes], format_code: str = "I") -> int:
    if len(data := file.read(struct.calcsize(format_code))) < struct.calcsize(format_code):
        raise ValueError("it is cut off")
    return struct.unpack(format_code, data)[0]


def _read_string(file: IO[bytes]) -> str:
    return file.read(_read_integer(file, "H"))[:-1].decode("utf-8")
