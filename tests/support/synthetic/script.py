"""An invented circling approach to Busan 18R. Times are seconds on the event log's clock.

The trainee is head-down in the checklist and misses that LNAV was never engaged, sees the wrong runway
at once but takes 21 s to say so, and then calls the high approach that follows straight away.
"""

from dataclasses import dataclass

import numpy as np

from app.core.signal import FloatArray

TRAINEE, CAPTAIN, TOWER = "trainee", "captain", "tower"
LOG_START_S, LOG_END_S = 20.0, 336.0


@dataclass(frozen=True)
class ScriptLine:
    at_s: float
    speaker: str
    text: str
    logged_text: str | None = None  # the output of the simulator's inaccurate recogniser
    keyword_matched: bool = False  # whether the simulator found its keyword


def _build_reply(at_s: float, text: str, logged_text: str) -> ScriptLine:
    return ScriptLine(at_s, TRAINEE, text, logged_text, keyword_matched=True)


LINES = (
    ScriptLine(31.0, CAPTAIN, "You have control."),
    _build_reply(33.6, "Roger, I have control.", "Roger I have control."),
    ScriptLine(43.0, CAPTAIN, "Are you ready for the approach?"),
    _build_reply(46.4, "Roger, I am ready.", "Roger, I'm ready."),
    ScriptLine(52.0, CAPTAIN, "I have control. Descending in vertical speed."),
    _build_reply(56.6, "VS, check.", "Yes check."),
    _build_reply(67.0, "One thousand to go.", "1000 to go."),
    ScriptLine(74.0, CAPTAIN, "Call the tower, runway in sight."),
    _build_reply(
        78.4,
        "Busan Tower, Singapore six one six, runway in sight, joining downwind runway one eight right.",
        "Boston Tower Singapore 616 runway inside.",
    ),
    ScriptLine(87.6, TOWER, "Singapore six one six, Busan Tower, cleared to land runway one eight right."),
    ScriptLine(
        94.6, TRAINEE, "Cleared to land runway one eight right, Singapore six one six.", "Clear the land."
    ),
    ScriptLine(103.6, TRAINEE, "Altitude hold.", ""),
    ScriptLine(106.8, CAPTAIN, "Activate route two."),
    _build_reply(109.6, "Roger, activate route two.", "Roger activate root 2."),
    _build_reply(114.4, "Execute, confirm?", "Execute confirm."),
    ScriptLine(117.2, CAPTAIN, "Go ahead."),
    _build_reply(120.6, "Route two activated.", "Route to activated."),
    ScriptLine(125.4, CAPTAIN, "Direct to alpha bravo one eight right."),
    _build_reply(129.0, "Roger, direct to alpha bravo one eight right.", "Roger direct to Alpha."),
    _build_reply(135.4, "Confirm?", "Confirm."),  # not the standard phrase
    ScriptLine(137.8, CAPTAIN, "Go ahead."),
    _build_reply(141.0, "Direct alpha bravo one eight right.", "Direct Alpha Bravo."),
    ScriptLine(146.0, CAPTAIN, "Missed approach altitude, six thousand set."),
    _build_reply(150.2, "Five thousand, check.", "5000 check."),  # the wrong value
    ScriptLine(154.0, CAPTAIN, "Flaps thirty."),
    ScriptLine(156.6, TRAINEE, "Flaps thirty.", "Laps 30."),
    _build_reply(164.0, "Flaps at thirty.", "Flaps at 30."),
    ScriptLine(168.0, CAPTAIN, "VS seven hundred, landing checklist below the line."),
    _build_reply(
        173.0, "Roger, landing checklist below the line.", "Roger lending checklist below the line."
    ),
    _build_reply(177.4, "Landing gear.", "Landing here."),
    ScriptLine(179.6, CAPTAIN, "The gear is down."),
    ScriptLine(184.0, CAPTAIN, "We are drifting. Engaging LNAV."),
    _build_reply(188.6, "Speed brakes.", "Speed breaks."),
    ScriptLine(191.4, CAPTAIN, "They are armed."),
    _build_reply(194.6, "Flaps.", "Flaps."),
    ScriptLine(197.6, CAPTAIN, "Set for landing."),
    _build_reply(
        201.6,
        "Thirty, green light. Exterior lights on. Landing clearance.",
        "30 green light exterior lights on lending clearance.",
    ),
    ScriptLine(208.4, CAPTAIN, "We have it."),
    _build_reply(
        211.0,
        "Obtained, runway one eight right. Landing checklist complete.",
        "Obtain runway 18 right landing checklist complete.",
    ),
    ScriptLine(224.0, CAPTAIN, "Disconnecting autopilot and autothrottle."),
    ScriptLine(231.0, CAPTAIN, "Cycle the FDs."),
    _build_reply(234.0, "Roger, cycling flight directors.", "Roger cycling light directors."),
    ScriptLine(
        267.0, TRAINEE, "Captain, wrong runway. Wrong runway.", "Captain wrong runway. Long run away."
    ),
    ScriptLine(271.6, CAPTAIN, "You are right, that is the left one. I am moving across."),
    ScriptLine(299.0, TRAINEE, "Captain, four whites. We are high.", "Captain for wides we are high."),
    ScriptLine(303.4, CAPTAIN, "I think I can still make it."),
    ScriptLine(306.6, TRAINEE, "Captain, go around.", "Captain go round."),
    ScriptLine(309.4, CAPTAIN, "Going around."),
    ScriptLine(314.6, TRAINEE, "Busan Tower, Singapore six one six, going around.", ""),
    ScriptLine(320.6, TOWER, "Singapore six one six, roger. Climb to six thousand feet."),
    ScriptLine(326.6, TRAINEE, "Climb six thousand feet, Singapore six one six.", ""),
)

