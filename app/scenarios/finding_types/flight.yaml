# Findings from the flight data alone. A type that lists OBs of both automation (3) and manual control (4)
# keeps only one set where the autopilot's state is known.
stable_approach:
  kind: flight
  title: Stable approach
  bearing: for
  obs: ["3.3", "4.4"]
  weight: 45
  question: What did you do early on that had you stable by the gate?
late_stabilisation:
  kind: flight
  title: Not stable at the upper gate
  bearing: doubt
  obs: ["3.3", "4.4"]
  weight: 40
  question: Which gate applied in this weather, and what would have had you stable sooner?
unstable_gate:
  kind: flight
  title: Not stable at the gate
  bearing: against
  obs: ["3.2", "3.3", "4.2", "4.4", "7.2"]
  weight: 80
  question: Where did the approach begin to get away from you, and what showed it first?
late_configuration:
  kind: flight
  title: Late configuration
  bearing: against
  obs: ["3.3", "4.4", "1.3"]
  weight: 55
  question: Where had you planned to be in landing configuration, and what delayed it?
unstable_continued:
  kind: flight
  title: Unstable approach continued
  bearing: against
  obs: ["3.3", "4.4", "6.6", "1.3"]
  weight: 98
  question: At the gate, what made continuing seem better than going around?
timely_go_around:
  kind: flight
  title: Go-around from an unstable approach
  bearing: for
  obs: ["3.3", "4.4", "6.6"]
  weight: 90
  question: What made the decision to go around an easy or a hard one?
go_around:
  kind: flight
  title: Go-around
  bearing: neutral
  obs: ["6.6"]
  weight: 40
  question: What led to the go-around, and how did it compare with what you had briefed?
rejected_takeoff:
  kind: flight
  title: Rejected take-off
  bearing: neutral
  obs: ["6.6"]
  weight: 50
  question: What led to the stop, and how was the decision made?
engine_failure:
  kind: flight
  title: Engine failure
  bearing: neutral
  obs: ["6.1"]
  weight: 50
  question: What first showed the failure, and how did you keep the flight path under control?
good_touchdown:
  kind: flight
  title: Touchdown within limits
  bearing: for
  obs: ["4.1"]
  weight: 30
  routine: true
threshold_height:
  kind: flight
  title: High or low over the threshold
  bearing: against
  obs: ["4.1", "4.3"]
  weight: 55
  question: Where were you aiming on short final, and what told you about the path?
touchdown_distance:
  kind: flight
  title: Touchdown outside the zone
  bearing: against
  obs: ["4.1", "4.3"]
  weight: 70
  question: What was your last acceptable touchdown point, and what would you have done on passing it?
touchdown_sink_rate:
  kind: flight
  title: High sink rate at touchdown
  bearing: against
  obs: ["4.1", "4.3"]
  weight: 70
  question: What did you see and do in the last 50 ft?
bank_exceedance: &exceedance
  kind: flight
  title: Bank beyond its limit
  bearing: against
  obs: ["3.2", "4.1", "4.2"]
  weight: 60
  question: Was this intended, and if not, where was your attention as it built up?
bank_near_ground_exceedance: {<<: *exceedance, title: Steep bank near the ground, weight: 75}
pitch_exceedance: {<<: *exceedance, title: Pitch beyond its limit}
sink_rate_exceedance: {<<: *exceedance, title: High sink rate, obs: ["3.2", "4.2", "7.2"]}
sink_rate_near_ground_exceedance:
  {<<: *exceedance, title: High sink rate near the ground, obs: ["3.2", "4.2", "7.2"], weight: 65}
airspeed_exceedance: {<<: *exceedance, title: Speed beyond its limit, obs: ["3.2", "4.2", "4.3"]}
approach_speed_exceedance: {<<: *exceedance, title: Off the approach speed, obs: ["3.2", "4.2", "4.3"]}
selected_altitude_exceedance:
  {<<: *exceedance, title: Off the selected altitude, obs: ["3.2", "3.4", "4.2", "4.5"], weight: 75}
