import pytest

from consensus_core.rules.plans import threads
from consensus_core.rules.plans.builds import Build
from consensus_core.rules.plans.plans import Review, SetFile
from consensus_core.rules.reports.outline import section
from consensus_core.rules.text.edits import Edit
from consensus_core.rules.text.word_diff import word_diff
from support.values import NOW
from support.values.plans import applied, detached, plan, post, sign_off, thread
from support.values.reports import outlined


def test_threads_are_numbered_whole_plan_first_then_by_position_and_the_detached_last():
    report = outlined(
        detached(thread(on="Cache")),
        thread(on="Friday", question=True),
        applied(thread(on="oldest")),
        thread(build=Build(revision=1)),
    )
    assert [(each.number, each.heading, each.posts[0].did) for each in report.discussions] == [
        (1, "Open, build log, on the whole plan", "reported"),
        (2, "Done", "commented"),
        (3, "Open, question", "asked"),
        (4, "Open, detached", "commented"),
    ]


def test_a_threads_record_runs_in_the_order_of_time():
    words = tuple(word_diff("five", "ten"))
    change = threads.PassageChange(revision=3, revision_id="rev", words=words)
    again = threads.reply(
        applied(thread(), revision=2, elsewhere=True), post("member", at=180, change=change)
    )
    (discussion,) = outlined(again).discussions
    assert [(each.who, each.did, each.when, each.diffs) for each in discussion.posts] == [
        ("Owner", "commented", "2026-01-01 00:00 UTC", []),
        (
            "Claude (for Root)",
            "applied in revision 2, with changes elsewhere too",
            "2026-01-01 00:02 UTC",
            (),
        ),
        ("Member", "replied", "2026-01-01 00:03 UTC", [words]),
    ]


def test_suggestions_and_applies_are_reported_as_they_read():
    words = tuple(word_diff("five", "ten"))
    suggested = threads.reply(thread(), post("member", at=30, edits=(Edit("**five**", "**ten**"),)))
    (discussion,) = outlined(applied(suggested, shown=words)).discussions
    assert [each.diffs for each in discussion.posts if each.diffs] == [[words], [words]]


@pytest.mark.parametrize(
    ("fields", "standing"),
    [
        ({}, "Not signed off"),
        ({"sign_off": sign_off()}, "Approved"),
        ({"sign_off": sign_off("revise")}, "Sent back"),
        ({"sign_off": sign_off(current=False)}, "Approved at revision 1, changed since"),
        (
            {"sign_off": sign_off(), "review": Review(by="root", at=NOW, revision=1)},
            "Waiting for review",
        ),
    ],
)
def test_a_report_says_approved_only_when_it_is(fields, standing):
    state = ["Draft"] if standing == "Not signed off" else []
    assert outlined(**fields).facts == ["Shop", *state, "Revision 1", standing]


def test_a_file_of_a_set_has_the_standing_of_the_set():
    lead = plan(files=(SetFile(id="file", path="a.md", revision=1),))
    assert section(plan("file"), "", "", [], {}, lead).facts == [
        "a.md, a file of Cache",
        "Revision 1",
        "The set: Not signed off",
    ]
