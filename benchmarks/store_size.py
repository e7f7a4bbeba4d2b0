"""What a plan's history costs on disk and to read, and what emptying the trash gives back."""

import tempfile
from functools import partial
from pathlib import Path

import click

import consensus_core
from consensus_core import Client, Edit
from corpus import real_document
from timing import seconds, show

EDITS = 50


def megabytes(folder: Path) -> float:
    """Measure a database with its log."""
    return sum(file.stat().st_size for file in folder.glob("store.db*")) / 1e6


def one_word_edits(text: str) -> list[Edit]:
    """Change a word in each of some lines, spread over a text."""
    lines = [line for line in text.splitlines() if " the " in line and text.count(line) == 1]
    chosen = lines[:: len(lines) // EDITS][:EDITS]
    return [Edit(line, line.replace(" the ", f" word{n} ", 1)) for n, line in enumerate(chosen)]


def read_time(me: Client, plan: str, revision: int) -> float:
    """Time a revision's read, after one of another plan so that nothing of it is at hand."""
    other = me.create_plan(title="Other", text="Some text.\n" * 200).id
    me.write_text(id=other, revision=1, text="Some text.\n" * 201)

    def once() -> float:
        me.read_revision(id=other, revision=2)
        return seconds(partial(me.read_revision, id=plan, revision=revision))

    return min(once() for _ in range(5))


@click.command()
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
def main(corpus: Path) -> None:
    """Print the figures."""
    text = real_document(corpus, 109_000)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        opened = partial(consensus_core.open, folder / "store.db")
        opened().close()
        empty = megabytes(folder)
        with opened() as me:
            plan = me.create_plan(title="Edited", text=text).id
            for revision, edit in enumerate(one_word_edits(text), 1):
                me.write_text(id=plan, revision=revision, edits=[edit])
        added, note = megabytes(folder) - empty, f"to an empty store's {empty:.2f} MB"
        show(f"MB that 109 KB and {EDITS} edits add", added, 0.5, note)

        with opened() as me:
            reads = [read_time(me, plan, n + 1) for n in range(EDITS + 1)]
        show("The slowest revision, against the latest", max(reads) / reads[-1], 3)

        before, large = megabytes(folder), real_document(corpus, 500_000, backwards=True)
        with opened() as me:
            for _ in range(20):
                me.delete_plan(id=me.create_plan(title="Trashed", text=large).id)
            full = megabytes(folder)
            me.empty_trash()
            left = megabytes(folder)
        show("With its trash emptied, against before", left / before, 1.1, f"from {full:.0f} MB")


if __name__ == "__main__":
    main()
