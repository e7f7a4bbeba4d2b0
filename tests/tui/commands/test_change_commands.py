"""Reading, linking and approving changes through the real commands."""

import json
import os
import pty
from contextlib import contextmanager

import pytest

from consensus_core import Edit
from support import PLAN, teams
from support.commands import run

COSTS = "\n## Costs\n\nAbout 1,800 a month.\n"


def said(*arguments, **options):
    return run(*arguments, **options).stdout


@pytest.fixture
def plan(agent):
    return agent.submit(project="Default", key="k", text=PLAN).id


def resubmit(agent, text):
    agent.submit(project="Default", key="k", text=text)


@contextmanager
def keyboard(typed):
    """A terminal for stdin, at which something has been typed."""
    ours, theirs = pty.openpty()
    try:
        os.write(ours, typed.encode())
        yield {"stdin": theirs, "input": None}
    finally:
        os.close(ours)
        os.close(theirs)


def test_a_script_is_shown_the_flagged_changes_and_approves(me, agent, plan):
    resubmit(agent, PLAN.replace("Friday", "Sunday"))
    me.write_text(id=plan, edits=[Edit("oldest", "largest")], revision=2)
    assert said("sign-off", plan, "approve") == (
        "Changes since revision 1: 1 unasked\n\nLine 11, changed, not asked for\n"
        "Ship on [-Friday-]{+Sunday+}.\n\nApproved revision 3 of Cache.\n"
    )
    resubmit(agent, PLAN.replace("Friday", "Monday"))
    ended = run("sign-off", plan, "approve", "--json")
    assert len(json.loads(ended.stdout)["Unasked"]) == 1
    assert "[-Sunday-]{+Monday+}" in ended.stderr


@pytest.mark.parametrize(
    ("typed", "options", "approves"),
    [("y\n", [], True), ("\n", [], False), ("\x04", [], False), ("n\n", ["--yes"], True)],
)
def test_a_person_is_asked_before_approving_flagged_changes(
    me, agent, plan, typed, options, approves
):
    resubmit(agent, PLAN.replace("Friday", "Sunday"))
    with keyboard(typed) as stdin:
        ended = run("sign-off", plan, "approve", *options, status=0 if approves else 2, **stdin)
    assert "{+Sunday+}" in ended.stdout + ended.stderr
    assert bool(me.read_plan(id=plan).plan.sign_off) == approves


def test_nobody_is_asked_when_nothing_is_flagged(me, plan):
    with keyboard("n\n") as stdin:
        assert said("sign-off", plan, "approve", **stdin) == "Approved revision 1 of Cache.\n"


def test_a_link_takes_the_number_that_was_printed(me, agent, plan):
    run("comment", plan, "Add costs.")
    resubmit(agent, PLAN + COSTS)
    assert "numbers them" in run("link", plan, 1, 1, status=2).stderr
    assert "Is one of these for this thread?" in said("show", plan)
    assert "1. Line 13, added, not asked for\n{+Costs" in said("diff", plan, "--unreviewed")
    resubmit(agent, PLAN.replace("five", "ten") + COSTS)
    run("link", plan, 1, 1)
    listed = said("diff", plan, "--unreviewed")
    assert "1. Line 3, changed, not asked for" in listed
    assert "2. Line 13, added, for “Add costs.”, as a reviewer linked it" in listed
    run("link", plan, 1, 2, "--remove")
    assert [each.unasked for each in me.unreviewed(id=plan).changes] == [True, True]


def test_reviewed_marks_the_revision_that_was_shown(me, agent, plan):
    resubmit(agent, PLAN.replace("Friday", "Sunday"))
    run("diff", plan, "--unreviewed")
    resubmit(agent, PLAN.replace("Friday", "[Sunday](https://cal.test)"))
    assert said("reviewed", plan) == (
        "Marked revision 2 of Cache as reviewed. The text is now at revision 3.\n"
    )
    rendered, markdown = said("diff", plan, "--unreviewed").split("In the markdown:")
    assert ("cal.test" in rendered, "cal.test" in markdown) == (False, True)


def test_claims_undone_changes_and_sent_back_plans_are_told(me, agent, plan):
    run("comment", plan, "Add costs.")
    run("sign-off", plan, "revise", "--note", "Not yet.")
    assert "sent back revision 1" in said("waiting", "--service", "Claude")
    assert "sent back revision 1: Not yet." in said("show", plan)
    resubmit(agent, PLAN + COSTS)
    assert "{+About 1,800 a month.+}" in said("claim", plan, 1, "Costs", "--service", "Claude")
    assert "claims a change" in said("waiting")
    assert "Claude says this is for “Add costs.”" in said("diff", plan, "--unreviewed")
    assert all(each in said("show", plan) for each in ("1 claimed", "claims a change"))
    me.write_text(id=plan, text=PLAN, revision=2)
    assert all("no longer in the text" in each for each in (said("show", plan), said("waiting")))


def test_a_suggestion_with_no_passage_is_anchored_and_made_once(me, agent, plan):
    run("comment", plan, "--suggest", "on Friday", "on Friday at **noon**")
    assert "1. “on Friday”" in said("show", plan)
    resubmit(agent, PLAN.replace("on Friday", "on Friday at **noon**"))
    run("show", plan)
    run("resolve", plan, 1, "--accept")
    assert me.read_plan(id=plan).text.count("noon") == 1
    assert "Agreed wording: Ship on Friday at noon.\n" in said("decisions")
    (decision,) = json.loads(said("decisions", "--json"))["Decisions"]
    assert decision["Wording"] == "Ship on Friday at noon."


@pytest.mark.parametrize(("options", "word"), [([], "ten"), (["--unchanged"], "five")])
def test_accepting_takes_a_suggestion_unless_told_not_to(me, plan, options, word):
    run("comment", plan, "--suggest", "five", "ten")
    run("reply", plan, 1, "fine", "--service", "Claude")
    assert ("no change" in said("resolve", plan, 1, "--accept", *options)) == bool(options)
    assert f"{word} minutes" in me.read_plan(id=plan).text


def test_an_approval_over_anothers_send_back_says_that_it_stands(me, plan):
    team = teams.gather(me)
    me.request_review(id=plan, reviewers=["member"])
    team.member.sign_off(id=plan, verdict="revise", revision=1)
    assert "send-back stands" in run("sign-off", plan, "approve").stdout
