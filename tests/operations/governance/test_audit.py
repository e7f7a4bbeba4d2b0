"""The audit's chain, and reading it."""

from contextlib import contextmanager

import pytest
import sqlalchemy

import consensus_core
from consensus_core import NotFound
from support import commands
from support.governance import assign, guard, hold, vote
from support.providers import KEY, Refusal


@contextmanager
def directly(database):
    url = (
        database.replace("postgresql:", "postgresql+psycopg:")
        if "://" in database
        else f"sqlite:///{database}"
    )
    engine = sqlalchemy.create_engine(url, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        yield connection.exec_driver_sql
    engine.dispose()


def unlock(run, database):
    for trigger in (
        ["audit_no_change ON audit"]
        if "://" in database
        else ["audit_no_update", "audit_no_delete"]
    ):
        run(f"DROP TRIGGER {trigger}")


def test_changing_or_removing_any_past_row_is_refused_and_if_forced_detected(database):
    with consensus_core.open(database) as me, directly(database) as run:
        for _ in range(2):
            guard(me, "deployment", {"ci_passed": False})
        for change in ("UPDATE audit SET type = 'x'", "DELETE FROM audit"):
            with pytest.raises(sqlalchemy.exc.DBAPIError, match="append-only"):
                run(change)
        unlock(run, database)
        run("CREATE TABLE spare AS SELECT * FROM audit")
        whole = me.audit_verify()
        assert (whole.intact, whole.events) == (True, 6)
        for change, problem in {
            "UPDATE audit SET body = replace(body, 'BLOCK', 'ALLOW') WHERE number = 3": "event 3 was changed",
            "UPDATE audit SET board = 'hidden' WHERE number = 2": "event 2 was changed",
            "UPDATE audit SET hash = 'x' WHERE number = 6": "event 6 was changed",
            "DELETE FROM audit WHERE number = 1": "event 1 is missing",
            "DELETE FROM audit WHERE number = 4": "event 4 is missing",
            "DELETE FROM audit WHERE number = 6": "the chain ends at event 5",
            "DELETE FROM audit": "the chain ends at event 0",
        }.items():
            run(change)
            assert me.audit_verify().problem.startswith(problem)
            run("DELETE FROM audit")
            run("INSERT INTO audit SELECT * FROM spare")
        assert me.audit_verify(expect=whole.head) == whole
        run("DELETE FROM audit")
        run("DELETE FROM settings WHERE name = 'audit'")
        guard(me, "deployment", {})
        assert (me.audit_verify().intact, me.audit_verify(expect=whole.head).intact) == (
            True,
            False,
        )


def test_the_command_exits_by_what_it_finds(me, home):
    guard(me, "publish", {})
    assert commands.run("audit", "verify").stdout.startswith("Intact: 3 events")
    with directly(str(home / "consensus.db")) as run:
        unlock(run, "")
        run("DELETE FROM audit WHERE number = 2")
    assert commands.run("audit", "verify", status=1).stdout == "Broken: event 2 is missing.\n"


def test_search_and_summary(me, skip_ahead):
    def found(query, **more):
        return [event.type for event in me.audit_search(query=query, **more).events]

    assign(me)
    me.agent_register(id="a", name="A", kind="external", scopes=[], api_key_hash="the-hash")
    me.agent_suspend(id="a")
    blocked = guard(me, "deployment", {"ci_passed": False, "service": "Ärende 100%"}, board="c")
    skip_ahead(hours=1)
    hold(me)
    assert found("", limit=500)[:3] == ["POLICY_ASSIGNED", "AGENT_REGISTERED", "AGENT_SUSPENDED"]
    assert found("boardId:c") == ["PROPOSED_ACTION", "EVALUATOR_VOTE", "FINAL_DECISION"]
    assert found("runId:r1", limit=2) == ["FINAL_DECISION", "HITL_APPROVAL_REQUESTED"]
    assert (found("äRENDE 100%"), found("type:FINAL"), found("the-hash")) == (
        ["PROPOSED_ACTION"],
        [],
        [],
    )
    summary = me.call("audit.summary")
    assert summary["stats"] == {
        "total": 2,
        "byDecision": {"REQUIRE_HUMAN": 1, "BLOCK": 1},
        "avgRisk": 0.885,
    }
    assert summary["rows"][1]["voteSummary"] == {"yes": 0, "no": 1, "rewrite": 0}
    for narrowed in (
        {"domain": "code_merge"},
        {"decision": "REQUIRE_HUMAN"},
        {"since": summary["rows"][0]["timestamp"]},
    ):
        assert me.call("audit.summary", narrowed)["rows"] == summary["rows"][:1]
    assert me.call("board.get", {"id": "c"})["board"]["guardResults"] == [blocked]


def test_with_no_model_the_record_explains_itself(me):
    decision = hold(me.as_service("Claude"))["audit_id"]
    vote(me, "no", "Ann")
    told = me.audit_explain(audit_id=decision)
    for fact in (
        "Claude proposed code_merge",
        "held it for a person",
        "src/auth/login.py",
        "Ann said NO",
    ):
        assert fact in told.narrative
    assert (told.model, told.note) == (None, None)
    with pytest.raises(NotFound):
        me.audit_explain(audit_id="none")


@pytest.mark.parametrize("source", ["connection", "ANTHROPIC", "OPENAI"])
def test_a_model_explains_and_if_it_fails_the_record_does(me, provider, monkeypatch, source):
    if source == "connection":
        me.create_llm(**provider.connection())
    else:
        monkeypatch.setenv(f"{source}_API_KEY", KEY)
        monkeypatch.setenv(f"{source}_BASE_URL", provider.url + "/v1" * (source == "OPENAI"))
        monkeypatch.setenv("OPENAI_MODEL", "m")
        provider.models = [{"id": "claude-haiku-5-5"}]
    decision = hold(me)["audit_id"]
    provider.will("It touches sign-in.", Refusal(401, f"bad key {KEY}"))
    assert me.audit_explain(audit_id=decision).narrative == "It touches sign-in."
    assert "src/auth/login.py" in str(provider.requests[0])
    assert KEY in str(provider.headers[0])
    fallen_back = me.audit_explain(audit_id=decision)
    assert ("held it" in fallen_back.narrative, "bad key [secret]" in fallen_back.note) == (
        True,
        True,
    )
