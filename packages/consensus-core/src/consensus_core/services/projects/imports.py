"""Landing a file's plans in the store: as a new project, merged into one, or as a branch."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Literal

import attrs

from consensus_core.kernel.call import Call, attempt
from consensus_core.ports import Workspace, World
from consensus_core.rules.builds import fingerprints
from consensus_core.rules.builds.rounds import BuildRound
from consensus_core.rules.errors import Conflict, Invalid
from consensus_core.rules.events import Event
from consensus_core.rules.exchange import folder, landing, trees
from consensus_core.rules.exchange.checking import refusal
from consensus_core.rules.exchange.history import Bundle, History
from consensus_core.rules.exchange.landing import Grafted, ImportedProject, ImportReport
from consensus_core.rules.exchange.merging import Union, unite_all
from consensus_core.rules.exchange.reading import Incoming, read_export
from consensus_core.rules.exchange.trees import Merge
from consensus_core.rules.plans import plans, sets
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.tree import Item, Tree, context_items
from consensus_core.services.plans import set_files, storage
from consensus_core.services.projects import creation, staging

_TRIES_OUTSIDE = 3
# How many of a round's fingerprints are looked up, and how many builds that have them are read.
_SAMPLE = 20


def taken_ids(call: Call, incoming: Incoming) -> list[str]:
    """List a file's items that are here already, on any shelf of any project."""
    return [*_here(call, incoming.bundle)]


def with_originals(call: Call, incoming: Incoming) -> frozenset[str]:
    """Find a file's built plans that are here outside the trash, under their own id or another."""
    built = [history for history in incoming.bundle.histories if history.builds]
    here = call.db.projects.find_items(history.plan.id for history in built)
    in_use = {item.id for item in here.values() if item.shelf != "trash"}
    projects = [project.id for project in call.db.projects.all()]
    return frozenset(
        history.plan.id
        for history in built
        if history.plan.id in in_use or any(_is_here(call, x, projects) for x in history.builds)
    )


def needs_mode(problems: Sequence[str], plain: str, modes: Sequence[str]) -> Invalid:
    """Word the refusal of an import that would work in one of some modes."""
    refused = refusal(problems)
    return Invalid(refused.message, plain=plain, modes=modes, problems=refused.extra["Problems"])


def as_new(
    call: Call, incoming: Incoming, mode: Literal["new", "copy"], path: str | None = None
) -> ImportReport:
    """Make a project of a file, with the file's ids."""
    bundle = incoming.bundle
    if taken := taken_ids(call, incoming):
        advice = "import with Mode copy, or empty the trash if it is there"
        raise needs_mode(
            [f"{item_id} is here already; {advice}" for item_id in taken],
            f"some of “{incoming.project.name}” is here already, perhaps in the trash",
            ["copy"],
        )
    name = creation.free_name(call, incoming.project.name.strip())
    project = landing.own_project(incoming, creation.blank_project(call, name, path))
    project = attrs.evolve(project, name=name)
    project = landing.with_states_of(project, incoming.project, bundle.histories)
    context, readme = context_items(project)
    has_readme = any((item.id, item.shelf) == (readme.id, "tree") for item in bundle.items)
    tree = Tree(project, [context] if has_readme else [context, readme])
    bundle = landing.adopted(tree, bundle)
    staging.stage(call, (item.id for item in incoming.bundle.items), bundle.histories)
    call.db.projects.save(project)
    call.db.projects.save_items(tree.items.values())
    call.announce_project(project)
    if incoming.project.context is None:
        creation.start_readme(call, readme)
    return _finish(call, project, mode, bundle.histories)


def prepared(call: Call, incoming: Incoming, project: Project) -> Merge:
    """Work out what merging a file into its project would do. Nothing is written."""
    bundle = landing.onto(incoming, project)
    here = _here(call, bundle)
    problems = [
        f"{item.id} is a {here[item.id].kind} here, and a {item.kind} in the file"
        for item in bundle.items
        if item.id in here and here[item.id].kind != item.kind
    ]
    shared = {project.context if i == incoming.project.context else i for i in incoming.unmergeable}
    problems += [f"{i} has revisions with no Id, so it cannot be merged" for i in shared & {*here}]
    if problems:
        raise refusal(problems)
    unions = _unions(call, bundle, project, here.values())
    homes = map(call.db.projects.get, {project.id, *(item.project for item in here.values())})
    known_trees = {home.id: call.tree(home) for home in homes if home}
    return trees.merged(incoming.project, bundle, here, unions, known_trees)


def merged(call: Call, incoming: Incoming, project: Project) -> ImportReport:
    """Add to a project whatever a file of it has that we lack. Nothing is removed."""
    merge = prepared(call, incoming, project)
    placed = {item.id for item in merge.items}
    staging.stage(call, placed - call.db.projects.find_items(placed).keys(), merge.new)
    histories = [*merge.new, *(union.after for union in merge.unions)]
    for home in call.db.projects.all():
        items = [item for item in merge.items if item.project == home.id]
        if home.id == project.id:
            wider = landing.with_states_of(home, incoming.project, histories)
        else:  # a plan that has moved there may bring a state
            moved = [history for history in histories if history.plan.project == home.id]
            wider = landing.with_states_of(home, attrs.evolve(incoming.project, states=()), moved)
        if items or wider != home:
            call.reshape(wider, items)
    report = _finish(call, project, "merge", merge.new, merge.unions)
    if restored := [call.db.plans.get(each.id) for each in merge.outcomes if each.restored]:
        for plan in filter(None, restored):
            call.announce("restored", plan)
        call.db.events.append(Event(kind="trash"))
    return attrs.evolve(report, outcomes=merge.outcomes)


