# Synthetic, model-written and model-labelled.
title: A320 engine failure after V1, with non-native speakers
scenario: airbus
runway: EPWA 33
course_deg: 326
audio_offset_s: 8
flying: FO
voices: {CPT: [kristin, 1.1], FO: [john, 1.05], INS: [norman, 1.2]}
script: |
  {flaps=2 altitude=3000 speed=152}
  CPT: Line up checklist is completed.
  INS: Vistula two kilo lima, after departure climb altitude three thousand feet, runway three three, cleared for take-off.
  CPT: Three thousand feet, cleared for take-off runway three three, Vistula two kilo lima. # GOOD COM: correct readback
  +1 FO: Take-off. {takeoff}
  +3 FO: Man TOGA, SRS, runway, autothrust blue.
  CPT: Checked.
  @speed>55 CPT: Thrust set.
  @speed>100 CPT: One hundred knots.
  +0.3 # ERROR PRO/COM -3..6 by FO: the hundred knots call is not answered
  @speed>131 CPT: V1.
  @speed>138 CPT: Rotate. {rotate failed_engine=1}
  @height>25 CPT: Positive climb.
  FO: Gear up.
  CPT: Gear up. {gear=0}
  +1 CPT: We have failure of engine one. # GOOD SAW/PRO/COM: announces the failure
  FO: Autopilot two on. Pull heading.
  @height>420 FO: Aircraft and radio are mine. Please, do the ECAM. # GOOD WLM/LTW: shares out the tasks
  CPT: Engine one fail. Mode selector, ignition. Thrust lever one, idle. # ERROR PRO: thrust lever without confirmation
  +2 CPT: No relight. Engine master one, please confirm.
  FO: Master one, I confirm. # GOOD PRO/COM/LTW: confirmation before the master switch
  CPT: Off. Engine is secured.
  +1 FO: Pan pan, pan pan, pan pan, Vistula two kilo lima, one engine is lost, we maintain runway track. # GOOD COM: urgency call
  INS: Vistula two kilo lima, roger. Contact approach one two eight decimal eight.
  FO: One two five decimal eight, Vistula two kilo lima. # ERROR COM: reads back 125.8 for 128.8
  @height>1200 FO: Push to level off. {speed=205 vertical_speed=0}
  @speed>165 FO: Flaps one.
  CPT: Speed checked, flaps one. {flaps=1}
  @speed>190 FO: Flaps zero.
  CPT: Speed checked, flaps zero. {flaps=0}
  @speed>202 FO: Green dot, open climb, MCT. {altitude=3000 speed_error=0}
  CPT: ECAM actions complete.
  FO: After take-off checklist.
  CPT: Gear, up. Flaps, retracted. Packs, on. Checklist complete. # GOOD PRO -3..6: checklist completed
  @altitude>2000 CPT: One thousand to go.
  FO: Checked.
  +1 CPT: Now we make FORDEC. Facts, one engine is out without damage, fuel is seven tons, in Warsaw is fog, six hundred metres. # GOOD PSD/SAW: gathers the facts
  CPT: Options, Warsaw or Lodz. Decision, we go to Warsaw, there is our maintenance. # ERROR PSD/LTW: no risks, no check and no input
  +1 FO: Excuse me, but I have doubt about this visibility with one engine. # GOOD LTW/SAW/COM: raises a concern
  +5 CPT: I will put the approach in the computer. # ERROR LTW/COM -10..4: the concern gets no answer
  +2 FO: Captain, I must insist. I think it is not safe to try Warsaw. # GOOD LTW/COM: escalates the concern
  CPT: Enough. I am the commander and it is decided. # ERROR LTW: dismisses the concern
  @altitude_to_go<80 INS: Vistula two kilo lima, turn left heading two four zero, climb altitude four thousand feet.
  FO: Left heading two four zero, climb four thousand feet, Vistula two kilo lima. {heading=240 max_bank=15} # ERROR FPA/FPM/SAW/COM -5..60: the cleared climb is never flown
  +3 CPT: Kasia, here is the cockpit with your NITS. We have stopped the left engine. We return to Warsaw. We land in fifteen minutes. # ERROR COM: NITS without special instructions
  INS: Left engine, Warsaw, fifteen minutes.
  +3 INS: Vistula two kilo papa, reduce speed one six zero knots, number two. # DECOY: another aircraft's clearance
  +4 INS: Vistula two kilo lima, squawk, correction, keep the present squawk. Report persons on board.
  FO: One hundred fifty two on board, Vistula two kilo lima.
  +3 CPT: Give it to me, I have control. # ERROR PRO/COM/LTW 0..7 by crew: the handover is never acknowledged
  +7 CPT: For the landing it will be flaps three, and gear down at two thousand. # DECOY: settings in a plan
  +22 INS: Okay, we stop here. Look at your altitude, and tell me what was the clearance. # DECOY: coaching
