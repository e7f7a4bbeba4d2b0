"""When a workflow runs by itself."""

from datetime import datetime, timedelta

import attrs

from consensus_core.rules.governance.workflows.flows import Starter
from consensus_core.rules.wire import HIDDEN, SPARSE, Camel, Json

# There is no catching up: a firing that no process saw for this long is passed over.
GRACE = timedelta(minutes=2)
NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


@attrs.frozen(kw_only=True)
class Schedule(Camel):
    """A workflow's one schedule. It is switched off if whoever set it may no longer run that."""

    id: str
    workflow_id: str
    board_id: str
    cron_expression: str
    timezone: str
    enabled: bool = True
    last_run_at: datetime | None = None
    next_run_at: datetime | None
    # Its input, with secrets masked.
    shown_input: Json | None = attrs.field(default=None, metadata=SPARSE)
    input: Json = attrs.field(factory=dict, metadata=HIDDEN, repr=False)
    starter: Starter = attrs.field(factory=Starter, metadata=HIDDEN, repr=False)
