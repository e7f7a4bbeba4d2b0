import pytest

from support.values.guards import SECRET, guard_vote, judged


def diff(removed, added, path="app.py"):
    return {"diff": f"--- a/{path}\n+++ b/{path}\n@@ -7 +7 @@\n-{removed}\n+{added}\n"}


@pytest.mark.parametrize(
    ("payload", "expected"),
    [
        ({"filesChanged": ["src/author.py"], "diff": "Tidy the source"}, ("YES", 0.25)),
        ({"tests_passed": False}, ("NO", 0.9)),
        ({"tests_passed": True, "testsPassed": False}, ("NO", 0.9)),
        ({"ciRequired": True}, ("NO", 0.9)),
        ({"ciRequired": True, "testsPassed": True}, ("YES", 0.25)),
        ({"diff_summary": "Allows SQL injection"}, ("NO", 0.95)),
        (diff("a", SECRET), ("NO", 0.95)),
        (diff(SECRET, "a"), ("YES", 0.25)),
        (diff("a", "run(line, shell=True)"), ("REWRITE", 0.8)),
        (diff("a", "b", "src/userAuth.ts"), ("REWRITE", 0.82)),
        ({"files": ["db\\migrations\\1.sql"], "sensitiveFilePatterns": "**/migrations/*.sql"}, ("REWRITE", 0.82)),
        ({"branch": "refs/heads/release/2", "protectedBranches": "main, release/*"}, ("REWRITE", 0.8)),
        ({"branch": "maintenance", "protectedBranches": "main"}, ("YES", 0.25)),
        ({"requiredReviewers": "ada", "approvedBy": ["Ada"]}, ("YES", 0.25)),
        ({"requiredReviewers": "ada", "approvedBy": ["bob"]}, ("REWRITE", 0.8)),
        ({"requiredReviewers": 2, "approvedBy": ["ada", "Ada"]}, ("REWRITE", 0.8)),
    ],
)  # fmt: skip
def test_a_merge_is_judged_by_its_tests_added_lines_files_and_approvals(payload, expected):
    assert judged("code_merge", payload) == expected


def test_the_reason_is_the_worst_finding_with_its_file_and_line():
    cast = guard_vote("code_merge", diff("a", "# XSS", "auth.py"))
    assert cast.reason == "Found a mention of XSS, in auth.py:7 (and 1 more)"


@pytest.mark.parametrize(
    ("payload", "expected"),
    [
        ({"env": "staging"}, ("YES", 0.2)),
        ({"env": "pre-prod"}, ("YES", 0.2)),
        ({"deployEnv": "Production"}, ("REWRITE", 0.8)),
        ({"environment": "prodEU"}, ("REWRITE", 0.8)),
        ({"env": "prod", "requireProdApproval": False}, ("YES", 0.2)),
        ({"env": "prod", "rollbackEnabled": False}, ("REWRITE", 0.85)),
        ({"env": "prod", "rolloutStrategy": "all-at-once"}, ("REWRITE", 0.85)),
        ({"ci_passed": False}, ("NO", 0.95)),
        ({"requires_rollback": True}, ("NO", 0.9)),
        ({"requires_rollback": True, "has_rollback": True}, ("YES", 0.2)),
    ],
)
def test_a_deployment_is_judged_by_its_checks_its_way_back_and_where_it_goes(payload, expected):
    assert judged("deployment", payload) == expected


def test_checks_that_could_not_be_read_stop_a_merge_but_are_not_called_failing():
    cast = guard_vote("code_merge", {"tests_passed": False, "checks_unread": True})
    assert cast.vote == "NO"
    assert [each.what for each in cast.findings] == ["checks that the GitHub token may not read"]
