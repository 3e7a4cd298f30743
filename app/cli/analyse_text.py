"""Print the result of `crosscheck analyse` as text."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import typer

AnalysisJson = dict[str, Any]


def print_analysis(analysis: AnalysisJson) -> None:
    typer.echo(f"{analysis['scenario_title']} (times in seconds on the log's clock)")
    _print_section("Threats", _iter_threat_lines(analysis))
    _print_section("Expected calls", _iter_call_lines(analysis))
    _print_section("Stress", _iter_stress_lines(analysis))
    _print_section("Load", _iter_load_lines(analysis))
    _print_section("Gaze", _iter_gaze_lines(analysis))
    _print_section("Agenda", _iter_agenda_lines(analysis))
    _print_section("Notes", (f"- {note}" for note in analysis["notes"]))


def _print_section(title: str, lines: Iterable[str]) -> None:
    if text := "\n".join(f"  {line}" for line in lines):
        typer.echo(f"\n{title}\n{text}")


def _format_outcome(outcome: str) -> str:
    from app.debrief.result import OUTCOME_LABELS

    return OUTCOME_LABELS[outcome].lower()


def _iter_threat_lines(analysis: AnalysisJson) -> Iterator[str]:
    for threat in analysis["threats"]:
        yield f"{threat['title']}: {_format_outcome(threat['outcome'])}  (OB {', '.join(threat['obs'])})"
        yield f"  {threat['sentence']}"
        for step in threat["chain"]:
            yield f"  {step['t_s']:8.1f}  {step['label']}"


def _iter_call_lines(analysis: AnalysisJson) -> Iterator[str]:
    counts = Counter(call["outcome"] for call in analysis["calls"])
    yield from filter(
        None, [", ".join(f"{count} {_format_outcome(outcome)}" for outcome, count in counts.most_common())]
    )
    for call in analysis["calls"]:
        if call["outcome"] not in ("made", "not_recorded"):
            yield (
                f"{call['trigger_s']:8.1f}  {call['title']}: {_format_outcome(call['outcome'])}. "
                f"{call['sentence']}"
            )


def _iter_stress_lines(analysis: AnalysisJson) -> Iterator[str]:
    yield analysis["stress_rule_reason"]
    for episode in analysis["episodes"]:
        yield f"{episode['start'][11:]} to {episode['end'][11:]}  {episode['tier']}"


def _iter_load_lines(analysis: AnalysisJson) -> Iterator[str]:
    for episode in analysis["load"]["episodes"] if analysis["load"] else ():
        yield f"{episode['start'][11:]} to {episode['end'][11:]}  {episode['label']}"


def _iter_gaze_lines(analysis: AnalysisJson) -> Iterator[str]:
    for gaze in analysis["gaze"]:
        for distribution in gaze["shares"]:
            if top_areas := list(distribution["by_area"].items())[:4]:
                areas_text = ", ".join(f"{area} {fraction:.0%}" for area, fraction in top_areas)
                yield f"{distribution['title']}: {areas_text}"
        if away_span := gaze["longest_away"]:
            duration_s = away_span["end_s"] - away_span["start_s"]
            yield (
                "Longest away from the primary instruments: "
                f"{duration_s:.1f} s, from {away_span['start_s']:.1f}"
            )


def _iter_agenda_lines(analysis: AnalysisJson) -> Iterator[str]:
    evidence_by_key = {item["key"]: item for item in analysis["evidence"]}
    for number, agenda_item in enumerate(analysis["agenda"], 1):
        yield f"{number}. {agenda_item['title']}, at {agenda_item['t_s']:.1f}. {agenda_item['sentence']}"
        for step in map(evidence_by_key.__getitem__, agenda_item["steps"]):
            suffix = " (unconfirmed)" if step["needs_confirmation"] else ""
            yield f"   - {step['t_s']:.1f} {step['title']}{suffix}"
        yield f"   Ask: {agenda_item['question']}"
