"""Searches the text of a debrief: speech, evidence, markers and events."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from app.charts.timeline import get_marker_title
from app.core.text_search import SearchQuery
from app.services.common.current_user import Viewer
from app.services.debrief.queries import DebriefView, get_debrief

MAX_SEARCH_HITS = 500


@dataclass(frozen=True)
class SearchHit:
    t_s: float
    kind: str
    text: str


@dataclass(frozen=True)
class SearchResults:
    hits: list[SearchHit]
    total: int


def search_debrief(viewer: Viewer, session_id: str, text: str, *, screen: bool) -> SearchResults:
    """Return the first MAX_SEARCH_HITS items, in time order, that contain every word of `text`."""
    view = get_debrief(viewer, session_id, "shared_screen" if screen else "own")
    query = SearchQuery(text)
    is_match = cache(query.matches)
    rows = [row for row in _iter_searchable_rows(view) if query.words and is_match(row[2])]
    return SearchResults([SearchHit(*row) for row in sorted(rows)[:MAX_SEARCH_HITS]], len(rows))


def _iter_searchable_rows(view: DebriefView) -> Iterator[tuple[float, str, str]]:
    """Yield `(t_s, kind, text)` for each searchable item of `view`."""
    flight = view.flight
    for utterance in flight.utterances:
        yield utterance.start_s, "Speech", utterance.text
    for item in view.debrief.evidence:
        obs = f" OB {', '.join(item.obs)}" if item.obs else ""
        yield item.t_s, "Evidence", f"{item.title}. {item.sentence}{obs}"
    for marker in flight.markers:
        if marker.kind in ("exercise", "role_swap"):
            yield marker.t_s, "Mark", get_marker_title(marker)
    for event in flight.events:
        if event.kind not in ("gaze", "speech"):
            yield event.t_s, "Event", event.name
