"""Parse a flight's speech once, into what the radio and aircraft checks read."""

from dataclasses import dataclass

from app.conversation.aircraft_callouts import Callout, find_callouts, list_flight_deck_phrases
from app.conversation.context import Dialogue
from app.conversation.radio.readbacks import ReadbackExchange, iter_readback_exchanges
from app.conversation.radio.tokens import Phrase
from app.conversation.radio.transmissions import Transmission


@dataclass(frozen=True)
class OperationalSpeech:
    """Each list is in time order."""

    transmissions: list[Transmission]
    exchanges: list[ReadbackExchange]
    flight_deck_phrases: list[Phrase]
    callouts: list[Callout]


def parse_operational_speech(dialogue: Dialogue) -> OperationalSpeech:
    sentences, transmissions = dialogue.radio_phrases, dialogue.transmissions
    phrases = sorted(list_flight_deck_phrases(sentences, transmissions), key=lambda phrase: phrase.start_s)
    return OperationalSpeech(
        transmissions, list(iter_readback_exchanges(transmissions)), phrases, find_callouts(phrases, dialogue)
    )
