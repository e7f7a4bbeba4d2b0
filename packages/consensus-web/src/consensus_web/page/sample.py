"""The plans that a new home starts with: one to review, and one whose build is checked."""

from consensus_core import Check, Client, Edit, Step
from consensus_core.rules.builds.diffs import FileDiff, FileStatus, Hunk
from consensus_core.rules.builds.snapshots import Snapshot
from consensus_core.rules.plans.listening import SAMPLE_AGENT

_WELCOME = """\
# Welcome to Consensus

Your agent writes a plan, you review it, and nothing is built until you approve. Try it on this
sample: press **Next** in the bar to go through what is left for you, and then **Approve**.

## A small plan to practise on

We will put a cache in front of the product search.

1. Results are kept for five minutes.
2. The cache lives in the server's memory.
3. Searches are logged for a week.

## Your own comments

Select any words to comment on them, to ask a question, or to suggest other wording. **Send back**
hands your comments to the agent, and its next round shows what each one changed. This sample has no
agent behind it, so nothing here is answered.

## Then

“A sample build” is in your inbox. It shows how the code is checked against an approved plan.

To have your own agent's plans arrive here, run:

```sh
consensus setup claude    # or codex, or cursor
```
"""

_BUILT = """\
# A sample build

Once a plan is approved, the agent builds it and reports back. Consensus then compares the diff with
the plan. Press **Review the build** to see what it found in this one.

## Steps

1. Create `shop/cache.py`, which keeps a result for five minutes.
2. Update `shop/search.py` to look in the cache first.

Do not change `shop/prices.py`.
"""

_DIFF = {
    "shop/cache.py": """\
+from cachetools import TTLCache
+
+results = TTLCache(maxsize=10_000, ttl=5 * 60)
""",
    "shop/search.py": """\
-from shop import index
+from shop import cache, index
\x20
 def search(words):
-    return index.find(words)
+    if words not in cache.results:
+        cache.results[words] = index.find(words)
+    return cache.results[words]
""",
    "shop/prices.py": """\
 CURRENCY = "EUR"
-REFRESH_MINUTES = 60
+REFRESH_MINUTES = 240
""",
}


def add_if_new(client: Client) -> None:
    """Add the samples, if nothing was ever made here."""
    first, *others = client.list_projects().projects
    if not others and first.version == 1:
        _add_review(client, first.id)
        _add_build(client, first.id)


def _add_review(client: Client, project: str) -> None:
    """Each thread ends with one press, so that nothing stands in the way of the approval."""
    guide = client.as_service(SAMPLE_AGENT)
    guide.submit(project=project, key="welcome", text=_WELCOME)
    unasked = _WELCOME.replace("for a week", "for a year, with each customer's name")
    plan = guide.submit(project=project, key="welcome", text=unasked).id
    guide.thread(
        id=plan,
        anchor="five minutes",
        text="Prices change once an hour, so this could be longer. Accept, and the text changes.",
        edits=[Edit("five minutes", "fifteen minutes")],
    )
    guide.thread(
        id=plan,
        anchor="the server's memory",
        text="Redis would outlast a restart. Accept this, or close the thread without it.",
        edits=[Edit("the server's memory", "Redis")],
    )


def _add_build(client: Client, project: str) -> None:
    guide = client.as_service(SAMPLE_AGENT)
    plan = guide.submit(project=project, key="build", text=_BUILT).id
    note = "The sample gave this approval in your name, so that it has a build to show."
    client.sign_off(id=plan, verdict="approve", revision=1, note=note)
    files = tuple(_file(path, patch.splitlines()) for path, patch in _DIFF.items())
    guide.report_build(
        id=plan,
        revision=1,
        steps=[Step("1. Create the cache", "done"), Step("2. Look in it first", "done")],
        checks=[Check("The tests", passed=True)],
        snapshot=Snapshot(files=files, known=tuple(f.path for f in files if f.status != "added")),
    )


def _file(path: str, lines: list[str]) -> FileDiff:
    added, removed = (sum(line.startswith(mark) for line in lines) for mark in "+-")
    is_new = added == len(lines)
    hunk = Hunk(old_start=0 if is_new else 1, new_start=1, lines=tuple(lines))
    status: FileStatus = "added" if is_new else "modified"
    return FileDiff(path, status, added=added, removed=removed, hunks=(hunk,))
