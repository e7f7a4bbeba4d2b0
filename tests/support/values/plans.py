"""Projects, trees, plans and threads. Times are seconds after `NOW`."""

import attrs

from consensus_core.rules.plans import plans, threads
from consensus_core.rules.plans.anchors import place
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.tree import Item, Tree, context_items
from consensus_core.rules.text.visible import visible
from consensus_core.rules.values import recast
from support import PLAN
from support.values import NOW, ROLES, caller, later


def project(**fields):
    usual = {"id": "prj", "name": "Shop", "context": "readme", "context_folder": "context"}
    return Project(**usual | {"roles": ROLES} | fields, created=NOW, updated=NOW)


def item(item_id, parent=None, **fields):
    """An item whose kind follows from its id: `fld…`, `doc…`, or else a plan."""
    kind = {"fld": "folder", "doc": "document"}.get(item_id[:3], "plan")
    name = item_id.title() if kind == "folder" else None
    return Item(id=item_id, kind=kind, project="prj", parent=parent, name=name, **fields)


def tree(*items):
    """The Context folder and the Readme, and then some items in order."""
    every = [*context_items(project()), *items]
    return Tree(project(), [attrs.evolve(each, position=n) for n, each in enumerate(every)])


def stamp(speaker="owner", at=0):
    service, _, name = speaker.rpartition(" by ")
    return caller(name, service or None).stamp(later(at))


def plan(plan_id="pln", state="Draft", **fields):
    first = plans.first_revision("rev", PLAN, stamp())
    return attrs.evolve(plans.create(plan_id, "Cache", state, "prj", first), **fields)


def sign_off(verdict="approve", at=0, **fields):
    return recast(stamp("owner", at), plans.SignOff, verdict=verdict, **{"revision": 1} | fields)


def post(speaker="owner", text="Why?", at=0, **fields):
    return recast(stamp(speaker, at), threads.Reply, id=f"rep-{at}", text=text, **fields)


def thread(*speakers, on=None, **fields):
    """A thread in which each speaker posts in turn, a second apart; `on` quotes the usual plan."""
    posts = tuple(post(each, at=n) for n, each in enumerate(speakers or ["owner"]))
    made = attrs.evolve(threads.start("thr", posts[0]), **{"replies": posts} | fields)
    return threads.start_on(made, visible(PLAN), place(visible(PLAN), on), 1) if on else made


def resolved(open_thread, by="owner"):
    return threads.resolve(open_thread, stamp(by, 60))


def applied(open_thread, by="Claude by root", **fields):
    done = recast(stamp(by, 120), threads.Applied, outcome="Done.", **fields)
    return threads.apply(resolved(open_thread), done)


def detached(anchored_thread):
    return anchored_thread.moved_to(visible(""), None)
