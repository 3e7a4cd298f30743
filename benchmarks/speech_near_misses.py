"""Model-written lines that resemble a call of the Busan scenario but must not match it."""

from dataclasses import dataclass

from tests.support.synthetic.clips import Clip
from tests.support.synthetic.voices import synthesise_speech


@dataclass(frozen=True)
class NearMiss:
    kind: str
    text: str
    call: str  # in written form; the recogniser must omit it or mark it doubtful


def _parse_near_misses(text: str) -> tuple[NearMiss, ...]:
    return tuple(NearMiss(*line.split(" | ")) for line in text.strip().splitlines())


# The verification margins were tuned on these lines and voices.
TUNING_VOICES = ("john", "ljspeech")
TUNING_LINES = _parse_near_misses("""
side | Obtained runway one eight left. | 18R
side | Joining downwind runway one eight left. | 18R
side | Roger, direct to Ay Bee one eight left. | AB18R
side | Cleared to land runway one eight center. | 18R
number | Obtained runway one nine right. | 18R
number | Obtained runway two eight right. | 18R
number | Flaps twenty. | flaps 30
number | Flaps forty. | flaps 30
number | Flaps at thirteen. | flaps at 30
number | Flaps at fifteen. | flaps at 30
number | Roger, activate route three. | route 2
number | Route one activated. | route 2
number | Five thousand check. | 6000
number | Sixteen thousand feet check. | 6000
number | VS eight hundred check. | 700
number | VS seventeen hundred check. | 700
number | Singapore six one five, runway in sight. | 616
number | Three whites. | 4 whites
number | Two thousand to go. | 1000
number | Sixteen knots. | 60 knots
negation | LNAV engaged. | not engaged
negation | LNAV now engaged. | not engaged
negation | LNAV not available. | LNAV available
negation | LNAV unavailable. | LNAV available
negation | Route two not activated. | 2 activated
negation | Route two deactivated. | 2 activated
negation | We are not high. | are high
negation | Landing checklist incomplete. | checklist complete
negation | Runway not in sight. | runway in sight
negation | Roger, I am not ready. | am ready
half | Landing checklist. | checklist complete
half | Route two. | 2 activated
half | Captain, runway. | wrong runway
half | LNAV. | LNAV available
half | Obtained runway one eight. | 18R
half | Execute. | execute confirm
half | Captain, go. | go around
half | Flaps. | flaps 30
other | Captain, long runway. | wrong runway
other | Right runway. | wrong runway
other | Four reds. | 4 whites
other | Four lights. | 4 whites
other | We are low. | are high
other | We are fine. | are high
other | VNAV available. | LNAV available
other | Slow down. | go around
other | Let me look around. | go around
other | Speedbrakes down. | speedbrakes up
other | You have control. | I have control
other | Autobrake armed. | disarmed
other | Is the galley available? | LNAV available
other | It was a long one way trip. | wrong runway
""")

TEST_VOICES = ("norman", "kristin", "cori", "john", "ljspeech")
TEST_LINES = _parse_near_misses("""
side | Busan Tower, Singapore six one six, runway in sight, joining downwind runway one eight left. | 18R
side | Runway one eight left. | 18R
side | Obtained one eight left, landing checklist complete. | 18R
side | Direct Ay Bee one eight left. | AB18R
side | Cleared to join downwind runway eighteen left. | 18R
side | Obtained runway one eight center. | 18R
number | Joining downwind runway three six right. | 18R
number | Cleared to land runway one six right. | 18R
number | Obtained runway zero eight right. | 18R
number | Direct to Ay Bee one five right. | AB18R
number | Flaps twenty five. | flaps 30
number | Flaps thirteen. | flaps 30
number | Flaps at forty. | flaps at 30
number | Flaps at thirty five. | flaps at 30
number | Twenty, green light. | 30 green
number | Route three activated. | route 2
number | Roger, activate route one. | route 2
number | Seven thousand feet check. | 6000
number | Six hundred check. | 6000
number | VS six hundred check. | 700
number | VS seven thousand check. | 700
number | Busan Tower, Singapore six six one. | 616
number | Singapore six one eight. | 616
number | Two whites. | 4 whites
number | One hundred to go. | 1000
number | Nine hundred feet stabilized. | 500
number | Fifty knots. | 60 knots
negation | LNAV is engaged. | not engaged
negation | LNAV re-engaged. | not engaged
negation | Captain, LNAV is not available. | LNAV available
negation | Route two is not activated. | 2 activated
negation | We aren't high. | are high
negation | Don't go around. | go around
negation | No go around. | go around
negation | Not the wrong runway. | wrong runway
negation | Landing checklist not complete. | checklist complete
negation | Flaps not at thirty. | flaps at 30
negation | Not cleared to land. | cleared to land
negation | Five hundred feet, unstabilized. | feet stabilized
negation | Thirty, no green light. | 30 green
half | Roger, activate. | route 2
half | Flaps at. | at 30
half | Captain, wrong. | wrong runway
half | LNAV not. | not engaged
half | Roger, direct to. | AB18R
half | Joining downwind runway. | 18R
half | Whites. | 4 whites
half | We are. | are high
half | Landing gear. | gear down
half | Roger, landing checklist. | below the line
half | Available. | LNAV available
other | Captain, correct runway. | wrong runway
other | Wet runway. | wrong runway
other | Wrong frequency. | wrong runway
other | Strong crosswind on the runway. | wrong runway
other | Captain, go ahead. | go around
other | Turn around. | go around
other | Go to ground. | go around
other | Four miles. | 4 whites
other | Four flights today. | 4 whites
other | We are heavy. | are high
other | We are nigh on time. | are high
other | VNAV not engaged. | LNAV not engaged
other | Enough fuel available. | LNAV available
other | Exterior lights off. | lights on
other | Execute cancel. | execute confirm
other | Thirty, amber light. | green light
other | Heading hold. | heading sel
other | What did you have for lunch? | I have control
""")


def synthesise_near_misses(
    lines: tuple[NearMiss, ...], voices: tuple[str, ...], voices_per_line: int
) -> list[tuple[NearMiss, Clip]]:
    """Synthesise each of `lines` in `voices_per_line` of `voices`, assigned round-robin."""
    assignments = [
        (line, voices[(i + repeat_index) % len(voices)])
        for repeat_index in range(voices_per_line)
        for i, line in enumerate(lines)
    ]
    return [
        (line, Clip(voice, line.text, synthesise_speech(line.text, voice))) for line, voice in assignments
    ]
