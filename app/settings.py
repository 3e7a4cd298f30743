"""Settings, read from CROSSCHECK_* environment variables."""

from functools import cache
from pathlib import Path

import platformdirs
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict
from tzlocal import get_localzone_name


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CROSSCHECK_", env_ignore_empty=True)

    data_dir: Path = platformdirs.user_data_path("crosscheck", appauthor=False) / "data"
    database_url: str | None = None  # default: SQLite in data_dir
    broker_url: str | None = None  # default: SQLite in data_dir
    public_url: str | None = None  # external URL of a server with a reverse proxy or a DNS name
    trusted_proxies: str = "127.0.0.1"
    tls_certificate: Path | None = None
    tls_key: Path | None = None
    zone: str = Field(default_factory=lambda: get_localzone_name() or "UTC")
    physiology: bool = True
    max_upload_bytes: int = 32 * 1024**3
    idle_timeout_s: float = Field(default=60.0, gt=0)  # for a stalled request or response
    job_lease_s: float = 30.0
    speech_model: str = "openai/whisper-small.en"
    speaker_model: str = "csukuangfj/speaker-embedding-models"
    sentence_model: str = "Xenova/all-MiniLM-L6-v2"
    model_dir: Path = platformdirs.user_cache_path("crosscheck", appauthor=False) / "models"


@cache
def get_settings() -> Settings:
    return Settings()
