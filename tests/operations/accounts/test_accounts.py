import re

import pytest

import consensus_core
from consensus_core import Conflict, Credentials, Forbidden, Invalid, NotFound, Unauthorized
from support import teams


def holding(me, secret):
    return me.acting_as(Credentials(token=secret))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"login": "a b"}, "Login must be"),
        ({"login": "USER"}, "is taken"),
        ({"login": "consensus"}, "is taken"),
        ({"email": ""}, "Email is required"),
        ({"email": "nowhere"}, "must be an address"),
        ({"email": "First@example.com"}, "another account"),
    ],
)
def test_an_account_that_is_not_valid_is_refused_by_its_cause(me, given, cause):
    me.create_user(type="user", login="first", email="first@example.com")
    with pytest.raises(Invalid, match=cause):
        me.create_user(
            **{"type": "user", "login": "second", "email": "second@example.com", **given}
        )
    assert len(me.list_users().users) == 2


def test_the_owner_cannot_take_a_login_that_is_in_use_nor_be_deleted(me, team):
    with pytest.raises(Invalid, match="is taken"):
        me.write_settings(owner={"Name": "Lead"})
    with pytest.raises(Conflict):
        team.admin.delete_user(id="user")


def test_an_email_is_shown_only_to_its_owner_and_the_administrator(team):
    def seen(client):
        return {user.login for user in client.list_users().users if user.email}

    assert seen(team.lead) == {"lead"}
    assert seen(team.admin) == {"admin", "lead", "member", "watcher", "outsider"}


def test_an_account_changes_its_own_name_and_nothing_else(team):
    changed = team.member.update_user(
        id="member", display="M", login="boss", email="admin@example.com"
    )
    assert (changed.user.display, changed.user.login, changed.admin) == ("M", "member", False)


def test_a_renamed_login_keeps_its_history_and_a_reused_one_gets_none(me, team, plan):
    thread = team.member.thread(id=plan, text="Why? " * 50).id
    team.member.write_text(id=plan, text="New.", revision=1)
    me.update_user(id="member", login="renamed")
    me.create_user(type="user", login="member", email="new@example.com")
    me.set_role(project="Default", id="member", role="Members")

    first = me.read_plan(id=plan).threads[0].replies[0]
    assert (first.by, first.token) == ("renamed", "test")
    assert me.activity(id="member").activity == ()
    with pytest.raises(Forbidden):
        holding(me, teams.token_for(me, "member")).resolve(id=plan, thread=thread)
    team.member.resolve(id=plan, thread=thread)
    team.member.apply(id=plan, thread=thread, outcome="Done.")
    deeds = team.member.activity(id="renamed").activity
    assert [(deed.kind, len(deed.text or "")) for deed in deeds] == [
        ("applied", 5), ("resolved", 0), ("revision", 0), ("thread", 160),
    ]  # fmt: skip


def test_activity_leaves_out_a_project_once_its_role_is_gone(me, team, plan):
    team.member.thread(id=plan, text="Why?")
    me.set_role(project="Default", id="member", role=None)
    assert team.member.activity(id="member").activity == ()
    assert [deed.text for deed in team.admin.activity(id="member").activity] == [None]


def test_deleting_an_account_takes_its_roles_and_tokens_and_leaves_its_words(me, team, plan):
    team.member.thread(id=plan, text="Why?")
    me.delete_user(id="member")
    assert me.list_projects().projects[0].roles.members == ()
    assert me.read_plan(id=plan).threads[0].replies[0].by == "member"
    with pytest.raises(Unauthorized, match="unknown token"):
        team.member.me()


def test_set_roles_keeps_a_repeats_first_folder_and_empties_the_rest(me, team):
    roles = me.set_roles(project="Default", members=["lead"], watchers=["lead"]).project.roles
    assert roles.held == {me.read_user(id="lead").id: "Members"}
    for wrong in (
        {"owners": ["nobody"]},
        {"owners": ["user"]},
        {"owners": ["bot"]},
        {"service": ["lead"]},
    ):
        with pytest.raises(Invalid):
            me.set_roles(project="Default", **wrong)
    with pytest.raises(Conflict, match="since version 1"):
        me.set_roles(project="Default", version=1)


def test_an_administrator_owns_the_project_that_they_make(team):
    project = team.admin.create_project(name="Mine").id
    assert team.admin.me().roles == {project: "Owners"}


def test_a_token_is_named_noted_when_used_and_revoked(me):
    secret = me.mint_token(id="user", name="ci: nightly").token
    assert re.fullmatch("[0-9a-f]{48}", secret)
    assert me.read_user(id="user").user.tokens[0].last_used is None
    assert holding(me, secret).me().me.token == "ci: nightly"
    assert me.read_user(id="user").user.tokens[0].last_used
    for name in ("ci: nightly", "a/b", " "):
        with pytest.raises(Invalid):
            me.mint_token(id="user", name=name)
    me.revoke_token(id="user", name="ci: nightly")
    with pytest.raises(Unauthorized, match="unknown token"):
        holding(me, secret).me()
    with pytest.raises(NotFound):
        me.revoke_token(id="user", name="ci: nightly")


def test_no_secret_is_stored_even_for_a_repeat(home):
    with consensus_core.home() as me:
        calls = [
            ("mint_token", {"Id": "user", "Name": "a"}),
            ("invite", {"Id": "user"}),
            ("sign_in", {}),
        ]
        answers = [me.call(name, given, idempotency_key=name) for name, given in calls]
        for name, given in calls:
            with pytest.raises(Conflict, match="held a secret"):
                me.call(name, given, idempotency_key=name)
    stored = b"".join(file.read_bytes() for file in home.iterdir())
    secrets = re.findall("[0-9a-f]{48}", str(answers))
    assert [secret.encode() in stored for secret in secrets] == [False] * 3


def test_a_link_does_nothing_but_sign_in_and_that_once(me, team):
    replaced, link = (holding(me, teams.secret_of(me.invite(id="member").link)) for _ in range(2))
    expired = holding(me, teams.secret_of(me.invite(id="lead", hours=0).link))
    with pytest.raises(Unauthorized, match="sign-in link"):
        link.me()
    session = holding(me, link.sign_in().token)
    assert session.me().me.name == "member"
    for dead in (link, replaced, expired):
        with pytest.raises(Unauthorized):
            dead.sign_in()
    with pytest.raises(Invalid, match="renew"):
        session.sign_in()


@pytest.mark.parametrize("ending", ["revoke_token", "end_sessions"])
def test_a_session_ends_with_its_token_or_on_demand(me, team, ending):
    session = holding(me, team.member.sign_in().token)
    assert me.read_user(id="member").user.sessions == 1
    me.call(ending, {"Id": "member", "Name": "test"})
    with pytest.raises(Unauthorized):
        session.me()


def test_an_agent_cannot_make_itself_a_persons_session(team):
    agent = team.lead.as_service("Claude")
    for call in (agent.sign_in, lambda: agent.invite(id="lead"), agent.own_settings):
        with pytest.raises(Forbidden):
            call()


@pytest.mark.parametrize(
    "url",
    [
        "git@GitHub.com:shop/app.git",
        "https://someone:hunter2@github.com/shop/app/",
        "ssh://git@github.com:22/shop/app.git",
    ],
)
def test_a_project_is_found_by_its_remote_however_that_is_written(me, url):
    project = me.create_project(name="Shop", remote=url).project
    assert project.remote == "github.com/shop/app"
    assert me.find_project(remote="https://github.com/shop/app.git").project.id == project.id
    assert me.find_project(remote="https://github.com/other/app", name="Shop").project is None
