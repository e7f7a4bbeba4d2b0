import attrs
import pytest

from consensus_core.rules.councils import upkeep
from consensus_core.rules.councils.groups import Group, GroupSettings, Member
from consensus_core.rules.runs.connections import Connection

MAIN = Connection(id="llm-aaa-aaa-aaa", name="Main", kind="ollama")
SPARE = Connection(id="llm-bbb-bbb-bbb", name="Spare", kind="ollama")
ADA, BOB, CYD = (Member(kind="chatbot", id=name) for name in ("ada", "bob", "cyd"))


def group(provider=None, name="Board", seat=None, **fields):
    members = (attrs.evolve(ADA, provider=provider), BOB, CYD)
    return Group(id="grp", name=name, members=members, settings=GroupSettings(seat=seat), **fields)


def test_a_group_needs_a_connection_only_if_no_other_could_stand_in():
    assert list(upkeep.needs(group("main"), [MAIN, SPARE])) == [MAIN.id]
    assert list(upkeep.needs(group("ollama"), [MAIN, SPARE])) == []


def test_a_group_names_the_connection_that_it_lacks():
    assert upkeep.problem(group("Main"), [MAIN]) is None
    assert upkeep.problem(group(SPARE.id), [MAIN]) == "it uses a connection that was deleted"
    assert (
        upkeep.problem(group("Spare"), [MAIN])
        == "it uses the connection Spare, which this server does not have"
    )


def test_deleting_a_connection_warns_of_each_group_that_would_stop():
    listed = [group(needs=("a", "b")), group(name="Jury", needs=("b",))]
    assert upkeep.deletion_warning(listed, "c") is None
    assert "group Board uses it" in upkeep.deletion_warning(listed, "a")
    assert "groups Board, Jury use it" in upkeep.deletion_warning(listed, "b")


@pytest.mark.parametrize(
    ("named", "after", "followed"),
    [
        ("ollama", [], "ollama"),
        ("Main", [MAIN], "Main"),
        ("Main", [attrs.evolve(MAIN, name="New")], MAIN.id),
        (MAIN.id, [], "Main"),
        (MAIN.id, [attrs.evolve(SPARE, name="Main")], MAIN.id),
    ],
)
def test_a_group_follows_a_renamed_connection_and_never_moves_to_another(named, after, followed):
    assert upkeep.after_connections(group(named), [MAIN], after) == group(followed)


@pytest.mark.parametrize(
    ("seat", "left"), [(None, None), ("bob", "bob"), ("member-3", "member-2"), ("ada", None)]
)
def test_the_domain_seat_stays_with_its_member_or_is_given_up(seat, left):
    after = upkeep.without_persona(group(seat=seat), "ada", {})
    assert (after.members, after.settings.seat) == ((BOB, CYD), left)


def test_a_deleted_chairman_leaves_its_connection_to_a_plain_one():
    chaired = group(chairman=Member(kind="chatbot", id="dee", provider="Main"))
    assert upkeep.groups_with([group(), chaired], "dee") == [chaired]
    assert upkeep.without_persona(chaired, "dee", {}).chairman == Member(
        kind="inline", provider="Main"
    )
