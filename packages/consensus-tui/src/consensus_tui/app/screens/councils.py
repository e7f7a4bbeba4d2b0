"""The councils, and the vote and the rounds of one as they come."""

from collections.abc import Iterable

from consensus_core import Client, answers
from consensus_core.rules.wording import speaker_name
from consensus_tui.app.screens.dialogs import Question
from consensus_tui.app.screens.new_council import convene
from consensus_tui.app.screens.work_list import WorkList
from consensus_tui.app.state import background, keys
from consensus_tui.render import councils
from consensus_tui.render.styled_text import Line


class Councils(WorkList[answers.CouncilRecord]):
    """The councils of the spot's project, and the user's own that have none."""

    BINDINGS = keys(
        {
            "s": ("stop", "Stop"),
            "K": ("ask", "Ask a council"),
            "v": ("whole", "Speeches: show them whole, or a line each"),
            "tab": ("app.focus_next", "Other side"),
            "escape,L": ("dismiss", "Back"),
        }
    )
    kind, titles = "council", ("Councils", "Record")
    empty = "No council has sat in this project."

    def listed(self, client: Client) -> list[councils.CouncilCard]:
        found, names = client.list_consensus_runs().runs, self.app_state.overview.names
        here = (each for each in found if each.project in (None, self.spot.project.id))
        return [councils.CouncilCard(each, speaker_name(each.by, names)) for each in here]

    def fetched(self, client: Client, key: str) -> answers.CouncilRecord:
        return client.read_consensus_run(id=key).run

    def lines(self, record: answers.CouncilRecord, width: int) -> Iterable[Line]:
        return councils.record(record, width, whole=self.is_whole)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:  # noqa: ARG002
        run, overview = self.shown, self.app_state.overview
        return {
            "stop": bool(run and not run.is_over and overview.abilities.can_stop(run.by)),
            "ask": overview.can("run_consensus"),
            "whole": bool(run and run.speeches),
        }.get(action, True)

    @background
    async def action_ask(self) -> None:
        self.turn_to(await convene(self.app, self.app_state, self.spot.project.id))

    @background
    async def action_stop(self) -> None:
        if run := self.shown:
            question = Question("Stop this council?", {"Stop": True, "Let it sit": False})
            if await self.app.push_screen_wait(question):
                await self.app_state.link.write(lambda client: client.stop_consensus_run(id=run.id))
