"""Format timestamps in the installation's time zone."""

from datetime import datetime
from zoneinfo import ZoneInfo

from app.settings import get_settings


def format_timestamp(utc_s: float) -> str:
    local_time = datetime.fromtimestamp(utc_s, ZoneInfo(get_settings().zone))
    return f"{local_time.day} {local_time:%b %Y, %H:%M}"
