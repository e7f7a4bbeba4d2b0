"""The set that the open plan is, or is a file of, and what is said of it above the text."""

from collections.abc import Iterator
from typing import Self

import attrs

from consensus_core import Client, ThreadView, answers
from consensus_core.rules import wording
from consensus_core.rules.plans import rounds
from consensus_tui.render.phrases import counted, in_full, progress
from consensus_tui.render.styled_text import Line, StyledText, clip, joined, label, wrap
from consensus_tui.shared.changes import tally
from consensus_tui.shared.output import brief
from consensus_tui.shared.sets import with_threads


@attrs.frozen
class OpenSet:
    """A set's lead, its list of files, and each of those files by id."""

    lead: answers.WholePlan
    listing: answers.WholeSet
    files: dict[str, answers.WholePlan]

    @classmethod
    def of(cls, whole: answers.WholePlan, client: Client) -> Self | None:
        """Read the set of a plan, if it has one."""
        if not (whole.set or whole.plan.files):
            return None
        lead, listing = whole, client.read_set(id=whole.id)
        if whole.set:
            # A verdict must name the revision that pinned the file on the screen, and no later one.
            lead = client.read_plan(id=whole.set.id)
            lead = attrs.evolve(lead, plan=attrs.evolve(lead.plan, revision=whole.set.revision))
        ids = (each.plan.id for each in listing.files)
        return cls(lead, listing, {id: client.read_plan(id=id) for id in ids})

    @property
    def whole(self) -> answers.WholePlan:
        """The lead, with the threads of every file."""
        return with_threads(self.lead, (t for file in self.files.values() for t in file.threads))

    @property
    def shown(self) -> list[answers.ListedFile]:
        """The files. One that was removed is listed only while it has open threads."""
        return [each for each in self.listing.files if not each.removed or self.open_threads(each)]

    def holds(self, plan_id: str | None) -> bool:
        """Tell whether a plan is the lead or one of the files."""
        return plan_id == self.lead.id or plan_id in self.files

    def is_new(self, plan_id: str) -> bool:
        """Tell whether the reader has reviewed none of a file."""
        files = self.listing.files
        return any(f.plan.id == plan_id and f.from_ is None and not f.removed for f in files)

    def open_threads(self, file: answers.ListedFile) -> list[ThreadView]:
        """List a file's threads that stand in the way of an approval."""
        threads = self.files[file.plan.id].threads
        return [thread for thread in threads if rounds.unapplied([thread])]

    def facts(self, file: answers.ListedFile) -> Line:
        """Say where a file stands."""
        count = len(self.open_threads(file))
        flagged = "new file" if self.is_new(file.plan.id) else tally(file.changes)
        return joined(
            [
                StyledText("removed" * file.removed, "warning"),
                StyledText(flagged, "warning"),
                StyledText(counted(count, "open thread") * bool(count), "accent"),
                progress(file.plan),
            ]
        )

    def overview(self, width: int) -> Iterator[Line]:
        """List each file with its open threads and its flagged changes."""
        for file in self.shown:
            yield from wrap([label(f"{file.path}  ", "strong"), *self.facts(file)], width)
            for thread in self.open_threads(file):
                comment = label(f"“{brief(thread.replies[0].text) or 'Suggested wording'}”")
                turn = StyledText("your turn" * thread.waiting_on_me, "accent")
                said = joined(
                    [StyledText(wording.state_label(thread.state), "muted"), turn, comment]
                )
                yield clip([StyledText("  "), *said], width)
            for change in file.changes:
                if change.unasked and not change.is_whole_file:
                    lines = in_full(change, self.files[file.plan.id], width - 2)
                    yield from ([StyledText("  "), *line] for line in lines)
        yield []
        yield from wrap([StyledText("Press g to open a file, or pick one below.", "muted")], width)
        yield []

    def place(self, file: answers.SetRef, plan_id: str, width: int) -> Iterator[Line]:
        """Say which set a file belongs to."""
        verb = "was removed from" if file.removed else "is a file of"
        said = [label(file.path, "strong"), StyledText(f" {verb} "), label(file.title, "strong")]
        yield from wrap([*said, StyledText(" · g goes to another file", "muted")], width)
        if self.is_new(plan_id):
            new = "All of this file is new since you last reviewed the set."
            yield from wrap([StyledText(new, "warning")], width)

    def described(self, most: int) -> str:
        """Say what a verdict covers, and name the first few open threads."""
        present = sum(not each.removed for each in self.listing.files)
        threads = [("The set", each) for each in rounds.unapplied(self.lead.threads)]
        threads += [(file.path, each) for file in self.shown for each in self.open_threads(file)]
        lines = [f"The verdict is on all of “{self.lead.title}”: {counted(present, 'file')}."]
        lines += [f"Open in {path}: “{brief(t.replies[0].text)}”" for path, t in threads[:most]]
        if rest := threads[most:]:
            lines.append(f"And {counted(len(rest), 'more open thread')}.")
        return "\n".join(lines)
