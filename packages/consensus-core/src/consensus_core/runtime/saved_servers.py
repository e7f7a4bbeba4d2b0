"""`servers.json`, in which a home keeps other servers under names."""

import json
from pathlib import Path

import attrs

from consensus_core.rules import limits
from consensus_core.rules.errors import Invalid
from consensus_core.rules.wire import SPARSE, WireError, from_wire, to_wire


@attrs.frozen
class SavedServer:
    """A server's address, and a token for it."""

    url: str
    token: str | None = attrs.field(default=None, metadata=SPARSE, repr=False)
    # Whether commands use it when they name no server.
    default: bool = attrs.field(default=False, metadata=SPARSE)


def read(file: Path) -> dict[str, SavedServer]:
    """Give the servers by name."""
    data = limits.parse_json(file.read_bytes(), str(file))
    try:
        if not isinstance(data, dict):
            raise WireError(["it must hold a JSON object"])  # noqa: TRY301
        return {name: from_wire(each, SavedServer, path=name) for name, each in data.items()}
    except WireError as error:
        raise Invalid.listing(error.problems, f"{file} is not valid") from None


def content(saved: dict[str, SavedServer]) -> bytes:
    """Give what the file should hold."""
    return f"{json.dumps(to_wire(saved), indent=2)}\n".encode()


def without_default(saved: dict[str, SavedServer]) -> dict[str, SavedServer]:
    """Give the same servers, with none of them as the default."""
    return {name: attrs.evolve(each, default=False) for name, each in saved.items()}
