# Synthetic, model-written and model-labelled.
title: 737 rejected take-off, then a departure with a sick passenger, with a terse crew
scenario: boeing
runway: KPDX 10R
course_deg: 103
audio_offset_s: 5
flying: CPT
voices: {CPT: [kristin, 1.25], FO: [john, 1.2], INS: [ljspeech, 1.2]}
script: |
  {flaps=5 altitude=4000 speed=165}
  FO: Before takeoff checklist complete.
  INS: Cascade twelve sixty, wind calm, runway one zero right, cleared for takeoff.
  FO: Cleared for takeoff, one zero right, Cascade twelve sixty. # GOOD COM: correct readback
  +1 CPT: Set takeoff thrust. {takeoff}
  @speed>45 FO: Takeoff thrust set.
  @speed>80 FO: Eighty knots.
  CPT: Check.
  @speed>98 {failed_engine=2}
  +1 FO: Engine failure. # GOOD SAW/COM/PRO: announces the failure
  +0.2 CPT: Reject. {takeoff=0} # GOOD PSD/PRO/FPM -3..10: rejects promptly below V1
  +1.5 FO: Speedbrakes up. Reversers normal.
  @speed<60 FO: Sixty knots.
  @speed<8 FO: Tower, Cascade twelve sixty, rejected takeoff, stopped on the runway. # GOOD COM: tells the tower
  INS: Cascade twelve sixty, roger, equipment is on the way.
  CPT: This is the captain. Remain seated, remain seated.
  +2 INS: Nice job. I'll put you back at the end with two good engines, checklists done. {reposition failed_engine=0}
  +3 INS: Cascade twelve sixty, fly runway heading, maintain four thousand, runway one zero right, cleared for takeoff.
  FO: Runway heading, four thousand, cleared for takeoff one zero left, Cascade twelve sixty. # ERROR COM: reads back runway 10L for 10R
  +1 CPT: Set takeoff thrust. {takeoff}
  @speed>45 FO: Takeoff thrust set.
  @speed>80 FO: Eighty knots.
  CPT: Check.
  @speed>137 # ERROR PRO/COM/SAW -3..6 by FO: no V1 call
  @speed>144 FO: Rotate. {rotate}
  @height>25 FO: Positive rate.
  CPT: Gear up.
  FO: Gear up. {gear=0}
  @height>600 INS: Cascade twelve sixty, contact departure one two four point three five.
  FO: One two four point five five, correction, one two four point three five, Cascade twelve sixty. {speed=215} # DECOY: self-correction
  @speed>180 CPT: Flaps one.
  FO: Flaps one. {flaps=1}
  @speed>200 CPT: Flaps up.
  FO: Flaps up. {altitude_error=450} # ERROR PRO/SAW/FPM/FPA -3..20: the flaps stay at 1
  @altitude>3000 FO: Thousand to go.
  CPT: Check.
  @altitude>4200 # ERROR FPM/FPA/SAW -8..30 by CPT: climbs 450 ft through the cleared altitude
  +3 # ERROR SAW/COM/PRO/LTW -8..22 by FO: the altitude deviation is not called
  +16 INS: Cascade twelve sixty, I show you high. Maintain four thousand.
  FO: Maintain four thousand, Cascade twelve sixty. {altitude_error=0}
  CPT: Flaps are still out. Flaps up. {flaps=0}
  +1 # ERROR PRO -45..60 by crew: the after takeoff checklist is never called
  @altitude_to_go<80 INS: Captain, it's Dana in the back. A man in row nine collapsed, and we're doing compressions.
  CPT: Copy. You fly and talk to approach, I'll work the cabin and the company. Your airplane. # GOOD WLM/LTW: shares out the tasks
  FO: My airplane. # GOOD PRO/COM/LTW: acknowledged handover
  +1 FO: Mayday, mayday, mayday, Cascade twelve sixty, passenger in cardiac arrest, stand by for intentions. # GOOD COM: mayday
  INS: Cascade twelve sixty, roger. Turn left heading three six zero.
  FO: Left three six zero, Cascade twelve sixty. {heading=360 max_bank=38} # ERROR FPM/FPA/SAW 2..35: banks 38 degrees, and no one calls it
  +2 CPT: Choices are Portland, ten minutes, or Seattle, thirty. Your thoughts? # GOOD LTW/PSD: lists options and invites an opinion
  FO: Portland. Downside is we're heavy, but he can't wait. # GOOD PSD/SAW: weighs the risk
  CPT: Agreed, we'll return to Portland. # GOOD PSD: decides
  +1 CPT: Dana, we're turning back for your patient. On the ground in ten minutes. Normal landing, keep everyone seated for the paramedics. Read that back. # GOOD COM: complete cabin briefing
  INS: Back to Portland, ten minutes, everyone stays seated.
  +2 INS: Cascade twelve sixty, descend and maintain three thousand, altimeter two nine eight seven.
  FO: Down to three thousand, Cascade twelve sixty. {altitude=3000} # ERROR COM: the altimeter setting is not read back
  +3 FO: I'm behind here. I'd like a few more miles to get set up. # GOOD WLM/LTW/SAW: says that he is overloaded
  CPT: Negative. Deal with it. # ERROR LTW: dismisses the concern
  +1 CPT: Forget the briefing, we've got to get down fast. # ERROR WLM/PRO: rushes and skips the briefing
  @altitude_to_go<50 INS: All right, stopping here. Who calls V1 on your leg? # DECOY: coaching
