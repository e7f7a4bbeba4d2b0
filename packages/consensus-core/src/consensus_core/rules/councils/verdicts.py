"""The verdict: first the facts, which are written here, and then the chairman's words.

In that order, nothing that the chairman writes, not even an open code fence, can cover them.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

import attrs

from consensus_core.rules.councils import briefs, checks, citations, concerns, stances, tally
from consensus_core.rules.councils.concerns import Concern
from consensus_core.rules.councils.councils import Council, Seat, Source
from consensus_core.rules.councils.record import Record
from consensus_core.rules.councils.tally import Ballot, Vote
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.text.visible import visible

UNKNOWNS = "Unknowns"
MOST_CONCERNS = 10

_HEADING = re.compile(r"^(?=#{1,6} |\*\*[^*\n]{1,60}\*\*:?[ \t]*$)", re.MULTILINE)
_LEADS = re.compile(r"[#*\d. ]*(?:the |key )?(?:unknown|unresolved|open question)", re.IGNORECASE)
_SIDES = {
    "carried": "The minority",
    "split": "Each side",
    "unsure": "The case",
    "short": "The case",
}
_DEALBREAKER = "A dealbreaker for "
_ARGUMENT = 700
_CHAIRMAN = 60_000


def verdict(record: Record) -> str:
    """Write a council's verdict in markdown."""
    chairman = record.council.chairman
    spoke = record.speech("verdict", chairman)
    if spoke and spoke.text:
        words = f"**From {_literal(chairman.name)}, through {chairman.provider}:**\n\n"
        said = spoke.text[:_CHAIRMAN]
        words += _unknowns_first(concerns.without(said) if record.council.reviews_plan else said)
    else:
        why = f": {_literal(spoke.error)}" if spoke and spoke.error else ""
        last = (f"- {_argument(record, seat.id)}" for seat in record.present)
        words = f"**The chairman gave no verdict{why}.** Each member last said:\n\n" + "\n".join(
            last
        )
    whole = "\n\n".join(filter(None, (facts(record), _concern_list(record), words)))
    return citations.numbered(whole, citations.numbers(record.speeches.values()))


def concluded(record: Record) -> Council:
    """Write how a council ended into it, so that a list can show that without its speeches."""
    council, vote = record.council, tally.vote_of(record)
    spoke = record.speech("verdict", council.chairman)
    failure = f"the chairman failed: {spoke.error}" if spoke and spoke.error else None
    is_agreed = vote is not None and vote.outcome in ("carried", "unsure")
    return attrs.evolve(
        council,
        outcome=vote.outcome if vote else None if failure else "answered",
        answer=vote.options[0].label if vote and is_agreed else None,
        error=council.error or failure,
    )


def plan_concerns(record: Record) -> list[Concern]:
    """List the concerns about a plan: the chairman's, or if it gave no list, the members' own."""
    said = record.text("verdict", record.council.chairman)
    if concerns.is_answered(said):
        return concerns.read(said)
    # The members take turns, so that the first few are not all one member's.
    turns = zip_longest(*(_own_concerns(record, seat) for seat in record.council.members))
    raisers: dict[Concern, list[str]] = {}
    for seat, new in (each for turn in turns for each in turn if each):
        same = (c for c in raisers if c.quote == new.quote and concerns.repeats(new.text, c.text))
        raisers.setdefault(next(same, new), []).append(seat.name)
    return [
        Concern(each.quote, f"{_literal(', '.join(dict.fromkeys(names)))}: {each.text}")
        for each, names in raisers.items()
    ]


def concern_line(concern: Concern) -> str:
    """Write a concern as an item of a list, with its passage first."""
    text = _literal(visible(concern.text[:_CHAIRMAN]).text or concern.text)
    quote = concern.quote and _literal(visible(concern.quote).text or concern.quote)
    return f"- **“{quote}”** {text}" if quote else f"- {text}"


def facts(record: Record) -> str:
    """Write what the record shows: the vote, who dissents, who failed, and what was cited."""
    vote = tally.vote_of(record)
    parts = [f"**{_literal(outcome(vote))}**", _table(vote)] if vote else []
    sources = [f"\\[{s.id}\\] {_source(s)}" for s in cited(record)]
    for title, lines in (
        ("Dealbreakers", list(dealbreakers(record))),
        (_SIDES[vote.outcome] if vote else "", list(_sides(record, vote))),
        ("Notes", list(map(_literal, notes(record)))),
        ("Sources", sources),
    ):
        parts += [f"{title}:\n\n" + "\n".join(f"- {line}" for line in lines)] if lines else []
    return "\n\n".join(parts)


def outcome(vote: Vote) -> str:
    """Put a vote in one sentence."""
    needed = f"{vote.bar:.3g} of {vote.total:g} was needed"
    if vote.carried:
        return f"The council says: {vote.carried}. It has {vote.options[0].weight:g}; {needed}."
    if not vote.options:
        return "The council has no answer. Nobody voted."
    first = vote.options[0]
    if vote.outcome == "unsure":
        return (
            f"The council agrees, but is unsure: {first.label}. It has {first.weight:g}; {needed}."
        )
    if vote.outcome == "short":
        voters = f"{len(first.members)} of {len(vote.ballots)} members voted, for {first.label}"
        return f"The council has too few votes. {voters}. It has {first.weight:g}; {needed}."
    sides = "; ".join(f"{each.label} has {each.weight:g}" for each in vote.options)
    return f"The council is split. {sides[:1].upper()}{sides[1:]}; {needed}."


