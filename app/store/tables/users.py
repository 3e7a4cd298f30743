"""Tables for users, credentials, consents and the audit log."""

from sqlalchemy.orm import Mapped, mapped_column

from app.store.tables.base import Base, Id, TimestampDefaultNow, declare_cascade_key, declare_set_null_key


class User(Base):
    __tablename__ = "users"
    id: Mapped[Id]
    name: Mapped[str]
    former_names: Mapped[list[str]] = mapped_column(default=list, server_default="[]")
    # null for a trainee who does not sign in
    email: Mapped[str | None] = mapped_column(unique=True)
    role: Mapped[str]
    cohort: Mapped[str | None]
    password_hash: Mapped[str | None]
    active: Mapped[bool] = mapped_column(default=True)
    created_utc_s: Mapped[TimestampDefaultNow]


class Credential(Base):
    __tablename__ = "credentials"
    id: Mapped[Id]
    token_hash: Mapped[str] = mapped_column(unique=True)
    kind: Mapped[str]
    # null for the link that creates the first administrator
    user_id: Mapped[str | None] = declare_cascade_key("users")
    label: Mapped[str] = mapped_column(default="")  # API token name, or a link's redirect path
    created_utc_s: Mapped[TimestampDefaultNow]
    expires_utc_s: Mapped[float | None]


class SignInAttempt(Base):
    __tablename__ = "sign_in_attempts"
    id: Mapped[Id]
    email_hash: Mapped[str] = mapped_column(index=True)
    address_hash: Mapped[str] = mapped_column(index=True)
    utc_s: Mapped[TimestampDefaultNow]


class Consent(Base):
    __tablename__ = "consents"
    id: Mapped[Id]
    user_id: Mapped[str] = declare_cascade_key("users")
    purpose: Mapped[str]
    recorded_by_id: Mapped[str | None] = declare_set_null_key("users")
    granted_utc_s: Mapped[TimestampDefaultNow]
    withdrawn_utc_s: Mapped[float | None]


class Audit(Base):
    """An audit log entry. It stores ids without foreign keys, so it survives deletion of its subjects."""

    __tablename__ = "audit"
    id: Mapped[int] = mapped_column(primary_key=True)
    utc_s: Mapped[TimestampDefaultNow]
    actor_id: Mapped[str | None] = mapped_column(index=True)
    action: Mapped[str]
    target_id: Mapped[str | None] = mapped_column(index=True)
    # The target's user and session, if the target is a participant, an assessment or a rig assignment.
    person_id: Mapped[str | None] = mapped_column(index=True)
    session_id: Mapped[str | None] = mapped_column(index=True)
