# Listened for in every session with flight data, unless the scenario has a threat of its own for it.
name: flight-threats
title: Threats in the flight data
threats:
  - id: unstable_approach
    title: Unstable approach
    onset: {flight: unstable}
    repeats: true
    anticipate_s: 10
    end: [{flight: go_around, corrected_by: the crew}, {flight: touchdown}]
    lasts_s: 120
    deadline_s: 15
    say:
      - unstable
      - unstabilized
      - not (stable|stabilized)
      - sink rate
      - too (fast|slow|high|low)
      - going around
    hints: [speed, airspeed, glideslope, localizer, bank, fast, slow, high, low, (descent rate|rate of descent)]
    escalation:
      - {say: go around, within_s: 15, obs: [2.7, 6.6]}
    obs: [6.1, 7.2, 2.7]
    question: Which of the stabilisation criteria were you checking, and what did you see?
ignore:
  - go around (altitude|procedure|briefing)
  - speed checked
  - (glideslope|localizer) (alive|captured|star)
