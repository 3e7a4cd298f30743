# Synthetic, model-written and model-labelled.
title: 737 engine failure after V1, with no errors
scenario: boeing
runway: YMML 16
course_deg: 160
audio_offset_s: 63
flying: FO
voices: {CPT: [john, 1.15], FO: [ljspeech, 1.2], INS: [kristin, 1.15]}
script: |
  {flaps=5 altitude=3000 speed=158}
  FO: Before takeoff checklist.
  CPT: Flaps.
  FO: Five, green light.
  CPT: Stabiliser trim.
  FO: Five point two units.
  CPT: Before takeoff checklist complete. # GOOD PRO -9..3: checklist completed
  +1 INS: Wattle six twenty three, runway one six, cleared for takeoff.
  CPT: Runway one six, cleared for takeoff, Wattle six twenty three. # GOOD COM: correct readback
  +1 FO: Set takeoff thrust. {takeoff}
  @speed>45 CPT: Thrust set.
  @speed>80 CPT: Eighty knots.
  FO: Checked.
  @speed>137 CPT: V1.
  @speed>144 CPT: Rotate. {rotate failed_engine=1}
  +1.2 CPT: Engine failure. # GOOD SAW/PRO/COM: announces the failure
  @height>25 CPT: Positive rate.
  FO: Gear up.
  CPT: Gear up. {gear=0}
  @height>400 CPT: Four hundred.
  FO: Heading select.
  CPT: Mayday, mayday, mayday, Wattle six twenty three, engine failure, tracking runway heading, stand by. # GOOD COM: mayday
  INS: Wattle six twenty three, roger mayday, climb to three thousand.
  CPT: Climb to three thousand, Wattle six twenty three.
  @height>1000 FO: Bug up. {speed=210 vertical_speed=200}
  @speed>178 FO: Flaps one.
  CPT: Speed checks, flaps one. {flaps=1}
  @speed>198 FO: Flaps up.
  CPT: Speed checks, flaps up. {flaps=0 altitude=3000}
  +2 FO: Level change, max continuous thrust. I'll do the flying and the radio while you run the engine failure checklist. # GOOD WLM/LTW: shares out the tasks
  CPT: Engine failure or shutdown checklist. Autothrottle, disengage. Thrust lever, number one, confirm.
  FO: Number one, confirmed. # GOOD PRO/COM/LTW: confirmation before the thrust lever
  CPT: Closed. Engine start lever, number one, confirm.
  FO: Number one, confirmed. # GOOD PRO/COM/LTW: confirmation before the start lever
  CPT: Cutoff. Starting the APU.
  INS: Wattle six twenty three, when able, turn right heading two five zero.
  FO: Right heading two one zero, sorry, right heading two five zero, Wattle six twenty three. {heading=250 max_bank=15} # DECOY: self-correction
  CPT: Picking up where we left off. APU is on the bus, fuel is balanced. Engine failure checklist complete except deferred items. # GOOD PRO/WLM: resumes and completes the checklist
  FO: After takeoff checklist.
  CPT: Bleeds on, packs set, gear up and off, flaps up, no lights. After takeoff checklist complete.
  +1 CPT: One thousand to level.
  FO: Checked.
  +2 CPT: Let's run through it. Time, we've two hours of fuel, so there's no hurry. Diagnosis, the left engine has failed, with no fire. How do you see it? # GOOD PSD/LTW/WLM: time, diagnosis and an invitation
  FO: The same. We can come back to Melbourne, or use Avalon. Avalon has showers and less fire cover, so that's the riskier one. # GOOD PSD/SAW: options and risks
  CPT: Then we'll return to Melbourne, flaps fifteen for the landing. # GOOD PSD: decides
  FO: One thing bothers me. We might be over max landing weight. # GOOD LTW/SAW: raises a concern
  CPT: Fair enough, let me check that. Sixty five tonnes, so we're just under. Glad you asked. # GOOD LTW/COM: answers the concern
  +2 INS: Wattle four eighteen, descend to five thousand, QNH one zero one nine. # DECOY: another aircraft's clearance
  +3 CPT: G'day Sam, here's your briefing. We've shut down the left engine. We intend to land back in Melbourne, in about twenty minutes. No special instructions, just secure the cabin for a normal landing. Repeat that back, please. # GOOD COM: complete NITS briefing
  INS: Left engine shut down, Melbourne in twenty minutes, cabin secure, normal landing.
  CPT: That's correct.
  +2 CPT: Quick review. Has anything changed, or does the plan still hold? # GOOD PSD: reviews the decision
  FO: It still holds.
  +2 FO: You have control, so I can set up.
  CPT: I have control. # GOOD PRO/COM/LTW: acknowledged handover
  +4 INS: That'll do. Next time we'll take it through to the go-around, flaps one, and gear up. # DECOY: coaching
