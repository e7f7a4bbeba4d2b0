from consensus_core.rules.plans.working_copies import WorkingCopy


def test_a_label_keeps_only_the_last_two_folders_of_a_long_path():
    assert (
        WorkingCopy(repository="shop", branch="main", worktree="/src").label == "shop · main · /src"
    )
    assert WorkingCopy(worktree="/long" * 10 + "/one/shop").label == "…/one/shop"
