"""`why` credits a plan with its own lines, and with nobody else's."""

import pytest

from consensus_core import Invalid, NotFound
from support.builds import GUARD, GUARDED, LIMITS, SERVER, STRANGER, write

pytestmark = pytest.mark.parametrize("me", ["sqlite"], indirect=True)

BUILD = {"app/limits.py": LIMITS, "app/server.py": GUARDED}
OURS = [line.strip() for line in GUARD.splitlines()]
THEIRS = "    if request.client.is_banned:\n        return None\n"


def on_branch(shop):
    shop.git("checkout", "--quiet", "-b", "limits")
    shop.commit(BUILD)
    shop.report()


@pytest.mark.parametrize(
    ("edited", "ours"),
    [
        (GUARDED.replace(GUARD, THEIRS + GUARD), [7, 8, 9]),
        (GUARDED.replace(GUARD, GUARD + THEIRS), [5, 6, 7]),
        (GUARDED.replace('    return {"', f'{THEIRS}    return {{"'), [5, 6, 7]),
    ],
    ids=["above", "below", "elsewhere"],
)
def test_another_persons_common_line_in_the_same_squash_is_not_credited(shop, edited, ours):
    on_branch(shop)
    shop.commit({"app/server.py": edited, "theirs.py": LIMITS}, STRANGER)
    shop.squash("limits")
    assert shop.credited("app/server.py") == dict(zip(ours, OURS, strict=True))
    assert shop.credited("theirs.py") == {}


def test_the_same_line_added_independently_is_not_credited(shop):
    on_branch(shop)
    shop.git("checkout", "--quiet", "main")
    alike = GUARDED.replace("        log_refusal(request.client)\n", "")
    assert shop.why(shop.commit({"app/server.py": alike})) == ()
    assert shop.credited("app/server.py") == {}


@pytest.mark.parametrize("squashed", [False, True])
def test_lines_that_were_removed_and_written_again_by_another_are_not_credited(shop, squashed):
    on_branch(shop)
    if squashed:
        shop.squash("limits")
    shop.commit({"app/server.py": SERVER, "app/limits.py": ""}, STRANGER)
    shop.commit(BUILD, STRANGER)
    assert shop.credited("app/server.py") == shop.credited("app/limits.py") == {}


def test_a_copy_of_the_builds_lines_is_not_credited(shop):
    on_branch(shop)
    shop.commit({"app/server.py": GUARDED.replace('    return {"', f'{GUARD}    return {{"')})
    assert [*shop.credited("app/server.py")] == [5, 6, 7]


@pytest.mark.parametrize("squashed", [False, True])
def test_another_authors_commit_since_the_approval_is_not_the_builds(shop, squashed):
    shop.git("checkout", "--quiet", "-b", "limits")
    banning = SERVER.replace('    return {"', f'{THEIRS}    return {{"')
    theirs = shop.commit({"app/server.py": banning, "theirs.py": LIMITS}, STRANGER)
    shop.commit(
        {**BUILD, "app/server.py": banning.replace("    payload =", f"{GUARD}    payload =")}
    )

    built = shop.report()

    assert (built.unplanned, [each.kind for each in built.warnings]) == ((), ["others"])
    assert shop.why(theirs) == ()
    if squashed:
        shop.squash("limits")
    # Both added `return None` to this file, so after a squash that line is in doubt.
    ours = [5, 6] if squashed else [5, 6, 7]
    assert ([*shop.credited("app/server.py")], shop.credited("theirs.py")) == (ours, {})


def test_what_a_merge_of_main_brought_into_a_named_range_is_not_the_builds(shop):
    theirs = shop.commit({"theirs.py": LIMITS}, STRANGER)
    shop.git("checkout", "--quiet", "-b", "limits", shop.start)
    shop.commit(BUILD)
    shop.git("merge", "--quiet", "--no-edit", "main")
    assert shop.report(Commits=f"{shop.start}..HEAD").unplanned == ()
    assert (shop.why(theirs), shop.credited("theirs.py")) == ((), {})


def test_uncommitted_work_is_traced_before_and_after_its_commit(shop):
    write(shop.folder, BUILD)
    shop.report()
    write(shop.folder, {"app/limits.py": f"{LIMITS}\n\ndef mine(client):\n    return None\n"})
    for _ in range(2):
        assert [*shop.credited("app/limits.py")] == [1, 4, 5, 6, 7]
        assert [*shop.credited("app/server.py")] == [5, 6, 7]
        shop.commit({"note": shop.git("rev-parse", "HEAD")})


