from consensus_core.rules.exchange import trees
from consensus_core.rules.exchange.checking import checked
from consensus_core.rules.exchange.merging import unite
from consensus_core.rules.exchange.reading import read_export
from support.values import later
from support.values.exports import CONTEXT, entry, export, imported, node, stamp, thread

BINNED = export(Items=[CONTEXT], Trash=[node("pln")])


def merged(ours, theirs):
    tree, histories = imported(ours)
    known = {each.plan.id: each for each in histories}
    bundle = read_export(theirs).bundle
    unions = [
        unite(known[each.plan.id], each, later(3600))
        for each in bundle.histories
        if each.plan.id in known
    ]
    return trees.merged(checked(theirs).project, bundle, tree.items, unions, {"prj": tree})


def test_only_what_is_missing_here_is_added():
    merge = merged(export(), export(entry(), entry("new")))
    assert [each.id for each in merge.items] == [each.plan.id for each in merge.new] == ["new"]
    assert [(each.id, each.added) for each in merge.outcomes] == [("new", True)]


def test_a_folder_takes_the_later_name():
    folder = node("walls", node("pln"), kind="folder")
    theirs = export(Items=[CONTEXT, folder | {"Name": "Doors"}], Updated=stamp(5)["At"])
    merge = merged(export(Items=[CONTEXT, folder]), theirs)
    assert [(each.id, each.name) for each in merge.items] == [("walls", "Doors")]
    assert merge.outcomes[0].summary[0] == "Its name changes from “Walls” to “Doors”."


def test_a_plan_stays_in_the_trash_if_the_file_has_nothing_new():
    merge = merged(BINNED, export())
    assert (merge.items, merge.outcomes) == ((), ())


def test_a_plan_comes_back_from_the_trash_with_something_new():
    merge = merged(BINNED, export(entry(threads=[thread()])))
    assert [(each.id, each.shelf) for each in merge.items] == [("pln", "tree")]
    assert merge.outcomes[0].summary == ("It gains 1 thread.", "It comes back from the trash.")
