"""An agent mends its build, and only replies."""

import pytest

from consensus_core import Checkout, answers, from_wire
from support.builds import DEVIATING, GUARDED, LIMITS, MEND, STRANGER, commit, paths, write

once = pytest.mark.parametrize("me", ["sqlite"], indirect=True)
MENDED = ["app/limits.py", "app/server.py", "docs/api.md"]


def reply(shop, thread, folder=None, client=None):
    client, given = client or shop.agent, {"Id": shop.plan, "Thread": thread, "Text": "Mended."}
    given = Checkout.around(folder or shop.folder).with_evidence(client, "reply", given)
    return from_wire(client.call("reply", given), answers.Replied)


@pytest.fixture
def log(shop):
    return shop.report(Commits=shop.commit(DEVIATING)).id


def test_a_reply_on_the_log_shows_the_mended_diff_once(shop, log):
    shop.me.reply(id=shop.plan, thread=log, text="We said 60.")
    mend = shop.commit(MEND)

    replied = reply(shop, log)

    assert replied.note == "Your changes were stored as round 2. Open flags: none."
    assert (replied.thread.build.round, replied.thread.replies[-1].text) == (2, "Mended.")
    built = shop.read()
    assert (built.source, built.since, built.flags, built.warnings) == ("reporter", 1, (), ())
    assert paths(built.files) == MENDED
    shown = shop.me.build_diff(id=shop.plan, thread=log)
    assert ("= 60\n" in shown.text, shown.commits.endswith(mend[:12])) == (True, True)
    assert [each.match for each in shop.why(mend)] == ["commit"]
    assert (reply(shop, log).note, shop.read().round) == (None, 2)


@once
def test_a_reply_on_a_line_thread_counts_and_moves_the_thread(shop, log):
    thread = shop.me.comment_on_build(id=shop.plan, path="app/limits.py", line=4, text="Name?").id
    shop.commit({"app/limits.py": f"import time\n{LIMITS}", "tests/test_limits.py": "pass\n"})

    replied = reply(shop, thread).thread

    assert (replied.line_anchor.round, replied.line_anchor.line, len(replied.replies)) == (2, 5, 2)
    assert shop.read().thread.replies[-1].text.startswith("**Round 2**")


@once
def test_the_server_takes_the_mend_from_the_projects_folder_but_not_for_a_reviewer(shop, log):
    shop.me.update_project(project="Default", path=str(shop.folder))
    shop.commit(MEND)
    reply(shop, log, client=shop.me)
    assert shop.read().round == 1
    shop.agent.reply(id=shop.plan, thread=log, text="Mended.")
    assert (shop.read().source, paths(shop.read().files)) == ("server", MENDED)


@once
@pytest.mark.parametrize("how", ["amend", "rebase"])
def test_a_mend_is_found_after_history_is_rewritten(shop, log, how):
    if how == "amend":
        write(shop.folder, MEND)
        shop.git("commit", "--quiet", "--all", "--amend", "--no-edit")
    else:
        shop.commit(MEND)
        shop.git("checkout", "--quiet", "-b", "upstream", shop.start)
        shop.commit({"theirs.py": "x\n"}, STRANGER)
        shop.git("rebase", "--quiet", "upstream", "main")
    reply(shop, log)
    assert (paths(shop.read().files), shop.read().warnings) == (MENDED, ())


@once
def test_uncommitted_work_is_followed_but_not_other_files_beside_it(shop):
    write(shop.folder, {"app/limits.py": "N = 600\n"})
    log = shop.report().id
    write(shop.folder, {"app/limits.py": "N = 60\n", "notes.txt": "Mine.\n"})
    reply(shop, log)
    built = shop.read()
    assert (built.round, paths(built.files), built.unseen) == (2, ["app/limits.py"], ())
    assert "notes.txt" in built.warnings[0].text


@once
def test_other_work_on_the_branch_is_left_out_and_named(shop):
    shop.commit({"before.py": "x\n"})
    log = shop.report(Commits=shop.commit(DEVIATING)).id
    between = shop.commit({"another_plans.py": "x\n"})
    assert ("report_build" in reply(shop, log).note, shop.read().round) == (True, 1)
    shop.commit(MEND)
    write(shop.folder, {"app/server.py": "My own edit.\n"})

    reply(shop, log)

    built = shop.read()
    assert (paths(built.files), between[:7] in built.warnings[0].text) == (MENDED, True)
    assert "My own edit" not in shop.me.build_diff(id=shop.plan, thread=log).text
    assert shop.why(between) == ()


@once
@pytest.mark.parametrize("whose", ["a stranger's", "another build's", "mostly elsewhere"])
def test_no_round_is_stored_over_other_work_in_the_builds_files(shop, log, whose):
    files = {"app/server.py": f"import other\n{GUARDED}"}
    files |= {"a.py": "a\n", "b.py": "b\n"} if whose == "mostly elsewhere" else {}
    theirs = shop.commit(files, STRANGER if whose == "a stranger's" else None)
    if whose == "another build's":
        other = shop.me.create_plan(title="Other", text="1. Update `app/server.py`.").id
        shop.report(Id=other, Revision=1, Commits=theirs)
    shop.commit(MEND)

    assert "report_build" in reply(shop, log).note

    built = shop.read()
    assert (built.round, [each.kind for each in built.warnings]) == (1, ["outdated"])


@once
@pytest.mark.parametrize("is_committed", [True, False])
def test_a_checkout_that_lacks_the_build_adds_nothing(shop, tmp_path, is_committed):
    shop.me.update_project(project="Default", path=str(shop.folder))
    shop.git("worktree", "add", "--quiet", second := tmp_path / "second")
    (commit if is_committed else write)(second, DEVIATING)
    log = shop.report(second).id
    shop.commit({"app/limits.py": "ANOTHER_PLANS = 1\n"})

    assert "not found" in reply(shop, log).note
    shop.agent.reply(id=shop.plan, thread=log, text="Done.")
    assert shop.read().round == 1
    commit(second, MEND)
    reply(shop, log, second)
    assert paths(shop.read().files) == MENDED


@once
def test_a_reply_on_a_line_leaves_an_accepted_build_as_it_was(shop, log):
    thread = shop.me.comment_on_build(id=shop.plan, path="app/limits.py", line=1, text="Hm.").id
    shop.me.accept(id=shop.plan, thread=log)
    shop.commit(MEND)
    reply(shop, thread)
    assert (shop.read().round, shop.read().thread.state) == (1, "applied")
