"""What a report says, apart from how it is written."""

from collections.abc import Iterator, Mapping, Sequence

import attrs

from consensus_core.rules import wording
from consensus_core.rules.plans import stages
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.threads import Reply, Thread
from consensus_core.rules.stamps import Stamp
from consensus_core.rules.text.readable import suggested
from consensus_core.rules.text.word_diff import Words

_VERDICTS = {"approve": "Approved", "revise": "Sent back"}


@attrs.frozen
class Post:
    """A line of the record: who did what and when, what they wrote, and any change of wording."""

    who: str
    did: str
    when: str
    text: str = ""
    diffs: Sequence[Sequence[Words]] = ()


@attrs.frozen
class Discussion:
    """A numbered thread."""

    number: int
    thread: Thread
    heading: str
    # The words first commented on, where the passage has since changed.
    first_quote: str | None
    posts: Sequence[Post]


@attrs.frozen
class Section:
    """A plan or one of its Subplans."""

    title: str
    facts: Sequence[str]
    text: str
    verdicts: Sequence[Post]
    discussions: Sequence[Discussion]
    # Its origin and its pictures say where the text's relative addresses lead.
    plan: Plan | None = None


def section(
    plan: Plan,
    place: str,
    text: str,
    threads: Sequence[Thread],
    names: Mapping[str, str],
    lead: Plan | None = None,
) -> Section:
    """Outline a plan. Threads on the whole plan come first, then by position, the detached last.

    A file of a set has no verdict of its own, so it is given the standing of its `lead`.
    """

    def post(
        stamp: Stamp, did: str, words: str = "", diffs: Sequence[Sequence[Words]] = ()
    ) -> Post:
        when = f"{stamp.at:%Y-%m-%d %H:%M} UTC"
        return Post(wording.speaker_name(stamp.speaker, names), did, when, words, diffs)

    def posts(thread: Thread) -> list[Post]:
        record = [(r.at, post(r, _did(thread, r), r.text, list(_diffs(r)))) for r in thread.replies]
        if thread.resolved:
            record.append((thread.resolved.at, post(thread.resolved, "resolved")))
        for applied in thread.applies:
            did = f"applied in revision {applied.revision}" if applied.revision else "applied"
            did += ", with changes elsewhere too" if applied.elsewhere else ""
            shown = [applied.shown] if applied.shown else ()
            record.append((applied.at, post(applied, did, applied.outcome, shown)))
        return [each for _, each in sorted(record, key=lambda pair: pair[0])]

    ordered = sorted(threads, key=lambda thread: (thread.detached, thread.span or (-1, -1)))
    return Section(
        plan=plan,
        title=plan.title,
        facts=list(filter(None, _facts(plan, place, lead))),
        text=text,
        verdicts=[
            post(each, f"{_VERDICTS[each.verdict].lower()} revision {each.revision}", each.note)
            for each in plan.sign_offs
        ],
        discussions=[
            Discussion(number, thread, _heading(thread), _first_quote(thread), posts(thread))
            for number, thread in enumerate(ordered, start=1)
        ],
    )


def _facts(plan: Plan, place: str, lead: Plan | None) -> Iterator[str | None]:
    pin = lead and lead.file(plan.id)
    if lead and pin:
        yield f"{pin.path}, {'removed from' if pin.removed else 'a file of'} {lead.title}"
        yield f"Revision {plan.revision}"
        yield None if pin.removed else f"The set: {_standing(lead)}"
    else:
        # A state such as Draft would contradict a verdict.
        state = plan.state if stages.of(plan) == "draft" or stages.is_own_word(plan.state) else None
        yield from (place, state, f"Revision {plan.revision}", _standing(plan))
    yield f"{plan.progress} done" if plan.progress else None


def _standing(plan: Plan) -> str:
    if plan.review:
        return "Waiting for review"
    if plan.is_built_unapproved:
        return "Went ahead without approval"
    if plan.sign_off is None:
        return "Not signed off"
    verdict = _VERDICTS[plan.sign_off.verdict]
    return (
        verdict
        if plan.sign_off.current
        else f"{verdict} at revision {plan.sign_off.revision}, changed since"
    )


def _heading(thread: Thread) -> str:
    kind = "build log" if thread.build else "question" if thread.question else ""
    place = "on the whole plan" if not thread.anchor else "detached" if thread.detached else ""
    place = f"on {thread.line_anchor.place}" if thread.line_anchor else place
    undone = "its change is no longer in the text" if thread.undone else ""
    return ", ".join(filter(None, [wording.state_label(thread.state), kind, place, undone]))


def _first_quote(thread: Thread) -> str | None:
    quoted, anchor = thread.quoted, thread.anchor
    return quoted.text if quoted and anchor and quoted.text != anchor.text else None


def _did(thread: Thread, reply: Reply) -> str:
    if reply.edits:
        return "suggested"
    if reply.change and reply.change.claimed:
        return "claimed a change"
    if reply is not thread.replies[0]:
        return "replied"
    return "reported" if thread.build else "asked" if thread.question else "commented"


def _diffs(reply: Reply) -> Iterator[Sequence[Words]]:
    yield from map(suggested, reply.edits)
    if reply.change:
        yield reply.change.words
