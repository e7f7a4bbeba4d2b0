"""One text's next round: load what it needs, work it out with no store, and save it."""

from collections.abc import Sequence

import attrs

from consensus_core.kernel.call import Call
from consensus_core.rules import limits
from consensus_core.rules.errors import Conflict
from consensus_core.rules.plans import identity, pictures, plans, rounds, sets, threads, titles
from consensus_core.rules.plans.addresses import Origin
from consensus_core.rules.plans.pictures import Upload
from consensus_core.rules.plans.plans import BuildMode, Plan, SetFile
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.responses import Response, to_threads
from consensus_core.rules.plans.revising import Draft
from consensus_core.rules.plans.rounds import Submission
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.plans.working_copies import WorkingCopy, checked
from consensus_core.rules.text.merge import MergeConflict
from consensus_core.rules.text.source import Source
from consensus_core.rules.text.visible import Visible, visible
from consensus_core.services.plans import revisions, set_files, storage
from consensus_core.services.plans.posting import compose

_SUBMITTED = "Submitted for review"
_INSTEAD = "This passage was edited during the review, and that edit is kept. I had written:"


@attrs.frozen(kw_only=True)
class Loaded:
    """A submitted text, and all that is needed to merge it into its plan."""

    text: str
    path: str | None
    base: str
    seen: str | None
    current: str
    before: Visible
    owed: tuple[Thread, ...]
    waiting: tuple[Thread, ...]
    speaker: str


@attrs.frozen
class Prepared:
    """A round that is worked out, and the threads that were waiting for it."""

    new: Draft
    title: str
    clashes: tuple[MergeConflict, ...]
    responses: Sequence[Response]
    waiting: tuple[Thread, ...]


@attrs.frozen
class Round:
    """A plan after a round, its text, and the ids of the threads that the round bore on."""

    plan: Plan
    text: str
    created: bool = False
    changed: tuple[str, ...] = ()
    untouched: tuple[str, ...] = ()
    conflicts: tuple[str, ...] = ()


def own_key(call: Call, key: str) -> str:
    """Check a key, and make it the caller's. Two people's agents may well choose the same one."""
    key = limits.label(key, "Key")
    return key if call.caller.owns_server else f"{call.caller.account.id} {key}"


def continued(
    call: Call, last: Submission | None, named: str | None, text: str, *, as_set: bool
) -> Plan | None:
    """Find the plan that a submission is the next round of: the one named, or else its key's."""
    plan = call.plan(named)[1] if named else call.db.plans.get(last.plan) if last else None
    if plan is None or plan.archived or plan.trashed:
        return None
    if bool(plan.files) != as_set or plan.kind != "plan" or set_files.lead_of(call, plan):
        if not named:
            return None
        set_files.check_not_file(call, plan, "submit")
        plans.check_is_plan(plan, "review")
        raise Conflict("submit takes a single plan, and submit_set takes a set")
    earlier = [_whole_text(call, plan, number) for number in rounds.must_resemble(plan)]
    return plan if not earlier or call.compute(_resembles, text, earlier) else None


def first_reading(text: str, path: str | None) -> tuple[Visible, str]:
    """Read a new plan's text, and title it."""
    document = visible(text)
    return document, titles.title(Source(text, document), path)


def load(
    call: Call, plan: Plan, text: str, *, base: str, path: str | None, seen: int | None = None
) -> Loaded:
    """Load what a round needs. `base` is what the text was made from."""
    project = call.project(plan.project)
    owed, view = revisions.owed(call, project, plan), call.viewpoint(project, plan)
    return Loaded(
        text=text,
        path=path,
        base=base,
        seen=None if seen is None else call.text(plan, seen),
        current=call.text(plan),
        before=call.db.plans.document(plan.id),
        owed=tuple(owed),
        waiting=tuple(thread for thread in owed if view.thread(thread).waiting_on_me),
        speaker=view.me,
    )


def prepare(given: Loaded) -> Prepared:
    """Merge a text into its plan, and find what it does for each thread. This is the slow part."""
    base, text = given.base, given.text
    if given.seen is not None:
        quotes = [thread.quoted.text for thread in given.waiting if thread.quoted]
        base = rounds.built_on(base, given.seen, text, quotes)
    document = Source(given.current, given.before).revised(text).document
    new, clashes = rounds.next_round(base, given.current, given.before, text, document)
    responses = to_threads(new, given.owed, given.speaker) if new.differs and given.owed else []
    title = titles.title(Source(new.text, new.after), given.path)
    return Prepared(new, title, clashes, responses, given.waiting)


