"""A connection as callers see it."""

from typing import Self

import attrs

from consensus_core.rules.runs.connections import Connection, Kind, Prompts, Unchecked, warning
from consensus_core.rules.runs.runs import Run
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE


@attrs.frozen(kw_only=True)
class Llm:
    """A connection. Its details are for the server's owner, and its key for nobody."""

    id: str
    name: str
    kind: Kind
    model: str
    speaker: str
    running: Run | None
    command: str | None = attrs.field(default=None, metadata=SPARSE)
    arguments: tuple[str, ...] | None = attrs.field(default=None, metadata=SPARSE)
    url: str | None = attrs.field(default=None, metadata=SPARSE)
    key_set: bool | None = attrs.field(default=None, metadata=SPARSE)
    key_env: str | None = attrs.field(default=None, metadata=SPARSE)
    timeout: int | None = attrs.field(default=None, metadata=SPARSE)
    stall: int | None = attrs.field(default=None, metadata=SPARSE)
    retries: int | None = attrs.field(default=None, metadata=SPARSE)
    context: int | None = attrs.field(default=None, metadata=SPARSE)
    rounds: int | None = attrs.field(default=None, metadata=SPARSE)
    max_tokens: int | None = attrs.field(default=None, metadata=SPARSE)
    daily_tokens: int | None = attrs.field(default=None, metadata=SPARSE)
    tokens_today: int | None = attrs.field(default=None, metadata=SPARSE)
    warning: str | None = attrs.field(default=None, metadata=SPARSE)
    prompts: Prompts | None = attrs.field(default=None, metadata=SPARSE)
    unchecked: Unchecked | None = attrs.field(default=None, metadata=SPARSE)

    @classmethod
    def of(
        cls, one: Connection, speaker: str, running: Run | None, *, detailed: bool, spent: int = 0
    ) -> Self:
        """Show a connection."""
        if detailed:
            return recast(
                one,
                cls,
                speaker=speaker,
                running=running,
                key_set=bool(one.key),
                tokens_today=spent,
                warning=warning(one),
            )
        return cls(
            id=one.id,
            name=one.name,
            kind=one.kind,
            model=one.model,
            speaker=speaker,
            running=running,
        )
