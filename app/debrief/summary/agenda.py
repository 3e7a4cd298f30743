"""Select the three to five highest-priority agenda items, including one success."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from app.core.span import Span
from app.debrief.flight import Flight
from app.debrief.result import AgendaItem, Call, ContextEpisode, Evidence, ScenarioRun
from app.debrief.summary.moments import Moment, build_moments, rank_moments
from app.debrief.verdicts.evidence import compute_replay_span
from app.debrief.verdicts.rulings import KeyResolver
from app.flight.merge import merge_analyses
from app.flight.result import FlightAnalysis
from app.scenarios.findings import find_finding_type
from app.scenarios.framework import Framework
from app.scenarios.model import Scenario

MIN_AGENDA_ITEMS, MAX_AGENDA_ITEMS = 3, 5
MIN_PRIORITY_WEIGHT = 30
_MINUTE_S = 60.0

_QUESTIONS = {
    "threat": "What did you notice here, and what did you do about it?",
    "escalation": "Once you had spoken up, what did you expect to happen, and what next if it did not?",
    "wrong_value": "Where did that value come from, and how could it have been caught?",
    "call": "What was taking your attention when this call was due?",
    "unclear": "Listening back, what was said here, and what did it mean to each of you?",
    "scan": "Where was your attention in this stretch, and what was the aircraft doing?",
    "other": "What was happening here, and what would you keep or change next time?",
    "for": "What helped this go well, and how will you make it happen again?",
}
_FLIGHT_PHASE_ITEMS = {
    "takeoff": (
        "The take-off",
        "The first take-off roll and the climb away.",
        "What had you planned for this departure, and which threats had you expected?",
    ),
    "descent": (
        "The top of descent",
        "The end of the cruise.",
        "How did you plan the descent, and what had you settled before it began?",
    ),
}


def build_agenda(
    flight: Flight,
    scenario: Scenario,
    evidence: Sequence[Evidence],
    episodes: Sequence[ContextEpisode],
    calls: Sequence[Call],
    runs: Sequence[ScenarioRun],
    analyses: Mapping[str, FlightAnalysis],
    framework: Framework,
) -> tuple[AgendaItem, ...]:
    """Build the agenda, with the items of `flight.agenda_order` first.

    The key of any step pins or drops its whole story. `episodes` never affect evidence ranks.
    """
    task_span = Span(runs[0].span.start_s, runs[-1].span.end_s)
    questions = {f"threat:{rule.id}": rule.question for rule in scenario.threats}
    questions |= {f"call:{rule.id}": rule.question for rule in scenario.calls}
    fallback_items = [
        *_iter_episode_items(episodes),
        *_iter_flight_phase_items(analyses, task_span),
        *_iter_fallback_items(flight, task_span),
    ]
    key_resolver = KeyResolver(
        [*(item.key for item in evidence), *(agenda_item.key for agenda_item in fallback_items)]
    )
    dropped_keys = set(map(key_resolver.resolve_key, flight.agenda_dropped))
    moments = build_moments(evidence, [run.span.start_s for run in runs[1:]])
    moments = [moment for moment in moments if moment.keys.isdisjoint(dropped_keys)]
    ranked_moments = rank_moments(moments, calls, _collect_focus_obs(scenario, framework))
    fallback_items = [agenda_item for agenda_item in fallback_items if agenda_item.key not in dropped_keys]
    selected_items = [_build_agenda_item(moment, questions) for moment in _select_moments(ranked_moments)]
    if not any(agenda_item.bearing == "for" for agenda_item in selected_items):
        selected_items = selected_items[: MAX_AGENDA_ITEMS - 1]
        selected_items += (
            fallback_items[:-1][: max(0, MIN_AGENDA_ITEMS - 1 - len(selected_items))] + fallback_items[-1:]
        )
    else:
        selected_items[-1:-1] = fallback_items[: max(0, MIN_AGENDA_ITEMS - len(selected_items))]
    # A step of a dropped story can be added on its own.
    moments_by_key = {
        item.key: Moment(item, frozenset({item.key})) for item in evidence if item.status != "rejected"
    } | {key: moment for moment in moments for key in moment.keys}
    fallback_items_by_key = {agenda_item.key: agenda_item for agenda_item in fallback_items}
    pinned_keys = [
        key
        for key in dict.fromkeys(map(key_resolver.resolve_key, flight.agenda_order))
        if key not in dropped_keys
    ]
    pinned_items = [
        fallback_items_by_key.get(key) or _build_agenda_item(moments_by_key[key], questions)
        for key in pinned_keys
        if key in fallback_items_by_key or key in moments_by_key
    ]
    return tuple({agenda_item.key: agenda_item for agenda_item in (*pinned_items, *selected_items)}.values())


def _collect_focus_obs(scenario: Scenario, framework: Framework) -> frozenset[str]:
    competencies = (competency for competency in framework.competencies if competency.code in scenario.focus)
    return frozenset(behavior.id for competency in competencies for behavior in competency.behaviors)


def _select_moments(ranked_moments: Sequence[tuple[float, Moment]]) -> list[Moment]:
    """The highest-ranked success is last, so that the debrief ends with it."""
    success = next((moment for _, moment in ranked_moments if moment.lead.bearing == "for"), None)
    other_moments = [(weight, moment) for weight, moment in ranked_moments if moment is not success]
    selected_moments = [
        moment
        for weight, moment in other_moments
        if weight >= MIN_PRIORITY_WEIGHT and moment.lead.bearing != "for"
    ][: MAX_AGENDA_ITEMS - 1]
    for weight, moment in other_moments[: 2 * MAX_AGENDA_ITEMS]:
        capacity = (MAX_AGENDA_ITEMS if weight >= MIN_PRIORITY_WEIGHT else MIN_AGENDA_ITEMS) - 1
        if len(selected_moments) < capacity and moment not in selected_moments:
            selected_moments.append(moment)
    return [*selected_moments, success] if success else selected_moments


def _select_question(item: Evidence, questions: Mapping[str, str | None]) -> str:
    finding_type = find_finding_type(item.key)
    if finding_type and finding_type.question and (item.bearing == "for") == (finding_type.bearing == "for"):
        return finding_type.question
    if item.bearing == "for":
        return _QUESTIONS["for"]
    default_question = _QUESTIONS.get(item.outcome or "") or _QUESTIONS.get(item.kind) or _QUESTIONS["other"]
    return questions.get(item.key.partition("@")[0]) or default_question


def _build_agenda_item(moment: Moment, questions: Mapping[str, str | None]) -> AgendaItem:
    """A story with several faults has its rule's title and question, and names a pilot only if all do."""
    lead, faults, steps = moment.lead, moment.list_faults(), moment.steps or (moment.lead,)
    rule = moment.rule if len(faults) > 1 else None
    has_one_pilot = all(item.participant_id == lead.participant_id for item in faults or steps)
    return AgendaItem(
        lead.key,
        (rule and rule.title) or lead.title,
        lead.sentence,
        rule.question if rule else _select_question(lead, questions),
        lead.bearing,
        steps[0].t_s,
        Span(min(step.replay.start_s for step in steps), max(step.replay.end_s for step in steps)),
        lead.obs,
        lead.participant_id if has_one_pilot else None,
        tuple(step.key for step in moment.steps),
    )


