"""Tables for load models, their training runs, and the advice sent to simulators."""

from sqlalchemy.orm import Mapped, mapped_column

from app.store.tables.base import (
    Base,
    Id,
    Json,
    TimestampDefaultNow,
    declare_cascade_key,
    declare_set_null_key,
)


class ModelRun(Base):
    """One comparison of models in the workbench."""

    __tablename__ = "model_runs"
    id: Mapped[Id]
    author_id: Mapped[str] = declare_cascade_key("users")
    request: Mapped[Json]
    path: Mapped[str | None]  # an uploaded manifest and its recordings, until they have been read
    contributors: Mapped[list[str]] = mapped_column(default=list)  # ids of the training subjects
    body: Mapped[str | None]  # a LoadModelEvaluation, as JSON
    created_utc_s: Mapped[TimestampDefaultNow]


class ModelVersion(Base):
    """A version of the load model. `body` is immutable, except that a withdrawal clears it."""

    __tablename__ = "model_versions"
    id: Mapped[Id]
    version: Mapped[int] = mapped_column(unique=True)
    name: Mapped[str]
    run_id: Mapped[str | None] = declare_set_null_key("model_runs")
    author_id: Mapped[str | None] = declare_set_null_key("users")
    contributors: Mapped[list[str]] = mapped_column(default=list)
    summary: Mapped[Json]
    # a TrainedLoadModel, as JSON; null after a withdrawal
    body: Mapped[str | None] = mapped_column(deferred=True)
    active: Mapped[bool] = mapped_column(default=False)
    created_utc_s: Mapped[TimestampDefaultNow]


class StoredAdaptationState(Base):
    __tablename__ = "advice_memories"
    participant_id: Mapped[str] = declare_cascade_key("participants", primary_key=True)
    body: Mapped[str]  # an AdaptationState, as JSON, including the active advice


class PastAdvice(Base):
    __tablename__ = "past_advice"
    id: Mapped[Id]
    participant_id: Mapped[str] = declare_cascade_key("participants")
    action: Mapped[str]
    rule: Mapped[str]
    reason: Mapped[str]
    start_utc_s: Mapped[float]
    end_utc_s: Mapped[float]
