"""Every agent that Consensus can connect. To add one, write its module and list it here."""

import os

from consensus_tui.agents import (
    amp,
    claude,
    codex,
    copilot,
    cursor,
    droid,
    gemini,
    kiro,
    opencode,
    pi,
    vscode,
)

AGENTS = {
    agent.name: agent
    for agent in (
        claude.AGENT,
        codex.AGENT,
        gemini.AGENT,
        copilot.AGENT,
        opencode.AGENT,
        pi.AGENT,
        cursor.AGENT,
        vscode.AGENT,
        amp.AGENT,
        kiro.AGENT,
        droid.AGENT,
    )
}


def byline_of_shell() -> str | None:
    """Give the byline of the agent whose shell this process runs in, if there is one."""
    # Other agents, such as Amp, also set Claude Code's variable, so that one is tried last.
    for agent in reversed(AGENTS.values()):
        if any(map(os.environ.get, agent.shell_variables)):
            return agent.byline
    return None
