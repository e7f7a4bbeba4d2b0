"""Runs, their transcripts, and what they changed in folders."""

from collections.abc import Mapping, Sequence

from sqlalchemy import bindparam, delete, select, true, update

from consensus_core.adapters.sql import bodies
from consensus_core.adapters.sql.records import Records
from consensus_core.adapters.sql.tables import footprints, run_entries, runs
from consensus_core.rules.runs.commits import RunChanges
from consensus_core.rules.runs.runs import Run, RunFilter
from consensus_core.rules.runs.transcripts import Entry

_THIS = runs.c.id == bindparam("run")
_GET = select(runs.c.body).where(_THIS)
_LIVE = select(runs.c.body).where(runs.c.live == true()).order_by(runs.c.number)
_PROMPT = select(runs.c.prompt).where(_THIS)
_SAVE_PROMPT = update(runs).where(_THIS).values(prompt=bindparam("text"))
_DELETE = delete(runs).where(_THIS)
_ENTRIES = (
    select(run_entries.c.body)
    .where(run_entries.c.run == bindparam("run"))
    .order_by(run_entries.c.place)
)
_FOOTPRINTS = select(footprints.c.body).where(footprints.c.plan == bindparam("plan"))


class SqlRuns(Records):
    """The `RunRecords` port."""

    def get(self, run_id: str) -> Run | None:
        body = self._run(_GET, run=run_id).scalar()
        return bodies.load(body, Run) if body else None

    def live(self) -> list[Run]:
        return [bodies.load(body, Run) for body in self._run(_LIVE).scalars()]

    def listed(self, wanted: RunFilter, limit: int) -> list[Run]:
        query = select(runs.c.body).where(runs.c.project.in_([*wanted.projects]))
        for name in ("plan", "llm", "task", "account", "live"):
            if value := getattr(wanted, name):
                query = query.where(runs.c[name] == value)
        if wanted.before:
            later = select(runs.c.number).where(runs.c.id == wanted.before).correlate(None)
            query = query.where(runs.c.number < later.scalar_subquery())
        found = self._run(query.order_by(runs.c.number.desc()).limit(limit))
        return [bodies.load(body, Run) for body in found.scalars()]

    def save(self, run: Run) -> None:
        row = {
            "id": run.id,
            "project": run.project.id,
            "plan": run.plan.id if run.plan else None,
            "llm": run.llm.id,
            "task": run.task.id,
            "account": run.account,
            "live": run.is_live,
            "body": bodies.dump(run),
        }
        self._upsert(runs, ("id",), [row])

    def delete(self, run_id: str) -> None:
        self._run(_DELETE, run=run_id)

    def prompt(self, run_id: str) -> str:
        return self._run(_PROMPT, run=run_id).scalar() or ""

    def save_prompt(self, run_id: str, prompt: str) -> None:
        self._run(_SAVE_PROMPT, run=run_id, text=prompt)

    def entries(self, run_id: str) -> list[Entry]:
        return [bodies.load(body, Entry) for body in self._run(_ENTRIES, run=run_id).scalars()]

    def save_entries(self, run_id: str, entries: Mapping[int, Entry]) -> None:
        rows = [{"run": run_id, "place": p, "body": bodies.dump(e)} for p, e in entries.items()]
        self._upsert(run_entries, ("run", "place"), rows)

    def footprints(self, plan_id: str) -> list[RunChanges]:
        return bodies.load_all(self._run(_FOOTPRINTS, plan=plan_id).scalar(), RunChanges)

    def save_footprints(self, plan_id: str, kept: Sequence[RunChanges]) -> None:
        self._upsert(footprints, ("plan",), [{"plan": plan_id, "body": bodies.dump(list(kept))}])
