"""What the app and the commands need to know of a set."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import attrs

from consensus_core import Client, Forbidden, NotFound, Summary, ThreadView, answers
from consensus_core.rules.plans.sets import file_name


def with_threads(whole: answers.WholePlan, more: Iterable[ThreadView]) -> answers.WholePlan:
    """Add threads to a plan, but none that it has."""
    threads = {each.id: each for each in (*whole.threads, *more)}
    return attrs.evolve(whole, threads=tuple(threads.values()))


def with_file_threads(whole: answers.WholePlan, client: Client) -> answers.WholePlan:
    """Give a set the threads of its files, which their changes name. Any other plan has none."""
    return with_threads(whole, (t for file in read_files(whole, client) for t in file.threads))


def read_files(lead: answers.WholePlan, client: Client) -> Iterator[answers.WholePlan]:
    """Read a set's files. A removed file may since have been moved or trashed."""
    for pin in lead.plan.files:
        with suppress(NotFound, Forbidden):
            file = client.read_plan(id=pin.id)
            if file.set and file.set.id == lead.id:
                yield file


def file_names(plans: Iterable[Summary]) -> dict[str, str]:
    """Name the files of the sets among some plans, by their ids."""
    return {pin.id: file_name(lead.title, pin.path) for lead in plans for pin in lead.files}
