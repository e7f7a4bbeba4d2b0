"""What a write with 200 anchors costs, against one markdown-it parse of a real 200 KB document.

A write is all of `write_text` on a SQLite file: parsing, anchoring, indexing and the commit.
The last rows time a submission and its `diff`.
"""

import random
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import attrs
import click
from markdown_it import MarkdownIt

import consensus_core
from consensus_core import Anchor, Client
from consensus_core.rules.text.visible import Span, visible
from corpus import real_document
from timing import seconds, show

SIZE = 200_000
ANCHORS = 200
RUNS = 3
ITEMS = 650
LINE, REWORDED = "Retry the request once more.", "Retry the call once more."


class Case(NamedTuple):
    """Two texts of a size, and the most that writing the second over the first should cost."""

    name: str
    goal: float
    texts: Callable[[int], tuple[str, str]]


def with_small_edit(old: str) -> tuple[str, str]:
    """Give a text, and the same with a sentence and a paragraph added in its middle."""
    cut = old.index("\n\n", len(old) // 2)
    return old, f"{old[:cut]} This sentence is new.\n\nSo is this paragraph.{old[cut:]}"


def cases(corpus: Path) -> Iterator[Case]:
    """Give the kinds of write."""

    def typical(size: int) -> tuple[str, str]:
        return with_small_edit(real_document(corpus, size))

    def rewritten(size: int) -> tuple[str, str]:
        return real_document(corpus, size), real_document(corpus, size, backwards=True)

    def repeated(line: str, lead: str, fence: str) -> Callable[[int], tuple[str, str]]:
        def texts(size: int) -> tuple[str, str]:
            lines = [f"{lead}{line}\n"] * (size // len(f"{lead}{line}\n") - 2)
            edited = [*lines]
            edited.insert(len(lines) // 2, f"{lead}A new line.\n")
            return fence + "".join(lines) + fence, fence + "".join(edited) + fence

        return texts

    yield Case("a typical edit", 3, typical)
    yield Case("a total rewrite", 6, rewritten)
    for name, line in (("repeated lines", LINE), ("one-letter lines", "a")):
        yield Case(f"{name}, as a list", 6, repeated(line, "- ", ""))
        yield Case(f"{name}, as a paragraph", 6, repeated(line, "", ""))
        yield Case(f"{name}, as code", 6, repeated(line, "", "```\n"))


def fifth_reworded(count: int) -> tuple[str, str]:
    """Give a list of identical items, and the same with a fifth of them reworded."""
    reworded = set(random.Random(0).sample(range(count), count // 5))
    return f"- {LINE}\n" * count, "".join(
        f"- {REWORDED if n in reworded else LINE}\n" for n in range(count)
    )


def comment_all_through(me: Client, plan: str, text: str, count: int) -> None:
    """Open threads on passages all through a plan."""
    document = visible(text)
    places = random.Random(0).sample(range(len(document.text) - 200), count)
    for place in places:
        start = document.text.index(" ", place) + 1
        span = Span(start, document.text.index(" ", start + 20))
        anchor = attrs.evolve(Anchor.at(document, span), start_char=start)
        me.thread(id=plan, text="Why?", anchor=anchor)


def write(me: Client, old: str, new: str, runs: int) -> tuple[float, int]:
    """Give the best time of a write, and how many threads it left attached."""
    original = me.create_plan(title="Benchmark", text=old).id
    comment_all_through(me, original, old, ANCHORS)
    project = me.read_plan(id=original).project.id
    copies = [me.copy_item(id=original, project=project).id for _ in range(runs)]
    best = min(seconds(lambda c=c: me.write_text(id=c, text=new, revision=1)) for c in copies)
    return best, ANCHORS - me.read_plan(id=copies[0]).plan.tally.detached


def next_round(me: Client, old: str, new: str, threads: int) -> tuple[float, float]:
    """Give the best times of an agent's second submission, and of the diff that follows it."""
    agent, times = me.as_service("Claude"), []
    for _ in range(RUNS):
        submit = partial(agent.submit, project="Default", key=str(uuid4()))
        plan = submit(text=old).id
        comment_all_through(me, plan, old, threads)
        times.append((seconds(partial(submit, text=new)), seconds(partial(me.diff, id=plan))))
    submitting, diffing = map(min, zip(*times, strict=True))
    return submitting, diffing


@click.command()
@click.argument("corpus", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(corpus: Path) -> None:
    """Time writes of documents made from CORPUS. Each time is the best of three."""
    parser, document = MarkdownIt("commonmark").enable("table"), real_document(corpus, SIZE)
    with tempfile.TemporaryDirectory() as home, consensus_core.home(home) as me:
        for case in cases(corpus):
            parse = min(seconds(lambda: parser.parse(document)) for _ in range(RUNS))
            cost, kept = write(me, *case.texts(SIZE), RUNS)
            show(case.name, cost / parse, case.goal, f"{kept} anchors kept; parse {parse:.2f} s")
            large, kept = write(me, *case.texts(10 * SIZE), 1)
            show("  at ten times the size", large / cost, 25, f"{kept} anchors kept")
        parse = min(seconds(lambda: parser.parse(document)) for _ in range(RUNS))
        show(
            "diff of a typical edit", next_round(me, *with_small_edit(document), 0)[1] / parse, 0.5
        )
        small, large = (
            sum(next_round(me, *fifth_reworded(n), n // 50)) for n in (ITEMS, 10 * ITEMS)
        )
        note = f"{small:.2f} s for {ITEMS} items"
        show("a fifth of a list reworded, at ten times", large / small, 12, note)


if __name__ == "__main__":
    main()
