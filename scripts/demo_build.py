"""A build for the demo that departs from its plan, in real git, part-way through its review."""

import subprocess
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from consensus_core import Checkout, Client, Edit

_TITLE = "Coupons"
_PLAN = """\
1. Create `shop/coupons.py`, where a coupon lasts 90 days.
2. Update `shop/totals.py` to take the coupon off.
3. Tell the support team.
4. Describe coupons in `docs/checkout.md`.

Do not change `shop/tax.py`.
"""
_COUPONS = '''\
"""Coupons, which take a share off an order."""

DAYS = 90


def is_valid(coupon, today):
    # The last day counts.
    return (today - coupon.issued).days <= DAYS and coupon.state != "spent"
'''
_TOTALS = "def total(order):\n    return sum(line.price for line in order.lines){}\n"


def commit(folder: Path, files: Mapping[str, str]) -> None:
    """Write some files and commit them, in a new repository if need be."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    who = ["-c", "user.name=Demo", "-c", "user.email=demo@example.com"]
    for words in (["init", "--quiet"], ["add", "."], [*who, "commit", "--quiet", "-m", "Work"]):
        subprocess.run(["git", *words], cwd=folder, check=True)  # noqa: S607


def checked(me: Client, project: str, words: str) -> str:
    """Report two rounds of the build, with `words` in its code and its posts. Give its address."""
    agent = me.as_service("claude-code")
    plan = me.create_plan(title=_TITLE, text=_PLAN, project=project).id
    shorter = me.thread(id=plan, text="A month is enough.", edits=[Edit("90", "30")]).id
    me.accept(id=plan, thread=shorter)
    me.sign_off(id=plan, verdict="approve", revision=2)
    titles = ("1. Create coupons", "2. Take the coupon off", "3. Tell the support team")
    steps = [{"Title": title, "Status": "done"} for title in titles]

    def report(folder: Path, files: Mapping[str, str]) -> None:
        commit(folder, files)
        given = {"Id": plan, "Revision": 2, "Commits": "HEAD", "Steps": steps}
        agent.call(
            "report_build", Checkout.around(folder).with_evidence(agent, "report_build", given)
        )

    with TemporaryDirectory() as name:
        start = {"shop/totals.py": _TOTALS.format(""), "shop/tax.py": "RATE = 19\n"}
        commit(Path(name), {**start, "docs/checkout.md": "# Checkout\n"})
        first = {
            "shop/coupons.py": _COUPONS,
            "shop/totals.py": _TOTALS.format(" * (1 - order.coupon.share)"),
            "shop/tax.py": "RATE = 20\n",
            "tests/test_coupons.py": "from shop import coupons\n",
            "notes.txt": f"{words}\n",
        }
        report(Path(name), first)
        me.comment_on_build(id=plan, path="shop/coupons.py", line=3, text="We agreed on 30.")
        asked = me.comment_on_build(id=plan, path="shop/totals.py", line=2, text="And with none?")
        me.dismiss_flag(id=plan, flag="notes.txt", reason=f"My notes on {words}")
        agent.reply(id=plan, thread=asked.id, text="An order with no coupon has a share of 0.")
        report(Path(name), {"shop/coupons.py": _COUPONS.replace("90", "30")})
    return f"/plans/{plan}/builds/{me.read_build(id=plan).id}"
