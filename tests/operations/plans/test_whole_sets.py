"""What is done to a set is done to its files."""

import re

import pytest

from consensus_core import Conflict
from consensus_core.rules import limits
from consensus_core.rules.plans.pictures import PictureFile, encoded
from support import sets
from support.pictures import png


def test_accepting_a_sets_changes_accepts_its_files_as_they_were_shown(me, agent):
    ids = sets.second_round(me, agent)
    with pytest.raises(Conflict):
        me.accept_changed(id=ids.lead, revision=1)
    accepted = me.accept_changed(id=ids.lead, revision=2).threads
    assert [each.replies[0].text for each in accepted] == ["Too short."]
    assert me.read_set(id=ids.lead).unapplied == ()


def test_a_waiting_thread_names_its_set_and_path(me, agent):
    sets.second_round(me, agent)
    assert [each.name for each in me.waiting().waiting] == ["012-export/spec.md"]


def test_a_sets_report_has_its_files_links_and_pictures(me, agent):
    ids = sets.send(agent, ("[ ] Add", "[x] Add"))
    me.sign_off(id=ids.lead, verdict="approve", revision=1, note="See [this](gone.md).")
    report = me.report(id=ids.lead)
    assert f'<img src="data:image/png;base64,{encoded(png())}" alt="Flow">' in report
    assert set(re.findall('href="(.*?)"', report)) == {
        *(f"#{each}" for each in (ids.design, ids.spec, ids.tasks)),
        f"{sets.WEB}/blob/main/shop/orders.py",
    }
    assert f'<article id="{ids.spec}">' in report
    facts = "tasks.md, a file of 012-export · Revision 1 · The set: Approved · 1 of 2 done"
    for each in (report, me.report_markdown(id=ids.lead), me.report(id=ids.tasks)):
        assert facts in each


def test_a_report_says_which_file_was_removed(me, agent):
    sets.send(agent)
    ids = sets.send(agent, files={"spec.md": sets.SPEC})
    me.sign_off(id=ids.lead, verdict="approve", revision=2)
    assert "tasks.md, removed from 012-export · Revision 1 · 0 of 2" in me.report(id=ids.lead)


def test_a_picture_shown_many_times_cannot_swell_a_report_without_end(me, agent, monkeypatch):
    pictures = [PictureFile.of("a.png", png())]
    plan = agent.submit(project="Default", key="k", text="![A](a.png) " * 50, pictures=pictures).id
    monkeypatch.setattr(limits, "ALL_PICTURES_BYTES", 2 * len(png()))
    report = me.report(id=plan)
    assert (report.count("<img"), report.count('data-path="a.png"')) == (3, 47)
