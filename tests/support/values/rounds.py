"""A plan's revisions and threads, driven by the rules alone."""

import attrs

from consensus_core.rules.plans import changes, plans, responses, revising, threads
from consensus_core.rules.plans.anchors import place
from consensus_core.rules.text.visible import visible
from support.values.plans import plan, post, stamp

AGENT = "Claude by root"


class History:
    def __init__(self, text):
        self.plan, self.threads = plan(), {}
        self.revisions = [plans.first_revision("rev", text, stamp())]

    @property
    def text(self):
        return self.revisions[-1].text

    def stamp(self, speaker="owner"):
        return stamp(speaker, 100 * len(self.revisions) + 50)

    def comment(self, name, on=None, *, by="owner", edits=(), **fields):
        first = post(by, at=100 * len(self.revisions), edits=tuple(edits))
        made, document = attrs.evolve(threads.start(name, first), **fields), visible(self.text)
        self.threads[name] = (
            threads.start_on(made, document, place(document, on), 1) if on else made
        )
        return self.threads[name]

    def draft(self, *replacements):
        text = self.text
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new)
        return revising.draft(self.text, visible(self.text), text)

    def write(self, *replacements, by=AGENT, **fields):
        """Make a revision. An agent's answers every thread."""
        new, owed = self.draft(*replacements), [*self.threads.values()] if by == AGENT else []
        found = responses.to_threads(new, owed, by)
        name = f"rev{len(self.revisions) + 1}"
        self.plan, revision = revising.revise(self.plan, new, name, self.stamp(by))
        causes = tuple(each.cause for each in found if each.matters)
        self.revisions.append(revision := attrs.evolve(revision, **{"causes": causes} | fields))
        answered = [responses.reported(each, new, revision, name) for each in found if each.words]
        carried = revising.carried([*self.threads.values()], new.alignment)
        self.threads = {each.id: each for each in (*carried, *answered)}

    def changes(self, viewer=None):
        return changes.for_review(self.revisions, [*self.threads.values()], viewer)

    def standings(self, viewer=None):
        return [(each.standing, each.new or each.old) for each in self.changes(viewer)]
