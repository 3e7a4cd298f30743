"""Apply users' rulings to the computed verdicts and evidence."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar, get_args

from app.debrief.flight import Ruling
from app.debrief.result import (
    OUTCOME_LABELS,
    Call,
    CallOutcome,
    Debrief,
    Evidence,
    EvidenceStatus,
    Threat,
    ThreatOutcome,
)
from app.debrief.verdicts.evidence import OUTCOME_POLARITIES

VerdictT = TypeVar("VerdictT", Threat, Call)

KEY_TIME_TOLERANCE_S = 2.0
UNKNOWN_VERDICT = "unknown"  # of a ruling that release 0.1.0 stored, and whose item was absent at the upgrade
_VERDICT_LABELS = OUTCOME_LABELS | {
    "for": "Went well",
    "against": "To work on",
    "doubt": "To discuss",
    "neutral": "Noted",
}
_STATUSES: dict[str, EvidenceStatus] = {
    "accept": "accepted",
    "reject": "rejected",
    "reclassify": "reclassified",
    "decide": "decided",
}


def list_selectable_outcomes(key: str) -> tuple[str, ...]:
    """Return the outcomes that a `decide` ruling can set on the item with `key`."""
    outcomes = {
        "threat": get_args(ThreatOutcome),
        "call": get_args(CallOutcome),
        "escalation": ("made", "missed", "unclear"),
    }
    return tuple(outcome for outcome in outcomes.get(key.partition(":")[0], ()) if outcome != "pending")


class KeyResolver:
    """Resolve a stored key to a current key. A new transcript can shift the time of a spoken trigger."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = set(keys)
        self._keys_by_bucket: dict[tuple[str, int], list[tuple[float, str]]] = defaultdict(list)
        for key in self._keys:
            if parts := _parse_key_time(key):
                self._keys_by_bucket[parts[0], int(parts[1] // KEY_TIME_TOLERANCE_S)].append((parts[1], key))

    def resolve_key(self, stored_key: str) -> str:
        if stored_key in self._keys or not (parts := _parse_key_time(stored_key)):
            return stored_key
        stem, t_s = parts
        bucket = int(t_s // KEY_TIME_TOLERANCE_S)
        candidates = [
            candidate
            for near_bucket in (bucket - 1, bucket, bucket + 1)
            for candidate in self._keys_by_bucket.get((stem, near_bucket), ())
        ]
        distance_s, key = min(
            ((abs(other_s - t_s), key) for other_s, key in candidates), default=(0.0, stored_key)
        )
        return key if distance_s <= KEY_TIME_TOLERANCE_S else stored_key


class RulingIndex:
    """Rulings by current key. `computed_verdicts` maps each key to its verdict before any ruling."""

    def __init__(self, rulings: Sequence[Ruling], computed_verdicts: Mapping[str, str]) -> None:
        key_resolver = KeyResolver(computed_verdicts)
        self._computed_verdicts = computed_verdicts
        self._rulings_by_key: dict[str, list[Ruling]] = defaultdict(list)
        for ruling in rulings:
            self._rulings_by_key[key_resolver.resolve_key(ruling.key)].append(ruling)

    def apply_to_verdict(self, verdict: VerdictT) -> VerdictT:
        ruling = self._find_decision(verdict.key)
        if ruling is None:
            return verdict
        return replace(
            verdict,
            outcome=ruling.outcome,  # type: ignore[arg-type]
            sentence=_format_decision(ruling, verdict.outcome, verdict.sentence),
            decided_by=ruling.author or "a person",
        )

    def apply_to_evidence(self, evidence: Evidence) -> Evidence:
        if evidence.kind == "escalation" and (decision := self._find_decision(evidence.key)):
            sentence = _format_decision(decision, evidence.outcome or "", evidence.sentence)
            evidence = replace(evidence, outcome=decision.outcome, sentence=sentence)
        for ruling in self._rulings_by_key.get(evidence.key, ()):
            # An outdated ruling keeps only what does not depend on the verdict: an outcome, OBs or a pilot.
            is_outdated = self._is_outdated(ruling, evidence.key)
            evidence = replace(
                evidence,
                status="needs_review" if is_outdated else _STATUSES[ruling.action],
                ruled_by=ruling.author,
                ruling_note=describe_ruling(ruling) if is_outdated else ruling.note,
                found_verdict=self._computed_verdicts[evidence.key],
            )
            if ruling.action == "decide":
                evidence = replace(
                    evidence, bearing=OUTCOME_POLARITIES.get(evidence.outcome or "", evidence.bearing)
                )
            elif ruling.action == "reclassify":
                evidence = replace(
                    evidence,
                    obs=evidence.obs if ruling.obs is None else ruling.obs,
                    bearing=evidence.bearing if is_outdated else ruling.bearing or evidence.bearing,
                    participant_id=ruling.participant_id or evidence.participant_id,
                )
        return _update_display_flags(evidence)

    def _is_outdated(self, ruling: Ruling, key: str) -> bool:
        """Return whether the verdict for `key` changed after `ruling`, except to match a user's decision."""
        verdict, decision = self._computed_verdicts[key], self._find_decision(key)
        return ruling.found_verdict not in (None, verdict) and not (decision and decision.outcome == verdict)

    def _find_decision(self, key: str) -> Ruling | None:
        rulings = reversed(self._rulings_by_key.get(key, ()))
        return next(
            (
                ruling
                for ruling in rulings
                if ruling.action == "decide" and ruling.outcome in list_selectable_outcomes(key)
            ),
            None,
        )


def _update_display_flags(evidence: Evidence) -> Evidence:
    """Any current ruling settles an interpretation. Only an undisputed success remains routine."""
    is_routine = (
        evidence.is_routine and evidence.bearing == "for" and evidence.status in ("found", "accepted")
    )
    needs_confirmation = evidence.needs_confirmation and evidence.status in ("found", "needs_review")
    if (is_routine, needs_confirmation) == (evidence.is_routine, evidence.needs_confirmation):
        return evidence
    return replace(evidence, is_routine=is_routine, needs_confirmation=needs_confirmation)


def index_computed_verdicts(
    verdicts: Iterable[Threat | Call], evidence: Iterable[Evidence]
) -> dict[str, str]:
    """Map the key of each item to its computed outcome or, if it has none, to its polarity."""
    outcomes: dict[str, str] = {verdict.key: verdict.outcome for verdict in verdicts}
    return outcomes | {item.key: item.found_verdict or item.outcome or item.bearing for item in evidence}


def collect_computed_verdicts(debrief: Debrief) -> dict[str, str]:
    return index_computed_verdicts((*debrief.threats, *debrief.calls), debrief.evidence)


def find_detached_keys(rulings: Iterable[Ruling], debrief: Debrief) -> list[str]:
    """Return the keys of `rulings` that apply to nothing in `debrief`.

    A ruling on a marker or an observation is excluded, because it is detached and deleted with that.
    """
    ruled_keys = dict.fromkeys(
        ruling.key for ruling in rulings if not ruling.key.startswith(("marker:", "observation:"))
    )
    if not ruled_keys:
        return []
    current_keys = {item.key for item in debrief.evidence}
    current_keys |= {threat.key for threat in debrief.threats if threat.decided_by}
    key_resolver = KeyResolver(current_keys)
    return [key for key in ruled_keys if key_resolver.resolve_key(key) not in current_keys]


def describe_ruling(ruling: Ruling) -> str:
    """Describe `ruling`, for example `Accepted by Ada when the verdict was “Called”: good call`."""
    action = _STATUSES[ruling.action].capitalize()
    if ruling.action == "decide" and ruling.outcome in OUTCOME_LABELS:
        action = f"Judged {OUTCOME_LABELS[ruling.outcome].lower()}"
    label = _VERDICT_LABELS.get(ruling.found_verdict or UNKNOWN_VERDICT)
    verdict = f"when the verdict was “{label}”" if label else "on an earlier verdict"
    return ": ".join(filter(None, [f"{action} by {ruling.author or 'a person'} {verdict}", ruling.note]))


def _format_decision(ruling: Ruling, original_outcome: str, sentence: str) -> str:
    outcome_label = OUTCOME_LABELS[ruling.outcome or ""].lower()
    author = ruling.author or "a person"
    return (
        f"Judged {outcome_label} by {author} (found {OUTCOME_LABELS[original_outcome].lower()}): {sentence}"
    )


def _parse_key_time(key: str) -> tuple[str, float] | None:
    stem, _, time_text = key.rpartition("/")
    integer_part, _, fractional_part = time_text.removeprefix("-").partition(".")
    return (
        (stem, float(time_text))
        if stem and len(time_text) < 20 and integer_part.isdecimal() and fractional_part.isdecimal()
        else None
    )
