import pytest

from consensus_core import Conflict, Invalid, NotFound
from consensus_core.rules.plans import tree as rules
from support.values.plans import item, project, tree


def usual():
    return tree(
        item("fld"), item("a", "fld"), item("sub", "a"), item("b"), item("c"),
        item("old", shelf="archive"), item("oldsub", "old", shelf="archive"),
    )  # fmt: skip


def saved(before, changed):
    return rules.Tree(before.project, [*before.items.values(), *changed])


def outline(nodes):
    return " ".join(f"{n.id}({outline(n.items)})" if n.items else n.id for n in nodes)


@pytest.mark.parametrize(
    ("moving", "parent", "before", "expected"),
    [
        ("c", None, "b", "fld(a(sub)) c b"),
        ("c", None, "context", "c fld(a(sub)) b"),
        ("b", None, "unknown", "fld(a(sub)) c b"),
        ("a", "b", None, "fld b(a(sub)) c"),
        ("b", "fld", "a", "fld(b a(sub)) c"),
        ("old", None, None, "fld(a(sub)) b c old(oldsub)"),
    ],
)
def test_an_item_moves_with_all_under_it_and_context_stays_first(moving, parent, before, expected):
    items = usual()
    after = saved(items, items.received(items, items.items[moving], parent, before))
    assert outline(after.nodes(None)) == f"context(readme) {expected}"


@pytest.mark.parametrize(("parent", "before"), [("a", None), ("sub", None), ("fld", "a")])
def test_an_item_cannot_go_into_or_before_itself(parent, before):
    items = usual()
    with pytest.raises(Invalid, match="into or before itself"):
        items.received(items, items.items["a"], parent, before)


@pytest.mark.parametrize(
    ("kind", "parent", "cause"),
    [
        ("plan", "unknown", "not a folder or plan in this project"),
        ("plan", "old", "not a folder or plan in this project"),
        ("plan", "context", "documents, and nothing else"),
        ("document", None, "documents, and nothing else"),
        ("folder", "a", "a plan cannot hold a folder"),
        ("plan", "readme", "a document cannot hold a plan"),
    ],
)
def test_each_kind_has_its_places(kind, parent, cause):
    with pytest.raises(Invalid, match=cause):
        usual().check_place(kind, parent)


def test_a_tree_has_at_most_32_levels():
    usual().check_place("plan", "sub", height=29)
    with pytest.raises(Invalid, match="limit is 32 levels"):
        usual().check_place("plan", "sub", height=30)


def test_an_item_comes_out_of_the_trash_to_its_old_place_if_that_is_still_there():
    items = usual()
    after = saved(items, items.put_away(items.items["a"], "trash"))
    assert outline(after.nodes(None, "trash")) == "a(sub)"
    assert after.way_back(after, after.items["a"]) == "fld"
    assert tree().way_back(after, after.items["a"]) is None


@pytest.mark.parametrize(
    ("new", "root", "parent"),
    [
        (item("new", "a"), None, "a"),
        (item("new"), "fld", "fld"),
        (item("new", "unknown"), None, None),
        (item("doc", "fld"), None, "context"),
        (item("new", "old", shelf="archive"), None, "old"),
        (item("new", "a", shelf="archive"), None, None),
    ],
)
def test_an_imported_item_goes_last_under_its_parent_or_else_its_default(new, root, parent):
    items = usual()
    items.adopt(new, root)
    assert items.children(parent, new.shelf)[-1].id == new.id


@pytest.mark.parametrize("item_id", ["readme", "context"])
def test_the_readme_and_its_folder_stay_as_they_are(item_id):
    rules.check_not_context(project(), "a")
    with pytest.raises(Conflict, match="cannot be renamed, moved"):
        rules.check_not_context(project(), item_id)


@pytest.mark.parametrize(
    ("check", "allowed", "refused", "error", "cause"),
    [
        (rules.check_archivable, "a", "fld", Conflict, "a folder cannot be archived"),
        (rules.check_archivable, "sub", "old", Conflict, "restore it first"),
        (rules.check_restorable, "old", "a", NotFound, "no such plan in the archive"),
        (rules.check_restorable, "old", "oldsub", Conflict, "only with its plan"),
    ],
)
def test_only_whole_plans_go_into_the_archive_and_out(check, allowed, refused, error, cause):
    check(usual().items[allowed])
    with pytest.raises(error, match=cause):
        check(usual().items[refused])


def test_only_an_empty_folder_is_deleted():
    tree(item("fld")).check_empty(item("fld"))
    with pytest.raises(Conflict, match="not empty"):
        usual().check_empty(item("fld"))


def test_a_project_is_deleted_only_if_it_is_empty_and_not_the_last():
    tree(item("a", shelf="trash")).check_dispensable(2)
    with pytest.raises(Conflict, match="not empty"):
        tree(item("a", shelf="archive")).check_dispensable(2)
    with pytest.raises(Conflict, match="last project"):
        tree().check_dispensable(1)
