"""Generate advice from load and simulator events by a scenario's rules, with hysteresis."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace

from app.core.event import Event
from app.physio.result import LoadLevel
from app.scenarios.adaptation import Adaptation, AdviceRule

EVENT_ADVICE_DURATION_S = 10
MAX_EVENT_AGE_S = 30  # older events are ignored
LOAD_TIMEOUT_S = 15  # the load becomes unknown after this time without a reading
READING_TIME_UPDATE_INTERVAL_S = 5
INSTRUCTOR_RULE_ID = "instructor"


@dataclass(frozen=True)
class Advice:
    """One advised action.

    `rule` is "instructor" for an override. `end_utc_s` is None while its cause holds.
    """

    action: str
    rule: str
    reason: str
    start_utc_s: float
    end_utc_s: float | None = None


@dataclass
class AdaptationState:
    """The state that persists between steps. It changes rarely, which limits database writes."""

    load: LoadLevel | None = None
    load_since_s: float = 0.0
    latest: LoadLevel | None = None
    latest_since_s: float = 0.0
    differs_since_s: float | None = None
    noted_s: float = 0.0
    seen: list[tuple[float, str]] = field(default_factory=list)
    # events that triggered advice in the current task step
    guided: list[str] = field(default_factory=list)
    times_fired: dict[str, int] = field(default_factory=dict)
    ended_s: dict[str, float] = field(default_factory=dict)
    active: list[Advice] = field(default_factory=list)
    override: list[str] | None = None  # the instructor's actions, which replace all rules


@dataclass(frozen=True)
class AdaptationResult:
    state: AdaptationState
    ended_advice: list[Advice]


def advance_adaptation(
    adaptation: Adaptation,
    previous_state: AdaptationState,
    now_s: float,
    load: LoadLevel | None,
    events: Sequence[Event],
) -> AdaptationResult:
    """Advance `previous_state` to `now_s`. `load` is a new reading or None. Repeated `events` count once."""
    state = deepcopy(previous_state)
    _update_load(adaptation, state, now_s, load)
    ended_advice = _expire_advice(adaptation, state, now_s)
    for event in _consume_new_events(adaptation, state, now_s, events):
        if event.name.startswith("STEP_"):
            state.guided = []
        if state.override is None:
            _handle_event(adaptation, state, now_s, event)
    if state.override is None:
        for rule in adaptation.rules:
            if not rule.event and _is_load_condition_met(rule, state, now_s):
                _fire_rule(rule, state, now_s)
    else:
        active_actions = [advice.action for advice in state.active]
        new_actions = (action for action in state.override if action not in active_actions)
        state.active += [
            Advice(action, INSTRUCTOR_RULE_ID, "The instructor's choice", now_s) for action in new_actions
        ]
    return AdaptationResult(state, ended_advice)


def _update_load(
    adaptation: Adaptation, state: AdaptationState, now_s: float, load: LoadLevel | None
) -> None:
    if now_s - state.noted_s > LOAD_TIMEOUT_S:
        state.load = state.latest = state.differs_since_s = None
    if load is None:
        return
    if now_s - state.noted_s >= READING_TIME_UPDATE_INTERVAL_S:
        state.noted_s = now_s
    if load != state.latest:
        state.latest, state.latest_since_s = load, now_s
    if load == state.load:
        state.differs_since_s = None
        return
    state.differs_since_s = state.differs_since_s or now_s
    if state.load is not None and now_s - state.load_since_s < adaptation.hold_s:
        return
    if now_s - state.latest_since_s >= adaptation.settle_s:
        state.load, state.load_since_s, state.differs_since_s = load, now_s, None
    elif now_s - state.differs_since_s >= 2 * adaptation.settle_s:
        # the load alternates between the other two levels, so the old one is invalid
        state.load = None


def _expire_advice(adaptation: Adaptation, state: AdaptationState, now_s: float) -> list[Advice]:
    rules_by_id = {rule.id: rule for rule in adaptation.rules}

    def is_active(advice: Advice) -> bool:
        if advice.rule == INSTRUCTOR_RULE_ID or state.override is not None:
            return advice.rule == INSTRUCTOR_RULE_ID and advice.action in (state.override or ())
        rule = rules_by_id.get(advice.rule)
        is_unexpired = advice.end_utc_s is None or now_s < advice.end_utc_s
        return rule is not None and is_unexpired and bool(rule.event or rule.load == state.load)

    ended_advice = [
        replace(advice, end_utc_s=_compute_end_s(advice, state, now_s))
        for advice in state.active
        if not is_active(advice)
    ]
    state.active = [advice for advice in state.active if is_active(advice)]
    state.ended_s |= {advice.rule: advice.end_utc_s or now_s for advice in ended_advice}
    return ended_advice


def _compute_end_s(advice: Advice, state: AdaptationState, now_s: float) -> float:
    """Return the end time of `advice` as of `now_s`, which can be long after the last sensor reading."""
    if advice.end_utc_s is not None:
        return min(advice.end_utc_s, now_s)
    return (
        now_s
        if advice.rule == INSTRUCTOR_RULE_ID
        else max(advice.start_utc_s, min(now_s, state.noted_s + LOAD_TIMEOUT_S))
    )


def list_active_advice_at(state: AdaptationState, now_s: float) -> list[Advice]:
    """Return the active advice of `state`, each with `end_utc_s` set to its end time as of `now_s`."""
    return [replace(advice, end_utc_s=_compute_end_s(advice, state, now_s)) for advice in state.active]


def _consume_new_events(
    adaptation: Adaptation, state: AdaptationState, now_s: float, events: Sequence[Event]
) -> list[Event]:
    trigger_names = {name.upper() for rule in adaptation.rules for name in rule.event}
    state.seen = [(t_s, name) for t_s, name in state.seen if t_s > now_s - MAX_EVENT_AGE_S]
    seen_events = set(state.seen)
    recent_events = {
        (event.t_s, event.name.upper()) for event in events if event.t_s > now_s - MAX_EVENT_AGE_S
    }
    new_events = sorted(
        (t_s, name)
        for t_s, name in recent_events - seen_events
        if name in trigger_names or name.startswith("STEP_")
    )
    state.seen += new_events
    return [Event(t_s, "code", name) for t_s, name in new_events]


def _is_load_condition_met(rule: AdviceRule, state: AdaptationState, now_s: float) -> bool:
    return rule.load is None or (rule.load == state.load and now_s - state.load_since_s >= rule.after_s)


def _handle_event(adaptation: Adaptation, state: AdaptationState, now_s: float, event: Event) -> None:
    is_repeated = event.name in state.guided
    for rule in adaptation.rules:
        is_trigger = event.name in (name.upper() for name in rule.event)
        if (
            is_trigger
            and _is_load_condition_met(rule, state, now_s)
            and (is_repeated or not rule.despite_guidance)
        ):
            _fire_rule(rule, state, now_s)
            state.guided += [] if is_repeated else [event.name]
            return


def _fire_rule(rule: AdviceRule, state: AdaptationState, now_s: float) -> None:
    is_in_cooldown = rule.id in state.ended_s and now_s - state.ended_s[rule.id] < rule.rest_s
    if is_in_cooldown or any(advice.rule == rule.id for advice in state.active):
        return
    fire_count = state.times_fired.get(rule.id, 0)
    state.times_fired[rule.id] = fire_count + 1
    duration_s = rule.lasts_s or (EVENT_ADVICE_DURATION_S if rule.event else None)
    action = rule.advise[fire_count % len(rule.advise)]
    state.active.append(Advice(action, rule.id, rule.title, now_s, duration_s and now_s + duration_s))