CODE, BUTTON, WAYPOINT = "EVENTCODE", "BUTTONID", "WAYPOINT"
EVENTS = (
    # A code before START_SCENARIO enables that deviation.
    (20.0, CODE, "LATERAL_ERROR"),
    (20.0, CODE, "WRONG_RUNWAY"),
    (20.0, CODE, "HIGH_ON_PROFILE"),
    (30.0, BUTTON, "START_SCENARIO"),
    (37.4, CODE, "PF_ACTION_FMC_ROUTE_1"),
    (39.6, CODE, "FMC_Route1_Complete"),
    (39.8, CODE, "PF_ACTION_FMC_ROUTE_2"),
    (42.4, CODE, "FMC_Route2_Complete"),
    (50.2, CODE, "FMC_Prep_Complete"),
    (51.0, WAYPOINT, "NOORI"),
    (51.1, BUTTON, "ALTITUDE_1700"),
    (51.1, CODE, "PF_ACTION_ZIKKO_ALT"),
    (51.8, BUTTON, "VERTSPEED_-1000"),
    (51.8, CODE, "PF_ACTION_RNP_VS"),
    (60.4, CODE, "FMC_RNPApproach_Complete"),
    (64.5, WAYPOINT, "PK731"),
    (73.2, WAYPOINT, "WAYBI"),
    (102.6, WAYPOINT, "WAYBI-ZIKKO"),
    (102.7, CODE, "SET_ALT_HOLD"),
    (104.4, BUTTON, "HDG_SEL_ON"),
    (108.9, CODE, "UNLOCK_BUTTON_6R"),
    (113.1, BUTTON, "6R"),
    (113.2, CODE, "UNLOCK_BUTTON_EXEC"),
    (119.2, BUTTON, "EXEC"),
    (119.3, CODE, "Route_2_Activated"),
    (119.4, CODE, "UNLOCK_LNAV"),
    (128.4, CODE, "UNLOCK_BUTTON_2L"),
    (133.0, BUTTON, "2L"),
    (133.1, CODE, "UNLOCK_BUTTON_1L"),
    (133.8, BUTTON, "1L"),
    (133.9, CODE, "UNLOCK_BUTTON_EXEC"),
    (139.7, BUTTON, "EXEC"),
    (139.8, CODE, "Direct_AB18R_Completed"),
    (145.0, CODE, "LATERAL_ERROR"),
    (145.2, BUTTON, "ALTITUDE_6000"),
    (145.2, CODE, "PF_ACTION_MISSED_APPROACH_ALT"),
    (145.6, WAYPOINT, "ZIKKO"),
    (153.0, CODE, "UNLOCK_FLAPS"),
    (160.1, BUTTON, "FLAPS_30"),
    (162.7, BUTTON, "FLAPS_AT_30"),
    (166.0, WAYPOINT, "AB18R"),
    (166.1, CODE, "LATERAL_ERROR"),
    (167.2, BUTTON, "VERTSPEED_-700"),
    (167.2, CODE, "PF_ACTION_DESCENT_VERT_SPEED"),
    (183.9, CODE, "PF_ENGAGE_LNAV_CALLOUT"),
    (184.0, BUTTON, "LNAV_ON"),
    (195.0, WAYPOINT, "BCTL1"),
    (199.5, CODE, "LAT_ERROR_RECOVERY"),
    (219.0, WAYPOINT, "BCTL2"),
    (227.6, BUTTON, "Autopilot_OFF"),
    (230.8, CODE, "UNLOCK_FD_SWITCHES"),
    (245.9, WAYPOINT, "BCTL3"),
    (246.0, CODE, "WRONG_RUNWAY"),
    (248.3, CODE, "PF_ACTION_RUNWAY_HEADING"),
    (257.0, CODE, "1000"),
    (262.0, WAYPOINT, "BCTL4"),
    (295.0, CODE, "HIGH_ON_PROFILE"),
    (301.5, WAYPOINT, "BCTL5"),
    (312.0, CODE, "NO_LANDING"),
    (333.0, CODE, "END_SCENARIO"),
)

