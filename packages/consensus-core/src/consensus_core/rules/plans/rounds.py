"""Review rounds: an agent submits its whole text, and a person gives a verdict."""

from collections.abc import Mapping, Sequence

import attrs

from consensus_core.rules import limits
from consensus_core.rules.errors import Conflict, Invalid
from consensus_core.rules.plans import baselines, offers, plans, responses, revising, threads, turns
from consensus_core.rules.plans.plans import BuildMode, Cause, Plan, Review, Revision, SignOff
from consensus_core.rules.plans.reviewers import Team, is_objected_to
from consensus_core.rules.plans.revising import Draft
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.stamps import Stamp
from consensus_core.rules.text.alignment import align
from consensus_core.rules.text.edits import Splice, edit_for
from consensus_core.rules.text.lines import line_starts, split_lines
from consensus_core.rules.text.merge import MergeConflict, merge
from consensus_core.rules.text.sequences import differences
from consensus_core.rules.text.visible import Span, Visible
from consensus_core.rules.values import recast

_UNTITLED = "Untitled plan"


@attrs.frozen(kw_only=True)
class Submission:
    """What a key submitted last, which its next submission is merged against."""

    project: str
    key: str
    plan: str
    title: str
    text: str


def title_of(document: Visible) -> str:
    """Give a text's first heading, which was a submission's title in 0.1.0."""
    return (document.first_heading() or _UNTITLED)[: limits.NAME_CHARACTERS].rstrip()


def continues(plan: Plan, last: Submission, title: str) -> bool:
    """Tell a plan's next round from a new plan by its title, as 0.1.0 did."""
    approved = plan.review is None and plan.sign_off and plan.sign_off.verdict == "approve"
    retitled = title not in (last.title, plan.title)
    return not (plan.archived or plan.trashed or (approved and retitled))


def must_resemble(plan: Plan) -> list[int]:
    """List the revisions of which a submission must resemble one, or else be a new plan.

    There are none before an approval, so a plan under review can be wholly rewritten.
    """
    if not (plan.sign_off and plan.was_approved):
        return []
    return [plan.sign_off.revision, *([plan.revision] if plan.review else [])]


def ask_for_review(plan: Plan, stamp: Stamp, team: Team) -> Plan:
    """Make the plan wait for verdicts, unless it does already or this very text is approved."""
    plan = _past_go_ahead(plan)
    approved = plan.sign_off and plan.sign_off.current and plan.sign_off.verdict == "approve"
    if (approved and (not plan.asked or team.is_content(plan))) or (
        plan.review and plan.review.revision == plan.revision
    ):
        return plan
    return attrs.evolve(plan, review=recast(stamp, Review, revision=plan.revision), requested=stamp)


def offering(plan: Plan, modes: Sequence[BuildMode]) -> Plan:
    """Set the build modes that an approval of the waiting submission may choose from."""
    review = plan.review and attrs.evolve(plan.review, modes=tuple(dict.fromkeys(modes)))
    return attrs.evolve(plan, review=review)


def _past_go_ahead(plan: Plan) -> Plan:
    earlier = plan.went_ahead and attrs.evolve(plan.went_ahead, current=False)
    return attrs.evolve(plan, went_ahead=earlier)


def _check_mode(plan: Plan, verdict: SignOff) -> None:
    if verdict.mode and verdict.verdict != "approve":
        raise Invalid("Mode says how the build runs, so it goes only with an approval")
    if verdict.mode and not (plan.review and verdict.mode in plan.review.modes):
        raise Conflict(
            f"no waiting agent offers the mode {verdict.mode}; approve without a Mode",
            plain="the agent that offered this choice has stopped waiting; approve without it",
        )


def is_another_agents(plan: Plan, speaker: str) -> bool:
    """Tell whether an agent other than this speaker submitted a plan last."""
    return bool(plan.submitted and plan.submitted.service and plan.submitted.speaker != speaker)


def verdict_on(plan: Plan) -> SignOff | None:
    """Give the answer to a plan's last submission. An approval of another text is none."""
    given = None if plan.review or plan.is_built_unapproved else plan.sign_off
    return given if given and (given.current or given.verdict == "revise") else None


def earlier_notes(plan: Plan) -> tuple[SignOff, ...]:
    """List the verdicts with a note, beside the last, since a send-back was last answered."""
    answer = plan.submitted or plan.requested
    answered = [
        v.at for v in plan.sign_offs if v.verdict == "revise" and answer and v.at < answer.at
    ]
    return tuple(
        each
        for each in plan.sign_offs
        if each.note and each != plan.sign_off and not (answered and each.at <= answered[-1])
    )


def built_on(sent: str, seen: str, text: str, quotes: Sequence[str]) -> str:
    """Work out the base of a text whose writer had `sent` one version and since `seen` another.

    A change between the two is in the base if the text took it up, or rewrote words of it that a
    comment `quotes`. Any other stays the reviewer's, for the merge to keep.
    """
    old, new = split_lines(sent), split_lines(seen)
    written = {line.strip() for line in split_lines(text)} - {""}
    for gap in reversed(differences([*map(str.rstrip, old)], [*map(str.rstrip, new)])):
        was, now = old[gap.old_start : gap.old_end], new[gap.new_start : gap.new_end]
        stale = any(line.strip() in written for line in was)
        copied = all(line.strip() in written for line in now if line.strip())
        asked = was and any(q in "".join(now) and q not in "".join(was) for q in quotes)
        if (copied or asked) and not stale:
            old[gap.old_start : gap.old_end] = now
    return "".join(old)


