"""False alarms on ordinary text, misses on generated keys, and how the time grows."""

import random
import re
import sys
from collections import Counter
from functools import partial
from pathlib import Path

import click

import consensus_core
from consensus_core import Action, Client
from consensus_core.adapters import scanning
from consensus_core.rules.governance import guards
from corpus import read_pairs, real_document
from timing import seconds, show

sys.path.append(str(Path(__file__).parent.parent / "tests/support"))
import keys

ROUNDS = 200
TEXT_KEYS = {
    "send_email": "body",
    "publish": "content",
    "support_reply": "message",
    "code_merge": "diff",
}
# Each repeats the start of something that a pattern looks for, which is what makes one backtrack.
HOSTILE = (
    "eyJ", "sk-", "password=", "1234 ", "://a:", "aB3", "git push ", "I will ", " ", "a@",
    "-----BEGIN PRIVATE" + " KEY-----", "execute('",
)  # fmt: skip


def objections(kind: str, text: str) -> list[str]:
    """List what a guard would block a text for."""
    action = Action(type=kind, payload={TEXT_KEYS[kind]: text})
    (vote,) = guards.examine(action, scanning, {}).votes
    return [each.what for each in vote.findings if each.vote == "NO"]


def false_alarms(paragraphs: list[str]) -> None:
    """Put every paragraph through each guard of text."""
    for kind in TEXT_KEYS:
        causes = Counter(found[0] for each in paragraphs if (found := objections(kind, each)))
        note = f"{causes.total()} of {len(paragraphs):,} {dict(causes) or ''}"
        show(f"{kind}: % of paragraphs blocked", 100 * causes.total() / len(paragraphs), 1, note)


def misses(paragraphs: list[str]) -> None:
    """Put keys, with no label, between the words of paragraphs that pass."""
    rng, missed, tried = random.Random(1), Counter[str](), 0
    for _ in range(ROUNDS):
        while objections("send_email", paragraph := rng.choice(paragraphs)):
            pass
        words = paragraph.split(" ")
        for name, key in (made := keys.generate(rng)).items():
            place, tried = rng.randrange(len(words) + 1), tried + 1
            if not objections("send_email", " ".join([*words[:place], key, *words[place:]])):
                missed[name] += 1
    share = 100 * missed.total() / tried
    click.echo(
        f"Keys missed: {share:.2f}% of {tried:,}, in {len(made)} formats {dict(missed) or ''}"
    )


def growth(me: Client, corpus: Path) -> None:
    """Time whole calls at two sizes."""

    def ratio(kind: str, key: str, text: str) -> float:
        def guard(size: int) -> None:
            me.guard_evaluate(board_id="b", action=Action(type=kind, payload={key: text[:size]}))

        small, large = (min(seconds(partial(guard, n)) for _ in range(2)) for n in (10**5, 10**6))
        return large / small

    real = real_document(corpus, 10**6)
    show("1 MB against 100 KB, real text", ratio("send_email", "body", real), 12)
    tried = {
        (kind, unit): ratio(kind, key, unit * (10**6 // len(unit)))
        for kind, key in (
            ("send_email", "body"),
            ("code_merge", "diff"),
            ("agent_action", "toolInput"),
        )
        for unit in HOSTILE
    }
    worst = max(tried, key=tried.__getitem__)
    show("the same, worst of the hostile texts", tried[worst], 15, str(worst))


@click.command()
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
def main(corpus: Path) -> None:
    """Measure the guards on the documents of CORPUS."""
    texts = {pair[side] for pair in read_pairs(corpus) for side in ("Old", "New")}
    paragraphs = sorted({p for text in texts for p in re.split(r"\n\s*\n", text) if p.strip()})
    false_alarms(paragraphs)
    misses(paragraphs)
    with consensus_core.open() as me:
        growth(me, corpus)


if __name__ == "__main__":
    main()