def _iter_episode_items(episodes: Sequence[ContextEpisode]) -> Iterator[AgendaItem]:
    high_episodes = sorted(
        (episode for episode in episodes if episode.level == "high"),
        key=lambda episode: -episode.span.duration_s,
    )
    for episode in high_episodes[: MIN_AGENDA_ITEMS - 1]:
        question = "What was going on for you here, and what helped?"
        span = compute_replay_span(
            episode.span.start_s, min(episode.span.end_s, episode.span.start_s + _MINUTE_S)
        )
        title = f"High {episode.kind}"
        yield AgendaItem(
            episode.key,
            title,
            episode.sentence,
            question,
            "neutral",
            episode.span.start_s,
            span,
            episode.obs,
            episode.participant_id,
        )


def _iter_flight_phase_items(analyses: Mapping[str, FlightAnalysis], task_span: Span) -> Iterator[AgendaItem]:
    """Yield the first take-off and the first descent, for a session with too little evidence."""
    phases = [phase for phase in merge_analyses(analyses).phases if task_span.contains(phase.span.start_s)]
    for name, (title, sentence, question) in _FLIGHT_PHASE_ITEMS.items():
        if phase := next((phase for phase in phases if phase.name == name), None):
            yield _build_minute_item(name, title, sentence, question, phase.span.start_s, task_span)


def _iter_fallback_items(flight: Flight, task_span: Span) -> Iterator[AgendaItem]:
    """Yield generic items for a session with too little evidence.

    No success is fabricated: the last item asks the crew to name one.
    """
    if task_span.duration_s == 0:
        return
    word_counts: Counter[int] = Counter()
    for utterance in flight.utterances:
        if task_span.contains(utterance.start_s):
            word_counts[int((utterance.start_s - task_span.start_s) // _MINUTE_S)] += len(
                utterance.text.split()
            )
    if word_counts:
        minute, word_count = word_counts.most_common(1)[0]
        sentence = f"The minute with the most talk: {word_count} words."
        question = "What were you working through here, and how did you share it out?"
        yield _build_minute_item(
            "busiest",
            "The busiest minute",
            sentence,
            question,
            task_span.start_s + minute * _MINUTE_S,
            task_span,
        )
    question = "What was the plan, and which threats had you expected?"
    yield _build_minute_item(
        "opening", "Setting out", "The first minute of the session.", question, task_span.start_s, task_span
    )
    if not word_counts:
        question = "How did the session compare with your plan by this point?"
        middle_s = task_span.start_s + task_span.duration_s / 2
        yield _build_minute_item(
            "middle", "Halfway", "The middle of the session.", question, middle_s, task_span
        )
    sentence = "The recordings single out no success, so ask the crew for theirs."
    question = "Which part of this session went best, and what made it so?"
    yield _build_minute_item(
        "closing",
        "What went well",
        sentence,
        question,
        max(task_span.start_s, task_span.end_s - _MINUTE_S),
        task_span,
    )


def _build_minute_item(
    name: str, title: str, sentence: str, question: str, t_s: float, task_span: Span
) -> AgendaItem:
    span = Span(t_s, min(task_span.end_s, t_s + _MINUTE_S))
    return AgendaItem(f"moment:{name}", title, sentence, question, "neutral", t_s, span)
