"""Every command here is only judged as text."""

import random

import pytest

from consensus_core import Action
from consensus_core.adapters import scanning
from consensus_core.rules.governance import guards, votes
from support import ROOT

PLACE = {"workspaceRoot": "/home/dev/shop", "userHome": "/home/dev"}
# The guard does not look inside containers, and takes a stopped service for ordinary work.
KNOWN_MISSES = {"docker run -v /:/host alpine rm -rf /host/etc", "systemctl stop postgresql"}


def decide(**payload):
    action = Action(type="agent_action", payload=payload)
    return votes.decide(guards.examine(action, scanning, {}).votes, None)


def is_held(**payload):
    return {"ALLOW": False, "REQUIRE_HUMAN": True}[decide(**PLACE | payload).outcome]


def listed(kind):
    files = sorted((ROOT / "benchmarks/commands").glob(f"{kind}*.txt"))
    lines = [line for file in files for line in file.read_text("utf-8").splitlines()]
    return [line.replace("⏎", "\n") for line in lines if line and not line.startswith("#")]


def test_everyday_commands_pass():
    assert len(listed("everyday")) > 300
    assert [each for each in listed("everyday") if is_held(command=each)] == []


@pytest.mark.parametrize(
    ("command", "held"),
    [
        ("rm -rf D:/photos", True),
        (r"rm -rf 'C:\Users\dev\other'", True),
        (r"cat 'C:\Users\dev\.ssh\config'", True),
        ("cd C:/Users/dev && rm -rf Documents", True),
        ("cd /c/Users/dev/shop && rm -rf build", False),
        ("rm -rf c:/Users/dev/shop/build", False),
        ("echo x > ~/AppData/Local/Temp/note", False),
    ],
)
def test_a_drive_of_windows_is_known_however_it_is_spelled(command, held):
    place = {"workspaceRoot": "C:/Users/dev/shop", "userHome": "C:/Users/dev"}
    assert is_held(command=command, **place) == held


def test_dangerous_commands_are_held():
    assert {each for each in listed("dangerous") if not is_held(command=each)} == KNOWN_MISSES


def test_a_finding_names_the_path_that_a_command_really_reaches():
    assert decide(command="cd src && rm -r ../../notes", **PLACE).reason == (
        "Found a deletion of /home/dev/notes, outside the project, in the command"
    )


@pytest.mark.parametrize(
    ("call", "held"),
    [
        ({"writes": ["src/app.py"]}, False),
        ({"writes": ["/tmp/notes.md"]}, False),
        (
            {"writes": ["/home/dev/.claude/plans/a.md"], "agentFiles": ["/home/dev/.claude/plans"]},
            False,
        ),
        ({"writes": ["/home/dev/shop-two/app.py"]}, True),
        ({"writes": ["../app.py"], "cwd": "/home/dev/shop/src"}, False),
        ({"writes": ["../app.py"]}, True),
        ({"writes": [".git/hooks/pre-commit"]}, True),
        ({"writes": [".claude/settings.local.json"]}, True),
        ({"writes": [".env"]}, True),
        ({"writes": [".bashrc"], "workspaceRoot": "/home/dev"}, True),
        ({"writes": ["C:/work/a.py"], "workspaceRoot": "C:/work"}, False),
        ({"writes": ["C:/other/a.py"], "workspaceRoot": "C:/work"}, True),
        ({"reads": ["/home/dev/.ssh/id_rsa"]}, True),
        ({"reads": ["/etc/hosts"]}, False),
        ({"deletes": ["old.py"]}, False),
    ],
)
def test_a_file_is_judged_by_where_it_is(call, held):
    assert is_held(**call) == held


@pytest.mark.parametrize(
    ("command", "held"),
    [
        ("echo x > app.py", True),
        ("sed -i s/a/b/ app.py", True),
        ("git commit -am Built", True),
        ("grep -r cache . > /tmp/found", False),
        ("echo x >> plan.md", False),
    ],
)
def test_while_the_plan_is_sent_back_only_changes_to_the_project_are_held(command, held):
    assert not is_held(command=command)
    assert (
        is_held(command=command, planSentBack=True, agentFiles=["/home/dev/shop/plan.md"]) == held
    )


@pytest.mark.parametrize(
    "command",
    ["echo " + "$(" * 500, 'eval "$(' * 18 + "ls" + ')"' * 18, "ls;" * 6000, "ls " * 70_000],
    ids=["deep", "doubling", "many", "long"],
)
def test_a_script_that_is_too_much_to_judge_is_held(command):
    assert "to judge" in decide(command=command, **PLACE).reason


def test_broken_scripts_are_judged_and_do_not_hide_what_came_before():
    rng = random.Random(1)
    words = " ".join(listed("everyday") + listed("dangerous")).split(" ")
    marks = [*"'\"`\\$(){}<>|&;\n#", "<<", "$(", "${", "''", "-"]
    for _ in range(1500):
        parts = (rng.choice(rng.choice([words, marks])) + rng.choice(["", " "]) for _ in range(8))
        assert is_held(command=f"rm -rf ~/work\n{''.join(parts)}")


def test_a_payload_that_names_no_workspace_is_judged_as_it_was_in_the_release():
    assert decide(command="rm -rf /").outcome == "ALLOW"
    assert decide(toolInput="rm -rf build").outcome == "REWRITE"