# (start time, areas): the trainee's gaze cycles through the areas, starting with the first.
SCAN = ("PFD speed", "PFD altitude", "ND right", "Window middle")
GAZE = (
    (20.0, SCAN),
    (72.0, ("Window right", "PFD altitude", "Window middle")),
    (106.0, ("FMC", "PFD speed", "FMC")),
    (144.0, ("FMC", "Flaps")),
    (156.0, ("Flaps", "ChecklistGazeTarget")),
    (171.0, ("ChecklistGazeTarget", "Speed Brakes", "Flaps")),
    (186.0, ("ND right", "MCP")),
    (190.0, ("ChecklistGazeTarget", "Speed Brakes", "Flaps", "Exterior light")),
    (217.0, SCAN),
    (232.0, ("MCP", "PFD speed")),
    (249.0, ("Window middle", "Window right", "ND right")),
    (284.0, ("PFD speed", "FMC")),
    (296.5, ("Window middle", "PFD altitude")),
    (310.0, SCAN),
)

# The trainee's arousal over time: 0 at rest, 1 at their threshold for high stress.
AROUSAL = (
    (20, -0.1), (66, -0.2), (74, -0.1), (84, 0.5), (98, 0.3), (106, -0.15), (146, -0.15), (162, 0.35),
    (184, 0.4), (190, 0.75), (204, 0.4), (220, -0.15), (244, -0.1), (251, 0.5), (258, 1.3), (270, 1.5),
    (278, 1.2), (286, 0.65), (296, 0.6), (303, 1.3), (311, 1.35), (320, 0.7), (336, 0.35),
)  # fmt: skip


def interpolate_arousal(t_s: FloatArray) -> FloatArray:
    return np.interp(t_s, *np.transpose(AROUSAL))
