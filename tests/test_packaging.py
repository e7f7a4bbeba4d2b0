"""The packages, installed as a user would, outside the checkout."""

import json
import os
import re
import shutil
import sys
import tomllib
import zipfile

import pytest

import consensus_core
from consensus_core.kernel.version import VERSION
from support import ROOT
from support.installs import assert_runs_the_loop, committed_copy, run, uv

PARTS = {
    path.parent.name: tomllib.loads(path.read_text())["project"]
    for path in ROOT.glob("packages/*/pyproject.toml")
}
SUITE = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
RULES_ALONE = """
import importlib.util, consensus_core
from consensus_core.rules.plans.anchors import place
from consensus_core.rules.text.visible import visible

print(place(visible("Live for **five** minutes."), "five minutes"))
print([name for name in ("flask", "sqlalchemy", "httpx") if importlib.util.find_spec(name)])
try:
    consensus_core.open()
except ImportError as error:
    print(error)
"""


def install(folder, *requirements):
    uv("venv", "--python", sys.executable, folder)
    uv(
        "pip",
        "install",
        "--python",
        folder,
        "--constraint",
        ROOT / "constraints.txt",
        "--no-sources",
        *requirements,
    )
    return folder / "bin"


def wheel(source, folder, **environment):
    uv(
        "build",
        "--wheel",
        "--no-sources",
        "--out-dir",
        folder,
        source,
        env=os.environ | environment,
    )
    return next(folder.glob("*.whl"))


def released(checkout, folder, *names):
    return [
        wheel(
            checkout / f"packages/consensus-{name}",
            folder / name,
            CONSENSUS_CORE_PIN=f"=={VERSION}",
        )
        for name in names
    ]


@pytest.fixture
def checkout(tmp_path):
    return committed_copy(tmp_path / "checkout")


def test_the_suite_repeats_exactly_what_its_four_packages_declare():
    parts = PARTS.values()
    needs = {
        need
        for part in parts
        for group in (part["dependencies"], *part.get("optional-dependencies", {}).values())
        for need in group
    }
    assert set(SUITE["dependencies"]) == {
        need for need in needs if not need.startswith("consensus-")
    }
    assert SUITE["scripts"] == {
        name: target for part in parts for name, target in part.get("scripts", {}).items()
    }
    points = {
        (group, *point)
        for part in parts
        for group, each in part.get("entry-points", {}).items()
        for point in each.items()
    }
    assert {
        (group, *point) for group, each in SUITE["entry-points"].items() for point in each.items()
    } == points
    assert {each["version"] for each in (SUITE, *parts)} == {consensus_core.__version__}


def test_the_generated_files_are_up_to_date():
    assert run(sys.executable, ROOT / "scripts/generate.py", "--check") == ""


def test_importing_the_core_loads_no_adapter():
    loaded = run(
        sys.executable,
        "-c",
        "import sys; from consensus_core import Client, open; print(*sys.modules)",
    )
    assert re.findall(r"sqlalchemy|httpx|flask|markdown_it|consensus_core\.adapters", loaded) == []


def test_the_core_installs_alone_and_its_rules_need_no_store(checkout, tmp_path):
    python = install(tmp_path / "env", checkout / "packages/consensus-core") / "python"
    assert run(python, "-c", RULES_ALONE, cwd=tmp_path).splitlines() == [
        "Span(start=9, end=21)",
        "[]",
        "open() needs consensus-core[sql]: sqlalchemy is not installed",
    ]


def test_the_suite_runs_the_loop_once_installed_from_its_wheel(checkout, tmp_path, home):
    programs = install(tmp_path / "env", wheel(checkout, tmp_path / "dist"))
    shutil.rmtree(checkout)
    assert_runs_the_loop(home, programs / "consensus", "serve")


@pytest.mark.parametrize("name", ["web", "mcp", "tui"])
def test_each_front_end_installs_and_runs_alone_from_its_wheel(checkout, tmp_path, home, name):
    core, own = released(checkout, tmp_path, "core", name)
    with zipfile.ZipFile(own) as archive:
        metadata = archive.read(f"consensus_{name}-{VERSION}.dist-info/METADATA").decode()
        assert f"consensus_{name}/py.typed" in archive.namelist()
    assert (
        bool(re.search(rf"consensus-core\[.*\]=={VERSION}", metadata)),
        "file:" in metadata,
    ) == (
        True,
        False,
    )
    command = install(tmp_path / "env", core, own) / f"consensus-{name}"
    guarded = {"boardId": "b", "action": {"type": "deployment", "payload": {"ci_passed": False}}}
    call = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": "guard.evaluate", "arguments": guarded},
    }
    if name == "web":
        assert_runs_the_loop(home, command)
    elif name == "mcp":
        assert "BLOCK" in run(command, input=json.dumps(call), cwd=tmp_path)
    else:
        assert "BLOCK" in run(command, "call", "guard.evaluate", json.dumps(guarded), cwd=tmp_path)
