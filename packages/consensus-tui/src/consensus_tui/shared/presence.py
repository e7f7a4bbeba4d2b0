"""Where a plan comes from, and whether its agent is listening, in words."""

from datetime import UTC, datetime

from consensus_core import answers


def listening(status: answers.Listening | None) -> str:
    """Say whether an agent is listening, if one is expected to."""
    return status.describe(datetime.now(UTC)) if status else ""


def place(working_copy: answers.WorkingCopy | None) -> str:
    """Say where a plan was submitted from, if that is known."""
    return working_copy.label if working_copy else ""


def source(
    working_copy: answers.WorkingCopy | None, status: answers.Listening | None = None
) -> str:
    """Say both, as far as they are known."""
    return "; ".join(filter(None, (place(working_copy), listening(status))))
