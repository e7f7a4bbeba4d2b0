"""What Consensus knows about one coding agent. Each agent's module gives one `Agent` value.

A descriptor only translates formats. It opens no session, so every command can load all of them.
Every hook does, so they import only what is quick to load: not attrs, and no rule with a class.
"""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from consensus_core.rules.wire import Json
from consensus_tui.agents.tool_calls import ToolHook

if TYPE_CHECKING:
    from consensus_core.rules.plans.plans import BuildMode


class Commands(NamedTuple):
    """What an agent runs: the MCP server, and the plan hook."""

    mcp: Sequence[str]
    hook: Sequence[str]
    # The before-tool hook, if the person has asked for the guard.
    guard: Sequence[str] | None = None


class Change(NamedTuple):
    """A settings file, and a function that adds our commands to its content, or removes them.

    A file that is left empty is deleted.
    """

    file: Path
    rewrite: Callable[[bytes, Commands | None], bytes]


class Proposal(NamedTuple):
    """The agent proposes a plan. If it names a file that exists, the file's text is used."""

    conversation: str
    text: str | None = None
    file: Path | None = None
    # A preview comes just before the event that waits, and only says where the review is.
    is_preview: bool = False


class TurnEnded(NamedTuple):
    """The agent stopped without a new plan, so it can be given a verdict that it missed."""

    conversation: str


class BuildStarted(NamedTuple):
    """The agent has left plan mode and is about to build, with our approval or without it."""

    conversation: str
    # The person left plan mode but has yet to ask for the build, so nothing has gone ahead.
    is_put_off: bool = False


class OwnToolCall(NamedTuple):
    """The agent asks whether it may call a tool of Consensus. `allow` is how to say yes."""

    allow: Json


PlanEvent = Proposal | TurnEnded | BuildStarted | OwnToolCall


class Approval(NamedTuple):
    """The approved text, what to tell the model about it, and how the reviewer wants it built."""

    text: str
    message: str
    mode: "BuildMode | None"


class PlanHook(NamedTuple):
    """How to read an agent's plan events, and how to write each answer to them."""

    # Gives None for an event that is not about a plan.
    read: Callable[[Json], PlanEvent | None]
    send_back: Callable[[str], Json]
    approve: Callable[[Json, Approval], Json]
    # Completes the sentence "Then ...", which tells the model how to submit its next draft.
    again: str
    # For the manual: how its plans arrive, and what it does after an approval.
    arrives: str
    after_approval: str
    # Answers `BuildStarted` with words for the model. An agent with no prompt of its own has none.
    tell: Callable[[str], Json] | None = None
    # Answers a preview with words for the person.
    show: Callable[[str], Json] | None = None
    # Answers when the review fails, given the reason. The agent must not take it for an approval.
    undecided: Callable[[str], Json] | None = None
    # Answers when there is nothing to say. None prints nothing.
    no_decision: Json | None = None
    # The longest message that reaches the model whole. A longer one is handed over as a file.
    message_bytes: int | None = None
    modes: tuple["BuildMode", ...] = ()
    # Whether `approve` restarts the agent's turn, so that repeating it would never end.
    approves_once: bool = False


class Agent(NamedTuple):
    """One coding agent."""

    # Its name in `consensus setup NAME`, its name in prose, and the name that it posts under.
    name: str
    title: str
    byline: str
    # It counts as installed if one of these programs is on the PATH.
    programs: tuple[str, ...]
    # A function, because the files' places depend on the environment.
    settings: Callable[[], list[Change]]
    # What the person does after `setup`.
    next_step: str
    # It sets one of these environment variables in the shell that it runs commands in.
    shell_variables: tuple[str, ...] = ()
    mcp_arguments: tuple[str, ...] = ()
    plan_hook: PlanHook | None = None
    tool_hook: ToolHook | None = None
    # Says, with its remedy, each of the agent's own settings that keeps our hook from running.
    obstacles: Callable[[], Iterable[str]] = tuple
    # The version that `make clients` runs. An agent that has never been run here has none.
    tried: str | None = None

    def is_installed(self) -> bool:
        """Tell whether the agent is on this machine."""
        import shutil  # noqa: PLC0415

        return any(map(shutil.which, self.programs))
