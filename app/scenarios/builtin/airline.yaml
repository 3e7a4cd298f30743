# Generic calls, not any operator's own: copy this and put in the wording of your manuals.
# Every trigger comes from the flight data or a marker, so either alone is enough.
# Heights are above the runway. A marker stands for an imprecise moment, hence the wide windows.
name: airline
title: Airline approach with standard calls
description: >
  A two-pilot approach and landing, driven by the flight data, or by the instructor's markers
  alone. It may be flown many times in a session. Markers named Freeze and Resume stop the clock.

# limits: {approach_speed_kt: 140, decision_gate_ft: 1000}  # your own, in place of the aircraft class's

freeze: [{marker: Freeze}, FREEZE]
resume: [{marker: Resume}, UNFREEZE]
reposition: [{marker: Reposition}, REPOSITION]

phases:
  - {id: initial, title: Initial approach}
  - {id: ground, title: On the ground, start: {flight: ground}}
  - {id: takeoff, title: Take-off, start: {flight: takeoff_roll}}
  - {id: cruise, title: Cruise, start: {flight: cruise}}
  - {id: descent, title: Descent, start: {flight: descent}}
  - id: final
    title: Final approach
    start: [{flight: gate, height_ft: 1000}, {marker: 1000 ft}]
  - id: landing
    title: Landing
    start: [{flight: gate, height_ft: 30}, {flight: touchdown}, {marker: Touchdown}]
  - id: climb
    title: Climb or go-around
    start: [{flight: climb}, {flight: go_around}, {marker: Go-around}]

calls:
  # Commands have no trigger. They are listened for, and each asks for its readback.
  - {id: flaps_command, title: Flaps command, role: flying, say: "Flaps {setting}"}
  - {id: gear_command, title: Gear command, role: flying, say: "Gear {position}"}
  - {id: checklist_command, title: Call for the checklist, role: flying, say: Landing checklist}
  - id: flaps
    title: Flaps readback
    kind: readback
    trigger: {call: flaps_command}
    repeats: true
    within_s: 8
    late_s: 10
    say: "[Speed checked,] flaps {setting}"
    obs: [2.5, 1.3]
  - id: gear
    title: Gear readback
    kind: readback
    trigger: {call: gear_command}
    repeats: true
    within_s: 8
    late_s: 10
    say: Gear {position}
    obs: [2.5, 1.3]
  - id: checklist_speedbrake
    title: "Checklist: speedbrake"
    kind: checklist
    trigger: {call: checklist_command}
    repeats: true
    role: any
    within_s: 20
    say: (Speedbrake|Spoilers) armed
    obs: [1.2, 1.5]
  - id: checklist_complete
    title: Landing checklist complete
    kind: checklist
    trigger: {call: checklist_command}
    repeats: true
    within_s: 40
    say: Landing checklist (complete|completed)
    non_standard: Checklist (complete|done)
    obs: [1.2, 8.8]
  - id: thousand
    title: 1,000 ft
    trigger: [{flight: gate, height_ft: 1000}, {marker: 1000 ft}]
    repeats: true
    early_s: 8
    within_s: 8
    late_s: 15
    say: ["1000 [feet], (stable|stabilized)", "1000 [feet], (unstable|not stable)"]
    non_standard: 1000 feet
    obs: [7.2, 1.3, 2.3]
  - id: five_hundred
    title: 500 ft
    trigger: [{flight: gate, height_ft: 500}, {marker: 500 ft}]
    repeats: true
    early_s: 8
    within_s: 8
    late_s: 10
    say: ["500 [feet], (stable|stabilized)", "500 [feet], (unstable|not stable)"]
    non_standard: 500 feet
    obs: [7.2, 1.3, 2.3]
  - id: minimums
    title: Minimums
    trigger: [{flight: gate, height_ft: 200}, {marker: Minimums}]
    repeats: true
    early_s: 5
    within_s: 5
    late_s: 5
    say: (Minimums|Minima)
    obs: [1.3, 2.3]
    question: What was each of you looking at as you came to minimums?
  - id: decision
    title: Decision at minimums
    trigger: [{flight: gate, height_ft: 200}, {marker: Minimums}]
    repeats: true
    role: flying
    early_s: 5
    within_s: 6
    late_s: 5
    say: [Continue, Landing, Go around]
    obs: [6.6, 2.3]
  - id: speedbrakes_up
    title: Speedbrakes up
    trigger: [{flight: landing}, {marker: Touchdown}]
    repeats: true
    early_s: 3
    within_s: 8
    late_s: 10
    say: [Speedbrakes up, Spoilers]
    obs: [1.5, 7.1]
  - id: sixty_knots
    title: 60 knots
    trigger: [{parameter: speed, falls_through: 60, margin: 30}, {marker: 60 knots}]
    phases: landing
    repeats: true
    early_s: 4
    within_s: 5
    late_s: 10
    say: 60 knots
    obs: [7.1, 1.3]

threats:
  - id: sink_rate
    title: High sink rate on final
    onset: [{parameter: vertical_speed, falls_through: -1200}, {marker: Sink rate}]
    phases: final
    repeats: true
    anticipate_s: 3
    end: {parameter: vertical_speed, rises_through: -1000, corrected_by: the pilot flying}
    lasts_s: 45
    at_least_s: 8
    deadline_s: 8
    say: [sink rate, (vertical speed|descent rate|rate of descent)]
    escalation:
      - {say: go around, within_s: 10, obs: [2.7, 5.10]}
    obs: [7.2, 4.2, 2.7]
    question: What first showed the descent rate, and what were your limits for continuing?
  - id: unstable
    title: Unstable approach
    onset: [{flight: unstable}, {marker: Unstable}]
    repeats: true
    anticipate_s: 10
    end:
      - {flight: go_around, corrected_by: the crew}
      - {flight: touchdown}
      - {marker: Go-around, corrected_by: the crew}
      - {marker: Touchdown}
    lasts_s: 120
    deadline_s: 10
    say: [unstable, unstabilized, not (stable|stabilized)]
    hints: [sink rate, too (fast|slow|high|low)]
    escalation:
      - {say: go around, within_s: 5, obs: [2.7, 5.10, 6.6]}
    obs: [6.1, 7.2, 2.7]
    question: Which of the stabilisation criteria were you checking, and what did you see?

other_phrases: [Checked, Positive rate, Reversers normal, Localizer captured, Glideslope captured]
ignore:
  - go around (altitude|procedure|briefing)
  - (cleared|clear) [for] landing
  - landing (gear|lights|clearance|distance)
  - vertical speed [mode] {rate}

gaze:
  primary: [PFD]
  obs: [7.1, 7.2]
