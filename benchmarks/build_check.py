"""Scores the check of builds against their plans: python benchmarks/build_check.py CASES.

CASES has one JSON object a line, plain or gzipped. Each has a `Source`, a `Plan`, the paths
`Before` the build, and those `Changed` by it, each with A, M or D. `Omit` is a changed file to
leave out, which must be Missing. `Stray` is another file to change, which must be Unplanned.
"""

from collections import Counter, defaultdict
from pathlib import Path
from statistics import median
from typing import Any

import click

from consensus_core.rules.builds.checking import check
from consensus_core.rules.builds.diffs import FileDiff, Hunk
from consensus_core.rules.builds.results import BuildCheck
from consensus_core.rules.text.markdown import parse
from corpus import read_pairs
from timing import seconds, show

STATUSES = {"A": "added", "M": "modified", "D": "deleted"}
FOUND = ("Omit", "Stray")
RAISED = ("missing", "unplanned", "forbidden")
HUNK = Hunk(1, 1, "", tuple(f"+    total_{n} = compute(rows, limit={n})" for n in range(40)))


def check_case(case: dict[str, Any], changed: dict[str, str]) -> BuildCheck:
    """Check a case's plan against a list of changed files."""
    files = [FileDiff(path, STATUSES[letter]) for path, letter in changed.items()]
    return check(case["Plan"], files, known=case["Before"])


def score(case: dict[str, Any], *, flags: bool) -> Counter[str]:
    """Check the real build, the build less a file, and the build with a stray."""
    changed, omit, stray = case["Changed"], case["Omit"], case["Stray"]
    real = check_case(case, changed)
    less = check_case(case, {path: letter for path, letter in changed.items() if path != omit})
    more = check_case(case, changed | {stray: "M"})
    tally = Counter({kind: len(getattr(real, kind)) for kind in RAISED}, builds=1)
    for name, raised in (("Omit", less.missing), ("Stray", more.unplanned)):
        tally[name] = any(flag.path == case[name] for flag in raised)
        if not tally[name]:
            click.echo(f"{case['Source']}: {name} not found: {case[name]}")
    for flag in real.flags if flags else real.forbidden:
        click.echo(f"{case['Source']}: {flag.key}  {flag.quote}")
    return tally


def cost(case: dict[str, Any], files: int, known: int, plans: int = 1) -> float:
    """Time a check of a case that is padded to a size, less the time to parse its plan."""
    padding = [f"lib/part{n // 200}/group{n // 10}/unit{n}.py" for n in range(known)]
    before = [*case["Before"], *padding][:known]
    paths = [*case["Changed"], *padding][:files]
    diff = [FileDiff(path, "modified", added=40, hunks=(HUNK,)) for path in paths]
    plan = "\n\n".join([case["Plan"]] * plans)
    whole = min(seconds(lambda: check(plan, diff, known=before)) for _ in range(3))
    return whole - min(seconds(lambda: parse(plan)) for _ in range(3))


def show_speed(cases: list[dict[str, Any]]) -> None:
    """Print the cost for plans of middling length, and how it grows with each input."""
    middle = len(cases) // 2
    usual = sorted(cases, key=lambda case: len(case["Plan"]))[max(0, middle - 4) : middle + 5]
    base = median(cost(case, 200, 5000) for case in usual)
    click.echo(f"\n200 files and 5,000 known paths: {base * 1000:.1f} ms beyond the parse")
    for name, sizes in (
        ("files", (2000, 5000)),
        ("known paths", (200, 50_000)),
        ("plan", (200, 5000, 10)),
    ):
        show(f"10 times the {name}", median(cost(case, *sizes) for case in usual) / base, 10)


@click.command()
@click.argument("cases", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--flags", is_flag=True, help="Show every flag on a real build, not only Forbidden.")
@click.option("--speed", is_flag=True, help="Also time the check.")
def main(cases: Path, *, flags: bool, speed: bool) -> None:
    """Score the check on CASES: planted deviations found, and flags on each real build."""
    read = read_pairs(cases)
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for case in read:
        tallies[case["Source"].partition("@")[0]].update(score(case, flags=flags))
    tallies["all"] = sum(tallies.values(), Counter())
    click.echo(f"{'source':<40}" + "".join(f"{n.title():>10}" for n in ("builds", *FOUND, *RAISED)))
    for source, tally in tallies.items():
        builds = tally["builds"]
        found = "".join(f"{tally[name] / builds:>10.1%}" for name in FOUND)
        raised = "".join(f"{tally[name] / builds:>10.2f}" for name in RAISED)
        click.echo(f"{source:<40}{builds:>10}{found}{raised}")
    click.echo(f"{'goal':<50}{'97%':>10}{'97%':>10}{'1.00':>10}{'2.50':>10}")
    if speed:
        show_speed(read)


if __name__ == "__main__":
    main()
