"""Consensus: where people and their AI agents agree on a plan before it is built.

`open`, `home` and `connect` each give a `Client`, which has a method for every operation. The
classes of their answers are in `consensus_core.answers`, and the pure rules in `.rules`.

Each name is imported at its first use. `make generate` writes their types in `__init__.pyi`.
"""

from consensus_core import lazy
from consensus_core.kernel.version import VERSION

_SOURCES = {
    "consensus_core.client.client": ["Client"],
    "consensus_core.kernel.backend": ["Answer", "EventStream"],
    "consensus_core.rules.access.callers": ["Credentials"],
    "consensus_core.rules.errors": [
        "Conflict",
        "ConsensusError",
        "Forbidden",
        "Invalid",
        "NotFound",
        "TooLarge",
        "TooMany",
        "Unauthorized",
        "Unavailable",
    ],
    "consensus_core.rules.events": ["Event"],
    "consensus_core.rules.exchange.format": ["ExportFile"],
    "consensus_core.rules.exchange.landing": ["Target"],
    "consensus_core.rules.governance.payloads": ["Action"],
    "consensus_core.rules.governance.votes": ["Finding", "GuardVote"],
    "consensus_core.rules.plans.anchors": ["Anchor", "Found"],
    "consensus_core.rules.plans.builds": ["Build", "Check", "Step"],
    "consensus_core.rules.plans.changes": ["Change"],
    "consensus_core.rules.plans.plans": ["Plan", "Review", "Revision", "SignOff"],
    "consensus_core.rules.plans.threads": ["Applied", "Reply", "Thread"],
    "consensus_core.rules.plans.views": ["Summary", "ThreadView"],
    "consensus_core.rules.stamps": ["Stamp"],
    "consensus_core.rules.text.edits": ["Edit"],
    "consensus_core.rules.wire": ["from_wire", "to_wire"],
    "consensus_core.runtime.checkout": ["Checkout"],
    "consensus_core.runtime.desktop": ["open_page"],
    "consensus_core.runtime.factory": ["fetch_json", "home", "open", "work"],
    "consensus_core.runtime.home": ["Home", "write_file"],
    "consensus_core.runtime.remote": ["connect"],
    "consensus_core.runtime.worktree": ["Worktree"],
}

__version__ = VERSION
__all__ = ["answers", *(name for names in _SOURCES.values() for name in names)]  # noqa: PLE0604
__getattr__, __dir__ = lazy.exports(
    __name__, _SOURCES, submodules=("answers", "offload", "ports", "registry", "rules", "weight")
)
