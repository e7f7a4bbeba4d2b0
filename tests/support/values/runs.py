"""Runs."""

from consensus_core.rules.runs.runs import Named, Run, RunPlan, RunProject
from support.values import NOW


def run(run_id="run", *, llm=None, plan=None, folder=None, project="prj", **fields):
    """A queued run, on a connection of its own unless one is named. With a folder it writes files."""
    return Run(
        id=run_id,
        llm=Named(id=llm or run_id, name="Model"),
        task=Named(id="answer", name="Answer"),
        writes="files" if folder else "consensus",
        project=RunProject(id=project, name="Shop", path=folder),
        plan=plan and RunPlan(id=plan, title=plan.title()),
        by="member",
        account="member",
        service="Model",
        token="Answer run",
        command="command",
        pressed=NOW,
        **fields,
    )
