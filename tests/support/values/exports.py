"""Export files as Consensus-AI writes them. Times are minutes after `NOW`."""

from consensus_core.rules.exchange.reading import read_export
from consensus_core.rules.plans.tree import Tree
from support.values.plans import project

TEXT = "Paint it blue.\n\nShip on Friday.\n"


def stamp(minute=0, by="ada"):
    return {"By": by, "At": f"2026-01-01T00:{minute:02}:00.000Z"}


def revision(revision_id="r1", number=1, text=TEXT, parent=None, minute=0):
    fields = {"Id": revision_id, "Parent": parent, "Revision": number, "Reason": "edit"}
    return {**fields, **stamp(minute), "Text": text}


def reply(minute=0, **fields):
    return {"Id": f"rep{minute}", **stamp(minute), "Text": "Why?", **fields}


def thread(**fields):
    anchor = {"Text": "blue", "Prefix": "Paint it ", "Suffix": "."}
    return {
        "Id": "thr", "Anchor": anchor, "Detached": False, "Status": "contested", "Reopened": False,
        "Resolved": None, "Applied": None, "Created": stamp()["At"], "Replies": [reply()], **fields,
    }  # fmt: skip


def entry(plan_id="pln", *, revisions=None, threads=(), text=None, **fields):
    revisions = [revision()] if revisions is None else revisions
    head = (revisions or [revision()])[-1]
    record = {
        "Id": plan_id, "Title": "Paint", "Kind": "plan", "State": "Draft", "Created": stamp()["At"],
        "Updated": head["At"], "Revision": head["Revision"], "Head": head["Id"], **fields,
    }  # fmt: skip
    return {
        "Plan": record,
        "Text": text or head["Text"],
        "Threads": list(threads),
        "Revisions": revisions,
    }


def node(node_id, *inside, kind="plan"):
    named = {"Name": node_id.title()} if kind == "folder" else {}
    return {"Kind": kind, "Id": node_id, **named, **({"Items": list(inside)} if inside else {})}


CONTEXT = node("context", node("readme", kind="document"), kind="folder")
README = entry("readme", Kind="document", State=None, Title="Readme")


def export(*entries, **fields):
    """A project with a Readme and some plans, at the root unless the project's fields say otherwise."""
    entries = entries or [entry()]
    head = {
        "Id": "prj", "Name": "Shop", "Created": stamp()["At"], "Updated": stamp()["At"],
        "Context": "readme", "ContextFolder": "context",
        "Items": [CONTEXT, *(node(each["Plan"]["Id"]) for each in entries)], **fields,
    }  # fmt: skip
    return {
        "Format": "consensus-project", "Version": 2, "Exported": stamp()["At"], "Project": head,
        "Plans": [README, *entries],
    }  # fmt: skip


def history(**fields):
    """Read one plan."""
    return read_export(export(entry(**fields))).bundle.histories[-1]


def imported(data):
    """Read a file as a tree and its histories."""
    bundle = read_export(data).bundle
    return Tree(project(), bundle.items), bundle.histories
