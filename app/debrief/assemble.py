"""Combine placed recordings and their transcripts into a `Flight` on one clock."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from app.clock.placement import Placement
from app.core.recording import ParsedRecording
from app.core.span import Span
from app.core.utterance import Utterance
from app.debrief.flight import CoverageSpan, Flight, FlightEvent, FlightParameter
from app.debrief.matching.coverage import get_covered_spans

SECONDS_PER_WORD = 0.4  # used to estimate the start time of a log's speech row
MAX_LOGGED_UTTERANCE_S = 15.0
MAX_LOGGED_WORDS = 200
IDENTITY_PLACEMENT = Placement(0.0)


@dataclass(frozen=True)
class PlacedRecording:
    """A recording and its placement.

    `participant_id` is the participant whose gaze and speech a simulator log records, if known.
    """

    id: str
    recording: ParsedRecording
    placement: Placement
    participant_id: str | None = None


@dataclass(frozen=True)
class PlacedSpeech:
    """The speech of one audio stream, on its own clock. With `participant_id` it is that person's headset."""

    placement: Placement
    utterances: Sequence[Utterance] = ()
    transcribed_spans: Sequence[Span] = ()
    pending_spans: Sequence[Span] = ()
    participant_id: str | None = None


def assemble_flight(
    recordings: Sequence[PlacedRecording],
    speech_streams: Sequence[PlacedSpeech] = (),
    flight_placement: Placement = IDENTITY_PLACEMENT,
) -> Flight:
    """Build a `Flight` whose clock is the one that `flight_placement` maps to the timeline.

    The caller must omit recordings that have no placement: they provide no coverage.
    """
    to_flight = flight_placement.invert()
    recordings = [replace(source, placement=source.placement.compose(to_flight)) for source in recordings]
    speech_streams = [
        replace(stream, placement=stream.placement.compose(to_flight)) for stream in speech_streams
    ]
    audio_coverage = [
        CoverageSpan(stream.placement.map_span(span), stream.participant_id)
        for stream in speech_streams
        for span in stream.transcribed_spans
    ]
    pending_coverage = [
        CoverageSpan(stream.placement.map_span(span), stream.participant_id)
        for stream in speech_streams
        for span in stream.pending_spans
    ]
    utterances = [utterance for stream in speech_streams for utterance in _iter_placed_utterances(stream)]
    log_coverage = []
    for source in recordings:
        if rows := list(_iter_log_utterances(source)):
            audio_spans = get_covered_spans(audio_coverage, source.participant_id, ())
            utterances += [row for row in rows if not audio_spans.contains((row.start_s + row.end_s) / 2)]
            log_coverage.append(CoverageSpan(_compute_log_span(source), source.participant_id))
    spans = [
        source.placement.map_span(source.recording.span) for source in recordings if source.recording.span
    ]
    spans += [coverage.span for coverage in (*audio_coverage, *pending_coverage)]
    clocks = {source.id: source.placement for source in recordings}
    clocks |= {
        utterance.stream_id or "speech": stream.placement
        for stream in speech_streams
        for utterance in stream.utterances
    }
    return Flight(
        span=Span(min(span.start_s for span in spans), max(span.end_s for span in spans)) if spans else None,
        events=tuple(
            sorted(
                (event for source in recordings for event in _list_flight_events(source)),
                key=lambda event: event.t_s,
            )
        ),
        parameters=tuple(parameter for source in recordings for parameter in _iter_flight_parameters(source)),
        utterances=tuple(sorted(utterances, key=lambda utterance: utterance.start_s)),
        audio_coverage=tuple(audio_coverage),
        transcribing=tuple(pending_coverage),
        log_coverage=tuple(log_coverage),
        clocks=clocks,
    )


def _list_flight_events(source: PlacedRecording) -> list[FlightEvent]:
    origin_s, scale = source.placement.origin_s, source.placement.scale
    return [
        FlightEvent(
            origin_s + event.t_s * scale, event.kind, event.name, source.id, event.t_s, source.participant_id
        )
        for event in source.recording.events
    ]


def _iter_flight_parameters(source: PlacedRecording) -> Iterator[FlightParameter]:
    for signal in source.recording.signals:
        if not signal.is_physiology:
            yield FlightParameter(source.placement.map_signal(signal), source.id)


def _iter_placed_utterances(speech: PlacedSpeech) -> Iterator[Utterance]:
    for stream_utterance in speech.utterances:
        utterance = speech.placement.map_utterance(stream_utterance)
        needs_speaker = speech.participant_id and not utterance.speaker
        yield replace(utterance, speaker=speech.participant_id) if needs_speaker else utterance


def _iter_log_utterances(source: PlacedRecording) -> Iterator[Utterance]:
    """Yield an utterance for each non-empty speech row of `source`.

    If all rows are empty, the microphone had no signal, and the log provides no coverage.
    """
    for event in source.recording.events:
        if event.kind == "speech" and (words := event.name.split()[:MAX_LOGGED_WORDS]):
            end_s = source.placement.to_timeline(event.t_s)
            start_s = end_s - min(len(words) * SECONDS_PER_WORD, MAX_LOGGED_UTTERANCE_S)
            yield Utterance(
                start_s,
                end_s,
                " ".join(words),
                speaker=source.participant_id,
                source="log",
                stream_id=source.id,
            )


def _compute_log_span(source: PlacedRecording) -> Span:
    times_s = [event.t_s for event in source.recording.events]
    return source.placement.map_span(Span(min(times_s), max(times_s)))
