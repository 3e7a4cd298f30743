# Free speech: see docs/conversation.md.

concern_raised:
  kind: conversation
  title: Concern raised
  bearing: for
  obs: ["5.2", "2.7", "7.2"]
  weight: 55
  question: What had you noticed, and what did you want to happen?
  interpretive: true

concern_escalated:
  kind: conversation
  title: Concern raised again
  bearing: for
  obs: ["2.7", "5.10"]
  weight: 65
  question: What made you say it again, and what would your next step have been?
  interpretive: true

concern_answered:
  kind: conversation
  title: Concern taken up
  bearing: for
  obs: ["5.4", "2.5"]
  weight: 45
  question: What did the other pilot's remark change for you?
  interpretive: true

concern_dismissed:
  kind: conversation
  title: Concern brushed aside
  bearing: against
  obs: ["5.4", "5.1", "2.5"]
  weight: 90
  question: What did each of you see at that moment, and what happened to the concern?
  interpretive: true

concern_unanswered:
  kind: conversation
  title: Concern not answered
  bearing: against
  obs: ["5.4", "2.5"]
  weight: 75
  question: Was the concern heard, and what happened to it?
  interpretive: true

colleague_silenced:
  kind: conversation
  title: Colleague's input refused
  bearing: against
  obs: ["5.1", "5.4"]
  weight: 75
  question: How did that remark affect what was said afterwards?
  interpretive: true

intervention:
  kind: conversation
  title: Intervention
  bearing: for
  obs: ["5.10", "2.7", "6.6", "7.2"]
  weight: 65
  question: What made you step in at that moment, and not earlier or later?
  interpretive: true

opinion_invited:
  kind: conversation
  title: Opinion invited
  bearing: for
  obs: ["5.1", "5.3"]
  weight: 35
  question: What did asking add to your own picture?
  interpretive: true

understanding_checked:
  kind: conversation
  title: Understanding checked
  bearing: for
  obs: ["2.4"]
  weight: 10
  routine: true

tasks_shared:
  kind: conversation
  title: Tasks shared out
  bearing: for
  obs: ["8.5", "8.2", "5.2"]
  weight: 30
  question: How did you choose who did what?
  interpretive: true

time_created:
  kind: conversation
  title: Time made for the task
  bearing: for
  obs: ["8.3", "8.2"]
  weight: 35
  question: What told you that you needed more time?
  interpretive: true

time_pressure:
  kind: conversation
  title: Time pressure put on the crew
  bearing: against
  obs: ["8.3", "8.2"]
  weight: 60
  question: How much time did you really have, and what was the hurry for?
  interpretive: true

knowledge_applied:
  kind: conversation
  title: Knowledge applied
  bearing: for
  obs: ["0.7", "0.1"]
  weight: 25
  question: How did knowing that change your plan?
  interpretive: true

error_admitted:
  kind: conversation
  title: Own error acknowledged
  bearing: for
  obs: ["5.8"]
  weight: 30
  question: How did you notice it?
  interpretive: true

facts_gathered:
  kind: conversation
  title: Facts stated
  bearing: for
  obs: ["6.2", "6.3", "7.1"]
  weight: 25
  question: Which facts mattered most, and how did you check them?
  interpretive: true

option_offered:
  kind: conversation
  title: Option put forward
  bearing: for
  obs: ["6.5", "5.3"]
  weight: 30
  question: Which other options were there?
  interpretive: true

risks_weighed:
  kind: conversation
  title: Risks weighed
  bearing: for
  obs: ["6.5", "7.6"]
  weight: 35
  question: Which risk decided it?
  interpretive: true

threat_anticipated:
  kind: conversation
  title: Threat anticipated
  bearing: for
  obs: ["7.6", "7.3", "6.1"]
  weight: 30
  question: What was your plan for that threat?
  interpretive: true

decision_reasoned:
  kind: conversation
  title: Decision reached after discussion
  bearing: for
  obs: ["6.6", "5.3"]
  weight: 45
  question: How did you reach the decision, and what would have changed it?
  interpretive: true

decision_reviewed:
  kind: conversation
  title: Decision reviewed
  bearing: for
  obs: ["6.7"]
  weight: 35
  question: What would have made you change the plan?
  interpretive: true

decision_unweighed:
  kind: conversation
  title: Decision with no risks weighed
  bearing: against
  obs: ["6.5", "6.6", "5.3"]
  weight: 70
  question: Which other options did you have, and what were the risks of each?
  interpretive: true

option_overridden:
  kind: conversation
  title: Colleague's option overridden
  bearing: against
  obs: ["5.4", "5.3", "6.5"]
  weight: 80
  question: What spoke for the other option, and how was it weighed?
  interpretive: true

briefing_given:
  kind: conversation
  title: Briefing given
  bearing: for
  obs: ["7.6", "2.2"]
  weight: 20
  question: Which part of the briefing did you use later?
  interpretive: true

briefing_with_threats:
  kind: conversation
  title: Briefing covered threats
  bearing: for
  obs: ["7.6", "6.1", "2.2"]
  weight: 35
  question: Which of the threats appeared, and did the plan hold?
  interpretive: true

briefing_incomplete:
  kind: conversation
  title: Briefing left something out
  bearing: against
  obs: ["7.6", "2.2", "1.3", "6.1"]
  weight: 50
  question: What would you have done had the approach not worked out?
  interpretive: true

briefing_skipped:
  kind: conversation
  title: Briefing set aside
  bearing: against
  obs: ["7.6", "1.3", "8.2", "2.2"]
  weight: 60
  question: What plan did the two of you share without a briefing?
  interpretive: true

cabin_briefed:
  kind: conversation
  title: Cabin briefed in full
  bearing: for
  obs: ["2.2", "2.3", "5.3"]
  weight: 30
  question: What did the cabin crew need most from you?
  interpretive: true

cabin_briefing_incomplete:
  kind: conversation
  title: Cabin briefing left something out
  bearing: against
  obs: ["2.2", "2.3"]
  weight: 55
  question: What could the cabin crew plan with what you told them?
  interpretive: true

question_unanswered:
  kind: conversation
  title: Colleague's question left open
  bearing: against
  obs: ["2.5", "5.4"]
  weight: 50
  question: When did you mean to return to the question, and what depended on it?
  interpretive: true

cabin_question_unanswered:
  kind: conversation
  title: Cabin's question left open
  bearing: against
  obs: ["2.5", "2.2"]
  weight: 50
  question: What did the cabin crew do without that answer?
  interpretive: true

passengers_informed:
  kind: conversation
  title: Passengers addressed
  bearing: for
  obs: ["2.2"]
  weight: 5
  routine: true
