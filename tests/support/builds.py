"""A small repository, the plan for a change to it, and builds of that plan."""

from itertools import count

from consensus_core import Checkout, Edit, answers, from_wire
from support.runs import git

PLAN = """\
# Rate limits

1. Create `app/limits.py` with a limit of 600 requests a minute.
2. Update `app/server.py` to refuse a client that is over the limit.
3. Tell the support team.
4. Document the limit in `docs/api.md`.

Do not change `app/billing.py`.
"""
SERVER = """\
import json


def handle(request):
    payload = json.loads(request.body)
    return dispatch(payload)


def health(request):
    return {"status": "serving"}
"""
LIMITS = """\
REQUESTS_PER_MINUTE = 600


def over_limit(client):
    if client.requests_this_minute > REQUESTS_PER_MINUTE:
        return client.seconds_until_reset
    return None
"""
GUARD = """\
    if over_limit(request.client):
        log_refusal(request.client)
        return None
"""
GUARDED = SERVER.replace("    payload =", f"{GUARD}    payload =")
DEVIATING = {"app/limits.py": LIMITS, "app/server.py": GUARDED, "app/billing.py": "FEE = 3\n"}
MEND = {
    "app/limits.py": LIMITS.replace("600", "60"),
    "app/billing.py": "FEE = 2\n",
    "docs/api.md": "# API\n\nA client may send 60 requests a minute.\n",
}
STRANGER = "Sam <sam@example.com>"
_NUMBERS = count()


def write(folder, files):
    for name, text in files.items():
        (file := folder / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())


def commit(folder, files, author=None):
    """Write some files, commit everything, and give the hash."""
    write(folder, files)
    git(folder, "add", "--all")
    git(
        folder,
        "commit",
        "--quiet",
        f"--message=Work {next(_NUMBERS)}",
        *([f"--author={author}"] if author else []),
    )
    return git(folder, "rev-parse", "HEAD")


def paths(items):
    return [each.path for each in items]


class Shop:
    """The server knows no folder, so all evidence comes from the caller's worktree."""

    def __init__(self, me, folder):
        self.me, self.agent, self.folder = me, me.as_service("Claude"), folder
        start = {"app/server.py": SERVER, "app/billing.py": "FEE = 2\n", "docs/api.md": "# API\n"}
        self.start = commit(folder, start)
        self.plan = me.create_plan(title="Rate limits", text=PLAN).id
        self.thread = me.thread(id=self.plan, text="Too many.", edits=[Edit("600", "60")]).id
        me.accept(id=self.plan, thread=self.thread)
        me.sign_off(id=self.plan, verdict="approve", revision=2)

    def git(self, *arguments):
        return git(self.folder, *arguments)

    def commit(self, files, author=None):
        return commit(self.folder, files, author)

    def report(self, folder=None, **given):
        given = {"Id": self.plan, "Revision": 2, **given}
        given = Checkout.around(folder or self.folder).with_evidence(
            self.agent, "report_build", given
        )
        return from_wire(self.agent.call("report_build", given), answers.BuildReported)

    def read(self, **given):
        return self.me.read_build(id=self.plan, **given)

    def why(self, target):
        return Checkout.around(self.folder).why(self.me, target).reasons

    def credited(self, path):
        """Give the lines of a file, but for blank ones, that lead to a plan."""
        lines = enumerate((self.folder / path).read_text().split("\n"), 1)
        return {n: line.strip() for n, line in lines if line and self.why(f"{path}:{n}")}

    def squash(self, branch, author=STRANGER):
        """Squash a branch onto main, and leave no trace of its commits."""
        self.git("checkout", "--quiet", "main")
        self.git("merge", "--quiet", "--squash", branch)
        squashed = self.commit({}, author)
        self.git("branch", "--quiet", "-D", branch)
        self.git("reflog", "expire", "--expire=now", "--all")
        self.git("gc", "--quiet", "--prune=now")
        return squashed
