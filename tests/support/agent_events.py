"""Each agent's hook events and answers, as its real program sends and reads them."""

import json
from contextlib import contextmanager
from pathlib import Path

from support.commands import run, running, send


@contextmanager
def held(agent, event, *options):
    """Start a hook. `plan()` waits for its submission, and `said()` for its answer."""
    with running("hook", agent, *options) as hook:
        send(hook, event)
        hook.stdin.close()
        hook.plan = lambda: hook.stderr.readline().strip().rpartition("/plans/")[2]
        hook.said = lambda: (json.loads(hook.stdout.read()), hook.wait())[0]
        yield hook


def answer(agent, event, *options):
    """Run a hook to its end, and give what it answered, if anything."""
    return json.loads(run("hook", agent, *options, input=json.dumps(event)).stdout or "null")


def verdict(me, plan, which, note="", **options):
    revision = me.read_plan(id=plan).revision
    me.sign_off(id=plan, verdict=which, revision=revision, note=note, **options)


def saved(path, text):
    (file := Path.home() / path).parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return str(file)


def common():
    return {"session_id": "s", "cwd": str(Path.cwd())}


class Claude:
    """`heard` gives whether an answer lets the agent build, and what the model is told."""

    @staticmethod
    def proposes(text):
        given = {"planFilePath": saved(".claude/plans/p.md", text)}
        return Claude.builds() | {"hook_event_name": "PermissionRequest", "tool_input": given}

    @staticmethod
    def builds():
        return common() | {"hook_event_name": "PostToolUse", "tool_name": "ExitPlanMode"}

    @staticmethod
    def heard(said):
        decision = said["hookSpecificOutput"]["decision"] if said else {}
        return decision.get("behavior") == "allow", decision.get("message", "")

    @staticmethod
    def context(said):
        return said["hookSpecificOutput"]["additionalContext"]


class Codex(Claude):
    @staticmethod
    def proposes(text):
        return common() | {"last_assistant_message": f"<proposed_plan>\n{text}</proposed_plan>"}

    @staticmethod
    def builds():
        return common() | {"hook_event_name": "UserPromptSubmit", "prompt": "Implement the plan."}

    @staticmethod
    def heard(said):
        return "is approved" in said.get("reason", ""), said.get("reason", "")


class Gemini(Claude):
    @staticmethod
    def proposes(text):
        saved(".gemini/tmp/shop/s/plans/p.md", text)
        return common() | {
            "hook_event_name": "BeforeTool",
            "transcript_path": str(Path.home() / ".gemini/tmp/shop/chats/session.jsonl"),
            "tool_name": "exit_plan_mode",
            "tool_input": {"plan_filename": "p.md"},
        }

    @staticmethod
    def builds(result="Plan approved: p.md"):
        after = {"hook_event_name": "AfterTool", "tool_response": {"returnDisplay": result}}
        return common() | {"tool_name": "exit_plan_mode", **after}

    @staticmethod
    def heard(said):
        # With no terminal, it takes silence for a yes.
        return (said or {}).get("decision") not in ("deny", "ask"), (said or {}).get("reason", "")


class Copilot:
    @staticmethod
    def proposes(text):
        saved(".copilot/session-state/s/plan.md", text)
        return {"sessionId": "s", "cwd": str(Path.cwd()), "toolName": "exit_plan_mode"}

    @staticmethod
    def builds(result="Plan approved! Exited plan mode."):
        after = {"toolResult": {"resultType": "success", "textResultForLlm": result}}
        return {"sessionId": "s", "cwd": str(Path.cwd()), "toolName": "exit_plan_mode", **after}

    @staticmethod
    def heard(said):
        decision = (said or {}).get("permissionDecision")
        return decision not in ("deny", "ask"), (said or {}).get("permissionDecisionReason", "")

    @staticmethod
    def context(said):
        return said["additionalContext"]


class Plugin:
    builds = None

    @staticmethod
    def proposes(text):
        return common() | {"tool_name": "submit_plan", "plan": text}

    @staticmethod
    def heard(said):
        return said["approved"], said["message"]


FORMATS = {
    "claude": Claude,
    "codex": Codex,
    "gemini": Gemini,
    "copilot": Copilot,
    "opencode": Plugin,
    "pi": Plugin,
}