def start(
    call: Call,
    home: Project,
    text: str,
    reading: tuple[Visible, str],
    *,
    origin: Origin | None,
    upload: Upload | None,
    parent: str | None = None,
) -> Round:
    """Make the plan of a first submission. The caller saves the project's next version."""
    item = storage.place_new(call, home, "plan", parent)
    call.db.projects.save_items([item])
    document, title = reading
    held = upload.pictures if upload else ()
    plan = storage.start_plan(
        call, item, title, home.states[0], text, document, origin=origin, pictures=held
    )
    call.db.pictures.add(plan.id, upload.contents if upload else {})
    call.announce("created", plan)
    return Round(plan, text, created=True)


def retitled(call: Call, plan: Plan, last: Submission | None, title: str) -> Plan:
    """Follow a text's title, unless someone has given the plan another."""
    if last and plan.title == last.title != title:
        plan = plans.with_title(plan, title, call.now)
        call.announce("title", plan)
    return plan


def save(
    call: Call,
    plan: Plan,
    prepared: Prepared,
    *,
    draft: bool,
    upload: Upload | None = None,
    files: tuple[SetFile, ...] = (),
) -> Round:
    """Save a round, as a revision if the text, the pictures or a set's `files` differ."""
    new, changed, before = prepared.new, list[Thread](), plan
    if upload and pictures.differences(plan.pictures, upload.pictures, new.text):
        plan = plans.with_pictures(plan, upload.pictures)
        call.db.pictures.add(plan.id, upload.contents)
    plan = attrs.evolve(plan, files=files)
    if new.differs or plan != before:
        note = None if draft else _SUBMITTED
        plan, changed = revisions.write(
            call, plan, new, prepared.responses, reports=not draft, note=note, repin=False
        )
    touched = {each.thread.id for each in prepared.responses if each.touched or each.words}
    unanswered = {each.id for each in prepared.waiting if each.span and not draft} - touched
    untouched = [
        attrs.evolve(thread, untouched=plan.revision)
        for thread in call.db.threads.of(plan.id)
        if thread.id in unanswered
    ]
    call.db.threads.save_places(plan.id, untouched)
    opened = [_suggest(call, plan, new, clash) for clash in prepared.clashes]
    ids = (tuple(thread.id for thread in each) for each in (changed, untouched, opened))
    return Round(plan, new.text, False, *ids)  # noqa: FBT003


def ask(
    call: Call,
    plan: Plan,
    reviewers: Sequence[str] | None,
    modes: Sequence[BuildMode] | None = None,
) -> Plan:
    """Ask for a review of a plan: by the people named, or else by those who were asked before."""
    team = call.team(call.project(plan.project))
    plan = plan if reviewers is None else team.asking(plan, reviewers, call.caller)
    plan = rounds.ask_for_review(plan, call.stamp, team)
    plan = plan if modes is None else rounds.offering(plan, modes)
    call.db.plans.save(plan)
    call.announce("submitted", plan)
    return plan


def finish(
    call: Call,
    result: Round,
    reviewers: Sequence[str],
    place: WorkingCopy | None,
    *,
    draft: bool,
    modes: Sequence[BuildMode] = (),
) -> Plan:
    """Save a submitted plan, and ask for its review. A later round that is a draft asks nobody."""
    if draft and not result.created:
        call.db.plans.save(result.plan)
        return result.plan
    plan, last = result.plan, result.plan.submitted
    if place or not (last and last.speaker == call.caller.speaker):
        plan = attrs.evolve(plan, working_copy=checked(place) if place else None)
    return ask(call, attrs.evolve(plan, submitted=call.stamp), reviewers or None, modes)


def _whole_text(call: Call, plan: Plan, number: int) -> str:
    own, *files = set_files.texts(call, plan, number)
    return sets.together(each.text for each in files or [own])


def _resembles(text: str, earlier: Sequence[str]) -> bool:
    return any(identity.same_subject(each, text) for each in earlier)


def _suggest(call: Call, plan: Plan, new: Draft, clash: MergeConflict) -> Thread:
    thread = threads.start(call.new_id("thr"), compose(call, plan, _INSTEAD))
    thread = rounds.suggest_instead(clash, new.text, new.after, thread, plan.revision)
    call.db.threads.save(plan.id, [thread])
    call.announce("thread", plan, thread)
    return thread
