import pytest

from consensus_core.rules.exchange.reading import read_export
from support.values.exports import TEXT, entry, export, history, node, revision, stamp, thread

SIGNED = [{**stamp(), "Verdict": "approve", "Revision": 1}]


def test_version_1_is_read_without_its_corpus_and_with_ids_for_its_revisions():
    revisions = [{"Revision": 2, "Text": "b"}, {"Revision": 1, "Text": "a"}]
    proposals = [
        {
            "Proposal": {"Id": name, "Title": "T", "Kind": kind},
            "Text": "b",
            "Threads": [],
            "Revisions": revisions,
        }
        for name, kind in (("ctx", "context"), ("pln", "plan"))
    ]
    head = {
        "Id": "prj",
        "Name": "Old",
        "Context": "ctx",
        "Items": [node("zip", kind="corpus"), node("pln")],
    }
    incoming = read_export(
        {"Format": "consensus-project", "Version": 1, "Project": head, "Proposals": proposals}
    )
    assert [(each.id, each.kind) for each in incoming.bundle.items] == [
        ("ctx", "document"),
        ("pln", "plan"),
    ]
    first, second = incoming.bundle.histories[1].revisions
    assert (first.text, second.parent, incoming.unmergeable) == ("a", first.id, {"ctx", "pln"})


@pytest.mark.parametrize(
    ("fields", "span", "detached"),
    [
        ({}, (9, 13), False),
        ({"Anchor": {"Text": "**blue**"}}, (9, 13), False),
        ({"Anchor": {"Text": "i"}}, (2, 3), False),
        ({"Anchor": {"Text": "green"}}, None, True),
        ({"Detached": True}, None, True),
        ({"Anchor": None}, None, False),
    ],
)
def test_a_thread_is_put_on_the_first_place_of_its_words_or_is_detached(fields, span, detached):
    (read,) = history(threads=[thread(**fields)]).threads
    assert (read.span, read.detached) == (span, detached)


@pytest.mark.parametrize(
    ("fields", "state"),
    [
        ({"Status": "resolved"}, "resolved"),
        ({"Status": "resolved", "Resolved": stamp(2), "Applied": stamp(2)}, "applied"),
        ({"Status": "resolved", "Resolved": stamp(2), "Applied": stamp(1)}, "resolved"),
        ({"Reopened": True, "Applied": stamp(1)}, "reopened"),
    ],
)
def test_a_threads_state_is_read_off_its_stamps(fields, state):
    assert history(threads=[thread(**fields)]).threads[0].state == state


def test_a_text_that_was_edited_in_the_file_is_a_revision_that_nobody_has_approved():
    edited = history(text=f"First.\n\n{TEXT}", threads=[thread()], SignOffs=SIGNED)
    assert [(each.revision, each.reason) for each in edited.revisions] == [
        (1, "edit"),
        (2, "import"),
    ]
    assert (edited.threads[0].span, edited.plan.sign_off.current) == ((16, 20), False)


def test_a_byte_order_mark_and_line_endings_are_no_edit():
    same = history(text="\ufeff" + TEXT.replace("\n", "\r\n"), SignOffs=SIGNED)
    assert (same.text, same.plan.sign_off.current) == (TEXT, True)


def test_a_file_cannot_claim_that_a_verdict_on_another_text_is_current():
    assert not history(
        revisions=[revision(), revision("r2", 2, "New.")], SignOffs=SIGNED
    ).plan.sign_off.current


def test_a_name_in_a_file_is_no_account():
    data = export(entry(revisions=[revision() | {"Account": "root"}]))
    assert read_export(data).bundle.histories[1].revisions[0].account is None
