"""The clips of real pilots that contain each call of the Busan scenario, in standard wording.

Model-labelled from the reference transcripts of Liu, Wang, Zhang and Gao (NUS, 2026), without the matcher. A
clip may contain several calls, and "Execute confirm" matches either of two.
"""

_CONFIRM = "p1_11 p2_08 p2_10 p2_28 p2_31 p6_06 p6_09 p6_29 p6_33"

CALLS = {
    "have_control": "p2_01 p2_22 p4_22 p6_01 p6_20",
    "ready": "p2_02 p2_23 p4_23 p6_02 p6_21",
    "vs_check": "p2_03 p2_24 p4_01 p4_24 p6_03 p6_22",
    "thousand_to_go": "p2_05 p2_25 p4_02",
    "tower": "p1_01 p1_09 p2_06 p2_26 p4_03 p4_25 p6_05 p6_24",
    "alt_hold": "p4_05 p4_27 p6_26",
    "heading_select": "p4_06 p4_35 p6_27",
    "activate_route": "p1_02 p1_10 p2_07 p2_27 p6_28",
    "confirm_route": _CONFIRM,
    "route_activated": "p1_11 p2_08 p2_29 p4_08 p4_29 p6_07 p6_30",
    "direct_to": "p1_03 p1_12 p2_09 p2_30 p6_08 p6_32",
    "confirm_direct": _CONFIRM,
    "direct_done": "p2_10 p2_32 p4_09 p6_34",
    "missed_approach_altitude": "p2_11 p2_34 p4_10 p4_31 p6_10 p6_35",
    "flaps_30": "p1_04 p2_12 p2_36 p4_11 p4_32 p6_11 p6_36",
    "flaps_at_30": "p1_04 p2_12 p2_38 p4_12 p6_12 p6_37",
    "descent_rate": "p1_05 p1_13 p2_14 p2_40",
    "checklist": "p1_05 p2_13 p2_39 p4_13 p4_33",
    "gear": "p1_05 p2_13 p2_39 p4_13 p6_38",
    "speedbrake": "p1_13 p2_14 p2_41 p4_14 p4_15 p4_34 p6_13 p6_38",
    "flaps_item": "p1_13 p4_16 p4_36 p6_14 p6_39",
    "flaps_response": "p1_06 p1_14 p2_15 p2_42 p4_17 p6_15 p6_40",
    "lights": "p1_06 p1_14 p2_15 p2_42 p4_17 p4_37 p6_15 p6_40",
    "clearance": "p1_06 p1_14 p2_15 p2_42 p4_37",
    "clearance_response": "p1_07 p1_15 p2_16 p2_43 p4_18 p4_38 p6_16 p6_41",
    "checklist_complete": "p1_07 p1_15 p2_16 p2_43 p4_38 p6_16 p6_41",
    "thousand": "p2_46 p4_19",
    "flight_directors": "p1_16 p2_17 p2_44 p6_18 p6_19 p6_45",
    "five_hundred": "p4_20",
}

# "Go around" (p2_20, p6_48) catches either of the threats that it escalates.
THREATS = {
    "lnav": "p2_12 p2_33 p2_35 p6_30",
    "wrong_runway": "p1_08 p2_18 p2_19 p2_21 p2_20 p6_48",
    "high_on_profile": "p2_45 p4_39 p6_46 p6_47 p6_48 p2_20",
}