def grafted(call: Call, branch: Bundle, tree: Tree, parent: str | None) -> ImportReport:
    """Put a branch, whose ids are all new, in a tree."""
    tops = landing.check_branch(tree, branch, parent)
    branch = landing.adopted(tree, landing.named_apart(tree, branch, parent), parent)
    staging.stage(call, (item.id for item in branch.items), branch.histories)
    call.reshape(tree.project, branch.items)
    place = Grafted(project=tree.project.id, parent=parent, nodes=tuple(top.id for top in tops))
    return attrs.evolve(_finish(call, tree.project, "into", branch.histories), into=place)


def open_folder(call: Call, path: str) -> ImportReport | None:
    """Read in or merge the project that a folder holds, if it holds one."""
    held = call.compute(_read_folder, call.world.workspace, path)
    if held is None:
        return None
    digest, incoming = held
    for other in call.db.projects.all():
        if other.path == path and other.id != incoming.project.id:
            raise Conflict(
                f"that is the folder of the project {other.name}; give it another Path",
                plain=f"that is the folder of the project {other.name}; choose another",
            )
    known = call.db.projects.get(incoming.project.id)
    report = merged(call, incoming, known) if known else as_new(call, incoming, "new", path)
    project = attrs.evolve(call.project(incoming.project.id), path=path, saved=digest)
    call.db.projects.save(project)
    call.announce_project(project)
    return report


def _read_folder(workspace: Workspace, path: str) -> tuple[str, Incoming] | None:
    files = workspace.read(path)
    if folder.PROJECT_FILE not in files:
        return None
    return folder.digest(files), read_export(folder.to_export(files))


def _here(call: Call, bundle: Bundle) -> dict[str, Item]:
    """Find those of a file's items that are here, in the file's order."""
    found = call.db.projects.find_items(item.id for item in bundle.items)
    return {item.id: found[item.id] for item in bundle.items if item.id in found}


def _is_here(call: Call, built: BuildRound, project_ids: Sequence[str]) -> bool:
    """Tell whether some plan already has the credit for a round."""
    marks = sorted(fingerprints.of_round(built))[:_SAMPLE]
    logs = call.db.builds.having(marks, project_ids, _SAMPLE) if marks else []
    return any(each.at == built.at for log in logs for each in call.db.builds.listed(*log))


def _unions(call: Call, bundle: Bundle, project: Project, here: Collection[Item]) -> list[Union]:
    """Merge the plans that both sides have. Only those that change are loaded as a writer."""
    plan_ids = {item.id for item in here if item.kind != "folder"}
    for number in range(_TRIES_OUTSIDE):
        unions = call.compute(
            _read_and_unite, call.world, bundle, project.context, call.started, number
        )
        changing = (union.before for union in unions if union.after is not union.before)
        if plan_ids == {union.before.plan.id for union in unions} and all(
            _is_as_stored(call, each) for each in changing
        ):
            return unions
    # Others keep writing to these plans, so they must now wait.
    return unite_all(*_sides(call, bundle, project.context), call.started)


def _read_and_unite(
    world: World, bundle: Bundle, readme: str, now: datetime, _number: int
) -> list[Union]:
    """Merge with the plans as they are now. The number keeps one try's result from the next."""
    with attempt(world) as call:
        sides = _sides(call, bundle, readme)
    unions = unite_all(*sides, now)
    return [attrs.evolve(u, after=u.before) if u.after == u.before else u for u in unions]


def _sides(call: Call, bundle: Bundle, readme: str) -> tuple[Sequence[History], Sequence[History]]:
    """Give our histories and theirs, of the plans that both have. The Readme keeps our title."""
    ours = storage.load_bundle(call, _here(call, bundle).values()).histories
    titles = {each.plan.id: each.plan.title for each in ours if each.plan.id == readme}
    theirs = tuple(
        attrs.evolve(h, plan=attrs.evolve(h.plan, title=titles.get(h.plan.id, h.plan.title)))
        for h in bundle.only({each.plan.id for each in ours}).histories
    )
    return ours, theirs


def _is_as_stored(call: Call, history: History) -> bool:
    plan = call.db.plans.get(history.plan.id)
    return plan is not None and storage.load_history(call, plan) == history


def _pin_sets(call: Call, new: Sequence[History], changed: Sequence[History]) -> None:
    """Bring each set up to date with files that the import changed, which may end its verdict."""
    found = [
        *(history.plan for history in new),
        *(set_files.lead_of(call, history.plan) or history.plan for history in changed),
    ]
    for lead_id in dict.fromkeys(each.id for each in found if each.files):
        if lead := call.db.plans.get(lead_id):
            pinned = set_files.revision(call, lead)
            files = set_files.members(call, lead, sets.present(lead.files))
            now = attrs.evolve(pinned, files=tuple(sets.pinned(f, pin.path) for pin, f in files))
            holds = sets.only_progress(lead, pinned, now, call.db.plans.revision)
            storage.pin_files(call, lead if holds else plans.outdated(lead), "Imported")


def _finish(
    call: Call,
    project: Project,
    mode: Literal["new", "copy", "merge", "into"],
    new: Sequence[History],
    unions: Sequence[Union] = (),
) -> ImportReport:
    """Announce the new plans, which were staged and now have their items, and save the merged."""
    call.db.events.extend(
        [Event(kind="imported", plan=h.plan.id, audience=project.id) for h in new]
    )
    changed = [union for union in unions if union.after != union.before]
    for union in changed:
        storage.save_history(call, union.after, len(union.before.revisions))
        call.announce("imported", union.after.plan)
    _pin_sets(call, new, [union.after for union in changed])
    imported = ImportedProject(id=project.id, name=project.name, mode=mode)
    return landing.report(imported, new, unions, call.names)
