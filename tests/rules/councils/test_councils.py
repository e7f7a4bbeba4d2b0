import pytest

from support.values.councils import record


@pytest.mark.parametrize(
    ("fields", "standing"),
    [
        ({"phase": "cross"}, "Cross-examination"),
        ({"phase": "cross", "status": "stopped"}, "Stopped"),
    ],
)
def test_a_council_shows_its_round_or_how_it_ended(fields, standing):
    assert record(**fields).council.standing == standing


@pytest.mark.parametrize(("project", "audience"), [("prj", "prj"), (None, "member")])
def test_a_council_is_seen_by_its_project_or_else_by_whoever_asked(project, audience):
    assert record(project=project, account="member").council.audience == audience


def test_a_finished_review_counts_new_threads_apart_from_those_raised_before():
    review = {
        "plan": "pln",
        "options": ("ready", "revise"),
        "posted": ("a", "b"),
        "repeated": ("b",),
    }
    assert record(**review, status="done").council.posts == "1 thread opened, 1 raised before"
    assert record(**review).council.posts == ""
