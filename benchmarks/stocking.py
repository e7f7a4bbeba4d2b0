"""Fills a project with many plans, each with ten threads."""

from pathlib import Path

from consensus_core import Client
from corpus import real_document


def stocked(me: Client, corpus: Path, plans: int, size: int) -> str:
    """Give the id of the project. Half of the threads are applied, and half wait on an agent."""
    project, agent = me.list_projects().projects[0].id, me.as_service("Claude")
    points = "".join(f"Point {n} stands.\n\n" for n in range(10))
    plan = me.create_plan(title="Stock", text=points + real_document(corpus, size - len(points))).id
    for n in range(10):
        thread = me.thread(id=plan, anchor=f"Point {n}", text="Is that still true?").id
        if n % 2:
            agent.reply(id=plan, thread=thread, text="It is, since the last release.")
            me.accept(id=plan, thread=thread)
    folder = me.create_folder(project=project, name="Stock").id
    me.move_item(id=plan, project=project, parent=folder)
    # Copying a folder is far quicker than making its plans.
    batch = min(plans, 100)
    for _ in range(batch - 1):
        me.copy_item(id=plan, project=project, parent=folder)
    for _ in range(plans // batch - 1):
        me.copy_item(id=folder, project=project)
    return project
