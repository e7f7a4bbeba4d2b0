"""Plans by title or id, and threads by number or id."""

from contextlib import closing, suppress

import click
from click.shell_completion import CompletionItem

from consensus_core import ConsensusError, Invalid, NotFound, ThreadView, answers
from consensus_tui.shared import output
from consensus_tui.shared.session import Session
from consensus_tui.shared.sets import file_names


def find_plan(session: Session, name: str) -> answers.WholePlan:
    """Read the plan with an id, a title, or a part of one. This project's plans come first."""
    with suppress(NotFound):
        return session.client.read_plan(id=name)
    plans, here = session.client.list_plans().plans, session.known_project()
    near = session.client.list_plans(project=here).plans if here else ()
    wanted, files = name.casefold(), file_names(plans)
    for fits in (wanted.__eq__, lambda title: wanted in title):
        for among in (near, plans):
            found = [plan for plan in among if fits(plan.title.casefold())]
            # A file of a set is also known by the name that lists give it, and by that name's end.
            found = found or [p for p in among if _ends_with(files.get(p.id, ""), wanted)]
            if len(found) == 1:
                return session.client.read_plan(id=found[0].id)
            if found:
                choices = [f"{plan.id}  {files.get(plan.id, plan.title)}" for plan in found[:20]]
                choices += [f"and {len(found) - len(choices)} more"] * (len(found) > len(choices))
                raise Invalid("several plans have that title; give an id", candidates=choices)
    raise NotFound(f"no plan has the title or id {name!r}; `consensus plans --all` lists them")


def find_thread(plan: answers.WholePlan, name: str) -> ThreadView:
    """Find the thread with an id, or with the number that `consensus show` gives it."""
    for number, thread in enumerate(plan.threads, start=1):
        if name in (thread.id, str(number)):
            return thread
    raise NotFound(f"no thread has the number or id {name!r}; `consensus show` lists them")


def complete_title(context: click.Context, _: click.Parameter, typed: str) -> list[CompletionItem]:
    """Complete the name of a plan in a shell."""
    with suppress(ConsensusError), closing(Session.of({**context.params})) as session:
        return [
            CompletionItem(plan.id, help=output.plain(output.brief(plan.title)))
            for plan in session.client.list_plans(project=session.known_project()).plans
            if plan.id.startswith(typed) or plan.title.casefold().startswith(typed.casefold())
        ]
    return []


def _ends_with(file_name: str, path: str) -> bool:
    return bool(file_name) and f"/{file_name.casefold()}".endswith(f"/{path}")


# It completes to the id, which needs no quoting in any shell.
plan_argument = click.argument("name", metavar="PLAN", shell_complete=complete_title)
thread_argument = click.argument("which", metavar="THREAD")
