"""Two reviewers and an agent play rounds in any order, against a model that knows who wrote what.

Each sentence is `Topic uses vN.`, where every N is written once, so a value names its writer.
"""

import re
from contextlib import suppress
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import consensus_core
from consensus_core import Conflict, Credentials, Edit
from consensus_core.rules.plans.rounds import verdict_on
from support.teams import token_for

TOPICS = ["Billing", "Search", "Export", "Import", "Login", "Audit"]
TEXT = (
    "# Plan\n\n"
    + "\n\n".join(f"{TOPICS[n]} uses v{n}. {TOPICS[n + 1]} uses v{n + 1}." for n in (0, 2, 4))
    + "\n"
)
topics, people = st.sampled_from(TOPICS), st.sampled_from(["user", "ada"])


def sentences(text):
    return {topic: re.search(rf"{topic} uses [^.]*\.", text)[0] for topic in TOPICS}


class Rounds(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        me = consensus_core.open()
        me.create_user(type="user", login="ada", email="ada@example.com")
        me.set_role(project="Default", id="ada", role="Members")
        self.me, self.agent = me, me.as_service("Claude")
        self.people = {"user": me, "ada": me.acting_as(Credentials(token=token_for(me, "ada")))}
        self.id = self.agent.submit(project="Default", key="k", text=TEXT, reviewers=["ada"]).id
        self.values, self.suggested = count(10), []
        self.baselines = dict.fromkeys(self.people, 1)
        # For each revision: its text, its writer, and the topics on which it may count as asked for.
        self.revisions = {1: (TEXT, "Claude", set())}
        self.linked, self.topic_of = set(), {}

    def teardown(self):
        self.me.close()

    @property
    def plan(self):
        return self.me.read_plan(id=self.id)

    def record(self, writer, asked=()):
        plan = self.plan
        self.revisions.setdefault(plan.revision, (plan.text, writer, {*asked}))

    def requests(self):
        """The topics that have a thread which is still open, and is no question."""
        plan = self.plan
        live = [t for t in plan.threads if t.span and t.state != "applied" and not t.question]
        return {self.topic_of[thread.id] for thread in live}

    def rewritten(self, changed):
        text = self.plan.text
        for topic in changed:
            text = re.sub(rf"(?<={topic} uses )v\d+", f"v{next(self.values)}", text)
        return text

    @rule(who=people, topic=topics, kind=st.sampled_from(["comment", "question", "suggestion"]))
    def comment(self, who, topic, kind):
        words = sentences(self.plan.text)[topic][:-1]
        given = {"anchor": words, "question": kind == "question"}
        if kind == "suggestion":
            self.suggested.append(extra := f"plus s{next(self.values)}")
            given = {"edits": [Edit(words, f"{words} {extra}")]}
        self.topic_of[self.people[who].thread(id=self.id, text="Hm.", **given).id] = topic

    @rule(changed=st.sets(topics, max_size=3), obeys=st.booleans(), plainly=st.booleans())
    def agent_writes(self, changed, obeys, plainly):
        plan, asked, text = self.plan, self.requests(), self.rewritten(changed)
        for edit in (e for t in plan.threads if obeys for e in t.replies[0].edits):
            if edit.new.split()[-1] not in text:
                text = text.replace(edit.old, edit.new)
        if plainly:
            self.agent.write_text(id=self.id, text=text, revision=plan.revision)
        else:
            self.agent.submit(project="Default", key="k", text=text, revision=plan.revision)
        self.record("Claude", asked)

    @rule(who=people, topic=topics)
    def edit(self, who, topic):
        asked = self.requests()
        self.people[who].write_text(
            id=self.id, text=self.rewritten([topic]), revision=self.plan.revision
        )
        self.record(who, asked)

    @rule(data=st.data(), what=st.sampled_from(["accept", "accept", "reply", "claim", "link"]))
    def act_on_a_thread(self, data, what):
        thread = data.draw(st.sampled_from(self.plan.threads)).id
        if what == "reply":
            self.agent.reply(id=self.id, thread=thread, text="fine")
        elif what == "claim":
            self.linked.add(topic := data.draw(topics))
            self.agent.claim_change(id=self.id, thread=thread, quote=topic)
        elif what == "link" and (changes := self.me.unreviewed(id=self.id).changes):
            self.me.link_change(id=self.id, thread=thread, change=changes[0].id)
            self.linked |= {topic for topic in TOPICS if topic in changes[0].new}
        elif what == "accept":
            self.accept(thread)

    @rule(who=people, verdict=st.sampled_from(["approve", "revise", None]))
    def review(self, who, verdict):
        client, revision = self.people[who], self.plan.revision
        flagged = tuple(each for each in client.unreviewed(id=self.id).changes if each.unasked)
        if verdict:
            given = client.sign_off(id=self.id, verdict=verdict, revision=revision, anyway=True)
            assert given.unasked == flagged
        else:
            client.mark_reviewed(id=self.id, revision=revision)
        self.baselines[who] = revision

    @initialize(topic=topics)
    def suggest_first(self, topic):
        self.comment("ada", topic, "suggestion")

    @rule(made=st.sampled_from(["by a write", "by a submission", None]))
    def accept_every_suggestion(self, made):
        if made:
            self.agent_writes((), obeys=True, plainly=made == "by a write")
        for thread in (each for each in self.plan.threads if each.replies[0].edits):
            self.accept(thread.id)

    @rule()
    def both_approve(self):
        for who in self.people:
            self.review(who, "approve")

    def accept(self, thread):
        with suppress(Conflict):
            self.me.accept(id=self.id, thread=thread)
            self.record("user", [self.topic_of[thread]])

    @invariant()
    def every_change_since_a_baseline_is_shown_for_what_it_is(self):
        for who, client in self.people.items():
            shown, start = client.unreviewed(id=self.id), self.baselines[who]
            assert shown.from_ == start
            for topic in TOPICS:
                steps = [
                    (writer, topic in asked)
                    for number, (text, writer, asked) in self.revisions.items()
                    if number > start
                    and sentences(text)[topic] != sentences(self.revisions[number - 1][0])[topic]
                ]
                if not steps:
                    continue
                now = sentences(self.revisions[shown.to][0])[topic]
                (change,) = [each for each in shown.changes if now in each.new]
                if all(writer == who for writer, _ in steps):
                    assert not change.unasked
                elif any(writer != who and not asked for writer, asked in steps):
                    assert change.unasked or (change.linked and topic in self.linked)

    @invariant()
    def a_plan_with_no_final_verdict_is_in_an_inbox(self):
        verdict = verdict_on(self.plan.plan)
        inboxes = [each.waiting() for each in (*self.people.values(), self.agent)]
        waits = any(inbox.reviews or inbox.sent_back for inbox in inboxes)
        assert waits == (verdict is None or verdict.verdict == "revise")

    @invariant()
    def no_suggestion_is_applied_twice(self):
        text = self.plan.text
        assert [each for each in self.suggested if len(re.findall(rf"{each}\b", text)) > 1] == []


TestRounds = Rounds.TestCase
TestRounds.settings = settings(max_examples=30, stateful_step_count=25)
