# Synthetic, model-written and model-labelled.
title: A light single's departure, return for weather and landing, with no errors
scenario: light
runway: KFRG 14
course_deg: 146
audio_offset_s: 3
flying: CPT
voices: {CPT: [ljspeech, 1.2], INS: [norman, 1.15], ATC: [kristin, 1.25]}
script: |
  {altitude=1000 speed=75}
  INS: How'd the written test go?
  CPT: Ninety two. I missed a couple on airspace. # DECOY: small talk
  CPT: Before takeoff checklist. Controls free, trim set, fuel on both, mixture rich. Before takeoff checklist complete. # GOOD PRO: checklist completed
  CPT: Any trouble on the roll, we abort. If it quits below seven hundred feet we land straight ahead. Today's risks are the haze and busy traffic. Speak up any time you see something. # GOOD SAW/PSD/COM/LTW: take-off briefing with threats
  ATC: Skyhawk three four x-ray, runway one four, cleared for takeoff.
  CPT: Runway one four, cleared for takeoff, Skyhawk three four x-ray. # GOOD COM: correct readback
  +1 CPT: Power set. {takeoff}
  @speed>20 CPT: Engine instruments green.
  @speed>36 CPT: Airspeed's alive.
  @speed>54 CPT: Fifty five, rotate. {rotate}
  @height>50 CPT: Positive rate.
  +4 INS: A little more right rudder. On a retractable, this is where you'd say gear up. # DECOY: coaching
  @height>350 CPT: After takeoff checklist. Flaps up, full power, gauges green. Checklist complete.
  +2 ATC: Cherokee five one papa, extend downwind, I'll call your base. # DECOY: another aircraft's clearance
  +3 ATC: Skyhawk three four x-ray, turn left heading zero niner zero, maintain one thousand.
  CPT: Left zero niner zero, one thousand, Skyhawk three four x-ray. {heading=90 max_bank=15} # GOOD COM: correct readback
  @altitude_to_go<70 {speed=90}
  +3 INS: That ceiling up ahead is making me nervous. # GOOD LTW/SAW: raises a concern
  CPT: Yeah, I see it too, thanks for saying so. Let's think it through. # GOOD LTW/COM: answers the concern
  CPT: It's down to about twelve hundred feet and dropping, and we have four hours of fuel. We can try the shoreline or head home. What's your take? # GOOD PSD/LTW/SAW: facts, options and an invitation
  INS: You're the pilot in command.
  INS: What's the worst that could happen with each?
  CPT: On the shoreline we could get boxed in. Going home only costs us the lesson. So we're turning back. # GOOD PSD: weighs the risks and decides
  +1 CPT: Tower, Skyhawk three four x-ray, we'd like to come back for a full stop.
  ATC: Skyhawk three four x-ray, make straight in runway one four, altimeter two niner niner four.
  CPT: Straight in one four, two niner four niner, correction, two niner niner four, Skyhawk three four x-ray. # DECOY: self-correction
  +1 INS: I have the flight controls.
  CPT: You have the flight controls. # GOOD PRO/COM/LTW: acknowledged handover
  INS: I have the flight controls. I'll skip us ahead to final. {reposition distance=3.55 speed=78}
  +2 CPT: This will be a normal landing, full flaps, sixty five knots. Look out for the displaced threshold. If it's not stable by three hundred feet, I'll go around, full power and flaps twenty. # GOOD SAW/PSD/COM/PRO: briefing with threat and go-around
  INS: You have the flight controls.
  CPT: I have the flight controls. {approach} # GOOD PRO/COM/LTW: acknowledged handover
  INS: You have the flight controls.
  +2 CPT: Before landing checklist. Belts secure, fuel on both, mixture rich, landing light on. Before landing checklist complete. # GOOD PRO: checklist completed
  +2 CPT: White arc, flaps ten. {flaps=10}
  @height<840 ATC: Skyhawk three four x-ray, wind calm, runway one four, cleared to land.
  CPT: Cleared to land, one four, Skyhawk three four x-ray.
  @height<740 CPT: Flaps twenty. {flaps=20 speed=70}
  @height<640 CPT: Flaps thirty. {flaps=30 speed=65}
  @height<500 CPT: Five hundred, on speed, stable. # GOOD SAW/PRO/FPM: true stable call
  +6 INS: Nice. Keep the aim point still in the windshield. # DECOY: coaching
  CPT: Will do.
  @height<300 CPT: Three hundred, stable, continuing.
  @height<25 CPT: Power to idle.
  @height<0.1
  @speed<18 ATC: Skyhawk three four x-ray, turn right at bravo, ground one two one point six.
  CPT: Right at bravo, ground one two one point six, Skyhawk three four x-ray.
