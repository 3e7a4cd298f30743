# Standard calls in the Boeing style, in our own words. Copy this and put in the wording of your manuals.
# A call is required only where practically every operator has it and the recording shows that it was due.
# Calls that vary, or that the aircraft often makes itself, are optional.
# Readbacks, checklists, handovers, briefings and stability are judged under any scenario, and are not repeated here.
name: boeing
title: Boeing procedures
description: >
  Standard calls for a Boeing crew from take-off to landing, with rejected take-off, engine failure and go-around.
multi_crew: true
limits: {aircraft_class: transport}

freeze: [{marker: Freeze}, FREEZE]
resume: [{marker: Resume}, UNFREEZE]
reposition: [{marker: Reposition}, REPOSITION]

calls:
  - {id: takeoff_cue, title: Start of the take-off, role: any, say: [Set take-off thrust, Take-off]}
  - {id: gear_down_cue, title: Gear down, role: any, say: Gear down}
  - {id: windshear_cue, title: Escape manoeuvre, role: any, say: [Windshear, Wind shear, Pull up]}

  - id: thrust_set
    title: Thrust set
    exercise: takeoff
    trigger: {flight: takeoff_roll}
    fallback_trigger: {call: takeoff_cue}
    repeats: true
    optional: true
    early_s: 15
    within_s: 30
    say: (Thrust|Power) set
    obs: [1.5, 1.3]
  - id: eighty_knots
    title: 80 knots
    exercise: takeoff
    trigger: {parameter: speed, rises_through: 80, margin: 30}
    fallback_trigger: {call: takeoff_cue}
    phases: takeoff
    required_if: [{call: v1}, {call: rotate}]
    repeats: true
    early_s: 15
    within_s: 15
    late_s: 5
    say: ["80 knots", "80", 100 knots]
    obs: [1.3, 7.2, 2.3]
  - id: v1
    title: V1
    exercise: takeoff
    trigger: {flight: liftoff}
    fallback_trigger: {call: takeoff_cue}
    repeats: true
    optional: true
    early_s: 30
    within_s: 3
    say: [V1, (Vee|V|We|B) one]
    obs: [1.3, 2.3]
  - id: rotate
    title: Rotate
    exercise: takeoff
    trigger: {flight: liftoff}
    fallback_trigger: {call: takeoff_cue}
    required_if: [{call: eighty_knots}, {call: v1}]
    repeats: true
    early_s: 20
    within_s: 8
    late_s: 0
    say: [Rotate, Rotation, VR]
    obs: [1.3, 2.3]
  - id: positive_rate
    title: Positive rate
    exercise: takeoff
    trigger: {flight: liftoff}
    fallback_trigger: {call: takeoff_cue}
    required_if: {flight: gear_up}
    unless: {call: windshear_cue}
    repeats: true
    early_s: 8
    within_s: 40
    late_s: 5
    say: Positive (rate|climb)
    obs: [1.3, 7.2, 2.3]

  - id: reject
    title: Reject
    exercise: rejected_takeoff
    trigger: {flight: rejected_takeoff}
    required_if: [{call: thrust_set}, {call: eighty_knots}]
    repeats: true
    role: any
    early_s: 15
    within_s: 15
    late_s: 5
    say: [Reject, (Rejecting|Abort|Aborting|Stop|Stopping)]
    obs: [1.3, 6.6, 2.3]
    question: How did each of you know that the take-off was being rejected?
  - id: stop_deceleration
    title: Deceleration in the stop
    exercise: rejected_takeoff
    trigger: {flight: rejected_takeoff}
    repeats: true
    optional: true
    role: any
    within_s: 25
    say: [Speedbrakes up, Speed brakes up, Reversers normal]
    obs: [1.5, 7.1]
  - id: cabin_alert
    title: Cabin alerted after the stop
    exercise: rejected_takeoff
    trigger: {flight: rejected_takeoff}
    repeats: true
    optional: true
    role: any
    within_s: 90
    say: [Remain seated, "[Attention,] crew at stations"]
    obs: [2.2, 1.2]

  - id: memory_items
    title: Memory items or checklist ordered
    exercise: engine_failure
    trigger: [{flight: engine_failure}, {marker: Engine failure}]
    repeats: true
    optional: true
    role: any
    within_s: 120
    say: [Memory items, Recall items, Engine (failure|fire|shutdown|separation) checklist, Shutdown checklist]
    obs: [1.2, 8.2]
  - id: engine_secured
    title: Engine secured
    exercise: engine_failure
    trigger: [{flight: engine_failure}, {marker: Engine failure}]
    repeats: true
    optional: true
    role: any
    within_s: 300
    say: [Engine secured, "Engine {number} secured"]
    obs: [1.2, 8.8]

  - id: thousand
    title: 1,000 ft
    exercise: approach
    trigger: {flight: gate, height_ft: 1000}
    fallback_trigger: {call: gear_down_cue}
    repeats: true
    optional: true
    early_s: 15
    within_s: 15
    say: ["1000, stable", "(1000|Thousand) [feet] [stable|stabilized|unstable]"]
    obs: [7.2, 1.3]
  - id: five_hundred
    title: 500 ft
    exercise: approach
    trigger: {flight: gate, height_ft: 500}
    fallback_trigger: {call: gear_down_cue}
    repeats: true
    optional: true
    early_s: 10
    within_s: 10
    say: "500 [feet] [stable|stabilized|unstable]"
    obs: [7.2, 1.3]
  # The flight data does not hold the minimum, so a pilot's call of it shows when the calls around it were due.
  - id: minimum
    title: Minimums
    exercise: approach
    trigger: [{flight: gate, height_ft: 1000}, {flight: gate, height_ft: 400}]
    fallback_trigger: {call: gear_down_cue}
    repeats: true
    optional: true
    within_s: 110
    late_s: 0
    say: (Minimums|Minima)
    obs: [1.3, 2.3]
  - id: approaching_minimums
    title: Approaching minimums
    exercise: approach
    trigger: {call: minimum}
    required_if: [{call: decision}, {call: go_around}]
    repeats: true
    early_s: 25
    within_s: 2
    late_s: 0
    say: [Approaching (minimums|minima|decision), Plus (hundred|100), (Hundred|100) above, (Hundred|100) to (go|minimum)]
    obs: [1.3, 7.2, 2.3]
    question: What was each of you looking at in the last 100 ft before the minimum?
  - id: decision
    title: Decision at the minimum
    exercise: approach
    trigger: {call: minimum}
    required_if: {call: approaching_minimums}
    unless: [{flight: go_around}, {call: go_around}]
    repeats: true
    role: any
    early_s: 30
    within_s: 10
    late_s: 0
    say: [Continue, Continuing, Land, Landing, Visual, In sight]
    obs: [1.3, 2.3]
    question: What did you see at the minimum, and how did the other pilot know your decision?
  - id: speedbrakes
    title: Speedbrakes up
    exercise: approach
    trigger: {flight: landing}
    fallback_trigger: {call: gear_down_cue}
    required_if: {call: reverse}
    repeats: true
    early_s: 8
    within_s: 20
    late_s: 5
    say: [Speedbrakes up, "(Speedbrakes|Speed brakes) [not] [up]", Spoilers]
    obs: [1.5, 7.1]
  - id: reverse
    title: Reversers normal
    exercise: approach
    trigger: {flight: landing}
    fallback_trigger: {call: gear_down_cue}
    repeats: true
    optional: true
    early_s: 5
    within_s: 25
    say: [Reversers normal, Reverse (normal|green), No reverser]
    obs: [1.5, 7.1]
  - id: sixty_knots
    title: 60 knots
    exercise: approach
    trigger: {flight: landing}
    fallback_trigger: {call: gear_down_cue}
    repeats: true
    optional: true
    within_s: 50
    say: (60|70|80) knots
    obs: [7.2, 1.3]

  - id: go_around
    title: Go-around call
    exercise: go_around
    trigger: {flight: go_around}
    fallback_trigger: {call: gear_down_cue}
    required_if: {call: go_around_climb}
    unless: {call: windshear_cue}
    repeats: true
    role: any
    early_s: 30
    within_s: 20
    late_s: 0
    say: ["Go around, flaps", (Go|Going) around, TOGA]
    obs: [1.3, 2.3]
    question: How did the other pilot learn that you were going around?
  - id: go_around_climb
    title: Positive rate in the go-around
    exercise: go_around
    trigger: {flight: go_around}
    fallback_trigger: {call: gear_down_cue}
    required_if: {flight: gear_up}
    unless: {call: windshear_cue}
    repeats: true
    early_s: 15
    within_s: 40
    late_s: 5
    say: Positive (rate|climb)
    obs: [1.3, 7.2, 2.3]

