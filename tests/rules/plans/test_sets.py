import pytest

from consensus_core import Conflict, Invalid
from consensus_core.rules import limits
from consensus_core.rules.plans import sets
from consensus_core.rules.plans.plans import SetFile
from consensus_core.rules.plans.sets import FileRevisionSeen, SubmittedFile
from support.values.plans import plan

FILES = (SetFile(id="a", path="a.md", revision=1), SetFile(id="b", path="b.md", revision=2))
TEXTS = {"a": "Entries live for five minutes.", "b": "Ship the cache on Friday."}


def sent(path, text="Something new.", **fields):
    return SubmittedFile(path=path, text=text, **fields)


def test_files_are_sorted_by_their_usual_spelling():
    assert sets.checked([sent("./b.md"), sent("a.md")]) == [sent("a.md"), sent("b.md")]


@pytest.mark.parametrize("count", [0, limits.SET_FILES + 1])
def test_a_set_may_be_neither_empty_nor_too_large(count):
    with pytest.raises(Invalid, match="from 1 to 100 files"):
        sets.checked([sent(f"{n}.md") for n in range(count)])


def test_one_path_may_not_come_twice_in_two_spellings():
    with pytest.raises(Invalid, match=r"names a\.md twice"):
        sets.checked([sent("a.md"), sent("./a.md")])


def test_a_file_is_known_by_its_id_its_path_or_its_text():
    assert sets.matched(FILES, TEXTS, [sent("c.md", id="a"), sent("b.md"), sent("d.md")]) == {
        "c.md": "a",
        "b.md": "b",
    }
    assert sets.matched(FILES, TEXTS, [sent("c.md", TEXTS["b"])]) == {"c.md": "b"}


def test_a_file_may_take_neither_an_unknown_id_nor_the_place_of_another():
    with pytest.raises(Invalid, match="z is not a file of this set"):
        sets.matched(FILES, TEXTS, [sent("a.md", id="z")])
    with pytest.raises(Invalid, match=r"a\.md is another file"):
        sets.matched(FILES, TEXTS, [sent("a.md", id="b")])


def test_a_verdict_needs_every_file_as_it_stands():
    lead = plan(files=FILES)
    sets.check_seen(lead, [FileRevisionSeen("a", 1), FileRevisionSeen("b", 2)])
    with pytest.raises(Conflict, match=r"b\.md has changed since you saw it"):
        sets.check_seen(lead, [FileRevisionSeen("a", 1), FileRevisionSeen("b", 1)])


def test_the_list_of_files_cannot_be_edited():
    sets.check_not_lead(plan())
    with pytest.raises(Conflict, match="list of files"):
        sets.check_not_lead(plan(files=FILES))
