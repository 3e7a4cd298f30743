"""Read the earlier audio of a live stream on which the analysis of a new segment depends.

Speaker embeddings are never stored: they are computed again from this audio for each segment.
"""

from collections.abc import Sequence
from dataclasses import replace

from app.core.span import Span, subtract_spans
from app.core.utterance import Utterance
from app.services.recordings import live_audio
from app.speech.audio.channel_selection import select_channels
from app.speech.audio.decoding import Samples, create_channel, decode_pcm
from app.speech.audio.noise_gate import MAX_GATED_SILENCE_S
from app.speech.speakers.example_selection import select_example_spans
from app.speech.speakers.turns import VoiceExample
from app.speech.transcribe import pad_speech_span

MAX_CONTEXT_UTTERANCES = 8
_GATE_CONTEXT_S = 3.0  # longer than a gate's hold time, so that an ungated noise floor is detected


def read_samples(path: str, span: Span) -> Samples:
    return decode_pcm(live_audio.read_pcm(path, span))


def read_context_clips(path: str, earlier_utterances: Sequence[Utterance]) -> list[Samples]:
    """Return the audio of the latest non-doubtful `earlier_utterances`, earliest first."""
    spans = [
        Span(utterance.start_s, utterance.end_s) for utterance in earlier_utterances if not utterance.doubtful
    ]
    return [read_samples(path, pad_speech_span(span)) for span in spans[-MAX_CONTEXT_UTTERANCES:]]


def read_voice_examples(path: str, utterances: Sequence[Utterance]) -> list[VoiceExample]:
    return [
        VoiceExample(read_samples(path, span), label)
        for span, label in select_example_spans(utterances).items()
    ]


def find_gated_coverage(
    path: str, previous: Utterance, segment: Span, received_spans: Sequence[Span]
) -> list[Span]:
    """Return the covered spans from the `previous` utterance to the end of `segment`.

    A noise gate's silence is recognised by the utterances on both sides, which no one segment contains.
    """
    if segment.start_s - previous.end_s > MAX_GATED_SILENCE_S:
        return []
    offset_s = max(previous.start_s - _GATE_CONTEXT_S, 0.0)
    window = Span(offset_s, segment.end_s)
    gaps = [
        Span(gap.start_s - offset_s, gap.end_s - offset_s)
        for gap in subtract_spans([window], received_spans)
        if gap.duration_s > live_audio.MAX_JITTER_S
    ]
    (source_channel,) = select_channels([replace(create_channel(read_samples(path, window)), gaps=gaps)])
    covered_spans = [
        Span(span.start_s + offset_s, span.end_s + offset_s) for span in source_channel.source.live
    ]
    return subtract_spans(covered_spans, [Span(offset_s, previous.start_s)])
