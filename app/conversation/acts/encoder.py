"""Embed sentences with a sentence-transformer model in ONNX form."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

MAX_TOKEN_COUNT = 96
BATCH_SIZE = 32


class SentenceEncoder:
    def __init__(self, model_path: Path, tokenizer_path: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_path))
        self._tokenizer.enable_truncation(MAX_TOKEN_COUNT)
        self._tokenizer.no_padding()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model_path, options, providers=["CPUExecutionProvider"])

    def encode_sentences(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Return one unit vector for each of `texts`. Batches have similar lengths, to limit padding."""
        order = sorted(range(len(texts)), key=lambda index: len(texts[index]))
        batches = [
            self._encode_batch([texts[index] for index in order[start_index : start_index + BATCH_SIZE]])
            for start_index in range(0, len(texts), BATCH_SIZE)
        ]
        return np.vstack(batches)[np.argsort(order)]

    def _encode_batch(self, texts: list[str]) -> NDArray[np.float32]:
        encodings = [self._tokenizer.encode(text) for text in texts]
        length = max(map(len, encodings))
        for encoding in encodings:
            encoding.pad(length)
        mask = np.array([encoding.attention_mask for encoding in encodings], np.int64)
        inputs = {
            "input_ids": np.array([encoding.ids for encoding in encodings], np.int64),
            "attention_mask": mask,
            "token_type_ids": np.zeros_like(mask),
        }
        outputs = self._session.run(
            None, {item.name: inputs[item.name] for item in self._session.get_inputs()}
        )
        sums = (outputs[0] * mask[..., np.newaxis]).sum(axis=1)
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), np.float32)