def next_round(
    base: str, current: str, before: Visible, text: str, document: Visible
) -> tuple[Draft, tuple[MergeConflict, ...]]:
    """Merge a submission, which reads as `document`, with what others did since its `base`."""
    merged = merge(base, current, text)
    if merged.text == text:
        return Draft(text, text != current, align(before, document), current), merged.conflicts
    return revising.draft(current, before, merged.text), merged.conflicts


def has_promised(thread: Thread, speaker: str) -> bool:
    """Tell whether a speaker has the last word on another's open request, as with "will do"."""
    first, last = thread.replies[0], thread.replies[-1]
    return not (thread.resolved or thread.question) and first.speaker != last.speaker == speaker


def answer(
    thread: Thread, new: Draft, revision: Revision, reply_id: str
) -> tuple[Thread, Cause] | None:
    """Show on a thread what a submission did to its passage, if anything.

    The thread moves onto the new words and takes a reply with the diff: the reviewer's turn.
    """
    (response,) = responses.to_threads(new, [thread], revision.speaker)
    if not response.words:
        return None
    return responses.reported(response, new, revision, reply_id), response.cause


def suggest_instead(
    conflict: MergeConflict, text: str, document: Visible, thread: Thread, revision: int
) -> Thread:
    """Put a new thread on the words that a conflict kept, suggesting the submitter's."""
    starts = line_starts(text)
    start = starts[min(conflict.line, len(starts)) - 1]
    edit = edit_for(text, Splice(start, start + len(conflict.current), conflict.yours))
    suggestion = attrs.evolve(thread.replies[0], edits=(edit,), made_from=revision)
    thread = attrs.evolve(thread, replies=(suggestion,))
    lines = Span(conflict.line - 1, conflict.line - 1 + len(split_lines(conflict.current)))
    passage = document.on_lines(lines)
    if not (conflict.current and passage.start < passage.end):
        return thread
    return threads.start_on(thread, document, passage, revision)


def shows_change(thread: Thread) -> bool:
    """Tell whether a thread's last word is a change that it asked for, and that still stands."""
    change = offers.made_change(thread)
    return bool(change and change == thread.replies[-1].change and not change.claimed)


def unapplied(discussion: Sequence[Thread]) -> list[Thread]:
    """List the threads that stand in the way of an approval. A build log never does."""
    return [thread for thread in discussion if thread.state != "applied" and not thread.is_on_build]


def check_agreed(plan: Plan, discussion: Sequence[Thread]) -> None:
    """Refuse to build a plan that is not settled. One that nobody was asked to judge may be."""
    verdict = plan.sign_off
    if plan.is_built_unapproved:
        raise Conflict("its agent went ahead without an approval; approve it before it is built")
    if verdict and verdict.verdict == "revise":
        raise Conflict("the plan was sent back; approve it before it is built")
    if verdict and not verdict.current:
        raise Conflict(
            f"the text changed since revision {verdict.revision} was approved; approve it again"
        )
    if plan.review:
        raise Conflict("the plan waits for review; approve it before it is built")
    # A thread that has been spoken in since is no longer the one that was passed over.
    open_ones = [
        thread.id
        for thread in unapplied(discussion)
        if not (verdict and thread.id in verdict.anyway and thread.replies[-1].at <= verdict.at)
    ]
    if open_ones:
        raise _unsettled(open_ones)


def _unsettled(thread_ids: Sequence[str]) -> Conflict:
    return Conflict(
        "some threads are not applied yet; settle them, or approve with Anyway",
        plain="some threads are not done yet; settle them, or approve the plan anyway",
        threads=thread_ids,
    )


def sign_off(
    plan: Plan, verdict: SignOff, discussion: Sequence[Thread], team: Team, *, anyway: bool
) -> Plan:
    """Give a verdict on the current revision."""
    plans.check_is_plan(plan, "sign-off")
    if verdict.revision != plan.revision:
        raise plans.stale(plan, verdict.revision, "review")
    _check_mode(plan, verdict)
    plan = _past_go_ahead(plan)
    if verdict.verdict == "approve":
        passed_over = tuple(thread.id for thread in unapplied(discussion))
        if passed_over and not anyway:
            raise _unsettled(passed_over)
        partial = not team.is_content(plan, also=verdict.account)
        verdict = attrs.evolve(verdict, anyway=passed_over, partial=partial)
    # It comes after the last verdict and every reply, whatever the clock says.
    earlier = [t.replies[-1].at for t in discussion] + [v.at + threads.TICK for v in plan.sign_offs]
    verdict = attrs.evolve(verdict, at=max([verdict.at, *earlier]))
    plan = baselines.cleared(plan.with_sign_offs(*plan.sign_offs, verdict), verdict.account)
    # An approval that is not enough by itself leaves the plan waiting, even if it was not before.
    # But another reviewer's send-back of this very text stands, and its author has yet to answer.
    waiting = plan.review or (None if is_objected_to(plan) else recast(verdict, Review))
    return attrs.evolve(plan, review=waiting if verdict.partial else None)


def why_review(plan: Plan, review: Review, account: str, names: Mapping[str, str]) -> str:
    """Say why a plan waits for an account's verdict."""
    who, number = turns.display(review.speaker, names), review.revision
    if plan.review is None:
        return f"{who} changed it after it was approved"
    if any(each.partial and each.at == review.at for each in plan.sign_offs):
        return f"{who} approved revision {number}, and it needs your approval too"
    whose = "your review" if account in plan.asked else "review"
    return f"{who} submitted revision {number} for {whose}"


def authors(plan: Plan, creator: Stamp) -> list[Stamp]:
    """List those to whom a plan goes when it is sent back."""
    return [each for each in (plan.submitted, plan.requested) if each] or [creator]
