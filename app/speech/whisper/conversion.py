"""Convert a Whisper model from the Hugging Face format to the CTranslate2 format, without torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import SafetensorError
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from app.core.errors import InvalidInputError

REQUIRED_FILES = ("config.json", "generation_config.json", "tokenizer.json")
WeightArrays = dict[str, np.ndarray]


def find_adapter_base_model(directory: Path) -> str | None:
    """Return the base model of the PEFT LoRA adapter in `directory`, or None if it contains no adapter."""
    config_path = directory / "adapter_config.json"
    return _read_json(config_path)["base_model_name_or_path"] if config_path.is_file() else None


def convert_model(source: Path, target: Path, *, adapter: Path | None = None) -> None:
    """Write an int8 model, compatible with faster-whisper, to the new directory `target`."""
    missing_files = [name for name in REQUIRED_FILES if not (source / name).is_file()]
    if missing_files or not any(source.glob("model*.safetensors")):
        raise InvalidInputError(
            f"{source} is not a Whisper model: it has no {', '.join(missing_files) or 'model.safetensors'}. "
            "Set CROSSCHECK_SPEECH_MODEL to a Hugging Face or CTranslate2 Whisper model."
        )
    try:
        spec = _build_spec(source, adapter)
    except (KeyError, ValueError, SafetensorError) as error:
        raise InvalidInputError(
            f"{adapter or source} is damaged or is not a Whisper model ({error}). "
            "Copy it again, or choose another."
        ) from error
    spec.validate()
    spec.optimize(quantization="int8")
    target.mkdir()
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        if (source / name).is_file():
            shutil.copyfile(source / name, target / name)


def _build_spec(source: Path, adapter: Path | None) -> WhisperSpec:
    config, generation_config = (
        _read_json(source / "config.json"),
        _read_json(source / "generation_config.json"),
    )
    weights: WeightArrays = {}
    for shard in source.glob("model*.safetensors"):
        weights |= {name.removeprefix("model."): array for name, array in load_file(shard).items()}
    if adapter:
        _merge_adapter(adapter, weights)
    layer_count, head_count = config["decoder_layers"], config["decoder_attention_heads"]
    spec = WhisperSpec(config["encoder_layers"], config["encoder_attention_heads"], layer_count, head_count)
    _fill_encoder(spec.encoder, weights)
    _fill_decoder(spec.decoder, weights)
    upper_layer_heads = [
        (layer, head) for layer in range(layer_count // 2, layer_count) for head in range(head_count)
    ]
    spec.config.alignment_heads = generation_config.get("alignment_heads") or upper_layer_heads
    spec.config.suppress_ids = generation_config.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = generation_config.get("begin_suppress_tokens") or []
    spec.config.lang_ids = sorted(generation_config.get("lang_to_id", {}).values())
    vocabulary = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    tokens = sorted(vocabulary, key=vocabulary.__getitem__)
    timestamps = [f"<|{step * 0.02:.2f}|>" for step in range(config["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens + timestamps)
    return spec


def _merge_adapter(adapter: Path, weights: WeightArrays) -> None:
    config = _read_json(adapter / "adapter_config.json")
    for key in ("use_dora", "rank_pattern", "alpha_pattern", "modules_to_save"):
        if config.get(key):
            raise ValueError(f"adapter_config.json sets {key}, but only plain LoRA adapters can be merged")
    scale = config["lora_alpha"] / (config["r"] ** 0.5 if config.get("use_rslora") else config["r"])
    factors = load_file(adapter / "adapter_model.safetensors")
    for key, down_projection in factors.items():
        if ".lora_A." in key:
            name = key.removeprefix("base_model.model.").removeprefix("model.").replace(".lora_A.", ".")
            weights[name] = (
                weights[name] + scale * factors[key.replace(".lora_A.", ".lora_B.")] @ down_projection
            )


def _read_json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_text(encoding="utf-8"))


def _fill_encoder(encoder: Any, weights: WeightArrays) -> None:
    _fill_linear(encoder.conv1, weights, "encoder.conv1")
    _fill_linear(encoder.conv2, weights, "encoder.conv2")
    _fill_stack(encoder, weights, "encoder")


def _fill_decoder(decoder: Any, weights: WeightArrays) -> None:
    decoder.embeddings.weight = weights["decoder.embed_tokens.weight"]
    decoder.projection.weight = weights.get("proj_out.weight", weights["decoder.embed_tokens.weight"])
    _fill_stack(decoder, weights, "decoder")
    for index, layer in enumerate(decoder.layer):
        name = f"decoder.layers.{index}.encoder_attn"
        _fill_layer_norm(layer.attention.layer_norm, weights, f"{name}_layer_norm")
        _fill_linear(layer.attention.linear[0], weights, f"{name}.q_proj")
        _fill_linear(layer.attention.linear[1], weights, f"{name}.k_proj", f"{name}.v_proj")
        _fill_linear(layer.attention.linear[2], weights, f"{name}.out_proj")


def _fill_stack(stack: Any, weights: WeightArrays, prefix: str) -> None:
    stack.position_encodings.encodings = weights[f"{prefix}.embed_positions.weight"]
    _fill_layer_norm(stack.layer_norm, weights, f"{prefix}.layer_norm")
    for index, layer in enumerate(stack.layer):
        name = f"{prefix}.layers.{index}"
        _fill_layer_norm(layer.self_attention.layer_norm, weights, f"{name}.self_attn_layer_norm")
        _fill_linear(layer.self_attention.linear[0], weights, *(f"{name}.self_attn.{x}_proj" for x in "qkv"))
        _fill_linear(layer.self_attention.linear[1], weights, f"{name}.self_attn.out_proj")
        _fill_layer_norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")
        _fill_linear(layer.ffn.linear_0, weights, f"{name}.fc1")
        _fill_linear(layer.ffn.linear_1, weights, f"{name}.fc2")


def _fill_linear(spec: Any, weights: WeightArrays, *names: str) -> None:
    """Fuse the projections `names` into one matrix in `spec`. Whisper's key projections have no bias."""
    matrices = [weights.pop(f"{name}.weight") for name in names]
    zero_bias = np.zeros(len(matrices[0]), matrices[0].dtype)
    spec.weight = np.concatenate(matrices)
    spec.bias = np.concatenate([weights.get(f"{name}.bias", zero_bias) for name in names])


def _fill_layer_norm(spec: Any, weights: WeightArrays, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
