"""Keeps a snapshot of what this version offers to programs, which every later one must offer."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import consensus_core
import release_surface

SNAPSHOTS = release_surface.ROOT / "tests/release/snapshots"
COMMAND = Path(sys.executable).with_name("consensus")


def agent_settings() -> dict[str, dict[str, str]]:
    """Give the files that `setup` writes for each agent, with this machine's paths taken out."""
    found = {}
    for agent in ("claude", "codex", "cursor"):
        with tempfile.TemporaryDirectory() as user, tempfile.TemporaryDirectory() as home:
            environment = {"HOME": user, "PATH": os.environ["PATH"]}
            setup = [COMMAND, "setup", agent, "--home", home]
            subprocess.run(setup, env=environment, cwd=home, check=True, capture_output=True)
            found[agent] = {
                file.relative_to(user).as_posix(): file.read_text(encoding="utf-8")
                .replace(str(COMMAND), "@COMMAND@")
                .replace(home, "@HOME@")
                for file in sorted(Path(user).rglob("*"))
                if file.is_file()
            }
    return found


def main() -> None:
    """Write the folder for this version, unless it is there."""
    folder = SNAPSHOTS / consensus_core.__version__
    if folder.exists():
        sys.exit(f"{folder} exists, and must stay as it is")
    modules = release_surface.public_modules()
    surface = release_surface.surface(n for m in modules for n in release_surface.public_names(m))
    lines = (f"{json.dumps(subject)}: {json.dumps(facts)}" for subject, facts in surface.items())
    folder.mkdir(parents=True)
    (folder / "surface.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    settings = json.dumps(agent_settings(), indent=1)
    (folder / "agent_settings.json").write_text(settings + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
