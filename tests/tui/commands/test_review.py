import re
import shlex
import signal

import pytest

from consensus_core import Edit
from support import PLAN
from support.builds import commit
from support.commands import run, running, until


@pytest.fixture
def file(repo):
    (repo / "docs").mkdir()
    path = repo / "docs/PLAN.md"
    path.write_bytes(PLAN.replace("\n", "\r\n").encode())
    return path


def plan_of(process):
    return process.stderr.readline().strip().rpartition("/plans/")[2]


def edit(file, old, new):
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))


def test_the_file_and_the_plan_stay_in_step_both_ways(me, file):
    with running("review", file) as review:
        plan = plan_of(review)
        assert me.read_plan(id=plan).project.name == "shop"
        me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=1)
        until(lambda: b"Monday" in file.read_bytes())
        edit(file, "Monday", "Tuesday")
        until(lambda: "Tuesday" in me.read_plan(id=plan).text)
        review.send_signal(signal.SIGINT)
        assert review.wait() == 0
    assert file.read_bytes() == PLAN.replace("Friday", "Tuesday").replace("\n", "\r\n").encode()

    edit(file, "five", "ten")
    me.write_text(id=plan, edits=[Edit("oldest", "newest")], revision=3)
    with running("review", file) as review:
        assert plan_of(review) == plan
    merged = PLAN.replace("Friday", "Tuesday").replace("five", "ten").replace("oldest", "newest")
    assert file.read_text() == me.read_plan(id=plan).text.replace("\r", "") == merged


def test_a_conflict_is_reported_and_overwrites_neither(me, file):
    with running("review", file) as review:
        plan = plan_of(review)
        review.send_signal(signal.SIGSTOP)
        edit(file, "Friday", "Sunday")
        me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=1)
        review.send_signal(signal.SIGCONT)
        assert "neither was overwritten" in review.stderr.readline()
    assert "Ship on Monday." in run("review", file, status=2).stderr
    assert ("Sunday" in file.read_text(), "Monday" in me.read_plan(id=plan).text) == (True, True)


def test_wait_ends_with_1_and_the_feedback_or_with_0(me, file):
    with running("review", file, "--wait") as review:
        plan = plan_of(review)
        thread = me.thread(id=plan, text="Too short.", anchor="five minutes").id
        me.sign_off(id=plan, verdict="revise", revision=1, note="Again.")
        feedback = review.stdout.read()
        assert (review.wait(), "Again." in feedback, thread in feedback) == (1, True, True)

    edit(file, "five minutes", "an hour")
    with running("review", file, "--wait") as review:
        plan_of(review)
        me.accept(id=plan, thread=thread)
        me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=2)
        me.sign_off(id=plan, verdict="approve", revision=3)
        assert (review.wait(), "Monday" in file.read_text()) == (0, True)
    assert "is approved" in run("review", file, "--wait").stdout


def test_the_printed_command_answers_a_question_as_the_agent_and_not_as_its_reviewer(me, file):
    with running("review", file, "--wait") as review:
        plan = plan_of(review)
        me.thread(id=plan, text="Why?", anchor="five minutes", question=True)
        me.sign_off(id=plan, verdict="revise", revision=1)
        (command,) = re.findall(r"from a shell: consensus (reply .*)", review.stdout.read())
    run(*shlex.split(command))
    (answered,) = me.waiting().waiting
    assert answered.thread.replies[-1].service == "script"


def test_a_verdict_given_while_nothing_waited_is_not_lost(me, file):
    with running("review", file, "--wait") as review:
        plan = plan_of(review)
    me.sign_off(id=plan, verdict="revise", revision=1, note="Use WAL.")
    edit(file, "five", "ten")
    assert "Use WAL." in run("review", file, "--wait", status=1).stdout
    assert "ten" in file.read_text()


def test_comments_on_the_build_come_with_an_approval_that_is_read_again(me, repo, file):
    commit(repo, {"cache.py": "MINUTES = 1\n"})
    with running("review", file, "--wait") as review:
        me.sign_off(id=(plan := plan_of(review)), verdict="approve", revision=1)
        assert review.wait() == 0
    commit(repo, {"cache.py": "MINUTES = 50\n"})
    run("call", "report_build", f"Id={plan}", "Revision=1", "Commits=HEAD", "--service", "script")
    assert "A comment on your build" not in run("review", file, "--wait").stdout
    run("comment", plan, "We said five.", "--at", "cache.py:1")
    assert "We said five." in run("review", file, "--wait").stdout


def test_a_send_back_after_the_agent_had_its_approval_is_not_lost(me, file):
    with running("review", file, "--wait") as review:
        me.sign_off(id=(plan := plan_of(review)), verdict="approve", revision=1)
        assert review.wait() == 0
    me.sign_off(id=plan, verdict="revise", revision=1, note="I changed my mind.")
    assert "I changed my mind." in run("review", file, "--wait", status=1).stdout
    with running("review", file, "--wait") as review:
        plan_of(review)
        assert "user sent back revision 1: I changed my mind." in run("show", plan).stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "is required"), (b"caf\xe9", "not UTF-8"), (b"x" * 3_000_000, "limit is 2 MB")],
    ids=["empty", "latin-1", "huge"],
)
def test_a_file_that_cannot_be_a_plan_is_refused(file, content, cause):
    file.write_bytes(content)
    assert cause in run("review", file, "--wait", status=2).stderr


def test_an_approval_that_went_out_of_date_unread_is_asked_for_again(me, file):
    with running("review", file, "--wait") as review:
        plan = plan_of(review)
        review.send_signal(signal.SIGSTOP)
        me.sign_off(id=plan, verdict="approve", revision=1)
        me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=1)
        review.send_signal(signal.SIGCONT)
        assert "waits for review again" in review.stderr.readline()
        until(lambda: me.waiting().reviews)
        me.sign_off(id=plan, verdict="approve", revision=me.read_plan(id=plan).revision)
        assert review.wait() == 0


def test_a_plan_that_is_emptied_and_written_again_keeps_its_file_in_step(me, file):
    with running("review", file) as review:
        plan = plan_of(review)
        me.write_text(id=plan, text="", revision=1)
        until(lambda: not file.read_bytes())
        me.write_text(id=plan, text="# Anew\n", revision=2)
        until(file.read_bytes)
        assert file.read_text() == "# Anew\n"
