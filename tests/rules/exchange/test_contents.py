import attrs

from consensus_core.rules.exchange import contents
from consensus_core.rules.exchange.fields import Clash
from consensus_core.rules.plans.pictures import Picture
from consensus_core.rules.plans.plans import SetFile
from support.values.exports import TEXT, history

FIRST = history().revisions[0]


def changed(**fields):
    return attrs.evolve(FIRST, **fields)


def pictured(**digests):
    return changed(
        pictures=tuple(Picture(path=f"{name}.png", digest=d) for name, d in digests.items())
    )


def test_the_base_of_merges_that_crossed_has_both_sides_changes():
    red = changed(id="red", parent="r1", text=TEXT.replace("blue", "red"))
    soon = changed(id="soon", parent="r1", text=TEXT.replace("Friday", "Monday"))
    one, other = (
        changed(id="one", parent="red", merged="soon"),
        changed(id="other", parent="soon", merged="red"),
    )
    every = {each.id: each for each in (FIRST, red, soon, one, other)}
    assert contents.base_of(one, other, every).text == "Paint it red.\n\nShip on Monday.\n"


def test_pictures_take_each_sides_changes_and_the_later_wins_a_clash():
    merge = contents.merged(
        pictured(a="0", b="0", c="0"), pictured(a="1", b="0", c="0"), pictured(a="2", b="2")
    )
    assert merge.revision.pictures == pictured(a="1", b="2").pictures
    assert merge.clashes == (Clash(field="picture", kept="a.png", dropped="a.png"),)


def test_of_two_new_files_with_one_name_the_later_stays_in_the_set():
    one, other = (SetFile(id=name, path="a.md", revision=1) for name in ("one", "other"))
    merge = contents.merged(None, changed(files=(one,)), changed(files=(other,)))
    assert merge.revision.files == (one, attrs.evolve(other, removed=True))
    assert merge.clashes == (Clash(field="file", kept="a.md", dropped="a.md"),)
