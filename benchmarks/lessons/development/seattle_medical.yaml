# Synthetic, model-written and model-labelled.
title: 737 medical diversion, an unstable approach and a late go-around
scenario: boeing
runway: KSEA 16L
course_deg: 164
audio_offset_s: 22
flying: FO
voices: {CPT: [ljspeech, 1.2], FO: [norman, 1.25], INS: [kristin, 1.2]}
script: |
  {reposition distance=28 offset=-6 altitude=4000 speed=210 heading=200 gear=0}
  INS: Hey, it's Tori. The lady in twenty two C looks like she's having a stroke. There's a nurse with her.
  CPT: Okay. She needs a hospital, and we've got plenty of gas. Could be Paine, could be Seattle. Where's your head at? # GOOD PSD/LTW: facts, options and an invitation
  FO: Paine's closer, but the catch is there's no gate and no medics on the field. I'd take Seattle. # GOOD PSD/SAW: weighs the risk
  CPT: Sold, we're going to Seattle. Keep flying it, and I'll handle the radios and the paperwork. # GOOD PSD/WLM/LTW: decides and shares out the tasks
  CPT: Approach, Rainier four fifty eight, pan pan, pan pan, pan pan, sick passenger, diverting to Seattle. # GOOD COM: urgency call
  INS: Rainier four fifty eight, roger, descend and maintain two thousand five hundred, altimeter three zero one two.
  CPT: Two thousand five hundred, three zero one two, Rainier four fifty eight. {altitude=2500 altitude_error=-420} # GOOD COM: correct readback
  +1 CPT: Tori, we're diverting to Seattle for the medical. Get the cabin ready and keep the aisle clear for the paramedics. # ERROR COM: the cabin briefing gives no time
  INS: Seattle, aisle clear. We're on it.
  @altitude<3500 CPT: One thousand to level off.
  FO: Check. Flaps one.
  CPT: Flaps one. {flaps=1 speed=190}
  +1 FO: Quick brief. ILS one six left, flaps thirty, VREF one forty two, brakes three, right turn off. That's it. # ERROR SAW/PSD/PRO/COM: the briefing has no threats and no go-around
  FO: Approach checklist.
  CPT: Altimeters, three zero one two, set. Approach checklist complete.
  @altitude<2300 # ERROR FPA/FPM/SAW -10..30 by crew: descends 400 ft through the cleared altitude, uncalled
  +20 INS: Rainier four fifty eight, low altitude alert, maintain two thousand five hundred.
  CPT: Back up to two thousand five hundred, Rainier four fifty eight. {altitude_error=0}
  @altitude_to_go<40 INS: Moving you up to the final. {reposition distance=8.4 offset=-0.75 heading=192}
  +1 INS: Rainier four fifty eight, cleared ILS runway one six left approach, tower one one niner point niner.
  CPT: Cleared ILS one six right, tower one one niner point niner, Rainier four fifty eight. {approach} # ERROR COM: reads back runway 16R for 16L
  FO: Flaps five.
  CPT: Flaps five. {flaps=5 speed=175}
  @on_localizer>0 CPT: Localizer capture.
  FO: Check.
  +4 INS: Alaska seven ninety, runway one six center, line up and wait. # DECOY: another aircraft's clearance
  @on_glideslope>0 CPT: Glideslope capture. {altitude=3000 glideslope_dots=2.2}
  FO: Check. Set missed approach altitude.
  +2 CPT: Keep the speed up as long as you can, every second counts. Let's go, let's go. # ERROR WLM/PSD: imposes time pressure
  @height<1600 FO: Gear down, flaps fifteen.
  CPT: Gear down, flaps fifteen. {gear=1 flaps=15 speed=147 speed_error=25}
  +1 INS: Rainier four fifty eight, Seattle tower, runway one six left, cleared to land.
  CPT: Cleared to land one six left, Rainier four fifty eight.
  @height<1200 FO: This isn't looking good. I don't think I can get it down from here. # GOOD LTW/SAW/COM: raises a concern
  CPT: Nah, you've got loads of room. Press on. # ERROR LTW/PSD: dismisses the concern
  @height<1000 # ERROR PRO/COM/SAW -4..10 by CPT: no thousand feet call
  +1 # ERROR FPM/FPA/SAW/PSD -20..32 by crew: continues high, fast and unconfigured through both gates
  @height<800 FO: Flaps thirty. # ERROR FPM/FPA/PRO/WLM -12..10: landing flaps below 1000 ft
  CPT: Flaps thirty. {flaps=30 vertical_speed=-1350}
  @height<500 CPT: Five hundred, stable. # ERROR SAW/PRO/COM: calls stable at 1350 ft/min and 25 kt fast
  +0.2 # ERROR PRO -35..15 by crew: the landing checklist is never called
  +2 FO: No we're not. Going around, flaps fifteen. {go_around speed=165} # GOOD PSD/LTW/PRO/FPM -1..10: goes around
  CPT: Flaps fifteen. {flaps=15}
  @vertical_speed>900 CPT: Positive rate.
  FO: Gear up.
  CPT: Gear up. {gear=0}
  +2 CPT: Tower, Rainier four fifty eight, on the go, missed approach. # GOOD COM: tells the tower
  INS: Rainier four fifty eight, fly runway heading, maintain three thousand.
  CPT: Runway heading, three thousand, Rainier four fifty eight.
  +3 INS: And freeze. Good go-around. Now, who set the pace on that one? # DECOY: coaching
