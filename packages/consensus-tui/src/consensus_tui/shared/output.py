"""What commands print. Users' text stays text: no markup, and no escape sequence gets through.

Rich is slow to load, and most commands draw nothing with it, so it is imported where it is used.
"""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

import click

from consensus_core import to_wire

if TYPE_CHECKING:
    from consensus_core.answers import Committed, Words

# The exit status after Ctrl-C.
INTERRUPTED = 130
# Control characters but for tab and newline, those that reorder text, and lone surrogates.
UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
DIFF_MARKS = {
    "same": ("", "", None),
    "removed": ("[-", "-]", "red"),
    "added": ("{+", "+}", "green"),
}
# So that a table sent to a pipe has each row on one line.
_UNBOUNDED = 10_000


def plain(text: str) -> str:
    """Make text safe for a terminal, writing what is not as JSON would."""
    return UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text.replace("\r\n", "\n"))


def brief(text: str, length: int = 60) -> str:
    """Put text on one short line."""
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[: length - 1]}…"


def committed(git: "Committed | None") -> str:
    """Say how a build's commit went."""
    if git is None or git.pending:
        return "It will be committed when its run ends." if git else ""
    made = f"Committed as {git.commit}{', and pushed' if git.pushed else ''}." if git.commit else ""
    return " ".join(filter(None, (made, git.error))) or "The folder holds no change of the run's."


def say(text: str = "", *, bold: bool = False, dim: bool = False, aside: bool = False) -> None:
    """Print a result; or with `aside`, print to stderr."""
    click.secho(plain(text), bold=bold or None, dim=dim or None, err=aside)


def mention(text: str) -> None:
    """Print a remark that is not the result."""
    click.echo(plain(text), err=True)


def mention_more(option: str, value: object) -> None:
    """Say that a list goes on, if there is a value for the option that gives the rest."""
    if value is not None:
        mention(f"There are more. For the next ones, run this again with {option} {value}.")


def say_json(value: object) -> None:
    """Print a value as wire JSON."""
    say(json.dumps(to_wire(value), ensure_ascii=False, indent=2))


def say_exactly(text: str) -> None:
    """Print a file's content: byte for byte to a pipe or a file, and safely to a terminal."""
    if sys.stdout.isatty():
        say(text.rstrip("\r\n"))
    else:
        sys.stdout.buffer.write(text.encode())


def say_words(words: Iterable["Words"], indent: str = "", *, aside: bool = False) -> None:
    """Print a word diff, with marks that read the same without colour."""
    parts = []
    for each in words:
        before, after, colour = DIFF_MARKS[each.op]
        parts.append(click.style(f"{before}{plain(each.text)}{after}", fg=colour))
    click.echo(indent + "".join(parts).replace("\n", f"\n{indent}"), err=aside)


def table(headings: Sequence[str], rows: Sequence[Sequence[str]], *, empty: str) -> None:
    """Print rows in columns. Those headed Id or Thread are never folded, so they can be copied."""
    if not rows:
        say(empty)
        return
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=None, pad_edge=False, header_style="bold")
    for heading in headings:
        grid.add_column(Text(heading), no_wrap=heading in ("Id", "Thread"), overflow="fold")
    for row in rows:
        grid.add_row(*(Text(plain(" ".join(cell.split()))) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else _UNBOUNDED)
    with console.capture() as drawn:
        console.print(grid)
    click.echo(drawn.get(), nl=False)  # which copes with a locale that claims to be ASCII


def is_watched() -> bool:
    """Tell whether our remarks go straight to someone's terminal."""
    return sys.stderr.isatty()


def progress(doing: str) -> AbstractContextManager[object]:
    """Show a spinner during long work, if someone is watching."""
    from rich.console import Console
    from rich.text import Text

    return Console(stderr=True).status(Text(plain(doing))) if is_watched() else nullcontext()