def test_a_line_is_followed_through_a_rename_and_a_new_indent(shop):
    on_branch(shop)
    shop.squash("limits")
    shop.git("mv", "app/limits.py", 'app/"ü" q.py')
    shop.commit({}, STRANGER)
    shop.commit({'app/"ü" q.py': LIMITS.replace("    ", "\t")}, STRANGER)
    assert [*shop.credited('app/"ü" q.py')] == [1, 4, 5, 6, 7]


def test_a_commit_that_blame_is_set_to_ignore_still_counts_as_its_authors(shop):
    on_branch(shop)
    theirs = shop.commit({"app/limits.py": LIMITS.replace("600", "601")}, STRANGER)
    write(shop.folder, {".ignored": theirs + "\n"})
    shop.git("config", "blame.ignoreRevsFile", ".ignored")
    assert shop.why("app/limits.py:1") == ()


def test_the_server_traces_in_the_projects_folder_and_keeps_to_its_lists(shop, tmp_path):
    on_branch(shop)
    with pytest.raises(NotFound, match="no project's folder has the file"):
        shop.me.why(target="app/limits.py:1")
    shop.me.update_project(project="Default", path=str(shop.folder), exclude=["server.py"])
    assert shop.me.why(target="app/limits.py:1").reasons[0].plan.id == shop.plan
    for hidden in ("app/server.py:5", "../home/consensus.json:1", f"{tmp_path}/x:1"):
        with pytest.raises(NotFound):
            shop.me.why(target=hidden)


@pytest.mark.parametrize(
    ("target", "kind", "cause"),
    [
        ("app/server.py:99", NotFound, "has 10 lines"),
        ("app/server.py:0", Invalid, "counted from 1"),
        ("app/none.py:1", NotFound, "no file app/none.py"),
        ("app/server.py", Invalid, "FILE:LINE or a commit"),
        ("--all", Invalid, "FILE:LINE or a commit"),
    ],
)
def test_a_target_that_names_nothing_is_refused_by_its_cause(shop, target, kind, cause):
    with pytest.raises(kind, match=cause):
        shop.why(target)


def test_a_commit_that_was_rebased_over_a_conflict_keeps_its_plan(shop):
    shop.git("checkout", "--quiet", "-b", "limits")
    shop.commit({"app/limits.py": LIMITS})
    shop.commit({"docs/api.md": "# API\nA client may send 60 requests a minute.\n"})
    shop.report()
    shop.git("checkout", "--quiet", "main")
    shop.commit({"docs/api.md": "# API\nVersion two.\n"}, STRANGER)
    shop.git("rebase", "--quiet", "--strategy-option=theirs", "main", "limits")
    assert [each.match for each in shop.why("docs/api.md:2")] == ["content"]


@pytest.mark.parametrize(
    ("text", "author", "ours"),
    [
        ("LIMIT = 60\nBURST = 10\nPAUSE = 5\n", STRANGER, [1, 2, 3]),
        ("LIMIT = 60\n", None, [1]),
        ("LIMIT = 60\n", STRANGER, []),
    ],
)
def test_a_squash_by_another_author_needs_more_lines_than_the_builders_own(
    shop, text, author, ours
):
    shop.git("checkout", "--quiet", "-b", "limits")
    shop.commit({"app/limits.py": text})
    shop.report()
    shop.squash("limits", author)
    assert [*shop.credited("app/limits.py")] == ours


def test_a_shallow_clone_does_not_credit_its_first_commit_with_older_lines(shop, tmp_path):
    on_branch(shop)
    shop.git("clone", "--quiet", "--depth=1", shop.folder.as_uri(), str(tmp_path / "clone"))
    shop.folder = tmp_path / "clone"
    shop.git("config", "blame.showRoot", "true")
    with pytest.raises(NotFound, match="too shallow"):
        shop.why("app/billing.py:1")
    with pytest.raises(NotFound, match="too shallow"):
        shop.why("HEAD")
    assert [each.match for each in shop.why(shop.git("rev-parse", "HEAD"))] == ["commit"]


def test_a_report_that_takes_in_another_plans_commits_says_so(shop):
    other = shop.me.create_plan(title="Docs", text="1. Update `docs/api.md`.").id
    shop.me.sign_off(id=other, verdict="approve", revision=1)
    on_branch(shop)
    shop.commit({"docs/api.md": "# The API\n"})

    (warning,) = shop.report(Id=other, Revision=1).warnings
    named = shop.report(Id=other, Revision=1, Commits="HEAD")

    assert (warning.kind, shop.plan in warning.text) == ("others", True)
    assert (named.warnings, named.flags) == ((), ())
