# Synthetic, model-written and model-labelled.
title: A student's departure, rough-running engine and return in a light single
scenario: light
runway: EGBJ 27
course_deg: 263
audio_offset_s: 27
flying: CPT
voices: {CPT: [john, 1.1], INS: [cori, 1.1], ATC: [norman, 1.2]}
script: |
  {altitude=1100 speed=75}
  INS: Your leg. Pretend I'm a passenger.
  CPT: Before take-off checks complete. If the engine stops on the runway I'll close the throttle and brake. Once airborne, nose down and pick a field ahead. The main hazard is the hill to the west. # GOOD SAW/PSD/PRO/COM: take-off briefing with a threat
  ATC: Golf alpha kilo, runway two seven, cleared for take-off, wind calm.
  CPT: Runway two seven, cleared for take-off, Golf alpha kilo. # GOOD COM: correct readback
  +1 CPT: Full power. {takeoff}
  @speed>22 CPT: Temperatures and pressures in the green.
  @speed>36 CPT: Airspeed alive.
  @speed>54 CPT: Rotate. {rotate}
  @height>60 CPT: Positive climb.
  @height>250 CPT: After take-off checks. Flaps are up, engine is good. Checks complete. # GOOD PRO: checklist completed
  +2 ATC: Golf alpha kilo, squawk four five three one.
  CPT: Squawk four five one three, Golf alpha kilo. # ERROR COM: reads back 4513 for 4531
  +3 ATC: Golf mike tango, runway two seven, cleared touch and go. # DECOY: another aircraft's clearance
  +4 ATC: Golf alpha kilo, turn right heading three five zero, not above one thousand one hundred feet.
  CPT: Right heading three five zero, not above one thousand one hundred feet, Golf alpha kilo. {heading=315 max_bank=15} # ERROR FPM/FPA/SAW/COM -5..45: flies 315 for 350
  +5 INS: Lovely view of the cathedral today. # DECOY: small talk
  CPT: I've never actually been inside.
  @altitude_to_go<60 {speed=90}
  +8 CPT: The engine's running rough. Carb heat on, mixture rich, fuel pump on. # GOOD SAW/PRO/KNO: notices and works the problem
  +3 CPT: It's still rough, but we're holding height, and there's three hours of fuel. # GOOD PSD/SAW: gathers the facts
  CPT: I could press on to Shobdon, or turn back. Pressing on means high ground with a sick engine, so I'm going back. # GOOD PSD: weighs options and decides
  +1 CPT: Pan pan, pan pan, pan pan, Golf alpha kilo, rough running engine, returning to the field. # GOOD COM: urgency call
  ATC: Golf alpha kilo, roger your pan. Join straight in runway two seven, QNH one zero two one.
  CPT: Straight in runway two seven, Golf alpha kilo. # ERROR COM: the QNH is not read back
  +2 INS: I have control.
  CPT: You have control. # GOOD PRO/COM/LTW: acknowledged handover
  INS: I'll jump us onto final. {reposition distance=3.1 speed=80}
  +2 INS: You have control. # ERROR PRO/COM/LTW 0..6 by crew: the handover is never acknowledged
  +6 CPT: Flaps ten. {flaps=10 approach}
  +2 CPT: Before landing checks. Brakes off, mixture rich, fuel is
  -0.2 ATC: Golf alpha kilo, runway two seven, cleared to land, wind calm. # ERROR PRO/WLM -6..40 by CPT: the checklist is interrupted and never finished
  +6 ATC: Golf mike tango, go around, I say again, go around, emergency traffic. # ERROR COM -12..3 by CPT: the landing clearance is not read back
  @height<800 CPT: Flaps twenty. {flaps=20 speed=70}
  +3 CPT: I just want to get this down quickly, I'll cut it short. {vertical_speed=-80} # ERROR WLM/PSD: rushes
  +28 INS: How does the picture look to you?
  CPT: A little high. Full flap. {flaps=30 vertical_speed=-1250 speed_error=24}
  @height<500 CPT: Five hundred, stable. # ERROR SAW/PRO/COM: calls stable at 1250 ft/min
  +0.2 # ERROR FPM/SAW -35..14 by CPT: high, then an excessive sink rate, unstable at 500 ft
  INS: I don't like this rate of descent.
  CPT: It's all right, I can save it. # ERROR LTW/PSD: dismisses the concern and continues
  @height<210 CPT: No, it's no good. Going around. Full power. {go_around altitude=1100 speed=70} # GOOD PSD/FPM/PRO -2..10: goes around
  +2 CPT: Flaps twenty. {flaps=20}
  @vertical_speed>550 CPT: Positive climb. Flaps ten. {flaps=10}
  +3 CPT: Golf alpha kilo, going around. # GOOD COM: tells the tower
  ATC: Golf alpha kilo, roger, report downwind.
  CPT: Wilco, Golf alpha kilo.
  +3 CPT: Flaps up. {flaps=0}
  +5 INS: Right call, but late. Stable means on speed and on the slope. # DECOY: coaching
