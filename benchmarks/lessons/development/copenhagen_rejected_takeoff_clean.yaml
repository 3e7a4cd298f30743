# Synthetic, model-written and model-labelled.
title: A320 rejected take-off, then an approach and landing, with no errors
scenario: airbus
runway: EKCH 22L
course_deg: 217
audio_offset_s: 15
flying: CPT
voices: {CPT: [kristin, 1.2], FO: [john, 1.15], INS: [norman, 1.15]}
script: |
  {flaps=1 altitude=3000 speed=155}
  FO: Line up checklist complete.
  INS: Nordvind eight three, runway two two left, cleared for take-off.
  FO: Cleared for take-off, two two left, Nordvind eight three. # GOOD COM: correct readback
  +1 CPT: Take-off. {takeoff}
  +3 CPT: Man flex sixty, SRS, runway, autothrust blue.
  FO: Checked.
  @speed>55 FO: Thrust set.
  @speed>100 FO: One hundred knots.
  +0.15 CPT: Checked. {failed_engine=2}
  +0.6 FO: Engine fire. # GOOD SAW/PRO/COM: announces the failure
  +0.2 CPT: Stop. {takeoff=0} # GOOD PSD/PRO/FPM -3..10: rejects promptly below V1
  +2 FO: Reverse green. Decel.
  @speed<70 FO: Seventy knots.
  @speed<6 FO: Mayday, mayday, mayday, Nordvind eight three, stopping on two two left, engine fire. # GOOD COM: mayday
  INS: Nordvind eight three, fire service is rolling.
  CPT: Parking brake on. Attention, crew at stations. ECAM actions.
  FO: Engine master two, off. Confirm?
  CPT: Confirm. # GOOD PRO/COM/LTW: confirmation before the master switch
  FO: Fire pushbutton two, confirm?
  CPT: Confirm. # GOOD PRO/COM/LTW: confirmation before the fire pushbutton
  FO: Pushed. Agent one discharged. The warning has stopped. ECAM actions complete.
  +2 INS: Textbook. New exercise, all systems restored, you're on vectors and the first officer will fly. {reposition distance=11.1 offset=2.05 altitude=2000 speed=185 heading=188 gear=0 flaps=1 failed_engine=0}
  +2 CPT: You have control.
  FO: I have control. # GOOD PRO/COM/LTW: acknowledged handover
  +1 FO: For the arrival, ILS two two left, minimum two one zero, flaps full. My biggest threat is geese on short final, so please look out while I stay on instruments. On a missed approach we go straight ahead, three thousand feet. Is there something you'd do differently? # GOOD SAW/PSD/COM/LTW: briefing with threat and go-around
  CPT: No, it's a good plan.
  FO: Approach checklist.
  CPT: Baro reference set, seat belts on, minimum two one zero, autobrake low. Approach checklist complete. # GOOD PRO -3..6: checklist completed
  INS: Nordvind eight three, cleared ILS two two left, tower one one eight decimal one.
  CPT: Cleared ILS two two left, and say again the frequency, Nordvind eight three. {approach} # DECOY: say again
  INS: Tower, one one eight decimal one.
  CPT: One one eight decimal one, Nordvind eight three. # GOOD COM: correct readback
  @on_localizer>0 FO: LOC star.
  CPT: Checked.
  +3 FO: Flaps two.
  CPT: Speed checked, flaps two. {flaps=2 speed=160}
  @on_glideslope>0 FO: Glide slope star, go-around altitude set. {altitude=3000}
  CPT: Checked.
  @height<1850 FO: Gear down.
  CPT: Gear down. {gear=1 speed=138}
  +5 FO: Flaps three.
  CPT: Speed checked, flaps three. {flaps=3}
  +4 FO: Flaps full.
  CPT: Speed checked, flaps full. {flaps=4}
  +4 FO: Landing checklist.
  CPT: Memo, landing no blue. Landing checklist complete. # GOOD PRO -3..5: checklist completed
  +2 CPT: I'm a little concerned that we still have no landing clearance. # GOOD LTW/SAW: raises a concern
  FO: Yes, well spotted. Please ask them. # GOOD LTW/COM: answers the concern
  CPT: Nordvind eight three, four miles.
  INS: Nordvind eight three, runway two two left, cleared to land.
  CPT: Cleared to land, two two left, Nordvind eight three.
  @height<1000 CPT: One thousand, stabilised. # GOOD SAW/PRO/FPA/FPM: true stable call
  FO: Checked.
  @height<500 CPT: Five hundred.
  FO: Checked.
  @height<305 CPT: One hundred above.
  FO: Checked.
  @height<205 CPT: Minimum.
  FO: Continue.
  @height<0.1
  +1.5 CPT: Spoilers. Reverse green. Decel.
  @speed<70 CPT: Seventy knots.
  FO: Checked.
  @speed<30
