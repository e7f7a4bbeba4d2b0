"""Is a council worth its cost? One member, a plain majority and the council, on known answers.

All three are scored from the same councils, so the comparison costs no call of its own. The
questions that ship are model-written, and so are their answers.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb, sqrt
from pathlib import Path
from statistics import NormalDist, mean
from typing import Any, NamedTuple

import click

import consensus_core
from consensus_core import Client, ConsensusError, answers, to_wire
from consensus_core.rules.councils import stances
from consensus_core.rules.councils.councils import REPEATS, Seat
from consensus_core.rules.councils.record import Record

QUESTIONS = Path(__file__).with_name("councils") / "questions.jsonl"
ALONE, MAJORITY, COUNCIL = "one member alone", "majority of first answers", "the council"
LEADER = "the council's heaviest option"
_Z = NormalDist().inv_cdf(0.975)


class Question(NamedTuple):
    """A question, the answers to vote on, and the right one."""

    question: str
    options: list[str]
    answer: str


class Attempt(NamedTuple):
    """Whether one method was right, or None if it gave no answer; and the tokens that it took."""

    is_right: bool | None
    tokens: int


def read_questions(path: Path) -> Iterator[Question]:
    """Read a file with one JSON object to a line."""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
        if not line.strip():
            continue
        try:
            fields = json.loads(line)
            found = Question(*(fields[name] for name in Question._fields))
            found.options.index(found.answer)
        except (ValueError, KeyError, TypeError, AttributeError):
            wanted = "a question, a list of options, and an answer that is one of them"
            raise click.ClickException(f"line {number} of {path} needs {wanted}") from None
        yield found


def interval(hits: int, total: int) -> tuple[float, float]:
    """Give Wilson's 95% interval for a share."""
    middle = hits + _Z**2 / 2
    spread = _Z * sqrt(hits * (total - hits) / total + _Z**2 / 4)
    return max(middle - spread, 0) / (total + _Z**2), (middle + spread) / (total + _Z**2)


def sign_test(wins: int, losses: int) -> float:
    """Give the two-sided chance of so uneven a score between two methods that are equally good."""
    tail = sum(comb(wins + losses, count) for count in range(min(wins, losses) + 1))
    return min(1, 2 * tail / 2 ** (wins + losses))


def attempts(run: answers.CouncilRecord, answer: str, turn: int) -> dict[str, Attempt]:
    """Score one council by each method. The members take turns at being the one alone."""
    record = Record(run, "", run.speeches)
    alone = run.members[turn % len(run.members)]
    firsts = {seat: record.stance("blind", seat) for seat in run.members}
    labels = {s: f.label for s, f in firsts.items() if f and f.label != stances.ABSTAIN}
    sides = [(each.label, each.weight) for each in run.vote.options] if run.vote else []
    majority = _leader(Counter(labels.values()).most_common())
    given = {
        ALONE: (labels.get(alone), _first_tokens(record, [alone])),
        MAJORITY: (majority, _first_tokens(record, run.members)),
        COUNCIL: (run.vote and run.vote.carried, run.tokens),
        LEADER: (_leader(sides), run.tokens),
    }
    right = stances.option(answer)
    return {
        method: Attempt(stances.option(label) == right if label else None, tokens)
        for method, (label, tokens) in given.items()
    }


def readings(run: answers.CouncilRecord) -> Iterator[tuple[bool, bool]]:
    """For each first answer and vote, tell if its stance was read at once, and if in the end."""
    record = Record(run, "", run.speeches)
    for speech in (each for each in run.speeches if each.phase in REPEATS and each.text):
        in_the_end = record.stance(speech.phase, run.seat(speech.member))
        yield bool(stances.read(speech.text, run.options)), bool(in_the_end)


