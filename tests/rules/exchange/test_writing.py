import attrs

from consensus_core.rules.exchange import writing
from consensus_core.rules.wire import to_wire
from support.values import NOW
from support.values.exports import CONTEXT, entry, export, history, imported, node, stamp, thread

STATES = ["Draft", "Plan", "Working", "Finished"]


def test_a_file_comes_back_out_as_it_went_in():
    done = {**stamp(2), "Revision": 1, "RevisionId": "r1", "Outcome": "Kept."}
    threads = [
        thread(Status="resolved", Resolved=stamp(1), Applied=done),
        thread(Id="all", Anchor=None),
    ]
    data = export(
        entry(threads=threads), entry("sub"), entry("old"),
        Items=[CONTEXT, node("fld", node("pln", node("sub")), kind="folder")],
        Archive=[node("old")], States=STATES,
    )  # fmt: skip
    assert to_wire(writing.project_file(*imported(data), NOW)) == data


def test_an_item_is_written_as_a_project_with_no_readme():
    tree, (_, plan) = imported(export())
    head = to_wire(writing.item_file(tree, tree.items["pln"], [plan], "fresh", NOW))["Project"]
    assert (head["Id"], head["Name"], head["Context"], head["Items"]) == (
        "fresh",
        "Paint",
        None,
        [node("pln")],
    )


def test_a_thread_among_identical_repeats_keeps_its_own_place():
    plan = history(text="go " * 60, threads=[thread()])
    plan = attrs.evolve(plan, threads=(plan.threads[0].moved_to(plan.document, (90, 92)),))
    _, (_, again) = imported(export(to_wire(writing.entry(plan))))
    assert again.threads == plan.threads
