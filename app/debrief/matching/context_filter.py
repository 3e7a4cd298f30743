"""Decide whether a phrase counts as a scenario's call in the context in which it was spoken."""

from app.conversation.context import Dialogue, is_standard_call
from app.core.utterance import Utterance
from app.debrief.matching.patterns import format_call_label, format_non_standard_label
from app.phraseology.matching.tokens import has_digit
from app.scenarios.model import CallRule, Scenario


class ContextFilter:
    def __init__(self, dialogue: Dialogue, scenario: Scenario) -> None:
        self._dialogue = dialogue
        self._rules_by_label: dict[str, CallRule] = {
            label: rule
            for rule in scenario.calls
            for label in (format_call_label(rule), format_non_standard_label(rule))
        }
        self._session_cue_ids = {
            trigger.call
            for trigger in (
                *scenario.start,
                *scenario.end,
                *scenario.freeze,
                *scenario.resume,
                *scenario.reposition,
            )
        }

    def is_call(self, label: str, text: str, utterance: Utterance, t_s: float) -> bool:
        """Return whether `text`, spoken at `t_s` in `utterance`, counts for the rule with `label`.

        Outside crew speech a standard call is only mentioned. Any other wording, such as "NITS briefing", may
        be what the rule expects there. Coaching counts only as a cue.
        """
        context = self._dialogue.get_context(utterance, t_s)
        rule = self._rules_by_label.get(label)
        if context == "crew" or (rule and rule.id in self._session_cue_ids and context == "coaching"):
            return True
        if context == "coaching":
            return rule is not None and not rule.trigger and not is_standard_call(text)
        if not label or not is_standard_call(text):
            return True
        if context == "radio":
            return rule is None or rule.kind in ("radio", "readback") or rule.role == "any" or has_digit(text)
        return rule is not None and rule.kind == "briefing"
