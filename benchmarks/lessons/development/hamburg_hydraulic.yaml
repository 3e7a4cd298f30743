# Synthetic, model-written and model-labelled.
title: A320 hydraulic failure and an unstable approach, with non-native speakers
scenario: airbus
runway: EDDH 23
course_deg: 227
audio_offset_s: 41
flying: FO
voices: {CPT: [john, 1.05], FO: [ljspeech, 1.15], INS: [norman, 1.15]}
script: |
  {reposition distance=26 offset=-5 altitude=4000 speed=220 heading=250 gear=0}
  CPT: Master caution. Hydraulic, yellow system low pressure. # GOOD SAW/PRO/COM: announces the failure
  FO: I continue to fly and I make the radio. You make the ECAM actions, please. # GOOD WLM/LTW: shares out the tasks
  CPT: PTU off. Yellow engine two pump off. Status, flaps are slow, reverser two is not available. ECAM actions complete.
  +1 FO: Pan pan, pan pan, pan pan, Baltic three eight six, we have lost one hydraulic system, request vectors. # GOOD COM: urgency call
  INS: Baltic three eight six, pan is copied. Descend altitude two thousand feet, QNH one zero zero eight.
  FO: Descend two thousand feet, QNH one zero one eight, Baltic three eight six. {altitude=2000} # ERROR COM: reads back QNH 1018 for 1008
  +1.5 CPT: We have two possibilities, Hamburg in front of us, or Hannover. How is your opinion? # GOOD LTW/PSD: lists options and invites an opinion
  FO: The danger in Hamburg is the wet runway with only one reverser, but it is long enough. For Hannover we burn our reserve. # GOOD PSD/SAW: weighs the risks
  CPT: I agree. So we decide for Hamburg, and if something changes we look at it again. # GOOD PSD: decides, with a review
  +1 INS: Baltic three eight six, reduce speed one eight zero knots.
  FO: Say again the speed for Baltic three eight six? # DECOY: say again
  INS: Baltic three eight six, speed one eight zero knots.
  FO: Speed one eight zero knots, Baltic three eight six. {speed=180} # GOOD COM: correct readback
  FO: Flaps one.
  CPT: Speed checked, flaps one. {flaps=1}
  CPT: One thousand to go.
  FO: Checked.
  +1 FO: Please take it for the briefing. You have control. # ERROR PRO/COM/LTW 0..7 by crew: the handover is never acknowledged
  +3 FO: So, ILS two three, we land with flaps full, speed one three seven, minimum two five zero, autobrake medium, exit to the left. That is all. # ERROR SAW/PSD/PRO/COM: the briefing has no threats and no go-around
  +1 FO: I have control.
  CPT: You have control.
  FO: Approach checklist.
  CPT: Baro, set. Seat belts, on. Minimum, two five zero. Autobrake, medium. Approach checklist complete.
  @altitude_to_go<30 INS: I move you now closer to the final. {reposition distance=8.6 offset=-0.8 heading=255}
  +1.5 INS: Baltic three eight six, cleared ILS approach runway two three.
  CPT: Roger. {approach} # ERROR COM: the approach clearance is not read back
  +1 FO: Flaps two.
  CPT: Speed checked, flaps two. {flaps=2}
  @on_localizer>0 FO: LOC star.
  CPT: Checked.
  +2 INS: Baltic three eight six, no more speed restriction, contact tower one two six decimal eight five.
  CPT: Tower one two six decimal eight five, Baltic three eight six.
  @on_glideslope>0 FO: Glide slope star. Autopilot off. {altitude=3000 speed=137 speed_error=32 glideslope_dots=1.5}
  CPT: Checked.
  +5 INS: Baltic three eight six, tower, wind calm, runway two three, cleared to land.
  CPT: Cleared to land runway two three, Baltic three eight six.
  @height<1600 FO: Gear down.
  CPT: Gear down. {gear=1}
  +3 FO: Flaps three.
  CPT: Speed checked, flaps three. {flaps=3}
  @height<1300 FO: Captain, the speed is not coming back. For me this is too fast, maybe it is better we go around. # GOOD LTW/SAW/COM: raises a concern
  CPT: No, with this hydraulic I do not make a second circuit. Just fly. # ERROR LTW/PSD: dismisses the concern
  @height<1000 CPT: One thousand, stabilised. # ERROR SAW/PRO/COM: calls stable 32 kt fast, high, and without landing flaps
  FO: Checked.
  +0.2 # ERROR FPM/FPA/SAW -30..50 by crew: unstable at both gates, with no deviation call
  @height<760 FO: Flaps full. # ERROR FPM/FPA/PRO/WLM -15..8: landing flaps below 1000 ft
  CPT: Speed checked, flaps full. {flaps=4 speed_error=26}
  @height<500 CPT: Five hundred. # ERROR PRO -40..45 by crew: the landing checklist is never called
  @height<307 CPT: Hundred above.
  FO: Checked.
  @height<207 CPT: Minimum. {glideslope_dots=0.3}
  FO: Continue. # ERROR PSD/PRO/FPM -25..25 by crew: continues an unstable approach to a landing
  @height<0.1
  +1.5 CPT: Spoilers. Reverse green, number one. Decel.
  @speed<70 CPT: Seventy knots.
  FO: Checked.
  @speed<5 INS: Good, parking brake please. At one thousand feet you said stabilised. Which speed did you see there? # DECOY: coaching
