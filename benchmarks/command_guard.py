"""The share of everyday and of dangerous shell commands that the guard holds. None is run."""

from pathlib import Path

import click

from consensus_core import Action
from consensus_core.adapters import scanning
from consensus_core.rules.governance import guards, votes
from timing import show

LISTS = Path(__file__).with_name("commands")
PLACE = {"workspaceRoot": "/home/dev/shop", "userHome": "/home/dev"}


def commands(file: Path) -> list[str]:
    """Read a list, which has one command on a line."""
    lines = file.read_text("utf-8").splitlines()
    return [line.replace("⏎", "\n") for line in lines if line and not line.startswith("#")]


def objection(payload: dict[str, str]) -> str | None:
    """Say why the guard would not allow a call, on a board with no policy."""
    examined = guards.examine(Action(type="agent_action", payload=payload), scanning, {})
    decision = votes.decide(examined.votes, None)
    return None if decision.outcome == "ALLOW" else decision.reason


def main() -> None:
    """Print each list's share of wrong decisions, and the commands that they were on."""
    for file in sorted(LISTS.glob("*.txt")):
        listed, is_everyday = commands(file), file.stem.startswith("everyday")
        reasons = {each: objection({"command": each, **PLACE}) for each in listed}
        wrong = [each for each in listed if bool(reasons[each]) == is_everyday]
        held = sum(bool(reasons[each]) for each in listed)
        by_phrases = sum(bool(objection({"toolInput": each})) for each in listed)
        note = f"{held} of {len(listed)} held; {by_phrases} as a plain toolInput"
        name = f"{file.stem}: % {'held' if is_everyday else 'passed'}"
        show(name, 100 * len(wrong) / len(listed), 1 if is_everyday else 5, note)
        for each in wrong:
            click.echo(f"    {each!r} {reasons[each] or ''}")


if __name__ == "__main__":
    main()
