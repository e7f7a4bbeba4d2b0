import pytest

from consensus_core.rules.reports.plain import document
from support import PLAN
from support.values.reports import outlined, reviewed


def test_the_report_has_the_plan_its_threads_and_its_verdicts_with_replies_quoted():
    head, _, record = document([reviewed()]).partition(PLAN)
    assert head == "# \\<b\\>\\*Cache\\*\n\nShop · Revision 1 · Approved\n\n"
    assert record.strip().split("\n\n") == [
        "## Threads",
        "### 1. Open, on the whole plan",
        "**Owner** commented · 2026-01-01 00:00 UTC",
        "> Why?",
        "### 2. Open",
        "On “Friday”, first on “Ship”",
        "**Owner** suggested · 2026-01-01 00:00 UTC",
        "> <script>\n> ```",
        "> ```diff\n> - on Friday\n> + on Monday\n> ```",
        "## Sign-off",
        "**Owner** approved revision 1 · 2026-01-01 00:00 UTC",
        "> Go.",
    ]


@pytest.mark.parametrize(
    ("text", "embedded"),
    [
        ("\ufeffa\r\nb\r\n", "a\nb"),
        ("~~~~\nleft open", "~~~~\nleft open\n~~~~"),
        ("---\nby: me\n---\nText", "```yaml\nby: me\n```\nText"),
    ],
)
def test_a_plan_reads_the_same_inside_the_report_and_does_not_run_on_into_its_subplan(
    text, embedded
):
    assert f"\n\n{embedded}\n\n---\n\n# Sub\n" in document(
        [outlined(text=text), outlined(title="Sub")]
    )
