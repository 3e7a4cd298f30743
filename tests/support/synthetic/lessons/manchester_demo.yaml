# The demo lesson. Synthetic, model-written and model-labelled.
title: A320 approach to Manchester (synthetic demo)
scenario: airbus
runway: EGCC 23R
course_deg: 231
audio_offset_s: 12
flying: CPT
voices: {CPT: [john, 1.15], FO: [ljspeech, 1.15], INS: [norman, 1.15]}
script: |
  {reposition distance=10.6 offset=-1.5 altitude=2500 speed=190 heading=256 gear=0 flaps=1}
  CPT: Approach briefing. This is the ILS to runway two three right, flaps full. The main threat is the short approach, so we could end up fast. If we go around, we climb straight ahead. # GOOD SAW/COM/PRO: briefing with threats and go-around
  FO: Understood.
  CPT: Any questions, or anything to add? # GOOD LTW/COM: invites input
  FO: Nothing to add.
  +1 INS: Summit four two one, reduce speed one six zero knots, cleared ILS approach runway two three right.
  FO: Speed one eight zero knots, cleared ILS approach runway two three right, Summit four two one. {approach speed=180} # ERROR COM: reads back 180 kt for 160 kt
  +2 CPT: Approach checklist.
  FO: Altimeters.
  CPT: QNH one zero one two, set.
  FO: Seat belts, on. Autobrake, low. Approach checklist complete. # GOOD PRO -10..6: checklist completed
  @on_glideslope>0 CPT: Glide slope captured. Go around altitude set. {altitude=3500}
  FO: Checked.
  +3 CPT: Flaps two.
  FO: Speed checked, flaps two. {flaps=2}
  +3 INS: Summit four two one, contact tower one one eight decimal six.
  FO: Tower one one eight decimal six, Summit four two one. # GOOD COM: correct readback
  @height<1800 CPT: Gear down.
  FO: Gear down. {gear=1 speed=137 speed_error=30}
  +3 CPT: Flaps three.
  FO: Speed checked, flaps three. {flaps=3}
  +3 CPT: Flaps full.
  FO: Speed checked, flaps full. {flaps=4}
  @height<1330 FO: We are thirty knots fast. I am not comfortable with this approach. # GOOD LTW/SAW: raises a concern
  CPT: Don't worry about it, it will be fine. # ERROR LTW/COM: dismisses the concern
  @height<1000 FO: One thousand, stable. {speed_error=26} # ERROR SAW/PRO/COM: calls stable at 30 kt fast
  CPT: Checked.
  +3 INS: Summit four two one, runway two three right, cleared to land.
  FO: Cleared to land runway two three right, Summit four two one. # GOOD COM: correct readback
  @height<520 FO: Five hundred. Speed. We are unstable, go around. # GOOD SAW/LTW/PRO: calls the go-around
  +0.6 CPT: Going around. Flaps. {go_around speed=165} # GOOD PRO/PSD/FPA/FPM -1..12: goes around promptly
  FO: Flaps three. {flaps=3}
  @vertical_speed>900 FO: Positive climb.
  CPT: Gear up.
  FO: Gear up. {gear=0}
  +1.5 FO: Summit four two one, going around. # GOOD COM: tells the tower
  INS: Summit four two one, roger, climb altitude three thousand five hundred feet.
  FO: Climb altitude three thousand five hundred feet, Summit four two one. {speed=190} # GOOD COM: correct readback
  +1.5 CPT: Flaps one.
  FO: Speed checked, flaps one. {flaps=1}
  +1.5 CPT: Good call, thank you. I will fly, you take the radio and check the fuel. # GOOD LTW/WLM: acknowledges and shares out tasks
  +3
