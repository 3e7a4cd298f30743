"""Group evidence by competency and OB, with a reason for each OB that has no evidence."""

from collections import defaultdict
from collections.abc import Sequence

from app.debrief.flight import Flight
from app.debrief.result import BehaviorEvidence, CompetencyEvidence, ContextEpisode, Evidence
from app.scenarios.findings import load_finding_types
from app.scenarios.framework import Framework
from app.scenarios.model import Scenario


def group_by_competency(
    framework: Framework,
    evidence: Sequence[Evidence],
    episodes: Sequence[ContextEpisode],
    reasons: dict[str, str],
) -> tuple[CompetencyEvidence, ...]:
    evidence_keys: dict[str, list[str]] = defaultdict(list)
    episode_keys: dict[str, list[str]] = defaultdict(list)
    evidenced_obs = set()
    for item in evidence:
        for ob in item.obs if item.status != "rejected" else ():
            evidence_keys[ob].append(item.key)
            if item.outcome not in ("not_recorded", "pending"):
                evidenced_obs.add(ob)
    for episode in episodes:
        for ob in episode.obs:
            episode_keys[ob].append(episode.key)

    def build_behavior(ob: str, label: str) -> BehaviorEvidence:
        reason = reasons.get(
            ob, "Nothing that this scenario records bears on it: only a person can observe it."
        )
        return BehaviorEvidence(
            ob,
            label,
            tuple(evidence_keys[ob]),
            tuple(episode_keys[ob]),
            None if ob in evidenced_obs else reason,
        )

    return tuple(
        CompetencyEvidence(
            competency.code,
            competency.name,
            tuple(build_behavior(ob.id, ob.label) for ob in competency.behaviors),
        )
        for competency in framework.competencies
    )


def build_no_evidence_reasons(scenario: Scenario, flight: Flight, *, has_gaze: bool) -> dict[str, str]:
    """Map each OB of `scenario` or of a speech finding to the reason to show if it has no evidence."""
    if flight.transcribing:
        speech_reason = "It needs speech, which is still being transcribed."
    elif flight.audio_coverage or flight.log_coverage:
        speech_reason = "No call or threat that bears on it gave evidence in what was recorded."
    else:
        speech_reason = "It needs speech, and none was recorded."
    gaze_reason = (
        "The gaze gave no evidence of it." if has_gaze else "It needs eye tracking, and none was recorded."
    )
    speech_types = (
        item for item in load_finding_types().values() if item.kind in ("procedure", "conversation")
    )
    reasons = dict.fromkeys((ob for item in speech_types for ob in item.obs), speech_reason)
    reasons |= dict.fromkeys(
        scenario.workload_obs, "Physiology is only context for it: a person must observe it."
    )
    reasons |= dict.fromkeys(scenario.gaze.obs, gaze_reason)
    for threat in scenario.threats:
        reasons |= dict.fromkeys(threat.look_obs, gaze_reason)
    for threat in scenario.threats:
        reasons |= dict.fromkeys(
            [*threat.obs, *(ob for step in threat.escalation for ob in step.obs)], speech_reason
        )
    for call in scenario.calls:
        reasons |= dict.fromkeys(call.obs, speech_reason)
    return reasons
