# Synthetic, model-written and model-labelled.
title: A320 engine fire after take-off, with a talkative captain flying
scenario: airbus
runway: EGKK 26L
course_deg: 257
audio_offset_s: 12
flying: CPT
voices: {CPT: [norman, 1.15], FO: [kristin, 1.2], INS: [john, 1.1]}
script: |
  {flaps=1 altitude=4000 speed=158}
  CPT: Did you get anything to eat? That canteen gets worse every week. # DECOY: small talk
  FO: Just a coffee. I'm fine, thanks.
  CPT: Right, a quick reminder. The threats today are birds off the end and a heavy aeroplane. If one quits after V1 we keep going, gear up, nothing until four hundred feet. Anything you'd add? # GOOD SAW/PSD/LTW/COM: departure briefing with threats, invites input
  FO: Only the low level off at four thousand. Line up checklist is complete.
  +1.5 INS: Kestrel seven one bravo, surface wind two five zero degrees five knots, runway two six left, cleared for take-off.
  FO: Runway two six left, cleared for take-off, Kestrel seven one bravo. # GOOD COM: correct readback
  +1 CPT: Take-off. {takeoff}
  +3 CPT: Man flex forty eight, SRS, runway, autothrust blue.
  FO: Checked.
  @speed>55 FO: Thrust set.
  @speed>100 # ERROR PRO/COM/SAW -2..9 by FO: no hundred knots call
  @speed>134 FO: V1.
  @speed>141 FO: Rotate. {rotate}
  @height>25 FO: Positive climb.
  CPT: Gear up.
  FO: Gear up. # ERROR PRO/SAW/FPM/FPA -2..20: the gear stays down
  @height>700 FO: Engine fire, number one. {failed_engine=1} # GOOD SAW/PRO/COM: announces the failure
  CPT: Okay. Autopilot one. I've got the aeroplane and the radios, you take the drill. ECAM actions. # GOOD WLM/LTW: shares out the tasks
  FO: Engine one fire. Thrust lever one, idle. Confirm?
  CPT: Confirmed. # GOOD PRO/COM/LTW: confirmation before the thrust lever
  FO: Idle. Engine master one, confirm?
  CPT: That's number one, confirmed. # GOOD PRO/COM/LTW: confirmation before the master switch
  FO: Off.
  +1 FO: Engine one fire pushbutton, pushed. Agent one, discharged. # ERROR PRO: fire pushbutton without confirmation
  +1 CPT: Mayday mayday mayday, Kestrel seven one bravo, engine fire, climbing straight ahead, will call you back. # GOOD COM: mayday
  INS: Kestrel seven one bravo, mayday acknowledged. When able turn left heading one eight zero, stop climb altitude three thousand feet.
  CPT: Left heading one eight zero, stop climb four thousand feet, Kestrel seven one bravo. {heading=180 max_bank=15} # ERROR COM: reads back 4000 for 3000
  +2 FO: The fire's out. Oh, the wheels are still hanging.
  CPT: Blast. Gear up.
  FO: Gear up. {gear=0}
  +2 INS: Kestrel two nine delta, climb flight level eight zero, contact London one three four decimal one two. # DECOY: another aircraft's clearance
  +3 INS: Kestrel seven one bravo, I say again, stop climb altitude three thousand feet.
  CPT: Stop climb altitude three thousand feet, Kestrel seven one bravo. {altitude=3000}
  @altitude>2100 FO: One thousand to go.
  CPT: Checked.
  @altitude_to_go<150 CPT: Level, accelerating. {speed=205}
  @speed>188 CPT: Flaps zero.
  FO: Speed checked, flaps zero. {flaps=0}
  +1 FO: ECAM actions complete.
  CPT: After take-off checklist, please.
  FO: Landing gear.
  CPT: Up.
  FO: Flaps.
  INS: Kestrel seven one bravo, squawk seven seven zero zero. # ERROR PRO/WLM -10..30 by crew: the checklist is interrupted and never resumed
  CPT: Squawk seven seven zero zero, Kestrel seven one bravo.
  +2 CPT: So where are we? One engine shut down, the fire is out, nine tonnes on board, and that makes us three tonnes overweight. # GOOD PSD/SAW: gathers the facts
  FO: We could go back into Gatwick, or there's Stansted, which has the longer dry runway. # GOOD PSD/LTW: offers options
  CPT: I'm not trailing across London. It's Gatwick, end of discussion. # ERROR LTW/PSD: decides without weighing risks and shuts out the first officer
  +1.5 FO: I'm a bit worried that we haven't worked out the landing distance at this weight. # GOOD LTW/SAW/COM: raises a concern
  CPT: Oh, don't fuss, I've landed here hundreds of times. # ERROR LTW: dismisses the concern
  +2 CPT: Hello Maria, flight deck here, I have a NITS brief for you. We've had a fire in the left engine and it's now out. We're going back to Gatwick. Expect a normal landing, with fire engines alongside. # ERROR COM: NITS without time
  INS: Left engine fire, now out, back to Gatwick, normal landing. Understood.
  +2 INS: Kestrel seven one bravo, turn left heading zero eight zero, downwind.
  CPT: Left heading zero eight zero, Kestrel seven one bravo. {heading=120 max_bank=22} # ERROR FPA/FPM/SAW/COM -4..60: selects and flies 120 for the cleared 080
  +3 FO: Shall I get the overweight landing checklist out?
  CPT: No time for that, skip it. Come on, hurry up and load the approach. # ERROR WLM/PRO: rushes and skips a checklist
  +12 FO: The ILS is in the box.
  +18 INS: Kestrel seven one bravo, contact director one two six decimal eight two.
  CPT: Director one two six decimal eight two, Kestrel seven one bravo.
  +8 INS: Okay, let's pause it there. When you say gear up, look for the lights. And what heading were you given? # DECOY: coaching
