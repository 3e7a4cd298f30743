# Synthetic, model-written and model-labelled.
title: A320 smoke in the cabin and a rushed approach
scenario: airbus
runway: LPPT 02
course_deg: 24
audio_offset_s: 33
flying: CPT
voices: {CPT: [john, 1.2], FO: [norman, 1.1], INS: [ljspeech, 1.2]}
script: |
  {reposition distance=30 offset=6 altitude=5000 speed=215 heading=340 gear=0}
  INS: Flight deck, it's Ines. There's grey smoke coming from behind the aft galley ovens, and it's getting thicker.
  CPT: Understood. Masks on. The flying and ATC stay with me, Rui, the smoke checklist is yours. # GOOD WLM/LTW: shares out the tasks
  FO: Smoke and fumes checklist. Blower and extract, override. Cabin fans, off. Galley, off. Signs, on. Smoke checklist completed. # GOOD PRO: checklist completed
  CPT: Mayday, mayday, mayday, Lisboa, Atlantico niner zero four, smoke in the cabin, we need to land immediately. # GOOD COM: mayday
  INS: Atlantico niner zero four, mayday received. Turn right heading zero five zero, descend to two thousand four hundred feet.
  CPT: Right heading zero one five, down to two thousand four hundred feet, Atlantico niner zero four. {heading=15 altitude=2400} # ERROR COM/FPA/SAW 0..25: reads back and flies 015 for 050
  +2 CPT: What we know is that the source isn't found, so time is critical. Montijo is closer, Lisbon has the better rescue service. Tell me if you see it differently. # GOOD PSD/LTW: facts, options and an invitation
  FO: Montijo we've never seen, that's an extra risk. I prefer Lisbon. # GOOD PSD/SAW/LTW: weighs the risk
  -0.3 CPT: Lisbon it is. # GOOD PSD: decides
  +1 FO: I think generator two is feeding it. Number two drive, disconnected. # ERROR PRO: an irreversible action without confirmation
  +2 CPT: Ines, listen carefully, NITS. The nature is smoke in the galley. The time is eight minutes. Special instructions, move the last rows forward and be ready to evacuate. # ERROR COM: NITS without intentions
  INS: Smoke, eight minutes, move the last rows forward.
  +2 INS: Iberia three one one six, hold at Rinor, maintain flight level one two zero. # DECOY: another aircraft's clearance
  @altitude<3450 FO: One thousand to go.
  CPT: Checked. Flaps one.
  FO: Speed checked, flaps one. {flaps=1 speed=185}
  +1 FO: Do you want to brief the approach, and the checklist?
  CPT: We haven't got time for all that, just get it in the box, quick as you can. # ERROR WLM/PRO -3..40: rushes, with no briefing and no approach checklist
  @altitude_to_go<40 INS: Slewing you onto the intercept. {reposition distance=8.6 offset=0.8 heading=355}
  +1.5 INS: Atlantico niner zero four, cleared ILS approach runway zero two, QNH one zero two two.
  FO: Cleared ILS zero two, QNH one zero two two, Atlantico niner zero four. {approach} # GOOD COM: correct readback
  CPT: Flaps two.
  FO: Speed checked, flaps two. {flaps=2}
  @on_localizer>0 CPT: LOC star.
  FO: Checked.
  @on_glideslope>0 CPT: Glide slope star. {altitude=4000 speed=139 speed_error=27}
  FO: Checked.
  @height<1800 CPT: Gear down.
  FO: Gear down. # ERROR PRO/SAW/FPA/FPM -2..20: the gear stays up
  +3 INS: Atlantico niner zero four, wind zero one zero, four knots, runway zero two, cleared to land.
  +0.5 # ERROR COM -7..10 by FO: the landing clearance is not read back
  @height<1400 CPT: Flaps three.
  FO: Speed checked, flaps three. {flaps=3}
  +1 FO: The gear is still up, and we have too much energy. Honestly, I'm not comfortable continuing like this. # GOOD LTW/SAW/COM: raises a concern
  CPT: Just drop it and stop worrying, I know what I'm doing. {gear=1} # ERROR LTW: dismisses the concern
  @height<1000 FO: One thousand feet, stable. # ERROR SAW/PRO/COM: calls stable 27 kt fast
  CPT: Checked.
  +0.2 # ERROR FPM/FPA/SAW/PSD -15..72 by crew: continues unstable through both gates
  @height<800 CPT: Flaps full. # ERROR FPM/FPA/PRO/WLM -14..8: landing flaps below 1000 ft
  FO: Speed checked, flaps full. {flaps=4 speed_error=24}
  +2 CPT: Landing checklist.
  FO: Landing, no blue. Landing checklist complete.
  @height<500 FO: Five hundred. Speed! # GOOD SAW/COM/LTW/FPM: calls the deviation
  CPT: Correcting. {speed_error=4}
  @height<310 FO: Hundred above.
  CPT: Checked.
  @height<210 FO: Minimum.
  CPT: Continue.
  @height<0.1
  +1.5 FO: Spoilers, reverse green, decel.
  @speed<70 FO: Seventy knots.
  CPT: Checked.
  @speed<4 INS: I'll freeze it there. Smoke is a reason to be quick, but the gear down call needs three greens. # DECOY: coaching
