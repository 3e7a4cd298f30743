"""Table evaluation and JSON serialisation, shared by the command line and the API."""

from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path
from typing import Any

from app.scenarios import Scenario
from app.speech.datasets.input_tables import read_transcripts
from app.speech.evaluation.aviation_terms import build_aviation_terms
from app.speech.evaluation.comparison import (
    SpeechEvaluation,
    SystemReport,
    evaluate_systems,
    require_speakers,
)
from app.speech.evaluation.word_errors import WordErrors


def evaluate_table(path: Path, speakers: Collection[str], scenario: Scenario | None) -> SpeechEvaluation:
    references, hypotheses_by_system = read_transcripts(path)
    require_speakers(speakers, [reference.speaker for reference in references])
    row_indices = [
        row_index
        for row_index, reference in enumerate(references)
        if not speakers or reference.speaker in speakers
    ]
    selected_hypotheses = {
        name: [hypotheses[row_index] for row_index in row_indices]
        for name, hypotheses in hypotheses_by_system.items()
    }
    return evaluate_systems(
        [references[row_index] for row_index in row_indices],
        selected_hypotheses,
        build_aviation_terms(scenario),
    )


def serialise_evaluation(evaluation: SpeechEvaluation) -> dict[str, Any]:
    return {
        "systems": [_serialise_system(system) for system in evaluation.systems],
        "comparisons": [asdict(comparison) for comparison in evaluation.comparisons],
    }


def _serialise_system(system: SystemReport) -> dict[str, Any]:
    return {
        "name": system.name,
        **_serialise_errors(system.errors),
        "by_speaker": {speaker: _serialise_errors(errors) for speaker, errors in system.by_speaker.items()},
        "aviation_terms": _serialise_errors(system.aviation_terms),
        "other_words": _serialise_errors(system.other_words),
        "utterances": [
            {
                "speaker": utterance.speaker,
                "said": utterance.reference,
                "heard": utterance.hypothesis,
                **_serialise_errors(utterance.errors),
            }
            for utterance in system.utterances
        ],
        "words": [asdict(word) for word in system.words],
    }


def _serialise_errors(errors: WordErrors) -> dict[str, Any]:
    return {"wer": errors.wer, **asdict(errors)}
