"""The general aviation vocabulary that the recogniser's prompt contains, with any scenario or none."""

# Terms whose spelling Whisper does not know. They are part of every prompt.
GLOSSARY = "PAPI, QNH, ILS, LOC, ECAM, FORDEC, NITS, TCAS, TOGA, SRS."

# These fill the space that a scenario leaves, in order of priority. Whisper copies their style. With numbers
# in words it transcribes each spoken digit, instead of guessing a grouping.
GENERAL_PHRASES = (
    "Lufthansa four seven three, turn left heading three one zero, descend flight level eight zero",
    "Air China niner six two, cleared ILS approach runway two four right, contact tower one two four decimal "
    "seven, good day",
    "Speed checked. Flaps. Gear. Autothrust. Glideslope. Go around",
    "United five eight, radar contact, climb and maintain five thousand feet",
    "China Southern three one seven six, wind one niner zero degrees, four knots, cleared to land",
    "China Eastern five eight four, identified, proceed direct, squawk",
    "Taxi via Bravo to holding point, hold short. Line up and wait. Cleared for takeoff",
    "Thrust set. V1. Rotate. Positive climb",
    "LOC star. Autopilot",
    "Roger. Wilco. Affirm",
    "Stable. Minimums. You have control",
)
