import attrs

from consensus_core.rules.plans import file_changes, plans
from consensus_core.rules.plans.pictures import Picture
from consensus_core.rules.plans.plans import Lines
from support.values.plans import stamp


def revision(text, by="owner", **fields):
    return attrs.evolve(plans.first_revision("rev", text, stamp(by)), **fields)


def test_a_changed_picture_is_credited_to_whoever_changed_it_in_either_direction():
    history = [
        revision("![](a.png)", by, revision=n, pictures=(Picture("a.png", digest),))
        for n, by, digest in ((1, "owner", "old"), (2, "member", "new"), (3, "other", "new"))
    ]
    (change,) = file_changes.of_pictures(history, 1, 3)
    assert (change.old, change.new) == ("picture a.png (old)", "picture a.png (new)")
    assert change.by == ("member",)
    (back,) = file_changes.of_pictures(history, 3, 1)
    assert (back.old, back.new) == (change.new, change.old)


def test_a_whole_file_is_one_change_unless_it_is_blank():
    (came,) = file_changes.of_whole_file(revision("One.\nTwo.\n"))
    (went,) = file_changes.of_whole_file(revision("One.\nTwo.\n"), added=False)
    assert (came.kind, came.old_lines, came.new_lines) == ("added", None, Lines(1, 2))
    assert (went.kind, went.old_lines, went.new_lines) == ("removed", Lines(1, 2), None)
    assert file_changes.of_whole_file(revision(" \n")) == ()
