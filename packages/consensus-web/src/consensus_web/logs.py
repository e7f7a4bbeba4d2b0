"""Logs, on standard error: text for a person, or one JSON object to a line."""

import logging

from pythonjsonlogger.json import JsonFormatter

_FIELDS = {"levelname": "level", "name": "logger"}


def configure(log_format: str) -> None:
    """Send every logger's records there. Text has only warnings; JSON has each request too."""
    handler = logging.StreamHandler()
    if log_format == "json":
        fields = "{levelname}{name}{message}"
        handler.setFormatter(
            JsonFormatter(fields, style="{", rename_fields=_FIELDS, timestamp="time")
        )
        for name in ("consensus_core", "consensus_web"):
            logging.getLogger(name).setLevel(logging.INFO)
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(message)s")
    logging.captureWarnings(capture=True)
