"""Placing a thread on a line of a build, and carrying it to the next round."""

import pytest
from attrs import evolve

from consensus_core.rules.builds.diffs import FileDiff, Hunk
from consensus_core.rules.builds.line_anchors import carry, place
from consensus_core.rules.builds.results import BuildCheck
from consensus_core.rules.builds.rounds import BuildRound
from consensus_core.rules.builds.snapshots import Snapshot
from consensus_core.rules.errors import Invalid
from support.values import NOW

LIMIT = "+request_limit = 60"


def built(*lines, number=1, path="a.py", **fields):
    diff = Snapshot(files=(FileDiff(path, "modified", hunks=(Hunk(1, 1, lines=lines),)),), **fields)
    return BuildRound(
        by="owner",
        at=NOW,
        log="log",
        number=number,
        revision=1,
        since=NOW,
        source="run",
        diff=diff,
        check=BuildCheck(),
    )


def carried(old, line, new):
    anchor = carry(place(built(*old), "a.py", line, "new"), built(*old), built(*new, number=2))
    return None if anchor.gone else (anchor.round, anchor.line, anchor.code)


@pytest.mark.parametrize("path", ["a.py", "./a.py", "web/a.py"])
def test_a_thread_quotes_the_line_on_its_side(path):
    anchor = place(built("-old", "+new", prefix="web/"), path, 1, "old")
    assert (anchor.path, anchor.line, anchor.code) == ("a.py", 1, "old")


def test_a_file_or_line_outside_the_diff_is_refused():
    with pytest.raises(Invalid, match=r"did not change b\.py"):
        place(built(LIMIT), "b.py", 1, "new")
    with pytest.raises(Invalid, match="it shows 1-2"):
        place(built(LIMIT, " }"), "a.py", 3, "new")


@pytest.mark.parametrize(
    "fields", [{"trouble": "no git"}, {"cut_short": True}, {"left_out": ("a.py",)}]
)
def test_a_round_that_shows_nothing_leaves_the_anchor_alone(fields):
    anchor = place(built(LIMIT), "a.py", 1, "new")
    assert carry(anchor, built(LIMIT), built(number=2, **fields)) == anchor


def test_an_anchor_is_gone_if_either_round_lacks_its_line():
    old = built(LIMIT)
    anchor = place(old, "a.py", 1, "new")
    assert carry(anchor, old, built(LIMIT, path="b.py")) == evolve(anchor, gone=True)
    assert carry(evolve(anchor, line=9), old, old).gone


def test_a_distinctive_line_is_followed_when_it_moves():
    assert carried([LIMIT], 1, ["+import os", LIMIT]) == (2, 2, LIMIT[1:])


def test_a_common_line_is_known_by_the_lines_above_it():
    assert carried([LIMIT, "+}"], 2, ["+import os", LIMIT, "+}"]) == (2, 3, "}")
    assert carried([LIMIT, "+}"], 2, ["+other_work()", "+}"]) is None


def test_an_edited_line_is_followed_if_no_other_could_be_meant():
    edited = "+request_limit = 90"
    assert carried([LIMIT], 1, [edited]) == (2, 1, edited[1:])
    assert carried([LIMIT], 1, [edited, "+request_limit = 30"]) is None


def test_a_very_long_or_wordless_line_is_not_followed_through_an_edit():
    assert carried(["+" + "x" * 301], 1, ["+" + "x" * 302]) is None
    assert carried(["+return None"], 1, ["+return None;"]) is None


@pytest.mark.parametrize(("other", "path"), [("+burst_size = 10", "b.py"), ("+user_count = 1", None)])  # fmt: skip
def test_a_thread_follows_a_new_file_to_its_new_name_but_not_into_a_lookalike(other, path):
    def adding(name, *lines):
        file = FileDiff(name, "added", hunks=(Hunk(0, 1, lines=lines),))
        return evolve(built(), diff=Snapshot(files=(file,)))

    old = adding("a.py", LIMIT, "+burst_size = 10")
    anchor = carry(place(old, "a.py", 1, "new"), old, adding("b.py", LIMIT, other))

    assert (None if anchor.gone else anchor.path) == path
