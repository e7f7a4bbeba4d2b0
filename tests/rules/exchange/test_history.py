from consensus_core.rules.exchange.history import as_copy
from consensus_core.rules.exchange.reading import read_export
from support.values import new_ids
from support.values.exports import entry, export, history, revision, stamp, thread


def test_a_copy_has_every_id_new_and_its_links_follow():
    revisions = [revision(), revision("r2", 2, parent="r1") | {"Thread": "thr"}]
    done = thread(Applied={**stamp(), "RevisionId": "r2"})
    copy = read_export(export(entry(revisions=revisions, threads=[done]))).bundle.all_new(new_ids())
    plan = copy.histories[1]
    (first, second), (discussion,) = plan.revisions, plan.threads
    assert all(
        "-new" in each.id for each in (*copy.items, first, second, discussion, *discussion.replies)
    )
    assert (copy.items[1].parent, plan.plan.id) == (copy.items[0].id, copy.items[2].id)
    assert (second.parent, second.thread) == (first.id, discussion.id)
    assert plan.plan.head == discussion.applied.revision_id == second.id


def test_a_copy_is_titled_within_the_limit_and_has_no_verdicts():
    copy = as_copy(
        history(Title="x" * 500, SignOffs=[{**stamp(), "Verdict": "approve", "Revision": 1}])
    )
    assert (copy.plan.title, copy.plan.sign_offs) == ("x" * 493 + " (copy)", ())
