"""Values that were agreed inside code, and numbers that are no values."""

import pytest

from consensus_core.rules.builds.agreements import Agreement
from consensus_core.rules.builds.checking import check
from consensus_core.rules.builds.diffs import FileDiff, Hunk


def unseen(plan, line, *wordings):
    file = FileDiff("a.py", "modified", added=1, hunks=(Hunk(1, 1, "", (f"+{line}",)),))
    agreed = [Agreement("t", before, after) for before, after in wordings]
    return check(plan, [file], known=["a.py", "b.py"], agreed=agreed).unseen


def after_changing(plan, old, new, line):
    """Check a build after a thread changed a plan. The thread keeps the wording as it reads."""
    before = plan.replace("```python", "").replace("`", "")
    flags = unseen(plan.replace(old, new), line, (before, before.replace(old, new)))
    return [flag.value for flag in flags]


@pytest.mark.parametrize(
    ("plan", "old", "new", "faithful"),
    [
        ("Set `LIMIT = 600` there.", "600", "60", "MOST = 60"),
        ("```python\nimport os\n\nLIMIT = 600  # a minute\n```", "600", "60", "LIMIT = 60"),
        ("```\n--- a/a.py\n+++ b/a.py\n-LIMIT = 5\n+LIMIT = 600\n```", "600", "60", "LIMIT = 60"),
        ("Call `retry(3,600)`.", "600", "60", "retry(3, 60)"),
        ("Hash it with `md5` there.", "md5", "sha256", 'digest("SHA-256")'),
        ("Hash it with `scrypt`.", "scrypt", "bcrypt", "import bcrypt"),
        ("```python\nkey = hashlib.scrypt(word)\n```", "scrypt", "bcrypt", "bcrypt(word)"),
        ("| Key | Value |\n|-|-|\n| mode | `mode=lax` |", "lax", "strict", 'mode = "strict"'),
        ('Send `since="2026-03-01"`.', "2026-03-01", "2026-04-15", 'SINCE = "2026-04-15"'),
        ("Pin version 2.4.", "2.4", "2.5", "flask==2.5.1"),
    ],
)
def test_a_value_that_was_agreed_in_code_is_looked_for(plan, old, new, faithful):
    assert after_changing(plan, old, new, f"x = {old}") == [new]
    assert after_changing(plan, old, new, faithful) == []


@pytest.mark.parametrize(
    ("plan", "old", "new"),
    [
        ("Ship on 2026-03-01.", "2026-03-01", "2026-04-15"),
        ("Ship on Friday.", "Friday", "15.04.2027"),
        ("Ship on Friday.", "Friday", "15 April 2027"),
        ("Ship on Friday.", "Friday", "Apr 15th, 2027"),
        ("Ship in spring.", "spring", "Q3 2027"),
        ("周五发布", "周五", "2027年4月15日"),
        ("Ship at noon.", "noon", "14:30"),
        ("Ship at noon.", "noon", "9 am"),
        ("Ship in spring.", "spring", "release 2.5"),
        ("Support the latest.", "the latest", "3.12.x and v2.1.4"),
        ("Do it after lunch.", "lunch", "steps 2, 3 and 4"),
        ("Do it after lunch.", "lunch", "step 2-4"),
        ("Look at the top.", "the top", "lines 10 to 20"),
        ("在午饭之后", "午饭", "第3步"),
        ("Update `a.py:12`.", "a.py:12", "b.py:14"),
        ("Run `npm test`.", "npm", "pnpm"),
        ("```\n$ pytest -n 2\n```", "2", "4"),
        ("```python\nrun()  # at most 600\n```", "600", "60"),
        ("```python\nrun()\n```", "run()", "run()\nfor each in sketch: pass"),
        ("Be quick. Call `cache.get(key)`.", "quick", "quick to cache it"),
        ("Keep it. Set `RETRIES = 3`.", "Keep it", "Wait for step 3"),
        ("Keep it.", "Keep it", "Remove `sleep`"),
    ],
)
def test_dates_counts_paths_commands_and_sketches_are_not_looked_for(plan, old, new):
    assert after_changing(plan, old, new, "pass") == []


@pytest.mark.parametrize("plan", ["In step 2, 600 calls.", "Give tasks 600 seconds."])
def test_a_value_beside_a_word_for_steps_is_still_a_value(plan):
    assert after_changing(plan, "600", "60", "pass") == ["60"]


def test_a_flag_on_a_code_block_quotes_its_line_and_names_its_step():
    plan = "1. Update `a.py`:\n   ```python\n   import os\n   LIMIT = 60\n   ```"

    (flag,) = unseen(plan, "LIMIT = 600", ("600", "60"))

    assert (flag.quote, flag.line, flag.step) == ("LIMIT = 60", 4, 1)


def test_a_suggestion_and_its_wording_as_it_reads_raise_one_flag():
    wordings = ("LIMIT = 600", "LIMIT = 60"), ("`LIMIT = 600`", "`LIMIT = 60`")

    (flag,) = unseen("Set `LIMIT = 60`.", "LIMIT = 600", *wordings)

    assert flag.value == "LIMIT = 60"


def test_two_threads_on_one_line_of_code_each_keep_their_value():
    wordings = ("retry(3, 600)", "retry(5, 600)"), ("retry(5, 600)", "retry(5, 60)")

    assert [flag.value for flag in unseen("Call `retry(5, 60)`.", "pass", *wordings)] == ["5", "60"]


def test_a_value_that_long_code_repeats_raises_one_flag():
    code = "limit = 60\n" * 200

    assert [flag.value for flag in unseen(f"```\n{code}```", "pass", ("", code))] == ["60"]
