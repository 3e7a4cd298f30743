# Findings from the radio. docs/conversation.md says when each is made.
readback_right:
  kind: radio
  title: Correct readback
  bearing: for
  obs: ["2.9", "2.5"]
  weight: 0
  routine: true
readback_wrong:
  kind: radio
  title: Wrong readback
  bearing: against
  obs: ["2.9", "2.5"]
  weight: 70
  question: What did each of you hear, and how could the difference have been caught?
  same_as: radio read
readback_incomplete:
  kind: radio
  title: Incomplete readback
  bearing: against
  obs: ["2.9", "2.5"]
  weight: 35
  question: Which parts of that clearance had to be read back?
  same_as: radio read
readback_absent:
  kind: radio
  title: Clearance not read back
  bearing: against
  obs: ["2.9", "2.5"]
  weight: 45
  question: Who had the radio then, and what were you busy with?
  same_as: radio read
readback_corrected:
  kind: radio
  title: Readback corrected by the controller
  bearing: against
  obs: ["2.9", "2.5"]
  weight: 25
  question: What would have caught this if the controller had not?
readback_misdirected:
  kind: radio
  title: Another aircraft's clearance read back
  bearing: against
  obs: ["2.9", "7.3"]
  weight: 65
  question: How do you guard against a call sign that is similar to yours?
readback_unclear:
  kind: radio
  title: Readback not clear enough to check
  bearing: doubt
  obs: ["2.9"]
  weight: 0
readback_error_caught:
  kind: radio
  title: Wrong readback caught on the flight deck
  bearing: for
  obs: ["2.4", "5.10", "8.7"]
  weight: 35
  question: What made you notice the difference?
radio_mayday:
  kind: radio
  title: Mayday call
  bearing: for
  obs: ["2.9", "2.2"]
  weight: 15
radio_pan:
  kind: radio
  title: Pan call
  bearing: for
  obs: ["2.9", "2.2"]
  weight: 15
radio_go_around:
  kind: radio
  title: Go-around reported to the controller
  bearing: for
  obs: ["2.9", "2.2"]
  weight: 5
radio_rejected_takeoff:
  kind: radio
  title: Rejected take-off reported to the controller
  bearing: for
  obs: ["2.9", "2.2"]
  weight: 5
radio_query:
  kind: radio
  title: Clearance queried
  bearing: for
  obs: ["2.4", "2.6"]
  weight: 5
