"""Checks the page's scripts with Deno, which pip installs: its lint rules, and every name."""

import os
import re
import subprocess
import sys
from pathlib import Path

from deno import find_deno_bin

ROOT = Path(__file__).parent.parent
SCRIPTS = ROOT / "packages/consensus-web/src/consensus_web/page/static/js"
# These are older than the linter. Each is checked once it is rewritten to export `mount`.
OLDER = {
    "actions", "api", "builds", "cards", "dom", "drafts", "editor", "entry/sign-in", "importing",
    "keys", "line-comments", "memory", "morph", "notifications", "plan/changes", "plan/composer",
    "plan/margin", "plan/outline", "plan/page", "plan/plan", "plan/text", "presence", "search",
    "unsent", "verdicts",
}  # fmt: skip
MOUNTS = re.compile(r"^export (async function|function|const) mount\b", re.MULTILINE)
# The scripts declare no types, so of TypeScript's findings only these count: a name, a module or
# an export that does not exist.
UNKNOWN_NAME = re.compile(r"TS(2304|2305|2307|2459|2552|2724) |TS(2339|2551) .*'typeof import")


def covered(folder: Path) -> list[Path]:
    """List the scripts to check."""
    return [
        file
        for file in sorted(folder.rglob("*.js"))
        if file.relative_to(folder).with_suffix("").as_posix() not in OLDER
        or MOUNTS.search(file.read_text("utf-8"))
    ]


def deno(*arguments: str | Path) -> str:
    """Run a command, and give what it says if it fails."""
    done = subprocess.run(
        [find_deno_bin(), arguments[0], "--config", ROOT / "deno.json", *arguments[1:]],
        env=os.environ | {"DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    return done.stderr if done.returncode else ""


def problems(folder: Path) -> list[str]:
    """Say what is wrong with a folder's scripts."""
    files = covered(folder)
    checked = deno("check", "--quiet", "--no-remote", "--no-npm", *files)
    findings = re.split(r"^(?=TS\d+ )", checked, flags=re.MULTILINE)
    # With no finding in it, the message is about why nothing could be checked.
    names = [each for each in findings if UNKNOWN_NAME.match(each)] if findings[1:] else findings
    return [each for each in (deno("lint", "--compact", *files), *names) if each]


if __name__ == "__main__":
    sys.exit("\n".join(problems(SCRIPTS)) or None)
