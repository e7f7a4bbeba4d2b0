"""Writers that say what was acknowledged, and the check of it. As a program, it kills them."""

import os
import random
import signal
import sys
import threading
import time
from itertools import count

import consensus_core
from consensus_core import Edit


def prepare(me):
    return [me.create_plan(title=f"Plan {n}", text="").id for n in range(8)]


def write(me, plans, name, acknowledge, stop):
    """Add a paragraph, comment on it, and apply a change to it; again and again."""
    agent = me.as_service("bot")
    for number in count():
        plan, word = plans[number % len(plans)], f"{name}x{number}x"
        read = me.read_plan(id=plan)
        try:
            revision = me.write_text(
                id=plan, text=f"{read.text}{word} before.\n\n", revision=read.revision
            ).revision
            acknowledge(f"text {plan} {word}")
            thread = me.thread(id=plan, text=word, anchor=word, resolve=True).id
            acknowledge(f"thread {plan} {word}")
            agent.apply(
                id=plan,
                thread=thread,
                outcome=word,
                revision=revision,
                merge=True,
                edits=[Edit(f"{word} before", f"{word} after")],
            )
            acknowledge(f"apply {plan} {word}")
        except consensus_core.Conflict:
            pass  # another writer was first
        if stop.is_set():
            return


def check(me, plans, acknowledged):
    """Assert that nothing is lost or half done. Give how many writes were acknowledged."""
    found = set()
    for plan in plans:
        read, revisions = me.read_plan(id=plan), me.list_revisions(id=plan).revisions
        paragraphs = dict(line.split() for line in read.text.splitlines() if line)
        applied = {
            each.replies[0].text: each.id for each in read.threads if each.state == "applied"
        }
        assert {word for word, state in paragraphs.items() if state == "after."} == applied.keys()
        assert sorted(each.thread for each in revisions if each.thread) == sorted(applied.values())
        assert len(revisions) == read.revision == 1 + len(paragraphs) + len(applied)
        assert not any(each.detached for each in read.threads)
        kinds = {
            "text": paragraphs,
            "thread": [each.replies[0].text for each in read.threads],
            "apply": applied,
        }
        found |= {f"{kind} {plan} {word}" for kind, words in kinds.items() for word in words}
    writes = set(acknowledged) - {"killed"}
    assert writes - found == set()
    return len(writes)


def kill_among(database, kills, plans):
    """Keep three writers going, and kill one at a time, at any moment after its first write."""
    rng, names = random.Random(7), count()
    consensus_core.open(database).close()  # so that each fork has the imports

    def start():
        heard, said = os.pipe()
        name = f"w{next(names)}"
        if pid := os.fork():
            os.close(said)
            return pid, os.fdopen(heard)
        try:
            write(
                consensus_core.open(database),
                plans,
                name,
                lambda line: os.write(said, f"{line}\n".encode()),
                threading.Event(),
            )
        finally:
            sys.excepthook(*sys.exc_info())
            os._exit(1)

    living = [start() for _ in range(3)]
    for number in range(kills):
        pid, said = living.pop(rng.randrange(len(living)))
        first = said.readline()
        time.sleep(rng.uniform(0, 0.05))
        os.kill(pid, signal.SIGKILL)
        assert os.waitpid(pid, 0)[1] == signal.SIGKILL
        sys.stdout.write(f"{first}{said.read()}killed\n")
        said.close()
        living += [start()] if number < kills - 3 else []


if __name__ == "__main__":
    kill_among(sys.argv[1], int(sys.argv[2]), sys.argv[3:])
