"""A workflow's nodes. Those of one stage run side by side."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import attrs

from consensus_core.rules.governance.approvals import OnExpiry
from consensus_core.rules.governance.boards import (
    APPROVAL_SECONDS,
)
from consensus_core.rules.wire import HIDDEN, Camel, Json

NodeType: TypeAlias = Literal["trigger", "agent", "group", "guard", "hitl", "action"]

INPUT = "input"


@attrs.frozen(kw_only=True)
class Trigger(Camel):
    """Gives the run's input as the payload; or from GitHub, the pull request that it names."""

    source: str = "manual"
    repo: str | None = None
    branch: str | None = None
    destination: str = "github"

    @property
    def reads_github(self) -> bool:
        """Whether it fetches a pull request."""
        return self.source.startswith("github.")


@attrs.frozen(kw_only=True)
class Reviewers(Camel):
    """Has models vote on the payload."""

    agent_count: int = 3
    model: str | None = None
    persona_mode: Literal["auto", "manual"] = "auto"
    persona_names: tuple[str, ...] | str = ()
    system_prompt: str = ""
    prompt: str = ""
    guard_type: str = ""


@attrs.frozen(kw_only=True)
class Parallel(Camel):
    """Runs its children side by side. Their votes go to one guard, if it names one."""

    children: tuple[Json, ...]
    linked_guard_id: str | None = None


@attrs.frozen(kw_only=True)
class Guard(Camel):
    """Judges the payload by the rules for its type, and weighs the reviewers before it."""

    guard_type: str = "agent_action"
    payload: Json | None = None
    quorum: float = 0.7
    risk_threshold: float = 0.7
    hitl_threshold: float | None = None
    block_above_risk: float = 1
    number_of_reviewers: int | None = None
    consensus_cost: float = 0


@attrs.frozen(kw_only=True)
class Hitl(Camel):
    """Asks people, where the guards before it leave doubt."""

    threshold: float | None = None
    mode: Literal["yes-no", "approval", "vote"] | None = None
    prompt_mode: Literal["yes-no", "approval", "vote"] | None = None
    required_votes: int | None = None
    timeout_sec: int = APPROVAL_SECONDS
    auto_decision_on_expiry: OnExpiry = "BLOCK"
    # Whether the definition gives no `timeoutSec`, so that the board's policy does.
    follows_board: bool = attrs.field(default=False, metadata=HIDDEN, eq=False, repr=False)


@attrs.frozen(kw_only=True)
class Act(Camel):
    """Does something, if the guards and people before it allow."""

    action: Literal["noop", "operation", "council", "webhook", "github.merge_pr"] = "noop"
    operation: str = ""
    arguments: Json = attrs.Factory(dict)
    destination: str = ""
    body: Json | None = None
    merge_strategy: Literal["merge", "squash", "rebase"] = "merge"
    require_guard_pass: bool | None = None
    require_final_human_approval_yes: bool = False


Config: TypeAlias = Trigger | Reviewers | Parallel | Guard | Hitl | Act


class Node(NamedTuple):
    """A node, with the group that it is in."""

    id: str
    type: NodeType
    label: str
    config: Config
    group: Parallel | None = None


Stages: TypeAlias = Sequence[Sequence[Node]]


def flat(stages: Stages) -> list[Node]:
    """List the nodes in order. A group comes after its children."""
    return [node for stage in stages for node in stage]


def before(stages: Stages, node: Node) -> list[Node]:
    """List the nodes that end before one starts."""
    return flat(stages[: next(n for n, stage in enumerate(stages) if node in stage)])


def weighs(guard: Node, reviewers: Node) -> bool:
    """Tell whether a guard is the one for the votes of an earlier node."""
    return (reviewers.group and reviewers.group.linked_guard_id) in (None, guard.id)


def pull_request_trigger(earlier: Sequence[Node]) -> Node | None:
    """Find the last of some nodes that fetches a pull request."""
    fetching = (
        n for n in reversed(earlier) if isinstance(n.config, Trigger) and n.config.reads_github
    )
    return next(fetching, None)