def dealbreakers(record: Record) -> Iterator[str]:
    """Give each dealbreaker, in its member's words."""
    vote = tally.vote_of(record)
    for ballot in (each for each in (vote.ballots if vote else ()) if each.dealbreaker):
        yield f"{_DEALBREAKER}{_argument(record, ballot.member)}"


def open_dealbreaker(concern: Concern, threads: Sequence[Thread]) -> Thread | None:
    """If a concern is a member's dealbreaker, find the open thread of that member's last one."""
    whose = f"{concern.text.partition(': ')[0]}: "
    own = (t for t in threads if not t.resolved and t.replies[0].text.startswith(whose))
    return next(own, None) if whose.startswith(_DEALBREAKER) else None


def notes(record: Record) -> Iterator[str]:
    """Name who failed, who moved with no reason, and what else the checks found."""
    vote, relied_on = tally.vote_of(record), cited(record)
    for seat in record.council.members:
        if failure := record.failure(seat):
            yield f"{seat.name} failed{', and so abstains' * record.council.votes}: {failure}"
        elif (
            seat.research
            and record.text("blind", seat)
            and not {*relied_on} & {*record.sources(seat)}
        ):
            yield f"{seat.name} searched, and cites nothing."
    for speech in record.speeches.values():
        if speech.phase == "sources" and speech.error:
            yield f"A search by {record.council.seat(speech.member).name} failed: {speech.error}"
    for ballot in vote.ballots if vote else ():
        if ballot.moved and not ballot.error:
            yield f"{ballot.name} changed its position, and named no error of its own."
        if ballot.reason and not record.failure(record.council.seat(ballot.member)):
            yield f"{ballot.name} abstains: {ballot.reason}."
    yield from checks.notes(record)


def cited(record: Record) -> list[Source]:
    """List the sources that were both found and cited."""
    said = " ".join(speech.text for speech in record.speeches.values())
    found = {each.id: each for seat in record.council.members for each in record.sources(seat)}
    return [source for source in found.values() if source.id in said]


def _own_concerns(record: Record, seat: Seat) -> list[tuple[Seat, Concern]]:
    """List a member's concerns. If it wrote none in their form, its last word may stand for one."""
    said = "\n".join(record.text(phase, seat) for phase in ("blind", "cross", "check", "final"))
    if concerns.is_answered(said):
        return [(seat, each) for each in concerns.read(said)]
    vote, words = record.vote(seat), _last_words(record, seat)
    ready, revise = briefs.PLAN_OPTIONS
    if not words or (vote and (vote.dealbreaker or vote.label == ready)):
        return []
    is_wanted = (vote and vote.label == revise) or record.failure(record.council.chairman)
    return [(seat, Concern(None, _literal(words)))] if is_wanted else []


def _concern_list(record: Record) -> str:
    if not (found := plan_concerns(record) if record.council.reviews_plan else []):
        return ""
    by_chairman = concerns.is_answered(record.text("verdict", record.council.chairman))
    whose = "as the chairman lists them" if by_chairman else "in the members' own words"
    cut = f" (only the first {MOST_CONCERNS} become threads)" * (len(found) > MOST_CONCERNS)
    return f"Concerns, {whose}{cut}:\n\n" + "\n".join(map(concern_line, found))


def _source(source: Source) -> str:
    if source.is_plan:
        return f"[{_literal(source.title)}]({source.url})"
    return f"{_literal(source.title)}: {_literal(source.url)}"


def _table(vote: Vote) -> str:
    def row(ballot: Ballot) -> str:
        seat = " (the domain seat)" if ballot.base > 1 else ""
        last = f"{ballot.label} ({ballot.confidence})" if ballot.label else "abstains"
        cells = (ballot.name + seat, ballot.blind or "", last + ", moved" * ballot.moved)
        return f"| {' | '.join(map(_literal, cells))} | {float(ballot.weight):g} |"

    head = "| Member | Blind | Final | Weight |\n| --- | --- | --- | --: |"
    return "\n".join([head, *map(row, vote.ballots)])


def _sides(record: Record, vote: Vote | None) -> Iterator[str]:
    """Give each option that did not carry, in the words of its weightiest backer."""
    for side in vote.options[bool(vote.carried) :] if vote else ():
        backers = (each for each in (vote.ballots if vote else ()) if each.member in side.members)
        best = max(backers, key=lambda each: each.weight)
        yield f"For {_literal(side.label)}, {_argument(record, best.member)}"


def _argument(record: Record, member: str) -> str:
    seat = record.council.seat(member)
    return _literal(f"{seat.name}: {_last_words(record, seat) or 'it gave no reason.'}")


def _last_words(record: Record, seat: Seat) -> str:
    said = (stances.without_stance(record.text(phase, seat)) for phase in ("final", "blind"))
    words = next(filter(None, map(concerns.without, said)), "")
    return visible(words[:_ARGUMENT]).text + "…" * (len(words) > _ARGUMENT)


def _unknowns_first(text: str) -> str:
    sections = [each.strip() for each in _HEADING.split(text) if each.strip()]
    if not any(map(_LEADS.match, sections)):
        return f"The chairman named no unknowns.\n\n{text}"
    return "\n\n".join(sorted(sections, key=lambda section: not _LEADS.match(section)))


def _literal(text: str) -> str:
    """Write anyone's words on one line, so that none of them is markdown."""
    return re.sub(r"[\\`*_\[\]<>|~&]", r"\\\g<0>", " ".join(text.split()))
