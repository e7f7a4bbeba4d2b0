"""The six real agents, each in a terminal, with a mock model whose turns a test plays by hand."""

import json
import re
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from support import ROOT
from support.providers import KEY

PROGRAMS = ROOT / ".clients/node_modules/.bin"
PROMPT = "Plan a queue."


def write_json(path, value):
    (file := Path.home() / path).parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(value))


@contextmanager
def started(program, *arguments, env=None):
    """Run an agent with no terminal. If the test fails, end it and its hooks, which wait for days."""
    with subprocess.Popen(
        [PROGRAMS / program, *arguments], stdin=subprocess.DEVNULL, env=env
    ) as agent:
        try:
            yield agent
        finally:
            if agent.poll() is None:
                parent = psutil.Process(agent.pid)
                for process in [parent, *parent.children(recursive=True)]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()


def codex_options(url):
    """Point `codex exec` at a mock model."""
    mock = f'model_providers.mock={{name="mock",base_url="{url}/v1",wire_api="responses"}}'
    return ["-c", "model_provider=mock", "-c", mock]


class Program:
    """What a model does to use one agent, and what a person presses in it."""

    package = our_tool = None
    # Words of its own prompt for a plan, if it has one, and whether that follows our approval.
    own_prompt, asks_again = None, False
    yes = "Enter"

    def __init__(self, model, terminal):
        self.model, self.terminal = model, terminal

    def begin(self):
        """Give it the prompt, if its command line could not."""

    def propose(self, text):
        self.model.calls("submit_plan", plan=text)

    def say_yes(self):
        self.terminal.wait_for(self.own_prompt)
        self.terminal.press(self.yes)

    def call_consensus(self, tool, **arguments):
        self.model.calls(self.our_tool.format(tool), **arguments)
        return self.model.hears()

    def write_plan(self, tool, path, /, **arguments):
        self.model.calls(tool, **arguments)
        self.model.hears()
        assert Path(path).exists(), self.terminal.screen()


class Claude(Program):
    package, our_tool = "@anthropic-ai/claude-code", "mcp__consensus__{}"
    own_prompt = "Would you like to proceed?"
    yes = "2"

    def configure(self, url):
        known = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [KEY[-20:]]},
            "projects": {str(Path.cwd()): {"hasTrustDialogAccepted": True}},
        }
        write_json(".claude.json", known)
        variables = {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        return ["claude", "--permission-mode", "plan", PROMPT], variables

    def propose(self, text):
        path = re.search(r"/[\w/.-]+/plans/[\w-]+\.md", self.model.hears())[0]
        self.model.calls("Read", file_path=path)
        self.write_plan("Write", path, file_path=path, content=text)
        self.model.calls("ExitPlanMode")


class Codex(Program):
    package, own_prompt, asks_again = "@openai/codex", "Implement this plan?", True

    def configure(self, url):
        (Path.home() / ".codex").mkdir()
        (Path.home() / ".codex/config.toml").write_text(
            'model = "mock"\nmodel_provider = "mock"\ncheck_for_update_on_startup = false\n'
            f'[model_providers.mock]\nname = "mock"\nbase_url = "{url}/v1"\nwire_api = "responses"\n'
            f'[projects."{Path.cwd()}"]\ntrust_level = "trusted"\n'
        )
        # A person would trust the hooks in /hooks.
        options = ["--dangerously-bypass-hook-trust", "-c", "mcp_servers.consensus.required=true"]
        return ["codex", *options], {}

    def begin(self):
        self.terminal.wait_for("mock")
        self.terminal.enter(f"/plan {PROMPT}")

    def propose(self, text):
        self.model.says(f"<proposed_plan>\n{text}</proposed_plan>")

    def call_consensus(self, tool, **arguments):
        self.model.calls(f"mcp__consensus.{tool}", **arguments)
        return self.model.hears()


class Gemini(Program):
    package, our_tool = "@google/gemini-cli", "mcp_consensus_{}"
    own_prompt, asks_again = "Ready to start implementation?", True

    def configure(self, url):
        write_json(
            ".gemini/settings.json", {"security": {"auth": {"selectedType": "gemini-api-key"}}}
        )
        write_json(".gemini/trustedFolders.json", {str(Path.cwd()): "TRUST_FOLDER"})
        command = ["gemini", "--model", "gemini-2.5-pro", "--approval-mode", "plan", "-i", PROMPT]
        return command, {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": KEY}

    def propose(self, text):
        folder = re.search(r"\.gemini/tmp/[\w/-]+/plans", self.model.hears())[0]
        path = str(Path.home() / folder / "queue.md")
        self.write_plan("write_file", path, file_path=path, content=text)
        self.model.calls("exit_plan_mode", plan_filename="queue.md")


class Copilot(Program):
    package, our_tool = "@github/copilot", "consensus-{}"
    own_prompt, asks_again = "Accept plan and continue in Interactive", True
    yes = "2"

    def configure(self, url):
        write_json(".copilot/config.json", {"trustedFolders": [str(Path.cwd())]})
        variables = {
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_MODEL": "mock",
            "COPILOT_OFFLINE": "true",
        }
        return ["copilot", "--plan", "-i", PROMPT], variables

    def propose(self, text):
        path = re.search(r"/[\w/.-]+/session-state/[\w-]+", self.model.hears())[0] + "/plan.md"
        if Path(path).exists():
            self.write_plan("edit", path, path=path, old_str=Path(path).read_text(), new_str=text)
        else:
            self.write_plan("create", path, path=path, file_text=text)
        self.model.calls("exit_plan_mode", summary="A queue.")


class OpenCode(Program):
    package, our_tool = "opencode-ai", "consensus_{}"

    def configure(self, url):
        mock = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1"},
            "models": {"mock": {}},
        }
        write_json(
            ".config/opencode/opencode.json", {"provider": {"mock": mock}, "model": "mock/mock"}
        )
        return ["opencode", "--agent", "plan", "--prompt", PROMPT], {"npm_config_offline": "true"}


class Pi(Program):
    package, our_tool = "@earendil-works/pi-coding-agent", "mcp__consensus__{}"

    def configure(self, url):
        mock = {
            "baseUrl": f"{url}/v1",
            "api": "openai-completions",
            "apiKey": KEY,
            "models": [{"id": "mock"}],
        }
        write_json(".pi/agent/models.json", {"providers": {"mock": mock}})
        return ["pi", "--model", "mock/mock", PROMPT], {"PI_OFFLINE": "1"}


KINDS = {kind.__name__.lower(): kind for kind in (Claude, Codex, Gemini, Copilot, OpenCode, Pi)}
