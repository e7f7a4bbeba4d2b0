import pytest

from consensus_core import Invalid
from consensus_core.rules.councils import groups
from consensus_core.rules.councils.groups import Group, GroupSettings, Member, Research

TWO = (Member(id="ada"), Member(id="taleb"))


def group(**fields):
    return Group(id="grp", name="Storage", **{"members": TWO} | fields)


@pytest.mark.parametrize(
    ("given", "member"),
    [
        ("ada", Member(kind="chatbot", id="ada")),
        ("ada @ claude", Member(kind="chatbot", id="ada", provider="claude")),
        ("@codex", Member(kind="inline", provider="codex")),
        (
            Member(name=" DBA ", system="Be wary."),
            Member(kind="inline", name="DBA", system="Be wary."),
        ),
    ],
)
def test_a_member_is_a_persona_or_a_prompt_on_a_connection(given, member):
    assert groups.member(given) == member


def test_a_chatbot_names_its_persona():
    with pytest.raises(Invalid, match="needs the id of a persona"):
        groups.member(Member(kind="chatbot"))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"members": TWO[:1]}, "from 2 to 18, not 1"),
        ({"members": (Member(),) * 19}, "from 2 to 18, not 19"),
        ({"members": (*TWO, Member()), "mode": "duo"}, "a duo has two members"),
        ({"chairman": TWO[0]}, "cannot also be a member"),
        ({"settings": GroupSettings(research=Research(loops=6))}, "loops must be from 1 to 5"),
        ({"settings": GroupSettings(token_budget=0)}, "tokenBudget must be at least 1"),
    ],
)
def test_a_group_that_could_not_sit_is_refused(fields, cause):
    with pytest.raises(Invalid, match=cause):
        groups.check(group(**fields))


@pytest.mark.parametrize("name", ["grp", "STORAGE"])
def test_a_group_is_found_by_id_or_name(name):
    assert groups.lookup([groups.check(group())], name) == group()


def test_settings_that_are_left_out_are_the_groups():
    merged = GroupSettings(seat="").over(GroupSettings(seat="ada", timeout=5))
    assert merged == GroupSettings(seat="", timeout=5)
