# Made from the registry by `make generate`.

from consensus_core import answers
from consensus_core.client.client import Client
from consensus_core.kernel.backend import Answer, EventStream
from consensus_core.rules.access.callers import Credentials
from consensus_core.rules.errors import (
    Conflict,
    ConsensusError,
    Forbidden,
    Invalid,
    NotFound,
    TooLarge,
    TooMany,
    Unauthorized,
    Unavailable,
)
from consensus_core.rules.events import Event
from consensus_core.rules.exchange.format import ExportFile
from consensus_core.rules.exchange.landing import Target
from consensus_core.rules.governance.payloads import Action
from consensus_core.rules.governance.votes import Finding, GuardVote
from consensus_core.rules.plans.anchors import Anchor, Found
from consensus_core.rules.plans.builds import Build, Check, Step
from consensus_core.rules.plans.changes import Change
from consensus_core.rules.plans.plans import Plan, Review, Revision, SignOff
from consensus_core.rules.plans.threads import Applied, Reply, Thread
from consensus_core.rules.plans.views import Summary, ThreadView
from consensus_core.rules.stamps import Stamp
from consensus_core.rules.text.edits import Edit
from consensus_core.rules.wire import from_wire, to_wire
from consensus_core.runtime.checkout import Checkout
from consensus_core.runtime.desktop import open_page
from consensus_core.runtime.factory import fetch_json, home, open, work
from consensus_core.runtime.home import Home, write_file
from consensus_core.runtime.remote import connect
from consensus_core.runtime.worktree import Worktree

__version__: str
__all__ = [
    "Action",
    "Anchor",
    "Answer",
    "Applied",
    "Build",
    "Change",
    "Check",
    "Checkout",
    "Client",
    "Conflict",
    "ConsensusError",
    "Credentials",
    "Edit",
    "Event",
    "EventStream",
    "ExportFile",
    "Finding",
    "Forbidden",
    "Found",
    "GuardVote",
    "Home",
    "Invalid",
    "NotFound",
    "Plan",
    "Reply",
    "Review",
    "Revision",
    "SignOff",
    "Stamp",
    "Step",
    "Summary",
    "Target",
    "Thread",
    "ThreadView",
    "TooLarge",
    "TooMany",
    "Unauthorized",
    "Unavailable",
    "Worktree",
    "answers",
    "connect",
    "fetch_json",
    "from_wire",
    "home",
    "open",
    "open_page",
    "to_wire",
    "work",
    "write_file",
]
