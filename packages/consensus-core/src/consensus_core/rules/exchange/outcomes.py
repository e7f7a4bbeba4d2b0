"""What a merge does to each plan and folder, for its preview and for its report."""

from collections.abc import Iterator

import attrs

from consensus_core.rules.exchange.fields import Clash, Field
from consensus_core.rules.exchange.history import History
from consensus_core.rules.exchange.merging import Union
from consensus_core.rules.plans.tree import Item, ItemKind, Shelf
from consensus_core.rules.text.merge import MergeConflict
from consensus_core.rules.values import derived

_SHELVES = {"tree": (), "archive": ("It is in the archive.",), "trash": ("It is in the trash.",)}
_CLASHES = {
    "picture": "Both sides changed the picture {kept}. The later one stays.",
    "file": "Both sides added {kept}. The later one stays in the set, and the other is beside it.",
}
_CLASH = "The two sides differ on its {field}: “{kept}” stays, and “{dropped}” does not."


@attrs.frozen(kw_only=True)
class FieldUpdate:
    """A title, a state or a folder's name that takes the file's value."""

    field: Field
    old: str
    new: str


@attrs.frozen(kw_only=True)
class MergeOutcome:
    """What a merge does to a plan, a document or a folder. `summary` says it all in sentences.

    At each of the `conflicts` the text has the `current` words, which are the later side's.
    """

    id: str
    kind: ItemKind
    title: str
    # Where it is afterwards.
    shelf: Shelf
    added: bool = False
    restored: bool = False
    updates: tuple[FieldUpdate, ...] = ()
    text_changed: bool = False
    approval_lost: bool = False
    review_asked: bool = False
    revisions: int = 0
    threads: int = 0
    replies: int = 0
    # The threads here whose state changes.
    threads_moved: int = 0
    verdicts: int = 0
    build_rounds: int = 0
    conflicts: tuple[MergeConflict, ...] = ()
    clashes: tuple[Clash, ...] = ()
    summary: tuple[str, ...] = derived(lambda self: (*_changes(self), *_warnings(self)))

    @property
    def changes(self) -> bool:
        """Whether anything that a person would notice is different afterwards."""
        return any(_changes(self))

    @property
    def is_notable(self) -> bool:
        """Whether it changes or clashes."""
        return bool(self.changes or self.conflicts or self.clashes)


def of_new(item: Item, history: History | None) -> MergeOutcome:
    """Describe an item that is not here yet."""
    return MergeOutcome(
        id=item.id,
        kind=item.kind,
        title=history.plan.title if history else item.name or "",
        shelf=item.shelf,
        added=True,
        threads=len(history.threads) if history else 0,
    )


def of_folder(before: Item, after: Item, clashes: tuple[Clash, ...]) -> MergeOutcome:
    """Describe a folder that both sides have."""
    return MergeOutcome(
        id=before.id,
        kind="folder",
        title=before.name or "",
        shelf=after.shelf,
        updates=_update("name", before.name, after.name),
        clashes=clashes,
    )


def of_union(union: Union, shelf: Shelf) -> MergeOutcome:
    """Describe a plan or document that both sides have, under the title that it has had here."""
    before, after = union.before, union.after
    old, new = before.plan, after.plan
    known = {thread.id: thread for thread in before.threads}
    pairs = [(known[thread.id], thread) for thread in after.threads if thread.id in known]
    approved = [bool(p.was_approved and p.sign_off and p.sign_off.current) for p in (old, new)]
    return MergeOutcome(
        id=old.id,
        kind=old.kind,
        title=old.title,
        shelf=shelf,
        updates=_update("title", old.title, new.title) + _update("state", old.state, new.state),
        text_changed=before.text != after.text,
        approval_lost=approved == [True, False],
        review_asked=new.review not in (None, old.review),
        revisions=len(after.revisions) - len(before.revisions) - bool(union.diverged),
        threads=len(after.threads) - len(before.threads),
        replies=sum(len(now.replies) - len(was.replies) for was, now in pairs),
        threads_moved=sum(was.state != now.state for was, now in pairs),
        verdicts=len(new.sign_offs) - len(old.sign_offs),
        build_rounds=len(after.builds) - len(before.builds),
        conflicts=union.diverged.conflicts if union.diverged else (),
        clashes=union.clashes,
    )


def _update(field: Field, old: str | None, new: str | None) -> tuple[FieldUpdate, ...]:
    return (FieldUpdate(field=field, old=old or "", new=new or ""),) if old != new else ()


def _changes(outcome: MergeOutcome) -> Iterator[str]:
    if outcome.added:
        yield f"A new {outcome.kind}."
    for update in outcome.updates:
        yield f"Its {update.field} changes from “{update.old}” to “{update.new}”."
    if outcome.text_changed:
        yield "Its text changes."
    gains = (
        (outcome.revisions, "revision", "revisions"),
        (outcome.threads, "thread", "threads"),
        (outcome.replies, "reply", "replies"),
        (outcome.verdicts, "verdict", "verdicts"),
        (outcome.build_rounds, "round of a build", "rounds of builds"),
    )
    if counted := [_counted(*each) for each in gains if each[0]]:
        yield f"It {'has' if outcome.added else 'gains'} {', '.join(counted)}."
    if outcome.threads_moved:
        yield f"{_counted(outcome.threads_moved, 'thread changes', 'threads change')} state."
    if outcome.review_asked:
        yield "A review is asked for."
    if outcome.approval_lost:
        yield "Its approval no longer holds."


def _warnings(outcome: MergeOutcome) -> Iterator[str]:
    if outcome.conflicts:
        places = _counted(len(outcome.conflicts), "place", "places")
        yield (
            f"Both sides changed the same words in {places}. "
            "The later words stay, and its history keeps the others."
        )
    for clash in outcome.clashes:
        yield _CLASHES.get(clash.field, _CLASH).format_map(attrs.asdict(clash))
    yield from ("It comes back from the trash.",) if outcome.restored else _SHELVES[outcome.shelf]


def _counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"
