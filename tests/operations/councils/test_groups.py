"""Personas and groups, as they and their connections are changed and removed."""

import pytest

from consensus_core import Conflict, Invalid
from consensus_core.answers import GroupSettings, Member
from support.commands import run


def seats(me, question="Why?", **asked):
    found = me.preview_consensus(question=question, **asked).members
    return [(each.name, each.weight) for each in found]


@pytest.mark.parametrize(
    ("topic", "question", "weight"),
    [
        ("rate limit", "Do we need Rate  limits?", 1.5),
        ("rate limit", "Is rate-limiting worth it?", 1.5),
        ("rate limit", "Is there a separate limit?", 1),
        ("C++", "Rust or C++?", 1.5),
        ("C++", "Rust or C?", 1),
        (".NET", "Shall we keep ASP.NET?", 1.5),
        ("缓存", "要保留缓存吗", 1.5),
    ],
)
def test_a_topic_may_be_a_phrase_or_hold_marks(me, model, topic, question, weight):
    own = me.save_persona(name="Own", system="Think.", topics=[topic]).persona.id
    assert seats(me, question, members=[own, "ada"])[0] == ("Own", weight)


def test_a_plans_title_counts_towards_the_domain_seat(me, model):
    own = me.save_persona(name="Own", system="Think.", topics=["rate limit"]).persona.id
    plan = me.create_plan(title="Rate limits", text="Ten a second.").id
    assert seats(me, None, plan=plan, members=[own, "ada"])[0] == ("Own", 1.5)


def test_personas_differ_by_name_and_keep_their_place_when_edited(me):
    first, second = (me.save_persona(name=n, system="Think.").persona.id for n in ("C++", "C#"))
    me.save_persona(id=first, name="Rust", system="Borrow.")
    third = me.save_persona(name="C++", system="Think.").persona.id
    with pytest.raises(Invalid, match="differ from other personas"):
        me.save_persona(id=second, name="rust", system="Think.")
    own = [(each.id, each.name) for each in me.list_personas().personas if each.mine]
    assert own == [(first, "Rust"), (second, "C#"), (third, "C++")]


def test_a_persona_is_taken_out_of_its_groups_only_if_that_is_asked(me, model):
    own = me.save_persona(name="Own", system="Think.").persona.id
    me.create_group(
        name="Big", members=[own, "ada", "rams"], settings=GroupSettings(seat="member-3")
    )
    me.create_group(name="Seat", members=[own, "ada", "rams"], settings=GroupSettings(seat="own"))
    me.create_group(name="Led", members=["ada", "rams"], chairman=f"{own}@model")
    me.create_group(name="Pair", members=[own, "ada"])
    with pytest.raises(Conflict, match="the group Big has"):
        me.delete_persona(id=own)

    me.delete_persona(id=own, from_groups=True)

    assert seats(me, group="Big") == [("Ada Lovelace", 1), ("Rams", 1.5)]
    assert seats(me, group="Seat") == [("Ada Lovelace", 1), ("Rams", 1)]
    assert me.preview_consensus(question="Why?", group="Led").chairman.name == "Chairman"
    problems = [each.problem for each in me.list_groups().groups]
    assert problems == [None, None, None, "a council has from 2 to 18 members, not 1"]


def test_a_group_whose_connection_is_deleted_says_so_by_name(me, model, tmp_path):
    spare = me.create_llm(**model.connection(name="Spare")).id
    me.create_group(name="Ops", members=["ada", "rams"], settings=GroupSettings(providers=(spare,)))
    me.create_group(name="Any", members=["ada@openai-compatible", "rams"])

    removed = run("models", "remove", "spare", cwd=tmp_path)

    assert "The council group Ops uses it" in removed.stderr
    why = "uses the connection Spare, which this server does not have"
    with pytest.raises(Invalid, match=f"the group Ops {why}"):
        seats(me, group="Ops")
    assert f"Ops cannot sit: it {why}." in run("councils", "members", cwd=tmp_path).stderr
    assert seats(me, group="Ops", settings=GroupSettings(providers=("model",)))
    me.create_llm(**model.connection(name="Spare"))
    assert [each.problem for each in me.list_groups().groups] == [None, None]


def test_a_group_follows_a_renamed_connection_and_never_moves_to_another(me, model):
    own = me.create_llm(**model.connection(name="Spare")).id
    me.create_group(name="Ops", members=["ada@spare", "rams"])
    me.update_llm(id=own, name="openai-compatible")
    assert me.preview_consensus(question="Why?", group="Ops").members[0].provider != "model"
    me.delete_llm(id=own)
    with pytest.raises(Invalid, match="Ops uses a connection that was deleted;"):
        seats(me, group="Ops")


@pytest.mark.parametrize(
    ("given", "plain"),
    [
        ({"members": ["ada"]}, "a council has from 2 to 18 members, not 1"),
        ({"members": ["ada", "llm-abc"]}, "there is no such persona"),
        ({"group": "grp-abc-def-ghi"}, "there is no such group"),
        ({"chairman": "@llm-abc-def-ghi"}, "the council was given a connection that was deleted"),
        ({"options": ["Yes", "yes."]}, "give 2 to 20 different answers"),
        ({"settings": GroupSettings(seat="rams")}, "the domain seat is given to someone"),
        ({"settings": GroupSettings(token_budget=0)}, "the budget must be"),
        ({"question": "x" * 60_000}, "the question is too long"),
        ({"members": ["ada", {"id": "rams", "research": {"enabled": True}}]}, "choose a project"),
    ],
)
def test_a_refusal_has_words_for_a_person(me, model, given, plain):
    with pytest.raises(Invalid) as refusal:
        me.preview_consensus(**{"question": "Why?", "members": ["ada", Member(id="taleb")]} | given)
    assert refusal.value.plain.startswith(plain)
