"""A round of a whole set: each file's round, and then the lead's."""

import posixpath
from collections.abc import Sequence

import attrs

from consensus_core.kernel.call import Call
from consensus_core.rules.plans import pictures, plans, sets
from consensus_core.rules.plans.addresses import Origin
from consensus_core.rules.plans.pictures import Upload
from consensus_core.rules.plans.plans import Plan, SetFile
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.rounds import Submission
from consensus_core.rules.plans.sets import SubmittedFile
from consensus_core.rules.text.visible import Visible, visible
from consensus_core.services.plans import set_files, storage, submissions
from consensus_core.services.plans.submissions import Loaded, Prepared, Round


@attrs.frozen
class SetSubmission:
    """Checked files, as one key sent them to a project."""

    home: Project
    key: str
    files: Sequence[SubmittedFile]
    origin: Origin | None
    draft: bool


def title(first: SubmittedFile, origin: Origin | None) -> str:
    """Title a set by its folder, or else by its first file."""
    folder = posixpath.basename(origin.path).strip() if origin else ""
    return folder or submissions.first_reading(first.text, first.path)[1]


def start(call: Call, sent: SetSubmission, name: str) -> tuple[Round, list[Round]]:
    """Make a set, and give the rounds of its lead and of its files."""
    item = storage.place_new(call, sent.home, "plan", None)
    call.reshape(sent.home, [item])
    files = _file_rounds(call, sent, item.id, {})
    pins = _pins(sent, files)
    text, state = sets.manifest(pins), sent.home.states[0]
    lead = storage.start_plan(
        call, item, name, state, text, visible(text), origin=sent.origin, files=pins
    )
    call.announce("created", lead)
    return Round(lead, text, created=True), files


def next_round(call: Call, sent: SetSubmission, lead: Plan) -> tuple[Round, list[Round]]:
    """Revise a set, and give the rounds of its lead and of its files."""
    members = list(set_files.members(call, lead))
    before = {file.id: set_files.revision(call, file) for _, file in members}
    texts = {plan_id: revision.text for plan_id, revision in before.items()}
    ids = call.compute(sets.matched, [pin for pin, _ in members], texts, sent.files)
    known = {file.id: file for _, file in members}
    files = _file_rounds(call, sent, lead.id, {path: known[each] for path, each in ids.items()})
    if any(each.created for each in files):
        call.reshape(call.project(lead.project))
    removed = (attrs.evolve(pin, removed=True) for pin, _ in members if pin.id not in ids.values())
    revised = [
        each.plan
        for each in files
        if not each.created and each.plan.head != known[each.plan.id].head
    ]
    if not all(
        plans.only_progress(lead, before[file.id], set_files.revision(call, file))
        for file in revised
    ):
        lead = plans.outdated(lead)
    pins = (*_pins(sent, files), *removed)
    # The list is short, and it follows from the ids of this attempt, so it is read in place.
    listed = submissions.load(call, lead, sets.manifest(pins), base=call.text(lead), path=None)
    lead = attrs.evolve(lead, origin=sent.origin)
    result = submissions.save(call, lead, submissions.prepare(listed), draft=sent.draft, files=pins)
    return result, files


def _file_rounds(
    call: Call, sent: SetSubmission, lead_id: str, known: dict[str, Plan]
) -> list[Round]:
    lasts = {
        path: call.db.plans.submission(sent.home.id, _file_key(sent, file))
        for path, file in known.items()
    }
    loaded = [
        _load(call, each, known[each.path], lasts[each.path]) if each.path in known else None
        for each in sent.files
    ]
    # One computation for all the files, because the operation starts again after each.
    worked_out = call.compute(_work_out, sent.files, loaded)
    results = []
    for each, (work, upload) in zip(sent.files, worked_out, strict=True):
        origin = sets.origin_of(each.path, sent.origin)
        if isinstance(work, Prepared):
            name, file = work.title, attrs.evolve(known[each.path], origin=origin)
            file = submissions.retitled(call, file, lasts[each.path], name)
            result = submissions.save(call, file, work, draft=sent.draft, upload=upload)
        else:
            name = work[1]
            result = submissions.start(
                call, sent.home, each.text, work, origin=origin, upload=upload, parent=lead_id
            )
        file = result.plan if sent.draft else attrs.evolve(result.plan, submitted=call.stamp)
        call.db.plans.save(file)
        key = _file_key(sent, file)
        call.db.plans.save_submission(
            Submission(project=sent.home.id, key=key, plan=file.id, title=name, text=each.text)
        )
        results.append(result)
    return results


def _load(call: Call, sent: SubmittedFile, file: Plan, last: Submission | None) -> Loaded:
    base = last.text if last and sent.revision is None else call.text(file, sent.revision)
    return submissions.load(call, file, sent.text, base=base, path=sent.path)


def _work_out(
    files: Sequence[SubmittedFile], loaded: Sequence[Loaded | None]
) -> list[tuple[Prepared | tuple[Visible, str], Upload | None]]:
    uploads = [None if each.pictures is None else pictures.upload(each.pictures) for each in files]
    pictures.check_total(uploads)
    return [
        (
            submissions.prepare(given)
            if given
            else submissions.first_reading(each.text, each.path),
            upload,
        )
        for each, given, upload in zip(files, loaded, uploads, strict=True)
    ]


def _pins(sent: SetSubmission, files: Sequence[Round]) -> tuple[SetFile, ...]:
    return tuple(
        sets.pinned(result.plan, each.path) for each, result in zip(sent.files, files, strict=True)
    )


def _file_key(sent: SetSubmission, file: Plan) -> str:
    return f"{file.id} {sent.key}"
