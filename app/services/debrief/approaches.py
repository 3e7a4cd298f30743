"""Queries for a session's approaches."""

from dataclasses import dataclass

from app.charts.approach_profiles import ApproachChart, build_approach_charts, list_approaches
from app.debrief.result import Evidence
from app.flight.result import Approach
from app.services.common.current_user import Viewer
from app.services.debrief.queries import get_debrief


@dataclass(frozen=True)
class SessionApproaches:
    zero_s: float  # the time that pages label 0:00
    has_flight_data: bool
    can_edit: bool
    approaches: dict[int, Approach]  # by number, from 1
    charts: dict[int, ApproachChart]
    ruled_evidence: dict[int, list[Evidence]]  # the flight findings of each approach that have a ruling

    def is_rejected(self, number: int, type_id: str) -> bool:
        """Return whether the finding of type `type_id` on approach `number` was rejected."""
        return any(
            item.status == "rejected" and item.key.startswith(f"flight:{type_id}@")
            for item in self.ruled_evidence[number]
        )


def get_session_approaches(viewer: Viewer, session_id: str) -> SessionApproaches:
    view = get_debrief(viewer, session_id)
    approaches = dict(enumerate(list_approaches(view.debrief), 1))
    ruled = [item for item in view.debrief.evidence if item.kind == "flight" and item.status != "found"]
    return SessionApproaches(
        zero_s=view.debrief.start_s,
        has_flight_data=bool(view.flight.parameters),
        can_edit=view.session.can_edit,
        approaches=approaches,
        ruled_evidence={
            number: [item for item in ruled if approach.start_s <= item.t_s <= approach.t_s]
            for number, approach in approaches.items()
        },
        charts={chart.number: chart for chart in build_approach_charts(view.flight, view.debrief)},
    )
