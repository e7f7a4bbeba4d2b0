"""A seeded state machine drives threads and the tree, against a model of the rules."""

from dataclasses import dataclass, field

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, initialize, invariant, multiple, rule

import consensus_core
from consensus_core import Conflict, Invalid, NotFound
from consensus_core.rules.text.visible import visible

WORDS = ["amber", "birch", "cedar", "delta"]
words = st.sampled_from(WORDS)
services = st.sampled_from([None, "Claude", "Codex"])


def paragraph(word):
    return f"{word}y **{word}** {word}s, {word}ish.\n\n"


@dataclass
class Talk:
    plan: str
    word: str | None
    last: str | None
    state: str = "contested"
    applies: int = 0


@dataclass
class Place:
    kind: str
    parent: str | None
    shelf: str = "tree"
    state: str = "Draft"
    texts: list = field(default_factory=lambda: ["".join(map(paragraph, WORDS))])


class Review(RuleBasedStateMachine):
    plans, folders, threads = Bundle("plans"), Bundle("folders"), Bundle("threads")

    def __init__(self):
        super().__init__()
        self.me = consensus_core.open()
        self.places, self.talks = {}, {}

    def teardown(self):
        self.me.close()

    def client(self, service):
        return self.me.as_service(service) if service else self.me

    def under(self, item):
        return [
            item,
            *(i for c, p in self.places.items() if p.parent == item for i in self.under(c)),
        ]

    def allowed(self, item, attempt, refusal=None):
        """Try a write on an item, which its shelf or `refusal` may bar. Tell whether it went in."""
        refusal = {"archive": Conflict, "trash": NotFound}.get(self.places[item].shelf, refusal)
        if refusal is None:
            attempt()
            return True
        cursor = self.me.waiting().cursor
        with pytest.raises(refusal):
            attempt()
        assert self.me.waiting().cursor == cursor
        return False

    def shelve(self, item, shelf):
        self.places[item].parent = None
        for each in self.under(item):
            self.places[each].shelf = shelf

    @initialize(target=plans)
    def first_plan(self):
        return self.create_plan()

    @rule(target=plans)
    def create_plan(self):
        place = Place("plan", None)
        plan = self.me.create_plan(title="Plan", text=place.texts[0]).id
        self.places[plan] = place
        return plan

    @rule(target=folders)
    def create_folder(self):
        folder = self.me.create_folder(project="Default", name="Folder").id
        self.places[folder] = Place("folder", None)
        return folder

    @rule(item=plans | folders, parent=st.none() | plans | folders)
    def move(self, item, parent):
        holder = self.places.get(parent)
        barred = holder and (
            parent in self.under(item)
            or holder.shelf != "tree"
            or (holder.kind, self.places[item].kind) == ("plan", "folder")
        )
        if self.allowed(
            item,
            lambda: self.me.move_item(id=item, project="Default", parent=parent),
            Invalid if barred else None,
        ):
            self.places[item].parent = parent

    @rule(plan=plans, shelf=st.sampled_from(["archive", "trash"]))
    def put_away_or_bring_back(self, plan, shelf):
        place = self.places[plan]
        if place.shelf == "tree":
            (self.me.archive_item if shelf == "archive" else self.me.delete_plan)(id=plan)
            self.shelve(plan, shelf)
        elif place.shelf == "trash":
            self.me.restore_trashed(id=plan)
            self.me.move_item(id=plan, project="Default")
            self.shelve(plan, "tree")
        elif place.parent is None:
            self.me.restore_item(id=plan)
            self.shelve(plan, "tree")

    @rule(plan=plans, state=st.sampled_from(["Draft", "Finished"]))
    def set_state(self, plan, state):
        if self.allowed(plan, lambda: self.me.set_state(id=plan, state=state)):
            self.places[plan].state = state

    @rule(plan=plans, kept=st.lists(words, unique=True), stale=st.booleans())
    def edit(self, plan, kept, stale):
        texts, text = self.places[plan].texts, "".join(map(paragraph, kept))
        revision = len(texts) - stale
        if self.allowed(
            plan,
            lambda: self.me.write_text(id=plan, text=text, revision=revision),
            Conflict if stale else None,
        ):
            texts.append(text)

    @initialize(target=threads, word=words)
    def first_thread(self, word):
        return self.comment(self.create_plan(), word, None)

    @rule(target=threads, plan=plans, word=st.none() | words, service=services)
    def comment(self, plan, word, service):
        made = []
        absent = word and word not in self.places[plan].texts[-1]
        anchor = word and f"{word}y {word} {word}s, {word}ish."

        def attempt():
            made.append(self.client(service).thread(id=plan, text="Hm.", anchor=anchor).id)

        if not self.allowed(plan, attempt, Invalid if absent else None):
            return multiple()
        self.talks[made[0]] = Talk(plan, word, service)
        return made[0]

    @rule(thread=threads, service=services)
    def reply(self, thread, service):
        talk = self.talks[thread]
        if self.allowed(
            talk.plan, lambda: self.client(service).reply(id=talk.plan, thread=thread, text="So.")
        ):
            talk.last, talk.state = (
                service,
                "contested" if talk.state == "contested" else "reopened",
            )

    @rule(thread=threads)
    def resolve(self, thread):
        talk = self.talks[thread]
        settled = talk.state in ("resolved", "applied")
        if self.allowed(
            talk.plan,
            lambda: self.me.resolve(id=talk.plan, thread=thread),
            Conflict if settled else None,
        ):
            talk.state = "resolved"

    @rule(thread=threads, service=services, changes=st.booleans())
    def apply(self, thread, service, changes):
        talk = self.talks[thread]
        texts = self.places[talk.plan].texts
        text = f"{texts[-1]}\n" if changes else texts[-1]
        given = {
            "id": talk.plan,
            "thread": thread,
            "outcome": "Done.",
            "text": text,
            "revision": len(texts),
        }
        if self.allowed(
            talk.plan,
            lambda: self.client(service).apply(**given),
            None if talk.state == "resolved" else Conflict,
        ):
            talk.state, talk.applies = "applied", talk.applies + 1
            texts += [text] * changes

    @invariant()
    def the_tree_is_as_arranged(self):
        def walk(nodes, parent, shelf):
            for node in nodes:
                yield node.id, (parent, shelf)
                yield from walk(node.items or (), node.id, shelf)

        project = self.me.list_projects().projects[0]
        assert project.items[0].id == project.context_folder
        listed = [*walk(project.items[1:], None, "tree"), *walk(project.archive, None, "archive")]
        kept = [
            (item, (p.parent, p.shelf)) for item, p in self.places.items() if p.shelf != "trash"
        ]
        assert sorted(listed) == sorted(kept)
        assert {each.id for each in self.me.list_trash().plans} == self.places.keys() - dict(
            kept
        ).keys()

    @invariant()
    def texts_states_and_anchors_are_as_left(self):
        for plan, place in self.places.items():
            if place.kind == "plan" and place.shelf != "trash":
                read = self.me.read_plan(id=plan)
                assert (read.text, read.revision, read.plan.state) == (
                    place.texts[-1],
                    len(place.texts),
                    place.state,
                )
                for thread in read.threads:
                    talk = self.talks[thread.id]
                    assert (thread.state, len(thread.applies)) == (talk.state, talk.applies)
                    assert thread.detached == bool(talk.word and talk.word not in read.text)
                    if thread.found:
                        assert (
                            visible(read.text).text[slice(*thread.span)]
                            == visible(paragraph(talk.word)).text
                        )

    @invariant()
    def each_thread_waits_on_the_right_speakers(self):
        for service in (None, "Claude", "Codex"):
            expected = {
                thread
                for thread, talk in self.talks.items()
                if self.places[talk.plan].shelf == "tree"
                and {"applied": False, "resolved": service}.get(talk.state, talk.last != service)
            }
            assert {w.thread.id for w in self.client(service).waiting().waiting} == expected


TestReview = Review.TestCase
TestReview.settings = settings(max_examples=30, stateful_step_count=50)