def report(scored: Sequence[dict[str, Attempt]], read: Sequence[tuple[bool, bool]]) -> None:
    """Print each method's score, the council against the others, and the stances that were read."""
    click.echo(f"{'':<30}{'right (95% interval)':<28}{'wrong':>6}{'no answer':>11}{'tokens':>9}")
    for method in scored[0]:
        results = Counter(each[method].is_right for each in scored)
        tokens = mean(each[method].tokens for each in scored)
        right = _share(results[True], len(scored))
        click.echo(f"{method:<30}{right:<28}{results[False]:>6}{results[None]:>11}{tokens:>9,.0f}")
    for other in (ALONE, MAJORITY):
        pairs = Counter((bool(s[COUNCIL].is_right), bool(s[other].is_right)) for s in scored)
        wins, losses = pairs[True, False], pairs[False, True]
        chance = sign_test(wins, losses)
        click.echo(f"council against {other}: {wins} won, {losses} lost, p = {chance:.2g}")
    if read:
        at_once, in_the_end = (_share(sum(each), len(read)) for each in zip(*read, strict=True))
        click.echo(f"stances read at once: {at_once}; after a second asking: {in_the_end}")


def deliberate(me: Client, question: Question, asked: dict[str, Any]) -> answers.CouncilRecord:
    """Hold one council to its end, and leave no record of it on the server."""
    run = me.run_consensus(
        question=question.question, options=question.options, wait=0, **asked
    ).run
    try:
        while not run.is_over:
            run = me.read_consensus_run(id=run.id, wait=30).run
    finally:
        if not me.read_consensus_run(id=run.id).run.is_over:
            me.stop_consensus_run(id=run.id)
        me.delete_consensus_run(id=run.id)
    return run


@click.command()
@click.argument("questions", type=click.Path(exists=True, path_type=Path), default=QUESTIONS)
@click.option("--llm", "providers", multiple=True, help="A connection to share out; repeat it.")
@click.option("--mode", type=click.Choice(["quick", "council"]), default="quick")
@click.option("--group", help="A saved group or a triad; by default the triad that fits.")
@click.option("--member", "members", multiple=True, help="PERSONA or PERSONA@CONNECTION.")
@click.option("--chairman", help="The same, or just @CONNECTION.")
@click.option("--limit", type=click.IntRange(min=1), help="Ask only the first so many questions.")
@click.option("--timeout", type=int, help="The most seconds for one answer.")
@click.option("--records", type=click.File("w", "utf-8"), help="Write each council there, as JSON.")
@click.option("--home", help="The home whose connections to use; by default your own.")
def main(
    questions: Path,
    providers: tuple[str, ...],
    *,
    limit: int | None,
    timeout: int | None,
    records: Any,
    home: str | None,
    **asked: Any,
) -> None:
    """Put each of the QUESTIONS to a council. Ctrl-C reports those that are done."""
    chosen, scored, read = [*read_questions(questions)][:limit], [], []
    asked["settings"] = answers.GroupSettings(providers=providers or None, timeout=timeout)
    try:
        with consensus_core.home(home, resume=False) as me:
            for turn, question in enumerate(chosen):
                run = deliberate(me, question, asked)
                if records:
                    click.echo(json.dumps(to_wire(run)), file=records)
                if run.status != "done":
                    raise click.ClickException(f"question {turn + 1}: {run.error or run.status}")
                scored.append(attempts(run, question.answer, turn))
                read += readings(run)
                click.echo(f"{turn + 1} of {len(chosen)}: {run.standing}", err=True)
    except ConsensusError as refusal:
        raise click.ClickException(refusal.message) from None
    finally:
        if scored:
            report(scored, read)


def _leader(ranked: Sequence[tuple[str, float]]) -> str | None:
    """Give the first of some labels with their weights, unless it is tied with the next."""
    is_tied = len(ranked) > 1 and ranked[0][1] == ranked[1][1]
    return ranked[0][0] if ranked and not is_tied else None


def _first_tokens(record: Record, seats: Sequence[Seat]) -> int:
    """Count what some members' first answers took, with the restatements that they read."""
    own = [record.speech("blind", seat) for seat in seats]
    own += [record.speech("repeat", seat, REPEATS["blind"]) for seat in seats]
    own += [record.speech("restate", seat) for seat in record.council.members]
    return sum(speech.tokens for speech in own if speech)


def _share(hits: int, total: int) -> str:
    low, high = interval(hits, total)
    return f"{hits} of {total}, {hits / total:.0%} ({low * 100:.0f}-{high:.0%})"


if __name__ == "__main__":
    main()
