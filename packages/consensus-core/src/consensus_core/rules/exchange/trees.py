"""What a merge does to the trees here: it renames folders, adds items and restores plans."""

from collections.abc import Mapping, Sequence

import attrs

from consensus_core.rules.exchange import fields, landing, outcomes, renumbering
from consensus_core.rules.exchange.format import FileProject
from consensus_core.rules.exchange.history import Bundle, History
from consensus_core.rules.exchange.merging import Union
from consensus_core.rules.exchange.outcomes import MergeOutcome
from consensus_core.rules.plans.tree import Item, Tree


@attrs.frozen(kw_only=True)
class Merge:
    """All that a merge would write, and its outcomes in the file's order."""

    # The items that are new, renamed or out of the trash.
    items: tuple[Item, ...]
    new: tuple[History, ...]
    unions: tuple[Union, ...]
    outcomes: tuple[MergeOutcome, ...]


def merged(
    file: FileProject,
    bundle: Bundle,
    here: Mapping[str, Item],
    unions: Sequence[Union],
    trees: Mapping[str, Tree],
) -> Merge:
    """Work out a merge. `trees` has the file's project, and any other that its items moved to.

    A plan that is in the trash here comes back if the file has it in use, with something new.
    """
    trees = dict(trees)
    before = {each.id: each for tree in trees.values() for each in tree.items.values()}
    found = {u.before.plan.id: outcomes.of_union(u, here[u.before.plan.id].shelf) for u in unions}
    for theirs in bundle.items:
        # The trash outlives a project. What is left of one must not appear in another.
        if theirs.id not in here or (tree := trees.get(here[theirs.id].project)) is None:
            continue
        item = tree.items[theirs.id]
        changed: list[Item] = []
        if item.kind == "folder" and item.id != tree.project.context_folder:
            name = fields.merged(
                "name",
                fields.Side(item.name or "", item.name_changes, tree.project.updated),
                fields.Side(
                    theirs.name or "", theirs.name_changes, file.updated or tree.project.created
                ),
            )
            renamed = attrs.evolve(item, name=name.value, name_changes=name.changes)
            found[item.id] = outcomes.of_folder(item, renamed, name.clashes)
            changed = [renamed] if renamed != item else []
        elif (item.shelf, theirs.shelf) == ("trash", "tree") and found[item.id].changes:
            changed = tree.received(tree, item, tree.way_back(tree, item))
        if changed:
            trees[item.project] = Tree(tree.project, [*tree.items.values(), *changed])
    renumbered = renumbering.across((union.after for union in unions), bundle.histories)
    missing = Bundle(bundle.items, renumbered).only(
        {item.id for item in bundle.items} - here.keys()
    )
    missing = landing.adopted(trees[file.id], missing)
    histories = {history.plan.id: history for history in missing.histories}
    found |= {item.id: outcomes.of_new(item, histories.get(item.id)) for item in missing.items}
    after = {each.id: each for tree in trees.values() for each in tree.items.values()}
    for item_id in found.keys() & before.keys():
        if before[item_id].shelf != after[item_id].shelf:
            found[item_id] = attrs.evolve(found[item_id], shelf="tree", restored=True)
    listed = (found[item.id] for item in bundle.items if item.id in found)
    return Merge(
        items=tuple(item for item in after.values() if item != before.get(item.id)),
        new=missing.histories,
        unions=tuple(unions),
        outcomes=tuple(each for each in listed if each.is_notable or each.restored),
    )
