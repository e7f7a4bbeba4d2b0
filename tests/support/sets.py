"""A spec folder, as an agent submits it."""

from types import SimpleNamespace

from consensus_core.rules.plans.addresses import Origin
from consensus_core.rules.plans.pictures import PictureFile
from consensus_core.rules.plans.sets import SubmittedFile
from support.pictures import png

WEB = "https://example.com/shop/store"
FILLER = "".join(f"Paragraph {number}.\n\n" for number in range(60))
SPEC = (
    "# Export\n\nOrders leave as CSV. A file holds one month.\n\n## Plan\n\nFirst plan.\n\n"
    f"{FILLER}## Plan\n\nSecond plan.\n\n{FILLER}"
)
DESIGN = """# Design

Read [the second plan](./spec.md#plan-1).

Change [the module](../../shop/orders.py).

Never [the secret](../../../outside.md).

![Flow](flow.png)
"""
TASKS = "# Tasks\n\n- [ ] Add the route\n- [ ] Write the rows\n"
FILES = {"design.md": DESIGN, "spec.md": SPEC, "tasks.md": TASKS}


def send(agent, *edits, shade=0, files=FILES):
    """Submit the folder with some words replaced. Give the ids of the set and of each file."""
    listed = []
    for path, written in files.items():
        text = written
        for old, new in edits:
            text = text.replace(old, new)
        pictures = (PictureFile.of("flow.png", png(shade)),) if "flow.png" in text else ()
        listed.append(SubmittedFile(path=path, text=text, pictures=pictures))
    origin = Origin(path="specs/012-export", web=WEB, branch="main")
    sent = agent.submit_set(project="Default", key="k", files=listed, origin=origin)
    return SimpleNamespace(lead=sent.id, **{f.path.removesuffix(".md"): f.id for f in sent.files})


def second_round(me, agent):
    """Leave an asked change, an unasked one, a changed picture and a new file to review."""
    ids = send(agent)
    me.thread(id=ids.spec, anchor="one month", text="Too short.")
    me.sign_off(id=ids.lead, verdict="revise", revision=1)
    files = {**FILES, "notes.md": "Finance asked in March.\n"}
    return send(agent, ("one month", "one year"), ("as CSV", "as XML"), shade=9, files=files)


def with_files_taken_away(me, agent):
    """Remove three files that have threads. One stays, one is trashed and one is moved."""
    ids = send(agent, files={**FILES, "notes.md": "Finance asked in March.\n"})
    for name in ("design", "tasks", "notes"):
        me.thread(id=getattr(ids, name), text=f"On {name}.")
    send(agent, files={"spec.md": SPEC})
    me.delete_plan(id=ids.tasks)
    me.move_item(id=ids.notes, project="Default")
    assert len(me.read_set(id=ids.lead).unapplied) == 1
    return ids
