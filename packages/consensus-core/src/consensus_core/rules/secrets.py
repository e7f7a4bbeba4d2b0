"""What stands in for a stored secret that this process has no key to decrypt.

It is never sent anywhere. Saved again, it keeps what is stored, for the right key to open later.
"""

from typing import Literal, TypeAlias

import attrs

from consensus_core.rules.values import derived

SecretKind: TypeAlias = Literal["connection", "destination", "workflow", "schedule"]

UNREADABLE = "(unreadable)"
# The same, in place of a JSON object.
UNREADABLE_OBJECT = {UNREADABLE: True}

_WORDS: dict[SecretKind, tuple[str, str]] = {
    "connection": ("the API key of the connection {}", "type it again"),
    "destination": ("the address and the secret of the destination {}", "type both again"),
    "workflow": ("a secret in the workflow {}", "make the workflow again"),
    "schedule": ("the input of the schedule of {}", "type it again"),
}


def is_unreadable(*values: object) -> bool:
    """Tell whether any of some values stands in for a secret."""
    return any(value in (UNREADABLE, UNREADABLE_OBJECT) for value in values)


def advice(kind: SecretKind, name: str) -> str:
    """Say that a secret cannot be read, and what to do."""
    what, remedy = _WORDS[kind]
    return (
        f"this server has no key to decrypt {what.format(name)}; "
        f"put the database's secret key back, or {remedy}"
    )


@attrs.frozen(kw_only=True)
class UnreadableSecret:
    """Something whose secret must be given again. A schedule has its workflow's id and name."""

    kind: SecretKind
    id: str
    name: str
    sentence: str = derived(lambda self: f"T{advice(self.kind, self.name)[1:]}.")
