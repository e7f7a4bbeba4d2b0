"""Whether a build wrote a commit or a line."""

import pytest
from attrs import evolve

from consensus_core.rules.builds.diffs import FileDiff, Hunk
from consensus_core.rules.builds.fingerprints import of_authored, of_line
from consensus_core.rules.builds.origins import (
    CodeOrigin,
    commit_marks,
    line_marks,
    match,
    read_place,
)
from consensus_core.rules.builds.snapshots import BuildCommit, Snapshot
from consensus_core.rules.errors import Invalid
from support.values import NOW, later

BUCKET, REFILL = "+bucket = TokenBucket(rate)", "+bucket.refill(elapsed)"
OURS = BuildCommit(id="aaaa", author="dev@example.com", at=later(10), subject="s", patch="p")
SQUASH = BuildCommit(id="bbbb", author="bot@example.com", at=later(20), subject="t", patch="q")


def file(*lines, start=10, path="a.py"):
    return FileDiff(path, "modified", hunks=(Hunk(start, start, lines=lines),), blob="blob")


def build(*lines, start=10, **fields):
    return Snapshot(head="aaaa", commits=(OURS,), files=(file(*lines, start=start),), **fields)


def origin(*lines, commit=SQUASH, start=10, line=None):
    changed = file(*lines, start=start)
    made = CodeOrigin(id=commit.id, commit=commit, author=commit.author, files=(changed,))
    return evolve(made, path="a.py", line=line, code=lines[line - start][1:]) if line else made


def test_a_place_is_a_file_and_a_line_and_anything_else_is_a_commit():
    assert read_place("c:/a.py:12") == ("c:/a.py", 12)
    assert read_place("HEAD~2") is None
    with pytest.raises(Invalid, match="counted from 1"):
        read_place("a.py:0")


def test_a_commit_is_sought_by_its_hash_and_its_authorship():
    assert commit_marks(origin(BUCKET)) == ["cbbbb", of_authored(SQUASH)]
    assert commit_marks(CodeOrigin()) == []


def test_a_commit_is_sought_by_its_distinctive_lines_if_it_has_any():
    assert line_marks(origin(BUCKET, "+}")) == [of_line("a.py", BUCKET)]
    assert line_marks(origin("+}")) == [of_line("a.py", "+}")]


def test_a_line_is_sought_by_itself_and_its_distinctive_neighbours():
    marks = line_marks(origin(BUCKET, "+}", "+pass", line=11))
    assert marks == [of_line("a.py", "+}"), of_line("a.py", BUCKET)]


def test_a_reported_commit_and_its_rebased_copy_are_the_builds():
    assert match(origin(commit=OURS), build(), NOW) == "commit"
    assert match(origin(commit=evolve(OURS, id="cccc")), build(), NOW) == "patch"


def test_a_squash_is_known_by_its_content():
    assert match(origin(BUCKET, REFILL), build(BUCKET, REFILL), NOW) == "content"
    assert match(origin("+other_work()"), build(BUCKET, REFILL), NOW) is None


@pytest.mark.parametrize("fields", [{"base": "bbbb"}, {"others": (SQUASH,)}])
def test_the_base_and_the_commits_of_others_are_not_the_builds(fields):
    assert match(origin(BUCKET, REFILL), build(BUCKET, REFILL, **fields), NOW) is None


def test_a_commit_from_before_the_build_is_not_its_own():
    early = origin(BUCKET, REFILL, commit=evolve(SQUASH, at=later(-1)))
    assert match(early, build(BUCKET, REFILL), NOW) is None


def test_one_uncommitted_line_is_enough_only_from_the_same_author():
    work = CodeOrigin(author=OURS.author, files=(file(BUCKET),))
    assert match(work, build(BUCKET), NOW) == "content"
    assert match(evolve(work, author=SQUASH.author), build(BUCKET), NOW) is None


def test_an_amended_commit_needs_only_one_distinctive_line():
    amended, built = evolve(OURS, id="cccc", patch="other"), build(BUCKET, REFILL, "+}")
    assert match(origin(BUCKET, commit=amended), built, NOW) == "content"
    assert match(origin("+}", commit=amended), built, NOW) is None


def test_a_line_is_not_the_builds_in_another_file_or_if_another_wrote_it():
    line, built = origin(BUCKET, REFILL, line=10), build(BUCKET, REFILL)
    assert match(line, built, NOW) == "content"
    assert match(line, evolve(built, prefix="web/"), NOW) is None
    assert match(line, evolve(built, others_lines=(of_line("a.py", BUCKET),)), NOW) is None


@pytest.mark.parametrize("landed", ["aaaa", "blob"])
def test_a_line_written_again_after_the_build_landed_is_not_its_own(landed):
    line = evolve(origin(BUCKET, REFILL, line=10), before=(landed,))
    assert match(line, build(BUCKET, REFILL), NOW) is None


def test_a_line_of_context_is_not_the_builds():
    lines = (BUCKET, REFILL, " existing_call()")
    assert match(origin(*lines, line=12), build(*lines), NOW) is None


def test_a_common_line_belongs_to_what_stands_above_it():
    lines, built = (BUCKET, REFILL, "+}", "+other_work()", "+}"), build(BUCKET, REFILL, "+}")
    assert match(origin(*lines, start=50, line=52), built, NOW) == "content"
    assert match(origin(*lines, start=50, line=54), built, NOW) is None
