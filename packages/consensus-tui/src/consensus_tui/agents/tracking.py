"""Finds the plan of a file or a folder, across renames, branches and worktrees.

Each working copy of a file has its own note, because each has its own text in common with the plan.
"""

import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path

import attrs

from consensus_core import Checkout, Client, NotFound, Worktree, answers
from consensus_core.rules.plans.identity import same_subject
from consensus_tui.agents.hook_state import HookState, Note, Place
from consensus_tui.shared.session import Session

_REVISIONS_SEARCHED = 20


def live_plan(client: Client, note: Note | None) -> answers.WholePlan | None:
    """Read a note's plan, if it has one that can still be written."""
    try:
        plan = client.read_plan(id=note.plan) if note and not note.left else None
    except NotFound:
        return None
    return None if plan and plan.plan.archived else plan


def state_of(
    session: Session, worktree: Worktree, path: Path, text: str, names: Sequence[str] | None = None
) -> tuple[HookState, bool]:
    """Give the state of a file, or of some `names` in a folder; and whether it is another copy's.

    A file with no note takes over the note of an earlier name, or of another branch or worktree,
    if that is about the same thing.
    """
    key = f"file {path}" if names is None else " ".join([f"files {path}", *names])
    if worktree.git_folder is None:
        return HookState(session, key), False
    place = Place(
        top=str(worktree.top),
        path=worktree.relative(path),
        branch=worktree.branch(),
        names=None if names is None else tuple(names),
    )
    repository = Checkout.around(worktree.top).root
    state = HookState(session, key, repository, place)
    if (own := state.read()) and not own.left:
        return HookState(session, own.key or key, repository, place), False
    notes = [each for each in state.neighbours() if each.place]
    is_first = not any(_is_same_file(place, each.place) for each in notes)
    if not is_first:  # the server would take the usual key for that other note's plan
        state = HookState(session, f"{key} {secrets.token_hex(4)}", repository, place)
    elif names is None and (released := HookState(session, key).read()):
        state.write(released)  # 0.1.0 kept a note by the file's path alone
        return state, False
    for note in _candidates(session, worktree, place, notes):
        if same_subject(note.text, text) and live_plan(session.client, note):
            state.write(note)
            was = note.place
            is_here = bool(was and (was.top, was.branch) == (place.top, place.branch))
            if was and is_here:
                HookState(session, note.key or key, repository, was).write(
                    attrs.evolve(note, left=True)
                )
            return state, not is_here
    return state, False


def nearest_text(client: Client, plan_id: str, text: str) -> str:
    """Give the plan's recent text that a file is most like, as the text that it was made from."""
    lines, recent = set(text.splitlines()), client.list_revisions(id=plan_id).revisions[::-1]
    texts = (
        client.read_revision(id=plan_id, revision=each.revision).revision.text
        for each in recent[:_REVISIONS_SEARCHED]
    )
    return min(texts, key=lambda each: len(lines.symmetric_difference(each.splitlines())))


def former_names(worktree: Worktree, path: Path) -> list[str]:
    """List the paths that git says a file or a folder had, and at which there is nothing now."""
    backwards = [(new, old) for old, new in worktree.renames()]
    names = _renamed(worktree.relative(path), backwards)
    return [name for name in names if not (worktree.top / name).exists()]


def moved_to(worktree: Worktree, path: Path, former: Sequence[str]) -> Path:
    """Follow a file or a folder that is gone to where git says that it went.

    Git shows two renames since the last commit as one, which starts from a `former` name.
    """
    if path.exists():
        return path
    renames = worktree.renames()[::-1]
    names = (new for old in (worktree.relative(path), *former) for new in _renamed(old, renames))
    return next((worktree.top / name for name in names if (worktree.top / name).exists()), path)


def _candidates(
    session: Session, worktree: Worktree, place: Place, notes: Sequence[Note]
) -> Iterator[Note]:
    """List the notes that may be this file's, the likeliest first."""
    alike = [
        (each.place, each)
        for each in notes
        if each.place and not each.left and (each.place.names is None) == (place.names is None)
    ]
    for path in (place.path, *former_names(worktree, worktree.top / place.path)):
        yield from (note for was, note in alike if was.path == path)
        for top in worktree.others() if place.names is None else ():
            yield from filter(None, [HookState(session, f"file {top / path}").read()])
    # Git knows nothing of a file that was never committed, or that was moved without it.
    here = (place.top, place.branch)
    gone = ((was, note) for was, note in alike if not (worktree.top / was.path).exists())
    yield from (note for was, note in gone if (was.top, was.branch) == here)


def _renamed(path: str, renames: Sequence[tuple[str, str]]) -> list[str]:
    """List the names that a file or a folder takes, through some renames of files in order."""
    names = [path]
    for old, new in renames:
        for name in [*names]:
            inside = old.removeprefix(name)
            if (old == name or old.startswith(f"{name}/")) and new.endswith(inside):
                names = [*dict.fromkeys([*names, new.removesuffix(inside)])]
    return names[1:]


def _is_same_file(place: Place, other: Place | None) -> bool:
    return other is not None and attrs.evolve(other, branch=place.branch) == place
