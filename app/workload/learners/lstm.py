"""The CLAd-VR LSTM: two layers of 64 units, dropout after each, and a three-class softmax.

Each window is a sequence of five steps. Only training requires torch.
"""

from typing import Any

import numpy as np

from app.core.errors import UnavailableError
from app.core.signal import FloatArray
from app.workload.numerics import LearnerParameters, sigmoid

TITLE = "LSTM"
GRID = [{"epochs": 40}, {"epochs": 100}]
STEPS = 5
HIDDEN_SIZE = 64
BATCH_SIZE = 256


def fit(x: FloatArray, load: FloatArray, epochs: int, attention: bool = False) -> LearnerParameters:
    try:
        import torch
    except ImportError as error:
        raise UnavailableError(
            "Training the LSTM needs torch. Install Crosscheck with its 'train' extra."
        ) from error
    torch.manual_seed(0)
    sequences = torch.tensor(x.reshape(len(x), STEPS, -1), dtype=torch.float32)
    targets = torch.tensor(2 * load).long()
    lstm = torch.nn.LSTM(sequences.shape[2], HIDDEN_SIZE, num_layers=2, dropout=0.2, batch_first=True)
    network = torch.nn.ModuleDict({"lstm": lstm, "out": torch.nn.Linear(HIDDEN_SIZE, 3)})
    if attention:
        network["attend"] = torch.nn.Linear(HIDDEN_SIZE, 1, bias=False)
    loss_function = torch.nn.CrossEntropyLoss(weight=1 / torch.bincount(targets, minlength=3).clamp(min=1))
    optimiser = torch.optim.Adam(network.parameters(), lr=0.003)
    for _ in range(epochs):
        for batch in torch.randperm(len(x)).split(BATCH_SIZE):
            optimiser.zero_grad()
            loss_function(_compute_logits(network, sequences[batch]), targets[batch]).backward()
            optimiser.step()
    return {
        name: weights.double().round(decimals=6).tolist() for name, weights in network.state_dict().items()
    }


def _compute_logits(network: Any, sequences: Any) -> Any:
    from torch.nn.functional import dropout

    states = dropout(network["lstm"](sequences)[0], 0.2)
    pooled_state = (
        (network["attend"](states).softmax(dim=1) * states).sum(dim=1)
        if "attend" in network
        else states[:, -1]
    )
    return network["out"](pooled_state)


def predict(parameters: LearnerParameters, x: FloatArray) -> FloatArray:
    weights = {name: np.array(values) for name, values in parameters.items()}
    states = _run_lstm_layer(weights, 1, _run_lstm_layer(weights, 0, x.reshape(len(x), STEPS, -1)))
    pooled_state = states[:, -1]
    if "attend.weight" in weights:
        pooled_state = (_compute_softmax(states @ weights["attend.weight"].T) * states).sum(axis=1)
    return _compute_softmax(pooled_state @ weights["out.weight"].T + weights["out.bias"]) @ np.array(
        [0, 0.5, 1]
    )


def _run_lstm_layer(weights: dict[str, FloatArray], layer_index: int, sequences: FloatArray) -> FloatArray:
    input_weights, hidden_weights, *biases = (
        weights[f"lstm.{name}_l{layer_index}"] for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    )
    state: FloatArray = np.zeros((len(sequences), HIDDEN_SIZE))
    cell = state
    states = []
    for step in range(STEPS):
        gates = sequences[:, step] @ input_weights.T + state @ hidden_weights.T + sum(biases)
        input_gate, forget_gate, candidate, output_gate = np.split(gates, 4, axis=1)
        cell = sigmoid(forget_gate) * cell + sigmoid(input_gate) * np.tanh(candidate)
        state = sigmoid(output_gate) * np.tanh(cell)
        states.append(state)
    return np.stack(states, axis=1)


def _compute_softmax(values: FloatArray) -> FloatArray:
    exponentials = np.exp(values - values.max(axis=1, keepdims=True))
    return exponentials / exponentials.sum(axis=1, keepdims=True)
