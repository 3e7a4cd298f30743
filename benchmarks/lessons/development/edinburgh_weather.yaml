# Synthetic, model-written and model-labelled.
title: A320 go-around at minimum and a weather diversion, with a chatty crew
scenario: airbus
runway: EGPH 24
course_deg: 239
audio_offset_s: 52
flying: FO
voices: {CPT: [norman, 1.2], FO: [cori, 1.15], INS: [john, 1.15]}
script: |
  {reposition distance=12.6 offset=-2.75 altitude=2000 speed=180 heading=268 gear=0 flaps=1}
  FO: So it's the ILS onto two four, minimum three hundred, config full. The things to watch are the low cloud and a slippery runway. If we see nothing, we climb ahead to three thousand. Happy with that? # GOOD SAW/PSD/COM/LTW: briefing with threats and go-around
  CPT: Aye, sounds good to me.
  FO: Approach checklist.
  CPT: Baro set, belts on, minimum three hundred, autobrake medium. That's the approach checklist complete. # GOOD PRO -3..6: checklist completed
  INS: Thistle six one, cleared ILS runway two four, reduce speed one six zero knots.
  CPT: Cleared ILS runway two four, speed one eight zero knots, Thistle six one. {approach} # ERROR COM/FPA/SAW 0..30: reads back and flies 180 kt for 160
  +3 CPT: Are you still thinking of buying that wee flat in Leith? # DECOY: small talk
  FO: If the bank lets me.
  @on_localizer>0 FO: LOC star.
  CPT: Checked.
  +4 FO: Flaps two.
  CPT: Speed checked, flaps two. {flaps=2}
  +1 INS: Thistle six one, speed is at your discretion now.
  CPT: Own speed, Thistle six one.
  @on_glideslope>0 FO: Glide slope star. Gear down. {altitude=3000}
  CPT: Gear down. {gear=1 speed=136}
  +5 FO: Flaps three.
  CPT: Speed checked, flaps three. {flaps=3}
  +5 FO: Flaps full.
  CPT: Speed checked, flaps full. {flaps=4}
  +2 FO: Landing checklist.
  CPT: Cabin, advised. Autothrust
  -0.2 INS: Thistle six one, runway two four, cleared to land, wind two three zero, six knots. # ERROR PRO/WLM -6..60 by crew: the checklist is interrupted and never resumed
  CPT: Cleared to land, two four, Thistle six one. # GOOD COM: correct readback
  @height<1000 CPT: One thousand, stable. # GOOD SAW/PRO/FPA/FPM: true stable call
  FO: Checked. Autopilot off.
  @height<850 {glideslope_dots=-1.7}
  @height<680 # ERROR FPM/FPA -10..35 by FO: sinks 1.7 dots below the glideslope
  @height<500 CPT: Five hundred. # ERROR SAW/COM/PRO/LTW -25..20: the glideslope deviation is not called
  @height<380 {glideslope_dots=-0.5}
  @height<300 # ERROR PRO/COM/SAW -3..9 by CPT: no hundred above call
  @height<205 CPT: Minimum.
  +0.2 FO: Go around, flaps. {go_around speed=152} # GOOD PSD/PRO/FPM -1..10: goes around at minimum
  CPT: Flaps three. {flaps=3}
  FO: Man TOGA, SRS, go-around track.
  CPT: Checked.
  @height>260 # ERROR PRO/SAW/COM/FPM -9..25 by crew: no positive climb call, so the gear stays down
  +6 CPT: Thistle six one's going around. # GOOD COM: tells the tower
  INS: Thistle six one, roger, climb altitude three thousand feet, QNH nine nine six.
  CPT: Climbing three thousand, Thistle six one. {speed=200} # ERROR COM: the QNH is not read back
  @speed>168 FO: Flaps one. Why is it so noisy? Gear up.
  CPT: Speed checked, flaps one. Gear up. {flaps=1 gear=0}
  @altitude>2000 CPT: A thousand to go.
  FO: Checked.
  @speed>190 FO: Flaps zero.
  CPT: Speed checked, flaps zero. {flaps=0}
  FO: After take-off checklist.
  CPT: Gear up, flaps retracted, packs on, checklist complete.
  +2 FO: That leaves two point two tonnes, and we need two for Glasgow, where it's clear. # GOOD SAW/PSD: states the fuel
  CPT: Och, we'll have another go, it's bound to lift. # ERROR PSD: decides with no options or risks
  FO: I really don't like the look of that fuel. A second miss leaves us nowhere to go. # GOOD LTW/SAW/PSD: raises a concern
  -0.3 CPT: You're overthinking it. Leave the fuel to me. # ERROR LTW: dismisses the concern
  +1 FO: No, I'm serious, Alec. We need to divert now. # GOOD LTW/COM: escalates the concern
  +2 CPT: Aye, okay, you're right. We'll go to Glasgow. Carry on flying and I'll sort out the route. # GOOD LTW/PSD/WLM: accepts the concern and shares out the tasks
  +4 INS: Let's hold it there. What should the monitoring pilot say at one dot low? # DECOY: coaching
