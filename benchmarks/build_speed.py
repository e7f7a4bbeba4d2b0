"""What checking a diff costs against `git diff`, and `why` against `git blame`.

Start-up is left aside: the modules are loaded, the store is open and the checkout is found. The
repositories are made from the source files of Python's own library.
"""

import os
import random
import subprocess
import sysconfig
import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from statistics import median

import click

import consensus_core
from consensus_core import Checkout, Client
from timing import seconds, show

FILES, CHANGED, BUILDS, RUNS = 400, 200, 1000, 15
# The files that the builds change, so that each has a long history.
BUSY = 20
IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "Benchmark"), ("EMAIL", "benchmark@example.com"))
}


class Repository:
    """A repository of real Python files, changed with lines from other ones."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._random = folder, random.Random(0)
        library = Path(sysconfig.get_path("stdlib"))
        found = (f for f in sorted(library.rglob("*.py")) if "-packages" not in str(f))
        sized = [file for file in found if 4000 < file.stat().st_size < 60_000]  # noqa: PLR2004
        texts = [file.read_text(errors="replace").splitlines(keepends=True) for file in sized]
        self.files = {f"src/part{n % 20}/module{n}.py": x for n, x in enumerate(texts[:FILES])}
        self._spare = [line for text in texts[len(self.files) // 2 :] for line in text]
        folder.mkdir()
        self.git("init", "--quiet", "--initial-branch=main")
        self.commit(self.files)

    def git(self, *arguments: str) -> bytes:
        """Run git."""
        return subprocess.check_output(["git", *arguments], cwd=self.folder)  # noqa: S607

    def commit(self, files: Mapping[str, list[str]]) -> None:
        """Write some files, and commit them."""
        for path, lines in files.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_text("".join(lines))
        self.git("add", *files)
        self.git("-c", "gc.auto=0", "commit", "--quiet", "--message=Work")

    def change(self, paths: list[str], hunks: int) -> None:
        """Commit a change that replaces two lines with eight, some times in each file."""
        for lines in (self.files[path] for path in paths for _ in range(hunks)):
            at, start = (self._random.randrange(len(x) - 8) for x in (lines, self._spare))
            lines[at : at + 2] = self._spare[start : start + 8]
        self.commit({path: self.files[path] for path in paths})


def plan_for(paths: list[str]) -> str:
    """Write a plan with a step for every four files."""
    steps = (", ".join(f"`{p}`" for p in paths[n : n + 4]) for n in range(0, len(paths), 4))
    return "# Change\n\n" + "".join(f"{n}. Update {x}.\n" for n, x in enumerate(steps, 1))


def compare(name: str, ours: Callable[[], object], git: Callable[[], object], goal: float) -> None:
    """Time two things in turn, and print the ratio of their medians."""
    ours()
    mine, theirs = map(
        median, zip(*((seconds(ours), seconds(git)) for _ in range(RUNS)), strict=True)
    )
    show(name, mine / theirs, goal, f"{mine * 1000:.0f} ms against {theirs * 1000:.0f} ms")


def measure_check(repository: Repository) -> None:
    """Check a diff of 200 files against a plan that names them."""
    paths = [*repository.files][:CHANGED]
    repository.change(paths, hunks=3)
    checkout, plan = Checkout.around(repository.folder), plan_for(paths)
    if len(checkout.check(plan, "HEAD~..HEAD").changed) != CHANGED:
        raise click.ClickException("the check did not read every file")
    compare(
        f"check of {CHANGED} files",
        lambda: checkout.check(plan, "HEAD~..HEAD"),
        lambda: repository.git("diff", "HEAD~..HEAD"),
        5,
    )


def measure_why(repository: Repository, me: Client) -> None:
    """Report 1,000 builds. Trace a line of the middle one, by its commit and after a squash."""
    checkout, busy = Checkout.around(repository.folder), [*repository.files][:BUSY]
    lines = {}
    for number in range(BUILDS):
        path = busy[number % BUSY]
        if is_traced := number in (BUILDS // 2, BUILDS // 2 + 1):
            lines[path] = f"TRACED_SETTING_{number} = {number}\n"
            repository.files[path].append(lines[path])
        repository.change([path], hunks=1)
        plan = me.create_plan(title=f"Change {number}", text=plan_for([path])).id
        report = {"Id": plan, "Revision": 1, "Commits": "HEAD"}
        me.call("report_build", checkout.with_evidence(me, "report_build", report))
        if is_traced and number % 2:
            squash = ("--message=Squash", "--author=Other <other@example.com>")
            repository.git("commit", "--quiet", "--amend", *squash)
    repository.git("gc", "--quiet")
    for (path, line), kind in zip(lines.items(), ("commit", "content"), strict=True):
        number = repository.files[path].index(line) + 1

        def why(target: str = f"{path}:{number}") -> list[str]:
            return [reason.match for reason in checkout.why(me, target).reasons]

        if why() != [kind]:
            raise click.ClickException(f"why found {why()} for a match by {kind}")
        for name, options in (("the file", ()), ("the line", (f"-L{number},{number}",))):
            blame = partial(repository.git, "blame", *options, "--", path)
            compare(f"why by {kind}, against a blame of {name}", why, blame, 3)


@click.command()
def main() -> None:
    """Print each ratio beside its goal."""
    os.environ.update(IDENTITY)
    with tempfile.TemporaryDirectory() as scratch:
        measure_check(Repository(Path(scratch, "wide")))
        with consensus_core.open(Path(scratch, "plans.db")) as me:
            measure_why(Repository(Path(scratch, "long")), me)


if __name__ == "__main__":
    main()
