"""An install needs no compiler on the systems that we name. uv resolves it as if it were there."""

import os
import subprocess
import sys

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from pin_versions import repinned
from support import ROOT

SYSTEMS = ["x86_64-apple-darwin", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"]
CONSTRAINTS = (ROOT / "constraints.txt").read_text("utf-8").splitlines()


def pins(lines):
    return {(canonicalize_name(each.name), str(each.specifier)) for each in map(Requirement, lines)}


def resolve_to_wheels(system, python):
    ended = subprocess.run(
        [
            *(sys.executable, "-m", "uv", "--no-config", "pip", "compile", "pyproject.toml"),
            *("--constraint", "constraints.txt", "--only-binary", ":all:", "--no-sources"),
            *("--python-platform", system, "--python-version", python),
            *("--python", sys.executable, "--no-header", "--no-annotate", "--quiet"),
        ],
        cwd=ROOT,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert ended.returncode == 0, ended.stderr
    return pins(ended.stdout.splitlines())


@pytest.mark.parametrize("python", ["3.11", "3.14"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_every_dependency_is_pinned_to_a_version_that_has_a_wheel(system, python):
    resolved = resolve_to_wheels(system, python)
    assert resolved - pins(CONSTRAINTS) == set()
    # Windows has no time zones of its own for `zoneinfo` to read.
    assert "tzdata" in dict(resolved) or "windows" not in system


def test_pinning_again_keeps_the_markers_and_the_pins_of_other_systems():
    before = [
        "Attrs==1",
        'gevent==1; os_name == "elsewhere"',
        'gevent==2; os_name != "elsewhere"',
        "gone==1",
        'only-there==1; os_name == "elsewhere"',
    ]
    assert repinned(before, ["attrs==2", "gevent==3", "New==1"]) == [
        "attrs==2",
        'gevent==1; os_name == "elsewhere"',
        'gevent==3; os_name != "elsewhere"',
        "New==1",
        'only-there==1; os_name == "elsewhere"',
    ]
