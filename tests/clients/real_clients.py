"""Other people's programs against ours: `make clients`. Codex talks only to a mock on loopback."""

import json
import os
import subprocess

import pytest

import consensus_core
from support import servers
from support.agent_programs import PROGRAMS, codex_options, started
from support.commands import run, until
from support.providers import calls

BOTH = ["tools-list", "resources-list", "prompts-list", "dns-rebinding-protection"]
SCENARIOS = {
    "2025-11-25": [*BOTH, "server-initialize", "ping"],
    "2026-07-28": [
        *BOTH,
        "caching",
        "http-header-validation",
        "sep-2164-resource-not-found",
        "server-sse-multiple-streams",
    ],
}


@pytest.mark.parametrize(
    ("version", "scenario"), [(v, each) for v, names in SCENARIOS.items() for each in names]
)
def test_conformance(home, tmp_path, version, scenario):
    with servers.in_process(home) as server:
        options = [
            "--url",
            f"{server.url}/api/mcp",
            "--scenario",
            scenario,
            "--spec-version",
            version,
        ]
        ended = subprocess.run(
            [PROGRAMS / "conformance", "server", *options],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=False,
        )
    assert (ended.returncode, " 0 failed" in ended.stdout) == (0, True), ended.stdout + ended.stderr


def test_codex_calls_a_tool_that_writes_and_its_plan_goes_through_the_hook(
    isolated, repo, provider, tmp_path
):
    provider.will(
        calls(("mcp__consensus.create_plan", {"Title": "From Codex"})),
        "<proposed_plan>\n# Queue\n\nUse a list.\n</proposed_plan>",
        "Understood.",
    )
    (user := tmp_path / "user").mkdir()
    environment = {
        "HOME": str(user),
        "PATH": os.environ["PATH"],
        "CONSENSUS_HOME": os.environ["CONSENSUS_HOME"],
    }
    with consensus_core.home() as me:
        run("setup", "codex", env=environment)
        # A person would trust the hook in /hooks.
        options = [
            "--dangerously-bypass-hook-trust",
            *codex_options(provider.url),
            "--model",
            "mock",
            "-s",
            "read-only",
            "-c",
            "mcp_servers.consensus.required=true",
        ]
        with started("codex", "exec", *options, "Plan a queue.", env=environment) as codex:
            until(lambda: me.waiting().reviews or codex.poll() is not None)
            (review,) = me.waiting().reviews
            me.sign_off(id=review.plan.id, verdict="approve", revision=1, note="Keep it short.")
            assert codex.wait() == 0
        assert [plan.title for plan in me.list_plans(project="shop").plans] == [
            "Queue",
            "From Codex",
            "Readme",
        ]
    assert "Keep it short." in json.dumps(provider.requests[-1]["input"])
