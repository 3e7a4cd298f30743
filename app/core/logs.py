"""Logging configuration that excludes personal data."""

import logging
import traceback
from typing import Any


class _RedactingFormatter(logging.Formatter):
    """Logs only an exception's type and traceback, since its message may contain a name or a sample."""

    def formatException(self, exc_info: Any) -> str:
        exception_type, _, exception_traceback = exc_info
        stack_trace = "".join(traceback.format_tb(exception_traceback))
        return f"{stack_trace}{exception_type.__module__}.{exception_type.__qualname__}"


def configure_logging(process_name: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_RedactingFormatter(f"%(asctime)s {process_name} %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
