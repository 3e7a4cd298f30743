"""One pilot's findings from a debrief, as shown beside a grade and copied into a signed record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from app.charts.model import Timeline, Tone
from app.charts.styles import get_evidence_style
from app.charts.timeline import build_timeline
from app.core.span import Span
from app.debrief.flight import Flight, Polarity
from app.debrief.result import BASIS_LABELS, Call, CompetencyEvidence, Debrief, Evidence, Threat

CREW_FINDING_NOTE = (
    "A finding that counts for the crew is not tied to one pilot, so it may not be this pilot's doing."
)
UNCONFIRMED_FINDING_NOTE = (
    "An unconfirmed finding is Crosscheck's reading of free speech, which no instructor has checked."
)


@dataclass(frozen=True)
class PilotFinding:
    """One evidence item of a pilot.

    `t_s` and `replay` are on the flight clock; `at_s` is relative to the start of the scenario.
    """

    key: str
    kind: str
    title: str
    sentence: str
    bearing: Polarity
    outcome: str | None
    label: str
    tone: Tone
    sign: str
    obs: tuple[str, ...]
    at_s: float
    t_s: float
    replay: Span
    rests_on: str
    of_crew: bool  # not attributed to either pilot
    ruling: str  # "Accepted by ...", or empty
    is_routine: bool = False
    needs_confirmation: bool = False


@dataclass(frozen=True)
class PilotFindings:
    """The evidence of the pilot and of the crew, excluding rejected items and those of the crewmate alone."""

    items: tuple[PilotFinding, ...]
    competencies: tuple[CompetencyEvidence, ...]
    notes: tuple[str, ...]
    incomplete: bool  # audio is still being recorded or transcribed

    def list_for_competency(self, competency: CompetencyEvidence) -> list[PilotFinding]:
        keys = {key for behavior in competency.behaviors for key in behavior.evidence}
        return [item for item in self.items if item.key in keys]


def build_findings(flight: Flight, debrief: Debrief, participant_id: str) -> PilotFindings:
    pilot_evidence = [
        item for item in _iter_pilot_evidence(debrief, participant_id) if item.status != "rejected"
    ]
    retained_keys = {item.key for item in pilot_evidence}
    retained_keys |= {episode.key for episode in debrief.context if episode.participant_id == participant_id}
    return PilotFindings(
        items=tuple(_build_finding(item, debrief.start_s) for item in pilot_evidence),
        competencies=tuple(
            _filter_competency(competency, retained_keys) for competency in debrief.competencies
        ),
        notes=(
            *debrief.notes,
            *([CREW_FINDING_NOTE] if any(item.participant_id is None for item in pilot_evidence) else []),
            *([UNCONFIRMED_FINDING_NOTE] if any(item.needs_confirmation for item in pilot_evidence) else []),
        ),
        incomplete=flight.growing or bool(flight.transcribing),
    )


def _iter_pilot_evidence(debrief: Debrief, participant_id: str) -> Iterator[Evidence]:
    """Yield the evidence that counts for `participant_id`.

    Whom a threat or a call counts for must not depend on its outcome. One that would have been the crew's
    if missed is therefore the crew's when the other pilot called it.
    """
    all_verdicts: tuple[Threat | Call, ...] = (*debrief.threats, *debrief.calls)
    verdicts = {verdict.key: verdict for verdict in all_verdicts}
    for item in debrief.evidence:
        verdict = verdicts.get(item.key)
        if verdict is None or item.participant_id != verdict.participant_id:  # or a ruling reassigned it
            if item.participant_id in (None, participant_id):
                yield item
        elif item.participant_id == participant_id:
            yield item
        elif verdict.answerable_id in (None, participant_id):
            speaker_note = " The speaker was the other pilot." if item.participant_id else ""
            yield replace(item, participant_id=None, sentence=item.sentence + speaker_note)


def _build_finding(item: Evidence, start_s: float) -> PilotFinding:
    style = get_evidence_style(item)
    ruling = "" if item.status == "found" else f"{item.status.capitalize()} by {item.ruled_by or 'a person'}"
    if item.status == "needs_review":
        ruling = "Needs another look"
    return PilotFinding(
        key=item.key,
        kind=item.kind,
        title=item.title,
        sentence=item.sentence,
        bearing=item.bearing,
        outcome=item.outcome,
        label=style.label,
        tone=style.tone,
        sign=style.sign,
        obs=item.obs,
        at_s=round(item.t_s - start_s, 2),
        t_s=item.t_s,
        replay=item.replay,
        rests_on=BASIS_LABELS[item.basis],
        of_crew=item.participant_id is None,
        ruling=": ".join(filter(None, [ruling, item.ruling_note])),
        is_routine=item.is_routine,
        needs_confirmation=item.needs_confirmation,
    )


def _filter_competency(competency: CompetencyEvidence, retained_keys: set[str]) -> CompetencyEvidence:
    def filter_keys(keys: Sequence[str]) -> tuple[str, ...]:
        return tuple(key for key in keys if key in retained_keys)

    behaviors = []
    for behavior in competency.behaviors:
        evidence = filter_keys(behavior.evidence)
        reason = behavior.cannot_show or (None if evidence else "Its evidence concerns the other pilot.")
        behaviors.append(
            replace(behavior, evidence=evidence, context=filter_keys(behavior.context), cannot_show=reason)
        )
    return replace(competency, behaviors=tuple(behaviors))


def build_pilot_timeline(flight: Flight, debrief: Debrief, participant_id: str) -> Timeline:
    """Build the lanes for the findings of `participant_id`, and for their physiology if `flight` has it."""
    included_ids = (None, participant_id)
    excluded_keys = {item.key for item in debrief.evidence}
    excluded_keys -= {item.key for item in _iter_pilot_evidence(debrief, participant_id)}
    filtered_flight = replace(
        flight,
        utterances=(),
        parameters=(),
        events=tuple(event for event in flight.events if event.kind == "waypoint"),
        markers=tuple(marker for marker in flight.markers if marker.participant_id in included_ids),
        observations=tuple(
            observation for observation in flight.observations if observation.participant_id in included_ids
        ),
        physiology={
            owner_id: physiology
            for owner_id, physiology in flight.physiology.items()
            if owner_id == participant_id
        },
    )
    filtered_debrief = replace(
        debrief,
        threats=tuple(threat for threat in debrief.threats if threat.key not in excluded_keys),
        calls=tuple(call for call in debrief.calls if call.key not in excluded_keys),
        evidence=tuple(item for item in debrief.evidence if item.key not in excluded_keys),
        gaze=(),
    )
    return build_timeline(filtered_flight, filtered_debrief)
