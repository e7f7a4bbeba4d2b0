"""What `tools/list` says of each operation, from `listings.jsonl`, which `make generate` writes.

An agent starts this server for every session, and lists its tools whether or not it will use them.
Loading the operations would be most of that time, so the command leaves it to the first call.
"""

import json
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple, Self

from consensus_core.registry import Area, Operation
from consensus_core.rules.wire import Json

FILE = Path(__file__).with_name("listings.jsonl")


class Listing(NamedTuple):
    """The parts of an `Operation` that choose and describe its tool."""

    name: str
    tool: str
    area: Area
    for_people: bool
    slow: bool
    writes: bool
    destructive: bool
    description: str
    schema: Json

    @classmethod
    def of(cls, operation: Operation) -> Self:
        """Take them from an operation."""
        copied = {name: getattr(operation, name) for name in cls._fields if name != "schema"}
        return cls(**copied, schema=operation.tool_schema())

    def tool_schema(self) -> Json:
        """Describe the arguments that a model is offered, in a copy that may be changed."""
        return deepcopy(self.schema)


def stored() -> dict[str, Listing]:
    """Read every operation's listing, by name."""
    listings = (Listing(**json.loads(line)) for line in FILE.read_bytes().splitlines())
    return {each.name: each for each in listings}
