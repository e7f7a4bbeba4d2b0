"""A build that departs from its plan, from approval to `why`, in real git."""

import subprocess

import pytest

from support.builds import DEVIATING, GUARDED, MEND, STRANGER, paths

CLAIMS = [
    {"Title": title, "Status": "done"}
    for title in ("1. Create limits", "2. Refuse a client", "3. Tell the support team")
]


def test_a_deviating_build_is_flagged_mended_accepted_and_traced(shop):
    me, plan = shop.me, shop.plan
    shop.git("checkout", "--quiet", "-b", "limits")
    first = shop.commit({**DEVIATING, "scratch.py": "print(1)\n"})

    built = shop.report(Steps=CLAIMS)

    assert (built.source, built.warnings) == ("reporter", ())
    assert [(f.kind, f.path or f.value) for f in built.flags] == [
        ("forbidden", "app/billing.py"),
        ("missing", "docs/api.md"),
        ("unseen", "60"),
        ("unplanned", "scratch.py"),
    ]
    assert (built.forbidden[0].quote, built.unseen[0].thread) == (
        "Do not change `app/billing.py`.",
        shop.thread,
    )
    assert [(s.evidence, s.claim and s.claim.status) for s in built.steps] == [
        ("all", "done"),
        ("all", "done"),
        ("no evidence", "done"),
        ("none", None),
    ]

    on_line = me.comment_on_build(id=plan, path="app/limits.py", line=1, text="We said 60.").id
    me.dismiss_flag(id=plan, flag="scratch.py", reason="It is mine.")
    second = shop.commit(MEND)
    mended = shop.report(Commits=second)
    assert (mended.id, mended.round, mended.flags) == (built.id, 2, ())
    assert paths(shop.read().changes) == ["app/billing.py", "app/limits.py", "docs/api.md"]
    me.accept(id=plan, thread=built.id)

    (reason,) = shop.why("app/limits.py:1")
    assert (reason.plan.id, reason.match, reason.accepted) == (plan, "commit", True)
    assert [step.number for step in reason.steps] == [1]
    assert [thread.id for thread in reason.threads] == [shop.thread, on_line]
    assert [each.revision for each in reason.approvals] == [2]
    assert all(shop.why(each) for each in (first, first[:7], second[:4], "HEAD"))
    assert shop.why(shop.start) == ()

    shop.git("checkout", "--quiet", "main")
    shop.commit({"README.md": "Shop\n"}, STRANGER)
    shop.git("rebase", "--quiet", "main", "limits")
    assert [each.match for each in (*shop.why("HEAD~"), *shop.why("app/server.py:5"))] == [
        "patch",
        "patch",
    ]

    squashed = shop.squash("limits")
    with pytest.raises(subprocess.CalledProcessError):
        shop.git("cat-file", "-e", first)
    assert [each.match for each in (*shop.why(squashed), *shop.why(first[:8]))] == [
        "content",
        "commit",
    ]
    assert "+REQUESTS_PER_MINUTE = 60\n" in me.build_diff(id=plan, thread=built.id).text

    edited = GUARDED.replace("log_refusal", "count_refusal")
    shop.commit({"app/server.py": f"import os\nimport sys\n{edited}"}, STRANGER)
    assert shop.credited("app/server.py") == {7: "if over_limit(request.client):", 9: "return None"}
    assert [*shop.credited("app/limits.py")] == [1, 4, 5, 6, 7]
    assert shop.why("app/server.py:7")[0].threads == ()
