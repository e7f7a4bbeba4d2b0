import json

import pytest

import consensus_core
from consensus_core import Invalid, Unavailable


def test_me_is_the_owner_in_person_or_through_a_service(me, agent):
    assert (me.me().me.speaker, me.me().admin, me.me().roles) == ("user", True, {})
    assert [(each.name, each.role) for each in agent.me().participants] == [
        ("user", "owner"),
        ("Claude by user", "llm"),
    ]


@pytest.mark.parametrize("name", ["", "Claude Code", "x" * 41, "bot\nby", "é"])
def test_a_bad_service_name_never_posts_as_the_person(me, name):
    with pytest.raises(Invalid, match="service name"):
        me.as_service(name)


def test_settings_not_given_stay_and_some_need_a_restart(me, home):
    assert not me.write_settings(name="Ours", states=["Idea", "Done"]).restart
    assert me.write_settings(settings={"Port": 4000}).restart
    assert me.write_settings(name="Still ours").restart
    now = me.read_settings()
    assert (now.settings.port, now.path, me.me().server) == (
        4000,
        str(home / "consensus.json"),
        "Still ours",
    )
    assert me.create_project(name="New").project.states == ("Idea", "Done")


def test_a_secret_is_masked_and_survives_being_written_back(me, home):
    me.write_settings(clerk={"WebhookSecret": "whsec_1234"})
    shown = me.read_settings().settings
    assert "whsec_1234" not in json.dumps(consensus_core.to_wire(me.write_settings(settings=shown)))
    file = home / "consensus.json"
    assert json.loads(file.read_text())["Clerk"]["WebhookSecret"] == "whsec_1234"
    assert file.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"Port": 70000},
        {"States": []},
        {"Owner": {"Name": "a b"}},
        {"Settings": {"Prot": 1}},
        {"Scope": "All"},
    ],
)
def test_bad_settings_change_nothing(me, given):
    before = me.read_settings()
    with pytest.raises(Invalid):
        me.call("write_settings", given)
    assert me.read_settings() == before


def test_a_renamed_owner_keeps_their_history_and_their_turn(me, agent, plan, thread):
    me.sign_off(id=plan, verdict="revise", revision=1)
    me.write_settings(owner={"Name": "lead", "Display": "Lead"})
    read = me.read_plan(id=plan)
    stamps = [read.threads[0].replies[0], read.plan.sign_off, *me.list_revisions(id=plan).revisions]
    assert {stamp.by for stamp in stamps} == {"lead"}
    assert (me.waiting().waiting, len(agent.waiting().waiting)) == ((), 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_edited_settings_file_is_read_and_its_other_keys_are_kept(home, encoding):
    home.mkdir()
    (home / "consensus.json").write_text('{"Name": "Büro",\r\n"Theirs": 1}', encoding=encoding)
    with consensus_core.home() as me:
        assert me.write_settings(port=1).settings.name == "Büro"
    assert json.loads((home / "consensus.json").read_bytes())["Theirs"] == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{", "not valid JSON"), ("[]", "JSON object"), ('{"Port": "x"}', "Port must be")],
)
def test_a_broken_settings_file_is_named_and_left_alone(home, text, cause):
    home.mkdir()
    (home / "consensus.json").write_text(text)
    with pytest.raises(Unavailable, match=f"consensus.json.*{cause}"):
        consensus_core.home()
    assert (home / "consensus.json").read_text() == text
