# Spoken checks in a light aeroplane, in our own words. Schools differ, so every call is optional:
# it is credited when made. Remove `optional` from those that your school requires.
# Readbacks, checklists, handovers, briefings and stability are judged under any scenario, and are not repeated here.
name: light
title: Light aircraft procedures
description: >
  Spoken checks for one pilot, alone or with an instructor, from take-off to landing, with rejected take-off,
  engine failure and go-around.
limits: {aircraft_class: light}

freeze: [{marker: Freeze}, FREEZE]
resume: [{marker: Resume}, UNFREEZE]
reposition: [{marker: Reposition}, REPOSITION]

calls:
  - {id: takeoff_cue, title: Start of the take-off, role: any, say: "(Cleared|Clear) [for] take-off"}
  - {id: landing_cue, title: Final approach, role: any, say: [Cleared to land, Final, Landing (checks|checklist)]}

  - id: takeoff_power
    title: Take-off power
    exercise: takeoff
    trigger: {flight: takeoff_roll}
    fallback_trigger: {call: takeoff_cue}
    repeats: true
    optional: true
    role: any
    early_s: 20
    within_s: 20
    say: [Full power, (Power|Throttle) set, Full throttle, Take-off power]
    obs: [1.3, 1.5]
  - id: engine_instruments
    title: Engine instruments checked
    exercise: takeoff
    trigger: {flight: takeoff_roll}
    fallback_trigger: {call: takeoff_cue}
    repeats: true
    optional: true
    role: any
    early_s: 20
    within_s: 30
    say: [Temperatures and pressures, Temps and pressures, Ts and Ps, "(Instruments|Gauges) [in] green", In the green]
    obs: [1.5, 7.1]
  - id: airspeed_alive
    title: Airspeed alive
    exercise: takeoff
    trigger: {flight: takeoff_roll}
    fallback_trigger: {call: takeoff_cue}
    repeats: true
    optional: true
    role: any
    early_s: 5
    within_s: 30
    say: (Airspeed|Speed) (alive|increasing|rising)
    obs: [7.1, 1.3]
  - id: rotate
    title: Rotate
    exercise: takeoff
    trigger: {flight: liftoff}
    fallback_trigger: {call: takeoff_cue}
    repeats: true
    optional: true
    role: any
    early_s: 20
    within_s: 8
    say: [Rotate, Rotating]
    obs: [1.3]
  - id: positive_climb
    title: Positive climb
    exercise: takeoff
    trigger: {flight: liftoff}
    fallback_trigger: {call: takeoff_cue}
    repeats: true
    optional: true
    role: any
    early_s: 8
    within_s: 40
    say: Positive (climb|rate)
    obs: [7.2, 1.3]

  - id: stop
    title: Stopping
    exercise: rejected_takeoff
    trigger: {flight: rejected_takeoff}
    repeats: true
    optional: true
    role: any
    early_s: 15
    within_s: 15
    say: [Stopping, (Stop|Abort|Aborting|Reject|Rejecting)]
    obs: [6.6, 1.3]

  - id: glide_speed
    title: Glide speed set
    exercise: engine_failure
    trigger: [{flight: engine_failure}, {marker: Engine failure}]
    repeats: true
    optional: true
    role: any
    early_s: 15
    within_s: 45
    say: [Best glide, Glide speed, (Lower|Lowering) nose]
    obs: [1.2, 4.3]
  - id: landing_site
    title: Landing site chosen
    exercise: engine_failure
    trigger: [{flight: engine_failure}, {marker: Engine failure}]
    repeats: true
    optional: true
    role: any
    early_s: 15
    within_s: 90
    say: [Field selected, Field (ahead|chosen|in sight), Landing ahead, Landing site]
    obs: [6.6, 7.3]
  - id: restart_checks
    title: Cause checks
    exercise: engine_failure
    trigger: [{flight: engine_failure}, {marker: Engine failure}]
    repeats: true
    optional: true
    role: any
    early_s: 15
    within_s: 120
    say: [Carb heat, Carburettor heat, Fuel (pump|selector), Magnetos]
    obs: [1.2, 6.3]

  - id: five_hundred
    title: 500 ft
    exercise: approach
    trigger: {flight: gate, height_ft: 500}
    fallback_trigger: {call: landing_cue}
    repeats: true
    optional: true
    role: any
    early_s: 15
    within_s: 15
    say: ["500, stable", "500 [feet] [stable|stabilized|unstable]"]
    obs: [7.2, 1.3]
  - id: runway_clear
    title: Runway checked clear
    exercise: approach
    trigger: {flight: gate, height_ft: 300}
    fallback_trigger: {call: landing_cue}
    repeats: true
    optional: true
    role: any
    early_s: 40
    within_s: 30
    say: Runway clear
    obs: [7.3]

  - id: go_around
    title: Go-around call
    exercise: go_around
    trigger: {flight: go_around}
    fallback_trigger: {call: landing_cue}
    repeats: true
    optional: true
    role: any
    early_s: 30
    within_s: 20
    say: (Going|Go) around
    obs: [1.3, 2.3]
  - id: go_around_climb
    title: Positive climb in the go-around
    exercise: go_around
    trigger: {flight: go_around}
    fallback_trigger: {call: landing_cue}
    repeats: true
    optional: true
    role: any
    early_s: 15
    within_s: 40
    say: Positive (climb|rate)
    obs: [7.2, 1.3]

other_phrases:
  - Engine failure
  - Mayday
  - Downwind
  - Touch and go
  - Mixture rich
  - Flaps
  - I have control
  - Squawk
  - QNH
ignore:
  - go around (altitude|procedure|briefing)
  - full stop
