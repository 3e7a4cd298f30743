"""Load a session's annotations: markers, observations, rulings and the agenda order."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from sqlalchemy import select

from app.clock.edit_positions import TIME_DECIMALS, AnchorResolver
from app.clock.placement import Layout, Placement
from app.debrief.flight import Flight, Marker, Observation, Ruling
from app.services.common.edits import list_current_edits
from app.services.recordings.time_anchors import dump_anchor, parse_anchor
from app.store.database import Db
from app.store.tables.base import Json
from app.store.tables.sessions import Edit
from app.store.tables.users import User

SUBJECT_REMOVED_KEY = "subject_removed"  # in the body of an edit about a participant who left the crew


@dataclass(frozen=True)
class FlightTimeConverter:
    """Converts between an edit's stored `when` and seconds on the flight's clock."""

    flight: Placement
    layout: Layout

    @cached_property
    def resolver(self) -> AnchorResolver:
        return AnchorResolver.from_layout(self.layout)

    def encode_time(self, t_s: float) -> Json:
        return dump_anchor(self.resolver.create_anchor(self.flight.to_timeline(t_s)))

    def decode_time(self, when: Json) -> float | None:
        """Return None if `when` is detached: none of its recordings is on the timeline."""
        utc_s = self.resolver.resolve_anchor(parse_anchor(when))
        return None if utc_s is None else round(self.flight.to_own(utc_s), TIME_DECIMALS)

    def locate_edit(self, edit: Edit) -> float | None:
        """Return the time of `edit`, or None if it is detached."""
        return None if edit.body.get(SUBJECT_REMOVED_KEY) else self.decode_time(edit.body["when"])

    def locate_edits(self, edits: Iterable[Edit]) -> list[tuple[Edit, float]]:
        """Pair each of `edits` with its time, omitting those that are detached."""
        return [(edit, t_s) for edit in edits if (t_s := self.locate_edit(edit)) is not None]


def _load_author_names(db: Db, session_id: str) -> dict[str | None, str]:
    author_ids = select(Edit.author_id).filter_by(session_id=session_id)
    return {user.id: user.name for user in db.scalars(select(User).where(User.id.in_(author_ids)))}


def load_rulings(db: Db, session_id: str) -> dict[Edit, Ruling]:
    author_names = _load_author_names(db, session_id)
    edits = list_current_edits(db, session_id, "ruling")
    return {edit: _build_ruling(edit, author_names.get(edit.author_id, "")) for edit in edits}


def annotate_flight(db: Db, session_id: str, flight: Flight, clocks: FlightTimeConverter) -> Flight:
    """Return `flight` with the annotations that every viewer sees. Private notes are excluded."""
    author_names = _load_author_names(db, session_id)
    marker_edits = list_current_edits(db, session_id, "marker")
    observation_edits = list_current_edits(db, session_id, "observation")
    markers = [build_marker(edit, t_s) for edit, t_s in clocks.locate_edits(marker_edits)]
    observations = [
        _build_observation(edit, t_s, author_names.get(edit.author_id, ""))
        for edit, t_s in clocks.locate_edits(observation_edits)
    ]
    agenda: Json = next(
        (edit.body for edit in list_current_edits(db, session_id, "agenda")), {"order": [], "dropped": []}
    )
    return replace(
        flight,
        markers=tuple(sorted(markers, key=lambda marker: marker.t_s)),
        observations=tuple(sorted(observations, key=lambda observation: observation.t_s)),
        detached_count=len(marker_edits) + len(observation_edits) - len(markers) - len(observations),
        rulings=tuple(load_rulings(db, session_id).values()),
        agenda_order=tuple(agenda["order"]),
        agenda_dropped=tuple(agenda["dropped"]),
    )


def build_marker(edit: Edit, t_s: float) -> Marker:
    body = edit.body
    return Marker(edit.anchor, t_s, body["kind"], body["name"], edit.participant_id, body["note"])


def _build_observation(edit: Edit, t_s: float, author: str) -> Observation:
    body = edit.body
    return Observation(
        edit.anchor, t_s, tuple(body["obs"]), body["text"], body["bearing"], edit.participant_id, author
    )


def _build_ruling(edit: Edit, author: str) -> Ruling:
    ruling = Ruling(**edit.body)
    return replace(ruling, author=author, obs=None if ruling.obs is None else tuple(ruling.obs))


def serialise_ruling(ruling: Ruling) -> Json:
    """Serialise `ruling` without the author's name, which is looked up on load so that erasure applies."""
    return asdict(replace(ruling, author=""))
