# Limits by aircraft class. A scenario's `limits` section overrides them. The gates are after Flight Safety Foundation
# ALAR briefing note 7.1. A criterion that a gate does not list is not judged there.
# docs/flight.md defines each criterion.
transport:
  min_flying_speed_kt: 80
  max_taxi_speed_kt: 60
  max_go_around_height_ft: 1500
  holds_approach_speed: true
  decision_gate_ft: 500
  gates:
    1000: &transport_gate
      sink_rate: {maximum: 1000}
      speed: {minimum: -7, maximum: 20}
      bank: {maximum: 15}
      localizer: {maximum: 1}
      glideslope: {maximum: 1}
      gear: {minimum: 1}
      flaps: {minimum: 95}
    500:
      <<: *transport_gate
      thrust: {minimum: 33}
  exceedances:
    bank: {maximum: 35}
    bank_near_ground: {maximum: 15, below_ft: 200, at_least_s: 2}
    pitch: {minimum: -10, maximum: 23}
    sink_rate: {maximum: 2500, below_ft: 2000, at_least_s: 5}
    sink_rate_near_ground: {maximum: 1200, below_ft: 1000, at_least_s: 5}
    airspeed: {maximum: 270, below_ft: 2500, at_least_s: 5}
    approach_speed: {minimum: -10, maximum: 25, below_ft: 500, at_least_s: 5}
    selected_altitude: {minimum: -300, maximum: 300, at_least_s: 5}
  landing:
    threshold_height: {minimum: 15, maximum: 100}
    touchdown_distance: {minimum: 500, maximum: 3000, runway_fraction: 0.333}
    touchdown_sink_rate: {maximum: 600}

# A light aircraft is often still configuring at 1,000 ft and turning final at 500 ft.
light:
  min_flying_speed_kt: 35
  max_taxi_speed_kt: 40
  max_go_around_height_ft: 800
  holds_approach_speed: false
  circuit_radius_nm: 3
  decision_gate_ft: 500
  gates:
    1000: &light_gate
      sink_rate: {maximum: 1000}
      bank: {maximum: 30}
      localizer: {maximum: 1}
      glideslope: {maximum: 1}
    500:
      <<: *light_gate
      speed: {minimum: -10, maximum: 20}
      gear: {minimum: 1}
  # Steep turns, stalls and unused altitude selectors are routine in these aircraft.
  exceedances:
    bank: {maximum: 60, advisory: true}
    bank_near_ground: {maximum: 40, below_ft: 700}
    pitch: {minimum: -25, maximum: 30, advisory: true}
    sink_rate: {maximum: 2000, below_ft: 1500, at_least_s: 5, advisory: true}
    sink_rate_near_ground: {maximum: 1300, below_ft: 500, at_least_s: 5}
    approach_speed: {minimum: -10, maximum: 25, below_ft: 300, at_least_s: 5}
    selected_altitude: {minimum: -300, maximum: 300, at_least_s: 5, advisory: true}
  landing:
    threshold_height: {maximum: 120, ample_runway_ft: 2500}
    touchdown_distance: {minimum: 0, runway_fraction: 0.5, ample_runway_ft: 2500}
    touchdown_sink_rate: {maximum: 600}
