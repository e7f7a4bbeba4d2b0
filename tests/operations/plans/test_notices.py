import pytest

from consensus_core.rules.plans.mentioning import names_in
from support import PLAN
from support.governance import hold


def watcher(client):
    """Give a function that lists what is new since it was last called."""
    last = [client.notices()]

    def new():
        last[0] = client.notices(after=last[0].cursor, known=last[0].known)
        return [(each.kind, each.why) for each in last[0].new]

    return new


def mentions(client):
    return [each.why for each in client.waiting().waiting if each.mentioned]


def test_a_review_is_told_once_in_each_round(me, agent):
    agent.submit(project="Default", key="old", text="# Already there")
    new = watcher(me)
    sent = agent.submit(project="Default", key="k", text=PLAN)
    assert new() == [("review", "Claude (for User) submitted revision 1 for review")]
    agent.submit(project="Default", key="k", text=PLAN + "\nMore.\n")
    assert new() == []
    me.sign_off(id=sent.id, verdict="revise", revision=2)
    agent.submit(project="Default", key="k", text=PLAN + "\nMore still.\n")
    assert new() == [("review", "Claude (for User) submitted revision 3 for review")]


def test_a_thread_is_told_once_in_each_turn(me, agent, plan, thread):
    new = watcher(me)
    agent.reply(id=plan, thread=thread, text="One.")
    assert new() == [("thread", "Claude (for User) replied last")]
    agent.reply(id=plan, thread=thread, text="Two.")
    assert new() == []
    me.reply(id=plan, thread=thread, text="No.")
    agent.reply(id=plan, thread=thread, text="Three.")
    assert len(new()) == 1


def test_ones_own_doing_and_old_things_that_come_back_are_not_told(me, agent, plan):
    asked = agent.submit(project="Default", key="k", text=PLAN).id
    agent.thread(id=asked, text="Why?")
    me.delete_plan(id=asked)
    new = watcher(me)
    me.request_review(id=plan)
    me.restore_trashed(id=asked)
    assert (new(), me.waiting().count) == ([], 3)


def test_a_held_action_and_a_plan_sent_back_are_told(me, team):
    plan = team.member.submit(project="Default", key="k", text=PLAN).id
    new = watcher(team.member)
    team.lead.sign_off(id=plan, verdict="revise", revision=1)
    assert [kind for kind, _ in new()] == ["sent_back"]
    hold(me.as_service("Claude"))
    assert [kind for kind, _ in new()] == ["approval"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("@ada and (@Bo), **@cy**", {"ada", "bo", "cy"}),
        ("请@ada看\r\n- @bo/@cy", {"ada", "bo"}),
        ("`@ada`\n\n```\n@bo\n```\n\n    @cy", set()),
        ("ada@bo.com <ada@bo.com> @ada@example.social", set()),
        ("https://example.com/@ada and @types/node <!-- @bo -->", set()),
    ],
)
def test_code_addresses_and_packages_mention_nobody(text, names):
    assert names_in(text) == names


def test_a_mention_waits_until_its_person_replies_and_changes_no_turn(me, team, plan):
    new = watcher(team.member)
    posted = me.thread(id=plan, text="Ask @Member. Not @outsider, @bot or @user.")
    assert new() == [("mention", "User mentioned you")]
    assert "member" not in posted.thread.turn
    me.set_role(project="Default", id="outsider", role="Members")
    assert mentions(team.outsider) == mentions(team.bot) == mentions(me) == []
    team.member.as_service("Claude").reply(id=plan, thread=posted.id, text="I am only an agent.")
    assert (mentions(team.member), new()) == (["User mentioned you"], [])
    team.member.reply(id=plan, thread=posted.id, text="Here.")
    assert team.member.waiting().count == 0


def test_a_mention_ends_for_good_when_the_thread_is_settled(me, team, plan, thread):
    me.reply(id=plan, thread=thread, text="@member")
    assert mentions(team.member)
    me.resolve(id=plan, thread=thread)
    me.reply(id=plan, thread=thread, text="Open again.")
    assert mentions(team.member) == []


def test_a_watcher_clears_only_their_own_mention(me, team, plan, thread):
    me.reply(id=plan, thread=thread, text="@watcher @member")
    assert mentions(team.watcher)
    for _ in range(2):
        team.watcher.clear_mention(id=plan, thread=thread)
    assert (mentions(team.watcher), len(mentions(team.member))) == ([], 1)
    me.set_role(project="Default", id="member", role=None)
    assert mentions(team.member) == []
