"""A Whisper model with a LoRA adapter, in torch. Importing this needs the `train` extra."""

import math
from collections.abc import Sequence
from pathlib import Path

import torch
from faster_whisper.feature_extractor import FeatureExtractor
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from transformers import WhisperForConditionalGeneration
from transformers.utils import logging

from app.core.errors import InvalidInputError
from app.speech.audio.decoding import Samples
from app.speech.training.config import TrainingConfig
from app.speech.training.examples import TrainingWindow
from app.speech.whisper.encoder import compute_attention_bias, extract_features, select_frame_indices
from app.speech.whisper.model import load_tokenizer

ADAPTER_FILES = ("adapter_config.json", "adapter_model.safetensors")
_OPTIMISER_FILE = "optimiser.safetensors"
_RANK = 16
# The decoder is frozen: it contains the language model, which would memorise the script.
_TARGET_MODULES_PATTERN = r".*\.encoder\..*\.(q_proj|k_proj|v_proj|out_proj|fc1|fc2)"
_WARM_UP_STEPS = 10


class LoraModel:
    def __init__(self, base_directory: Path, training_config: TrainingConfig) -> None:
        logging.disable_progress_bar()
        torch.manual_seed(training_config.seed)
        self._learning_rate = training_config.learning_rate
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._whisper = WhisperForConditionalGeneration.from_pretrained(
            base_directory, dtype=torch.float32, use_safetensors=True
        )
        model_config = self._whisper.config
        self._lora_config = LoraConfig(r=_RANK, lora_alpha=2 * _RANK, target_modules=_TARGET_MODULES_PATTERN)
        self._peft_model = get_peft_model(self._whisper, self._lora_config).to(self._device).eval()
        self._lora_config.base_model_name_or_path = training_config.base_model
        self._trainable_weights = [weight for weight in self._peft_model.parameters() if weight.requires_grad]
        self._optimiser = torch.optim.AdamW(self._trainable_weights)
        self._feature_extractor = FeatureExtractor(feature_size=model_config.num_mel_bins)
        self._tokenizer = load_tokenizer(base_directory)

    def train_step(self, windows: Sequence[TrainingWindow], step: int) -> float:
        """Run the 1-based optimisation step `step` on `windows`, and return the loss before the update."""
        loss = self._compute_mean_loss(windows)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._trainable_weights, 1.0)
        self._optimiser.param_groups[0]["lr"] = self._learning_rate * min(1.0, step / _WARM_UP_STEPS)
        self._optimiser.step()
        self._optimiser.zero_grad()
        return loss.item()

    def evaluate_loss(self, windows: Sequence[TrainingWindow]) -> float:
        with torch.no_grad():
            return self._compute_mean_loss(windows).item()

    def save_checkpoint(self, checkpoint_directory: Path) -> None:
        self._lora_config.save_pretrained(str(checkpoint_directory))
        adapter = get_peft_model_state_dict(self._peft_model, save_embedding_layers=False)
        save_file(adapter, checkpoint_directory / ADAPTER_FILES[1])
        state = self._optimiser.state_dict()["state"]
        flat_state = {f"{index}.{name}": value for index in state for name, value in state[index].items()}
        save_file(flat_state, checkpoint_directory / _OPTIMISER_FILE)

    def load_checkpoint(self, checkpoint_directory: Path) -> None:
        try:
            adapter, flat_state = (
                load_file(checkpoint_directory / ADAPTER_FILES[1]),
                load_file(checkpoint_directory / _OPTIMISER_FILE),
            )
        except (SafetensorError, FileNotFoundError) as error:
            raise InvalidInputError(
                f"The checkpoint {checkpoint_directory} is damaged or missing. Train into a new folder."
            ) from error
        set_peft_model_state_dict(self._peft_model, adapter)
        optimiser_state = self._optimiser.state_dict()
        for key, value in flat_state.items():
            index, name = key.split(".")
            optimiser_state["state"].setdefault(int(index), {})[name] = value
        self._optimiser.load_state_dict(optimiser_state)

    def _compute_mean_loss(self, windows: Sequence[TrainingWindow]) -> torch.Tensor:
        return torch.cat([self._compute_token_losses(window) for window in windows]).mean()

    def _compute_token_losses(self, window: TrainingWindow) -> torch.Tensor:
        """Return the cross-entropy of each token of `window`, as the recogniser decodes it, unprompted."""
        tokenizer = self._tokenizer
        prefix_tokens = [*tokenizer.sot_sequence, tokenizer.no_timestamps]
        tokens = [*prefix_tokens, *(tokenizer.encode(f" {window.text}") if window.text else [])]
        tokens = [*tokens[: self._whisper.config.max_target_positions], tokenizer.eot]
        token_ids = torch.tensor(tokens, device=self._device)
        states = self._decode_tokens(token_ids[None, :-1], *self._encode_audio(window.samples))
        logits = self._whisper.proj_out(states[0, len(prefix_tokens) - 1 :])
        return torch.nn.functional.cross_entropy(logits, token_ids[len(prefix_tokens) :], reduction="none")

    def _encode_audio(self, samples: Samples) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the encoder states and attention bias.

        The built-in forward pass cannot subsample padding.
        """
        encoder, gelu = self._whisper.model.encoder, torch.nn.functional.gelu
        features, frame_count = extract_features(self._feature_extractor, samples)
        mel, frame_indices = torch.from_numpy(features).to(self._device), select_frame_indices(frame_count)
        attention_bias = (
            torch.from_numpy(compute_attention_bias(frame_indices)).to(self._device).view(1, 1, 1, -1)
        )
        states = (gelu(encoder.conv2(gelu(encoder.conv1(mel)))).mT + encoder.embed_positions.weight)[
            :, frame_indices
        ]
        for layer in encoder.layers:
            states = layer(states, attention_bias)
        return encoder.layer_norm(states), attention_bias

    def _decode_tokens(
        self, tokens: torch.Tensor, encoder_states: torch.Tensor, attention_bias: torch.Tensor
    ) -> torch.Tensor:
        """Return the decoder states. The built-in forward pass accepts no cross-attention bias."""
        decoder, length = self._whisper.model.decoder, tokens.shape[1]
        states = decoder.embed_tokens(tokens) + decoder.embed_positions.weight[:length]
        causal_mask = torch.full((1, 1, length, length), -math.inf, device=self._device).triu(1)
        for layer in decoder.layers:
            states = layer(
                states, causal_mask, encoder_states, encoder_attention_mask=attention_bias, use_cache=False
            )
        return decoder.layer_norm(states)
