"""Threads that 0.1.0 stored or exported keep their words, though their markdown now reads better."""

import gzip
import json
from pathlib import Path

import pytest

import consensus_core
from consensus_core.rules.text.visible import visible
from support import old_databases

KEPT = Path(__file__).with_name("dialect")
# Each thread's words as they were, and as they read now between what stands before and after them.
PASSAGES = {
    "Ranking": "«Ranking» 🚀",
    "重み": "まず「«重み»」を",
    "次に「順位」**を出す": "、«次に「順位」を出す»。",
    "$w^$ over $v^$": "Pick «w^* over v^*», in",
    "(k^2)": "in «k^2» steps",
    "$5 or $10": "for «$5 or $10».",
    "q , r": r"p = «q \, r» Column",
    "`int None`": "rank «int | None» ties",
    "higher wins": "float «higher wins» td",
    "td": "wins «td» Faster",
    "<b>Fast</b>er & cheaper": "td «Faster & cheaper» same",
    "same": "same «same» Keep",
    "<code>top</code> small": "Keep «top small».",
    "we try it": "«we try it». Again and again and again and again, we try it. The last",
    "The last line.": "«The last line.» level 0",
    "level 48": "«level 48» level 49",
}
GONE, ONLY_A_TAG = "<i>old</i> budget was $b^$", "</table>"


@pytest.fixture(params=["sqlite", "postgresql", "export"])
def old(request, tmp_path):
    if request.param == "export":
        with consensus_core.open() as me:
            export = json.loads(gzip.decompress((KEPT / "export.json.gz").read_bytes()))
            me.call("import_project", {"Export": export})
            yield me
        return
    is_sqlite = request.param == "sqlite"
    database = str(tmp_path / "old.db") if is_sqlite else request.getfixturevalue("postgresql")
    old_databases.restore(KEPT / "consensus.db.gz", database)
    with consensus_core.open(database) as me:
        yield me


def read(me, title):
    (project,) = (each.id for each in me.list_projects().projects if each.name == "Old")
    (plan,) = (each for each in me.list_plans(project=project).plans if each.title == title)
    whole = me.read_plan(id=plan.id)
    return whole, {thread.replies[0].text: thread for thread in whole.threads}


def test_every_thread_keeps_its_words(old):
    for title in ("LF", "CRLF"):
        whole, threads = read(old, title)
        document = visible(whole.text)
        assert threads.keys() == {*PASSAGES, GONE, ONLY_A_TAG, "The whole plan"}
        for was, passage in PASSAGES.items():
            thread, text = threads[was], document.text
            start, end = thread.found.span
            assert passage in f"{text[:start]}«{text[start:end]}»{text[end:]}"
            assert (thread.anchor.text, thread.quoted.text) == (text[start:end], was)
            assert thread.found.start == document.utf16(start)
        assert {was for was, thread in threads.items() if thread.detached} == {GONE, ONLY_A_TAG}
    assert read(old, "Plain")[1]["here"].found.span == (8, 12)


def test_a_detached_thread_knows_its_words_when_they_come_back(old):
    whole, _ = read(old, "LF")
    first = old.read_revision(id=whole.id, revision=1).revision.text
    old.write_text(id=whole.id, revision=whole.revision, text=first)
    thread = read(old, "LF")[1][GONE]
    assert (thread.detached, thread.anchor.text) == (False, "old budget was b^*")


def test_words_that_were_dropped_can_be_found_and_quoted(old):
    whole, _ = read(old, "LF")
    for words in ("share a zebra", "After the list"):
        assert whole.id in json.dumps(old.call("search", {"Text": words}))
        assert old.thread(id=whole.id, text="Why?", anchor=words).thread.anchor.text == words
