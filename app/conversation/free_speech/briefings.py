"""Report what each flight deck briefing covered."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from app.conversation.conversation import Conversation, build_finding
from app.conversation.sentences import Sentence, SpeechContext
from app.conversation.wording import has_wording
from app.core.finding import Finding

MIN_BRIEFING_WORD_COUNT = 12
MIN_TOPIC_WORD_COUNT = 2
MAX_CONTINUATION_PAUSE_S = 45.0
EARLIER_BRIEFING_WINDOW_S = 600.0
MIN_POSSIBLE_THREAT_SCORE = 0.25
_TOPIC_NAMES = {
    "topic_minimum": "minima",
    "topic_configuration": "configuration",
    "topic_stability": "the stabilisation gate",
    "topic_rejection": "a rejected take-off",
    "topic_go_around": "the go-around",
}


def list_passages(conversation: Conversation, context: SpeechContext) -> list[list[Sentence]]:
    """Return the briefings or the cabin calls. One that resumes after an interruption is one passage."""
    sentences = (
        item for item in conversation.sentences if item.context == context and item.passage_index is not None
    )
    passages: list[list[Sentence]] = []
    for _, group in groupby(sentences, key=lambda sentence: sentence.passage_index):
        passage = list(group)
        if passages and passage[0].start_s - passages[-1][-1].end_s <= MAX_CONTINUATION_PAUSE_S:
            passages[-1] += passage
        else:
            passages.append(passage)
    return passages


def skip_preamble(passage: Sequence[Sentence]) -> Sequence[Sentence]:
    """Return `passage` without the short turns, such as "Ready for the briefing?", before its content."""
    for _, group in groupby(passage, key=lambda sentence: sentence.turn_index):
        turn = list(group)
        if sum(len(sentence.words) for sentence in turn) >= MIN_BRIEFING_WORD_COUNT:
            return passage[passage.index(turn[0]) :]
    return passage


def iter_briefing_findings(conversation: Conversation) -> Iterator[Finding]:
    for passage in list_passages(conversation, "briefing"):
        briefing = skip_preamble(passage)
        key = " ".join(item.key for item in passage)
        if briefing[0].is_from_trainee and (
            sum(len(item.words) for item in briefing) >= MIN_BRIEFING_WORD_COUNT or _has_approach_details(key)
        ):
            yield from _iter_coverage_findings(conversation, briefing, key)


def _has_approach_details(key: str) -> bool:
    """Return whether `key` gives a briefing, as opposed to offering one or referring to an earlier one."""
    return has_wording("topic_procedure", key) and has_wording("approach_detail", key)


def _iter_coverage_findings(
    conversation: Conversation, briefing: Sequence[Sentence], key: str
) -> Iterator[Finding]:
    acts, start_s, end_s = conversation.acts, briefing[0].start_s, briefing[-1].end_s
    threats = [item for item in briefing if acts.has_act(item, "threat") or has_wording("hazard", item.key)]
    topics = [name for wording_name, name in _TOPIC_NAMES.items() if has_wording(wording_name, key)]
    coverage = f" It covered {', '.join(topics)}." if topics else ""
    is_approach = has_wording("approach_briefing", key) and not has_wording("departure_briefing", key)
    # The other pilot may add a topic just afterwards, and a second briefing need not repeat the first.
    nearby = [
        item
        for item in conversation.list_between(
            start_s - EARLIER_BRIEFING_WINDOW_S, end_s + MAX_CONTINUATION_PAUSE_S
        )
        if item.context == "briefing" or (item.context == "crew" and item.start_s >= start_s)
    ]
    omissions = []
    if is_approach and not any(has_wording("possible_go_around", item.key) for item in nearby):
        omissions.append("the go-around")
    if not threats and not any(
        acts.has_act(item, "threat") or acts.get_score(item, "threat") >= MIN_POSSIBLE_THREAT_SCORE
        for item in nearby
        if item.start_s >= start_s
    ):
        omissions.append("threats")
    if is_approach and omissions and _has_approach_details(key):
        yield build_finding(
            "briefing_incomplete",
            briefing,
            f"Briefed {{quote}}.{coverage} Nothing was heard about {' or '.join(omissions)}.",
            is_uncertain=omissions == ["threats"]
            or has_wording("earlier_briefing", key)
            or not conversation.is_multi_crew
            or not conversation.is_clearly_heard(start_s, end_s + 5, MIN_TOPIC_WORD_COUNT),
        )
    if threats:
        yield build_finding(
            "briefing_with_threats",
            briefing,
            f"Briefed {{quote}}.{coverage} Threats: {{threats}}.",
            threats=threats,
        )
    elif topics and "the go-around" not in omissions:
        yield build_finding("briefing_given", briefing, f"Briefed {{quote}}.{coverage}")
