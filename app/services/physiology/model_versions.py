"""Versions of the load model. A user activates at most one; otherwise the default model applies."""

from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import func, select, update

from app.core.errors import ConflictError, NotFoundError
from app.services.accounts import consent
from app.services.common import audit
from app.services.common.current_user import MANAGER_ROLES, STAFF_ROLES, Viewer
from app.services.physiology.model_contributors import list_identifiers, resolve_contributors
from app.store.database import Db, read_transaction, write_transaction
from app.store.tables.users import User
from app.store.tables.workload import ModelVersion
from app.workload.model import LoadModel
from app.workload.training.model_file import TRAINED_MODEL_ADAPTER, TrainedLoadModel, parse_model_file

_model_cache: dict[str, LoadModel] = {}  # the active model, keyed by version id


@dataclass(frozen=True)
class ModelVersionInfo:
    """`withdrawn` is true if the model was deleted because a contributor withdrew consent."""

    id: str
    name: str
    author: str | None
    created_utc_s: float
    active: bool
    withdrawn: bool
    signals: list[str]
    people: int
    held_out: str
    balanced_accuracy: float
    interval: tuple[float, float]
    early_warning: bool


def load_active_model(db: Db) -> LoadModel | None:
    row = db.scalar(select(ModelVersion).filter_by(active=True))
    if row is None:
        return None
    if (model := _model_cache.get(row.id)) is None:
        model = TRAINED_MODEL_ADAPTER.validate_json(row.body or "").model
        _model_cache.clear()
        _model_cache[row.id] = model
    return model


def add_version(
    db: Db, viewer: Viewer, trained_model: TrainedLoadModel, **provenance_columns: Any
) -> ModelVersionInfo:
    report = trained_model.evaluation.models[0]
    version = (db.scalar(select(func.max(ModelVersion.version))) or 0) + 1
    name = f"{report.title[:60]}, version {version}"
    summary = {
        "signals": sorted({submodel.signal for submodel in trained_model.model.parts}),
        "people": trained_model.evaluation.people,
        "held_out": trained_model.evaluation.hold_out,
        "balanced_accuracy": report.balanced_accuracy,
        "interval": report.interval,
        "early_warning": trained_model.model.warning is not None,
    }
    body = TRAINED_MODEL_ADAPTER.dump_json(
        replace(trained_model, model=replace(trained_model.model, name=name))
    ).decode()
    row = ModelVersion(
        version=version, name=name, author_id=viewer.id, summary=summary, body=body, **provenance_columns
    )
    db.add(row)
    db.flush()
    audit.record_action(db, viewer, "added a load model", row.id)
    return _build_version_info(row, viewer.name, is_withdrawn=False)


def _build_version_info(row: ModelVersion, author: str | None, *, is_withdrawn: bool) -> ModelVersionInfo:
    summary: dict[str, Any] = row.summary | {"interval": tuple(row.summary["interval"])}
    return ModelVersionInfo(row.id, row.name, author, row.created_utc_s, row.active, is_withdrawn, **summary)


def import_version(viewer: Viewer, content: bytes) -> ModelVersionInfo:
    """Add a version from `content`, a file written by `crosscheck workload train`."""
    viewer.require_role(*STAFF_ROLES)
    trained_model = parse_model_file(content)
    with write_transaction() as db:
        return add_version(
            db, viewer, trained_model, contributors=resolve_contributors(db, trained_model.fingerprints)
        )


def list_versions(viewer: Viewer) -> list[ModelVersionInfo]:
    viewer.require_role(*STAFF_ROLES)
    query = select(ModelVersion, User.name, ModelVersion.body.is_(None)).outerjoin(User)
    with read_transaction() as db:
        rows = db.execute(query.order_by(ModelVersion.version.desc()))
        return [
            _build_version_info(row, author, is_withdrawn=is_withdrawn) for row, author, is_withdrawn in rows
        ]


def activate_version(viewer: Viewer, version_id: str | None) -> None:
    """Activate `version_id`, or the default model if it is None.

    Stored results keep their model until they are reanalysed.
    """
    viewer.require_role(*MANAGER_ROLES)
    with write_transaction() as db:
        if version_id is not None:
            row = db.get(ModelVersion, version_id, with_for_update=True)
            if row is None:
                raise NotFoundError(f"Version {version_id!r} of the load model does not exist.")
            if row.body is None:
                raise ConflictError(
                    "Someone this model was trained on has withdrawn their consent. Train it again."
                )
        db.execute(update(ModelVersion).values(active=ModelVersion.id == (version_id or "")))
        audit.record_action(db, viewer, "activated a load model", version_id)


@consent.register_physiology_deleter
def withdraw_models(db: Db, user_id: str) -> None:
    """Delete every model that `user_id` contributed to, because some learners store training windows."""
    identifiers = list_identifiers(db, db.get_one(User, user_id))
    for row in db.scalars(select(ModelVersion)).all():
        if identifiers.intersection(row.contributors):
            row.body, row.active, row.contributors = None, False, []
