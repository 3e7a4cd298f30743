"""Whisper's decoder, structured for prompted search and for verification.

CTranslate2's decoder restarts for each text, and exposes neither its cross-attention nor the alternatives to
a given text. Here the encoder output is projected once, one forward pass extends several texts by several
tokens, and each token can have its own cross-attention mask.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.speech.whisper.onnx_graph import HEAD_SIZE, CompiledGraph, GraphBuilder, TensorName
from app.speech.whisper.weights import WeightReader

MASK_VALUE = np.float32(-1e9)  # added to an attention score


@dataclass(frozen=True, eq=False)
class EncoderOutput:
    frame_count: int  # excluding padding
    cross_attention_cache: list[np.ndarray]  # each layer's keys and values
    attention_bias: np.ndarray  # per frame, including padding


@dataclass(eq=False)
class DecoderCache:
    """The keys and values of all tokens decoded for `encoder_output`. Texts share their common prefix."""

    encoder_output: EncoderOutput
    arrays: list[np.ndarray]  # each layer's keys and values: [1, head, token, HEAD_SIZE]


@dataclass(frozen=True)
class DecoderInput:
    tokens: Sequence[int]
    prefix_indices: tuple[int, ...] = ()  # the cache indices of the tokens that precede `tokens`


@dataclass(frozen=True, eq=False)
class DecoderOutput:
    """The arrays have one row per input token, which describes the prediction of the next token."""

    cache_indices: tuple[int, ...]  # of the prefix and the input tokens
    hidden_states: np.ndarray  # the input of `compute_logits`
    alignment_weights: np.ndarray  # the cross-attention on each audio frame


class Decoder:
    def __init__(
        self, weights: WeightReader, alignment_heads: Sequence[Sequence[int]], thread_count: int
    ) -> None:
        self._embeddings, self._embedding_scales = weights.read_quantised("decoder/embeddings/weight")
        self._positions = weights.read_floats("decoder/position_encodings/encodings")
        self._head_count = self._embeddings.shape[1] // HEAD_SIZE
        self._run_cross_attention_projection = _compile_cross_attention_projection(
            weights, self._head_count, thread_count
        )
        self._run_step = _compile_step_graph(weights, self._head_count, alignment_heads, thread_count)
        graph = GraphBuilder(weights)
        self._run_output_projection = graph.compile(
            [graph.add_quantised_matmul("decoder/projection", graph.add_input())], thread_count
        )

    def build_encoder_output(
        self, encoder_states: np.ndarray, frame_count: int, attention_bias: np.ndarray
    ) -> EncoderOutput:
        return EncoderOutput(
            frame_count, self._run_cross_attention_projection(encoder_states), attention_bias
        )

    def create_cache(self, encoder_output: EncoderOutput) -> DecoderCache:
        empty_array = np.empty((1, self._head_count, 0, HEAD_SIZE), np.float32)
        return DecoderCache(encoder_output, [empty_array] * len(encoder_output.cross_attention_cache))

    def decode_tokens(
        self, cache: DecoderCache, inputs: Sequence[DecoderInput], attention_mask: np.ndarray | float = 0.0
    ) -> list[DecoderOutput]:
        """Decode `inputs` in one forward pass, and append their tokens to `cache`.

        `attention_mask`, indexed by token and frame, is `MASK_VALUE` for the frames that a token must not
        attend to.
        """
        tokens = [token for decoder_input in inputs for token in decoder_input.tokens]
        encoder_output, cache_length = cache.encoder_output, cache.arrays[0].shape[2]
        self_attention_mask = np.full((len(tokens), cache_length + len(tokens)), MASK_VALUE)
        positions: list[int] = []
        row_ranges = []
        for decoder_input in inputs:
            cache_indices, start_row = list(decoder_input.prefix_indices), len(positions)
            for row in range(start_row, start_row + len(decoder_input.tokens)):
                positions.append(len(cache_indices))
                cache_indices.append(cache_length + row)
                self_attention_mask[row, cache_indices] = 0
            row_ranges.append((tuple(cache_indices), slice(start_row, len(positions))))
        x = self._embeddings[tokens] * self._embedding_scales[tokens, None]
        hidden_states, alignment_weights, *cache.arrays = self._run_step(
            (x + self._positions.take(positions, axis=0, mode="clip"))[None],
            self_attention_mask[None, None],
            encoder_output.attention_bias + attention_mask,
            *_interleave_by_layer(cache.arrays, encoder_output.cross_attention_cache),
        )
        return [
            DecoderOutput(
                indices, hidden_states[0, rows], alignment_weights[rows, : encoder_output.frame_count]
            )
            for indices, rows in row_ranges
        ]

    def compute_logits(self, hidden_states: np.ndarray) -> np.ndarray:
        return self._run_output_projection(hidden_states)[0]


def _interleave_by_layer(
    kv_cache: list[np.ndarray], cross_attention_cache: list[np.ndarray]
) -> list[np.ndarray]:
    return [
        array
        for index in range(0, len(kv_cache), 2)
        for array in (*kv_cache[index : index + 2], *cross_attention_cache[index : index + 2])
    ]


def _compile_cross_attention_projection(
    weights: WeightReader, head_count: int, thread_count: int
) -> CompiledGraph:
    graph, cross_attention_cache = GraphBuilder(weights), []
    encoder_states = graph.add_input()
    for layer in range(weights.count_layers("decoder")):
        keys_and_values = graph.add_split(
            graph.add_linear(f"decoder/layer_{layer}/attention/linear_1", encoder_states), 2
        )
        keys, values = (
            graph.add_op("Reshape", tensor, [-1, head_count, HEAD_SIZE]) for tensor in keys_and_values
        )
        cross_attention_cache += [
            graph.add_op("Transpose", keys, perm=[1, 0, 2]),
            graph.add_op("Transpose", values, perm=[1, 2, 0]),
        ]
    return graph.compile(cross_attention_cache, thread_count)


def _compile_step_graph(
    weights: WeightReader, head_count: int, alignment_heads: Sequence[Sequence[int]], thread_count: int
) -> CompiledGraph:
    graph, updated_cache, alignment_weights = GraphBuilder(weights), [], []
    x, self_attention_mask, attention_bias = graph.add_input(), graph.add_input(), graph.add_input()
    for layer in range(weights.count_layers("decoder")):
        x, *keys_and_values = _add_self_attention(
            graph, f"decoder/layer_{layer}/self_attention", x, self_attention_mask, head_count
        )
        x, attention = _add_cross_attention(
            graph, f"decoder/layer_{layer}/attention", x, attention_bias, head_count
        )
        x = graph.add_feed_forward(f"decoder/layer_{layer}", x)
        updated_cache += keys_and_values
        alignment_weights += [
            graph.add_op("Gather", attention, head)
            for head_layer, head in alignment_heads
            if head_layer == layer
        ]
    return graph.compile(
        [graph.add_layer_norm("decoder", x), graph.add_op("Sum", *alignment_weights), *updated_cache],
        thread_count,
    )


def _add_self_attention(
    graph: GraphBuilder, name: str, x: TensorName, self_attention_mask: TensorName, head_count: int
) -> list[TensorName]:
    projections = graph.add_split(graph.add_linear(f"{name}/linear_0", graph.add_layer_norm(name, x)), 3)
    kv_cache = graph.add_input(), graph.add_input()
    attention_output, *updated_cache = graph.add_multi_output_op(
        3, "MultiHeadAttention", *projections, "", "", self_attention_mask, *kv_cache, num_heads=head_count
    )
    return [graph.add_op("Add", x, graph.add_linear(f"{name}/linear_1", attention_output)), *updated_cache]


def _add_cross_attention(
    graph: GraphBuilder, name: str, x: TensorName, attention_bias: TensorName, head_count: int
) -> tuple[TensorName, TensorName]:
    keys, values = graph.add_input(), graph.add_input()
    queries = graph.add_op(
        "Mul",
        graph.add_linear(f"{name}/linear_0", graph.add_layer_norm(name, x)),
        np.float32(HEAD_SIZE**-0.5),
    )
    queries = graph.add_op(
        "Transpose", graph.add_op("Reshape", queries, [-1, head_count, HEAD_SIZE]), perm=[1, 2, 0]
    )
    # The audio tensors are the left operand of each product, because the right operand is copied first.
    scores = graph.add_op("Transpose", graph.add_op("MatMul", keys, queries), perm=[0, 2, 1])
    attention = graph.add_op("Softmax", graph.add_op("Add", scores, attention_bias))
    attention_output = graph.add_op("MatMul", values, graph.add_op("Transpose", attention, perm=[0, 2, 1]))
    attention_output = graph.add_op("Transpose", attention_output, perm=[2, 0, 1])
    attention_output = graph.add_op("Reshape", attention_output, [1, -1, head_count * HEAD_SIZE])
    return graph.add_op("Add", x, graph.add_linear(f"{name}/linear_2", attention_output)), attention
