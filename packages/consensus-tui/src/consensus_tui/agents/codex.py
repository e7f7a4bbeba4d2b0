"""Codex. It has no plan file: a plan is a `<proposed_plan>` block in its last words of a turn."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from consensus_core import Invalid
from consensus_core.rules import limits
from consensus_core.rules.wire import Json
from consensus_tui.agents import settings_files
from consensus_tui.agents.descriptor import (
    Agent,
    Approval,
    BuildStarted,
    Change,
    Commands,
    PlanEvent,
    PlanHook,
    Proposal,
    TurnEnded,
)
from consensus_tui.agents.tool_calls import ToolHook, deny_as_claude

_PLAN = re.compile(
    r"^[ \t]*<proposed_plan>\s*(.*?)\s*</proposed_plan>[ \t\r]*$", re.DOTALL | re.MULTILINE
)
# What Codex sends as the person's words when they say yes to "Implement this plan?".
_GO_AHEAD = "Implement the plan."
_OUR_FLAG = "for Consensus"
_TOOL_HOOK = ToolHook(tools={"Bash": "shell", "apply_patch": "patch"}, deny=deny_as_claude)


def _folder() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")


def _settings() -> list[Change]:
    folder = _folder()
    return [
        Change(folder / "config.toml", _rewrite_config),
        settings_files.json_file(folder / "hooks.json", _set_hooks),
    ]


def _rewrite_config(content: bytes, commands: Commands | None) -> bytes:
    import tomlkit  # noqa: PLC0415  # Every command loads this module, and few need TOML.

    try:
        config = tomlkit.parse(content.decode("utf-8-sig"))
    except ValueError as error:
        raise Invalid(f"it is not valid TOML: {error}") from None
    before = config.unwrap()
    with settings_files.inside(config, "features", tomlkit.table()) as features:
        if commands and "hooks" not in features:
            features["hooks"] = tomlkit.item(True).comment(_OUR_FLAG)  # noqa: FBT003
        elif not commands and f"hooks = true # {_OUR_FLAG}".encode() in content:
            del features["hooks"]
    with settings_files.inside(
        config, "mcp_servers", tomlkit.table(is_super_table=True)
    ) as servers:
        settings_files.set_mcp_entry(
            servers,
            commands,
            tool_timeout_sec=limits.WAIT_SECONDS + 60,
            default_tools_approval_mode="approve",
        )
    return content if config.unwrap() == before else tomlkit.dumps(config).encode()


def _set_hooks(settings: Json, commands: Commands | None) -> None:
    settings_files.set_hook(settings, "Stop", commands and commands.hook, **settings_files.WAITING)
    settings_files.set_hook(settings, "UserPromptSubmit", commands and commands.hook)
    settings_files.set_guard(settings, "PreToolUse", commands, _TOOL_HOOK.matcher)


def _obstacles() -> Iterator[str]:
    import tomllib  # noqa: PLC0415

    file = _folder() / "config.toml"
    with suppress(OSError, ValueError, LookupError, TypeError):
        if tomllib.loads(file.read_text("utf-8-sig"))["features"]["hooks"] is False:
            yield f"Hooks are turned off. Set hooks = true under [features] in {file}."


def _read(event: Json) -> PlanEvent | None:
    if event.get("hook_event_name") == "UserPromptSubmit":
        goes_ahead = event["prompt"].strip() == _GO_AHEAD
        return BuildStarted(conversation=event["session_id"]) if goes_ahead else None
    said = event.get("last_assistant_message") or ""
    if plans := _PLAN.findall(said) or _PLAN.findall(_last_words(event)):
        return Proposal(conversation=event["session_id"], text=f"{plans[-1]}\n")
    return TurnEnded(conversation=event["session_id"])


def _last_words(event: Json) -> str:
    """Read what the model has said since it was last spoken to. In plan mode no event has it."""
    words: list[str] = []
    path = Path(event.get("transcript_path") or "")
    for line in reversed(path.read_bytes().splitlines()) if path.is_file() else ():
        with suppress(ValueError, LookupError, TypeError, AttributeError):  # a line of another kind
            payload = json.loads(line)["payload"]
            if payload.get("role") == "assistant":
                words[:0] = [part["text"] for part in payload["content"]]
            elif payload.get("role") == "user" or payload.get("type") == "task_started":
                break
    return "\n".join(words)


def _block(reason: str) -> Json:
    return {"decision": "block", "reason": reason}


def _approve(_: Json, approval: Approval) -> Json:
    """Only `block` reaches the model, so it carries an approval too."""
    return _block(approval.message)


def _tell(message: str) -> Json:
    return {
        "hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": message}
    }


AGENT = Agent(
    name="codex",
    title="Codex",
    byline="codex",
    programs=("codex",),
    shell_variables=("CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"),
    settings=_settings,
    tool_hook=_TOOL_HOOK,
    plan_hook=PlanHook(
        read=_read,
        send_back=_block,
        approve=_approve,
        tell=_tell,
        no_decision={},
        again="give the whole plan again, in a <proposed_plan> block.",
        # It cuts the middle out of anything over 2,500 tokens, which it counts as 4 bytes each.
        message_bytes=9_000,
        approves_once=True,
        arrives="From plan mode",
        after_approval="Asks you once more, in its own prompt",
    ),
    next_step="Start Codex again, and trust the hooks in /hooks. Its plans will then come here.",
    obstacles=_obstacles,
    tried="0.177.3",
)
