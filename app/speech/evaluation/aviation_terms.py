"""The aviation vocabulary, used to report errors separately for aviation terms and other words."""

from app.phraseology.normalisation.terms import LETTERS, TERMS, VALUE_PREFIXES
from app.scenarios import Scenario
from app.speech.evaluation.word_errors import tokenise_for_scoring

_FUNCTION_WORDS = """a am an and are at be below by for from go have i in is it no not of off ok on the this
to too up we with you"""
_RADIO_AND_FLIGHT_DECK_TERMS = """affirm approach captain check checked clearance cleared confirm engaged feet
final gear knots land landing left mayday minimums negative right roger runway stabilized
standby tower wilco"""


def build_aviation_terms(scenario: Scenario | None) -> frozenset[str]:
    """Return the general aviation terms and the words of the calls of `scenario`, except function words."""
    general_terms = [*TERMS.values(), *LETTERS, *VALUE_PREFIXES, _RADIO_AND_FLIGHT_DECK_TERMS]
    phrases = scenario.list_phrases() if scenario else ()
    return frozenset(tokenise_for_scoring(" ".join([*general_terms, *phrases]))) - set(
        _FUNCTION_WORDS.split()
    )