threats:
  # A failure that the flight data shows is judged under any scenario. The marker is for one that it does not show.
  - id: engine_failure
    title: Engine failure
    exercise: engine_failure
    onset: {marker: Engine failure}
    repeats: true
    anticipate_s: 20
    lasts_s: 90
    deadline_s: 45
    say: [Engine failure, Engine fire, "Engine [{number}] (fail|failure|fire|out)", (Power|Thrust) loss, Flameout]
    hints: [engine, master (caution|warning)]
    obs: [7.1, 6.1]
    question: When did each of you know that the engine had failed?

other_phrases:
  - Checked
  - Gear up
  - Speed checks, flaps 5
  - Bug up
  - Heading select
  - LNAV, VNAV
  - Localizer capture
  - Glide slope capture
  - Autopilot
  - I have control
  - Landing checklist
  - Thrust lever close
  - Engine start lever cutoff
  - Confirm
  - Unstable
  - Sink rate
  - QNH
ignore:
  - go around (altitude|procedure|briefing)
  - (cleared|clear|ready) [for|to] (take-off|land|landing)
  - (before|after|rejected) take-off
  - take-off (checklist|briefing|data|config)
  - landing (gear|lights|clearance|distance|checklist|weight)
  - minimum (speed|fuel|clean|set|safe|altitude)
  - minimum {height}
  - (at|to|by|before|above|below|near|until) (minimum|minima)
  - (speedbrake|speed brake|spoilers) (armed|disarmed)
  - 1000 (to go|to level|above|below)
