# Synthetic, model-written and model-labelled.
title: A320 approach, go-around for a blocked runway, and fuel diversion, with no errors
scenario: airbus
runway: EIDW 28L
course_deg: 277
audio_offset_s: 18
flying: FO
voices: {CPT: [ljspeech, 1.2], FO: [norman, 1.2], INS: [kristin, 1.2]}
script: |
  {reposition distance=12.5 offset=2.6 altitude=2300 speed=190 heading=247 gear=0 flaps=1}
  FO: This'll be the ILS to two eight left, minimum four hundred and two, flaps full, autobrake low. What could catch us out is the tight spacing, and we've little spare fuel. If we miss, it's TOGA, flaps one step, gear up, and straight ahead to three thousand. # GOOD SAW/PSD/COM/PRO: briefing with threats and go-around
  FO: Have I left anything out? # GOOD LTW/COM: invites input
  CPT: No, that's grand.
  FO: Approach checklist.
  CPT: Baro reference.
  FO: QNH one zero zero four, set.
  CPT: Seat belts, on. Minimum.
  FO: Four hundred and two.
  CPT: Autobrake, low. Engine mode selector, normal. Approach checklist complete. # GOOD PRO -15..6: checklist completed
  +1 INS: Emerald five four mike, continue heading two four seven, cleared ILS approach runway two eight left.
  CPT: Heading two four seven, cleared ILS runway two eight left, Emerald five four mike. {approach} # GOOD COM: correct readback
  FO: Glide slope and LOC blue, cat three dual.
  CPT: Checked.
  +3 INS: Emerald eight two papa, turn right heading three one zero, descend four thousand feet. # DECOY: another aircraft's clearance
  @on_localizer>0 FO: LOC star.
  CPT: Checked.
  @distance<7.6 FO: Flaps two.
  CPT: Speed checked, flaps two. {flaps=2 speed=160}
  @on_glideslope>0 FO: Glide slope star. Go-around altitude three thousand feet set. {altitude=3000}
  CPT: Checked.
  @height<1950 FO: Gear down.
  CPT: Gear down. {gear=1 speed=137}
  +5 FO: Flaps three.
  CPT: Speed checked, flaps three. {flaps=3}
  +4 FO: Flaps full.
  CPT: Speed checked, flaps full. {flaps=4}
  +4 FO: Landing checklist.
  CPT: ECAM memo, landing no blue. Landing checklist complete. # GOOD PRO -3..5: checklist completed
  +2 CPT: I'm uneasy about the one ahead, he's very slow getting off the runway. # GOOD LTW/SAW: raises a concern
  FO: Good point, thanks. I'll be ready to go around if he's still there. # GOOD LTW/COM: answers the concern
  @height<1000 CPT: One thousand, stable. # GOOD SAW/PRO/FPA/FPM: true stable call
  FO: Checked.
  @height<500 CPT: Five hundred.
  FO: Checked.
  @height<450 INS: Emerald five four mike, go around, runway blocked.
  +0.2 FO: Go around, flaps. {go_around speed=155} # GOOD PRO/PSD/FPA/FPM -1..12: goes around promptly
  CPT: Flaps three. {flaps=3}
  FO: Man TOGA, SRS, go-around track, autothrust blue.
  CPT: Positive climb.
  FO: Gear up.
  CPT: Gear up. {gear=0}
  CPT: Going around, Emerald five four mike. # GOOD COM: tells the tower
  INS: Emerald five four mike, climb three thousand feet. The runway will be closed for forty minutes.
  CPT: Climb three thousand feet, Emerald five four mike. {speed=205}
  @speed>165 FO: Flaps one.
  CPT: Speed checked, flaps one. {flaps=1}
  @altitude>1950 CPT: One thousand to go.
  FO: Checked.
  @speed>190 FO: Flaps zero.
  CPT: Speed checked, flaps zero. {flaps=0}
  +1 FO: After take-off checklist.
  CPT: Gear is up, flaps retracted, packs on. After take-off checklist complete.
  +2 CPT: We've two point six tonnes, which is ten minutes of holding before we must leave. Either we wait here or we head for Belfast. Which would you go for? # GOOD PSD/LTW/SAW: facts, options and an invitation
  FO: Belfast. If we wait and it doesn't open, we'd be eating into final reserve. # GOOD PSD/SAW: weighs the risk
  CPT: Same here, so we divert to Belfast. You keep flying, I'll get the weather and tell the cabin. We'll check the fuel again in five minutes. # GOOD PSD/WLM/LTW: decides, assigns and plans a review
  +1 CPT: Emerald five four mike, request diversion to Belfast.
  INS: Emerald five four mike, turn right heading three five zero, climb altitude five thousand feet.
  CPT: Right heading three five zero, climb altitude five thousand feet, Emerald five four mike. {heading=350 altitude=5000} # GOOD COM: correct readback
  @altitude>4000 CPT: One thousand to go.
  FO: Checked.
  @altitude_to_go<60 INS: Thanks both. No need to rush in a case like that, and you didn't. # DECOY: coaching
