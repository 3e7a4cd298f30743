"""Judge a scenario's calls, and require each one only where its conditions hold."""

from collections.abc import Sequence

from app.conversation.exchanges.commands import detect_multi_crew
from app.core.span import Span
from app.debrief.result import Call
from app.debrief.timing.runs import RunSegment
from app.debrief.verdicts.context import JudgeContext
from app.debrief.verdicts.expected_calls import judge_calls
from app.scenarios.model import CallRule, Scenario, Trigger

CONDITION_WINDOW_S = 45.0  # `required_if` and `unless` apply this long before and after the trigger
FALLBACK_WINDOW_S = 300.0


def judge_scenario_calls(
    scenario: Scenario, segments: Sequence[RunSegment], context: JudgeContext
) -> list[Call]:
    """Conditions are evaluated after all calls are judged, because they may refer to a later call."""
    is_single_pilot = scenario.multi_crew and _is_single_pilot(context)
    rules = [_adapt_rule(rule, context, is_single_pilot) for rule in scenario.calls if rule.trigger]
    verdicts = [(rule, call) for rule in rules for call in judge_calls(rule, segments, context)]
    return [
        call
        for rule, call in verdicts
        if rule.judged and (call.outcome == "made" or _is_required(rule, call, context))
    ]


def _is_single_pilot(context: JudgeContext) -> bool:
    """A lone trainee who is pilot monitoring flies with an instructor, and is not a single pilot."""
    if members := context.crew.members:
        return len(members) == 1 and members[0].role == "flying"
    return not detect_multi_crew(context.dialogue.sentences)


def _adapt_rule(rule: CallRule, context: JudgeContext, is_single_pilot: bool) -> CallRule:
    if is_single_pilot:
        rule = rule.model_copy(update={"role": "any", "optional": True})
    if rule.fallback_trigger and not any(map(context.triggers.can_fire, rule.trigger)):
        timing = {"early_s": 0.0, "within_s": FALLBACK_WINDOW_S, "late_s": 0.0, "phases": ()}
        rule = rule.model_copy(update={"trigger": rule.fallback_trigger, "optional": True, **timing})
    return rule


def _is_required(rule: CallRule, call: Call, context: JudgeContext) -> bool:
    window = Span(call.trigger_s - CONDITION_WINDOW_S, call.trigger_s + CONDITION_WINDOW_S)

    def has_fired(triggers: Sequence[Trigger]) -> bool:
        firings = context.triggers.list_firings(triggers, window, context.freezes)
        return any(not firing.is_uncertain for firing in firings)

    is_waived = context.triggers.list_firings(rule.unless, window, context.freezes)
    return (not rule.required_if or has_fired(rule.required_if)) and not is_waived
