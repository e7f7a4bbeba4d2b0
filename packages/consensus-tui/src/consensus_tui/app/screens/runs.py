"""A project's runs, and the transcript of one as it grows."""

from collections.abc import Iterable

from consensus_core import Client, answers
from consensus_tui.app.screens.build import BuildScreen
from consensus_tui.app.screens.dialogs import Question
from consensus_tui.app.screens.tasks import start_task
from consensus_tui.app.screens.work_list import WorkList
from consensus_tui.app.state import background, keys
from consensus_tui.render.styled_text import Line
from consensus_tui.render.transcripts import RunCard, transcript

_LISTED = 200


class Runs(WorkList[answers.RunRecord]):
    """The runs of the spot's project."""

    BINDINGS = keys(
        {
            "b": ("build", "Build: review what it built"),
            "s": ("stop", "Stop"),
            "x": ("start", "Run a task"),
            "v": ("whole", "Results: show them whole, or cut short"),
            "m": ("more", "More: list earlier runs"),
            "tab": ("app.focus_next", "Other side"),
            "escape,l": ("dismiss", "Back"),
        }
    )
    kind, titles, follows = "run", ("Runs", "Transcript"), True
    empty = "Nothing has been run in this project."

    def listed(self, client: Client) -> list[RunCard]:
        cards, before = list[RunCard](), None
        for _ in range(self.parts):
            found = client.list_runs(project=self.spot.project.id, before=before, limit=_LISTED)
            cards += map(RunCard, found.runs)
            if (before := found.next_before) is None:
                break
        self.has_more = before is not None
        return cards

    def fetched(self, client: Client, key: str) -> answers.RunRecord:
        return client.read_run(id=key).run

    def lines(self, record: answers.RunRecord, width: int) -> Iterable[Line]:
        return transcript(record, width, whole=self.is_whole)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:  # noqa: ARG002
        run, abilities = self.shown, self.app_state.overview.abilities
        return {
            "build": bool(run and run.log and run.plan),
            "stop": bool(run and not run.is_over and abilities.can_stop(run.by)),
            "start": self.app_state.overview.can_press,
            "more": self.has_more,
            "whole": bool(run and any(entry.result for entry in run.transcript)),
        }.get(action, True)

    def action_build(self) -> None:
        if (run := self.shown) and run.plan:
            self.app.push_screen(BuildScreen(self.app_state, run.plan.id, run.log))

    @background
    async def action_start(self) -> None:
        self.turn_to(await start_task(self.app, self.app_state, self.spot))

    @background
    async def action_stop(self) -> None:
        if run := self.shown:
            question = Question(f"Stop {run.task.name}?", {"Stop": True, "Let it run": False})
            if await self.app.push_screen_wait(question):
                await self.app_state.link.write(lambda client: client.stop_run(id=run.id))
