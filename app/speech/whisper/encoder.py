"""Whisper's encoder, which subsamples the silence that pads a window to 30 s."""

import logging
from collections.abc import Callable
from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor

from app.speech.audio.decoding import Samples
from app.speech.whisper.onnx_graph import HEAD_SIZE, GraphBuilder
from app.speech.whisper.weights import WeightReader

WINDOW_FRAME_COUNT = 1500
_SILENCE_STRIDE = 10
# Maps the features of 30 s, [1, band, 10 ms], and frame indices to one row per selected frame.
Encoder = Callable[[np.ndarray, np.ndarray], np.ndarray]


def extract_features(extractor: FeatureExtractor, samples: Samples) -> tuple[np.ndarray, int]:
    """Return the features of `samples`, truncated or padded to 30 s, and the unpadded frame count."""
    samples = samples[: extractor.n_samples]
    padded_samples = np.pad(samples, (0, extractor.n_samples - len(samples)))
    features = np.ascontiguousarray(extractor(padded_samples, padding=0)[None])
    return features, round(WINDOW_FRAME_COUNT * len(samples) / extractor.n_samples)


def select_frame_indices(audio_frame_count: int) -> np.ndarray:
    """Return the indices of all audio frames and of every `_SILENCE_STRIDE`th padding frame.

    Whisper is less accurate without padding, but padding frames are similar, so one can represent several.
    """
    return np.concatenate(
        [
            np.arange(audio_frame_count),
            np.arange(WINDOW_FRAME_COUNT - 1, audio_frame_count - 1, -_SILENCE_STRIDE)[::-1],
        ]
    )


def compute_attention_bias(frame_indices: np.ndarray) -> np.ndarray:
    """Return the bias that weights each of `frame_indices` by the number of frames that it represents."""
    return np.log(np.diff(frame_indices, prepend=-1), dtype=np.float32)


def create_cpu_encoder(weights: WeightReader, thread_count: int) -> Encoder:
    graph, encodings = GraphBuilder(weights), weights.read_floats("encoder/position_encodings/encodings")
    x, frame_indices, attention_bias = graph.add_input(), graph.add_input(np.int64), graph.add_input()
    for name, stride in (("encoder/conv1", 1), ("encoder/conv2", 2)):
        kernel, bias = weights.read_floats(f"{name}/weight"), weights.read_floats(f"{name}/bias")
        x = graph.add_op("Gelu", graph.add_op("Conv", x, kernel, bias, pads=[1, 1], strides=[stride]))
    x = graph.add_op("Add", graph.add_op("Transpose", x, perm=[0, 2, 1]), encodings)
    x, head_count = graph.add_op("Gather", x, frame_indices, axis=1), encodings.shape[1] // HEAD_SIZE
    for layer in range(weights.count_layers("encoder")):
        name = f"encoder/layer_{layer}/self_attention"
        projections = graph.add_split(graph.add_linear(f"{name}/linear_0", graph.add_layer_norm(name, x)), 3)
        attention_output = graph.add_op(
            "MultiHeadAttention", *projections, "", "", attention_bias, num_heads=head_count
        )
        x = graph.add_op("Add", x, graph.add_linear(f"{name}/linear_1", attention_output))
        x = graph.add_feed_forward(f"encoder/layer_{layer}", x)
    run_graph = graph.compile([graph.add_layer_norm("encoder", x)], thread_count)
    return lambda features, frame_indices: run_graph(
        features, frame_indices, np.tile(compute_attention_bias(frame_indices), (1, 1, len(frame_indices), 1))
    )[0][0]


def create_gpu_encoder(model_directory: Path) -> Encoder | None:
    """Return a CUDA encoder, or None if no GPU is usable.

    Many simulator computers have a GPU but no CUDA libraries, which only a trial run detects.
    """
    if not ctranslate2.get_cuda_device_count():
        return None

    def encode(features: np.ndarray, frame_indices: np.ndarray) -> np.ndarray:
        encoder_states = model.encode(ctranslate2.StorageView.from_array(features), to_cpu=True)
        return np.array(encoder_states.to(ctranslate2.DataType.float32))[0, frame_indices]

    try:
        model = ctranslate2.models.Whisper(str(model_directory), device="cuda", compute_type="auto")
        encode(np.zeros((1, model.n_mels, 2 * WINDOW_FRAME_COUNT), np.float32), select_frame_indices(0))
    except RuntimeError as error:
        logging.getLogger(__name__).warning("Speech runs on the CPU: the GPU cannot be used (%s).", error)
        return None
    return encode
