"""A plan with everything that belongs to it, and a set of them with their places."""

from collections.abc import Callable, Mapping

import attrs

from consensus_core.rules import limits
from consensus_core.rules.builds.rounds import BuildRound
from consensus_core.rules.ids import ITEM_ID_KINDS, NewId
from consensus_core.rules.plans.plans import Plan, RevisionText, SetFile
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.plans.tree import Item
from consensus_core.rules.text.visible import Visible

_COPY = " (copy)"


@attrs.frozen
class History:
    """A plan, its revisions in order, its threads, and how its current text reads."""

    plan: Plan
    revisions: tuple[RevisionText, ...]
    threads: tuple[Thread, ...]
    document: Visible
    # The bytes of its pictures, by digest.
    pictures: Mapping[str, bytes] = attrs.field(factory=dict, repr=False, hash=False)
    builds: tuple[BuildRound, ...] = ()

    @property
    def text(self) -> str:
        """The current markdown."""
        return self.revisions[-1].text

    def repinned(self, change: Callable[[SetFile], SetFile]) -> "History":
        """Change how each revision of a set names its files."""
        revisions = tuple(
            attrs.evolve(each, files=tuple(map(change, each.files))) if each.files else each
            for each in self.revisions
        )
        plan = attrs.evolve(self.plan, files=tuple(map(change, self.plan.files)))
        return attrs.evolve(self, plan=plan, revisions=revisions)


@attrs.frozen
class Bundle:
    """Items in reading order, and the histories of those that are not folders."""

    items: tuple[Item, ...]
    histories: tuple[History, ...]

    def renamed(self, ids: Mapping[str, str]) -> "Bundle":
        """Give some items other ids."""

        def rename(item_id: str | None) -> str | None:
            return item_id and ids.get(item_id, item_id)

        return Bundle(
            tuple(
                attrs.evolve(
                    item,
                    id=ids.get(item.id, item.id),
                    parent=rename(item.parent),
                    former_parent=rename(item.former_parent),
                )
                for item in self.items
            ),
            tuple(
                attrs.evolve(
                    h, plan=attrs.evolve(h.plan, id=ids.get(h.plan.id, h.plan.id))
                ).repinned(lambda pin: attrs.evolve(pin, id=ids.get(pin.id, pin.id)))
                for h in self.histories
            ),
        )

    def fresh_ids(self, new_id: NewId) -> dict[str, str]:
        """Make up a new id for every item."""
        return {item.id: new_id(ITEM_ID_KINDS[item.kind]) for item in self.items}

    def all_new(self, new_id: NewId) -> "Bundle":
        """Copy with every id new, down to the threads, replies and revisions."""
        copy = self.renamed(self.fresh_ids(new_id))
        return Bundle(
            copy.items, tuple(_with_new_ids(history, new_id) for history in copy.histories)
        )

    def only(self, item_ids: set[str]) -> "Bundle":
        """Keep some of the items."""
        return Bundle(
            tuple(item for item in self.items if item.id in item_ids),
            tuple(history for history in self.histories if history.plan.id in item_ids),
        )


def as_copy(history: History) -> History:
    """Title a plan as a copy. A verdict on the original says nothing of it."""
    title = history.plan.title[: limits.NAME_CHARACTERS - len(_COPY)] + _COPY
    plan = attrs.evolve(
        history.plan.with_sign_offs(),
        title=title,
        title_changes=(),
        review=None,
        went_ahead=None,
        working_copy=None,
        asked=(),
        reviewed=(),
    )
    return with_builds_copied(attrs.evolve(history, plan=plan))


def with_builds_copied(history: History) -> History:
    """Mark a plan's builds as another plan's, so that no code is traced to this one."""
    return attrs.evolve(history, builds=tuple(attrs.evolve(b, copied=True) for b in history.builds))


def _with_new_ids(history: History, new_id: NewId) -> History:
    ids = {revision.id: new_id("rev") for revision in history.revisions}
    ids |= {thread.id: new_id("thr") for thread in history.threads}

    def known(old: str) -> str:
        return ids.get(old, old)

    def maybe(old: str | None) -> str | None:
        return old and known(old)

    revisions = tuple(
        attrs.evolve(
            revision,
            id=known(revision.id),
            parent=maybe(revision.parent),
            merged=maybe(revision.merged),
            thread=maybe(revision.thread),
            causes=tuple(attrs.evolve(c, thread=known(c.thread)) for c in revision.causes),
        )
        for revision in history.revisions
    )
    threads = tuple(
        attrs.evolve(
            thread,
            id=known(thread.id),
            line_anchor=(at := thread.line_anchor) and attrs.evolve(at, log=known(at.log)),
            build=thread.build and attrs.evolve(thread.build, commit_due=False),
            mentions=(),
            replies=tuple(
                attrs.evolve(
                    r,
                    id=new_id("rep"),
                    change=r.change
                    and attrs.evolve(r.change, revision_id=known(r.change.revision_id)),
                )
                for r in thread.replies
            ),
            links=tuple(attrs.evolve(k, revision_id=known(k.revision_id)) for k in thread.links),
            applies=tuple(
                attrs.evolve(a, revision_id=maybe(a.revision_id)) for a in thread.applies
            ),
        )
        for thread in history.threads
    )
    verdicts = (attrs.evolve(v, anyway=tuple(map(known, v.anyway))) for v in history.plan.sign_offs)
    plan = attrs.evolve(history.plan.with_sign_offs(*verdicts), head=known(history.plan.head))
    builds = tuple(
        attrs.evolve(
            each,
            log=known(each.log),
            footprints=(),
            check=attrs.evolve(
                each.check,
                unseen=tuple(attrs.evolve(f, thread=maybe(f.thread)) for f in each.check.unseen),
            ),
        )
        for each in history.builds
    )
    return attrs.evolve(history, plan=plan, revisions=revisions, threads=threads, builds=builds)
