from hashlib import sha256

import pytest

from consensus_core import Invalid
from consensus_core.rules.exchange.checking import checked
from support.values.exports import entry, export, node, reply, revision, thread


def nested(levels):
    return node(f"f{levels}", *([nested(levels - 1)] if levels > 1 else []), kind="folder")


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        ({}, "Format must be consensus-project"),
        (export() | {"Version": "2"}, "Version must be a number"),
        (export() | {"Version": 3}, "Version 3 is newer"),
        (export() | {"Plans": {}}, "Plans must be a list"),
        (export(Id="../up"), "project id '../up' must match"),
        (export(Name=" "), "Project: Name is required"),
        (export(States=["A", "A"]), "a state twice"),
        (export(Context="pln"), "Context must be a document in the file"),
        (export(Items=[node("pln"), node("pln")]), "item id pln occurs more than once"),
        (export(Items=[node("lost")]), "names lost, which is not in Plans"),
        (export(Items=[node("pln", node("f", kind="folder"))]), "pln is a plan, and cannot hold a folder"),
        (export(Items=[nested(33)]), "the limit is 32 levels"),
        (export(Archive=[node("f", kind="folder")]), "hold no folders"),
        (export(entry(Title="")), "pln: Title is required"),
        (export(entry(revisions=[])), "at least one revision"),
        (export(entry(revisions=[revision("a"), revision("b")])), "each with its own number"),
        (export(entry(threads=[thread(Replies=[])])), "thread thr has no replies"),
        (export(entry(threads=[thread(Anchor={"Text": " "})])), "has a blank anchor"),
        (export(entry(threads=[thread(Replies=[reply(Text="x" * 262_145)])])), "a reply is too large"),
    ],
)  # fmt: skip
def test_a_faulty_file_is_refused_with_its_problem(data, problem):
    with pytest.raises(Invalid, match=problem) as refusal:
        checked(data)
    assert len(refusal.value.extra["Problems"]) == 1


def test_every_problem_is_listed_at_once():
    with pytest.raises(Invalid, match=r"cannot be imported: .* \(and 1 more\)"):
        checked(export(entry(Title=""), Name=""))


def test_a_plan_that_the_tree_does_not_name_is_not_checked():
    assert checked(export(entry(Title=""), Items=[nested(32)])).project.name == "Shop"


def problems(data):
    with pytest.raises(Invalid) as refusal:
        checked(data)
    return str(refusal.value)


def test_a_picture_must_be_in_the_file_and_match_its_digest():
    digest = sha256(b"GIF89a").hexdigest()
    shown = entry(revisions=[revision() | {"Pictures": [{"Path": "a.gif", "Digest": digest}]}])
    assert checked(export(shown | {"Pictures": {digest: "R0lGODlh"}})).plans[-1].pictures == {
        digest: "R0lGODlh"
    }
    assert "is not in Pictures" in problems(export(shown))
    assert "does not match its digest" in problems(
        export(shown | {"Pictures": {digest: "R0lGODdh"}})
    )


def built(revision=1, number=1):
    report = {
        "Log": "thr",
        "Number": number,
        "Revision": revision,
        "Since": reply()["At"],
        "At": reply()["At"],
        "By": "ada",
        "Source": "none",
        "Diff": {},
        "Check": {},
    }
    return export(
        entry(threads=[thread(Anchor=None, Build={"Revision": 1, "Round": 1})])
        | {"Builds": [report]}
    )


def test_a_builds_rounds_must_count_from_one_and_be_of_the_plans_revisions():
    assert [each.number for each in checked(built()).plans[-1].builds] == [1]
    assert "a revision that the plan lacks" in problems(built(revision=2))
    assert "must count from 1" in problems(built(number=2))
