"""Convening a council."""

from collections.abc import Mapping
from typing import Any

from textual.app import App

from consensus_core import Client, answers
from consensus_core.rules.councils.groups import MODES
from consensus_tui.app.connection import once
from consensus_tui.app.drafts import Draft
from consensus_tui.app.screens.notes import NoteDialog
from consensus_tui.app.screens.picker import Choice, Picker
from consensus_tui.app.state import AppState
from consensus_tui.render.styled_text import label


class QuestionBox(NoteDialog[str]):
    """Asks for the question, and answers with the id of its council."""

    def __init__(self, app_state: AppState, calls: answers.Calls, asked: Mapping[str, Any]) -> None:
        plan, thread = asked["plan"], asked["thread"]
        about = " about this thread" if thread else " to review this plan" if plan else ""
        draft = app_state.drafts.resume("council", plan or asked["project"], thread)
        super().__init__(f"Ask a council{about}", f"Convene, for {calls.said}", app_state, draft)
        self._asked = asked
        self.note.placeholder = "A question of your own, if you like" if plan else "Your question"

    def send(self, client: Client, draft: Draft) -> str:
        asked = {**self._asked, "question": draft.text, "wait": 0}
        return str(once(client, "run_consensus", draft.nonce, **asked)["run"]["id"])


async def convene(
    app: App[Any],
    app_state: AppState,
    project: str,
    plan: str | None = None,
    thread: str | None = None,
) -> str | None:
    """Ask who is to sit, and for the question. Give the id of the council."""
    found = await app_state.link.read(lambda client: client.list_groups())
    choices = [
        *(_choice(mode.capitalize(), about, mode=mode) for mode, about in MODES.items()),
        *map(_saved, found.groups),
        *(
            _choice(name, f"a panel of {len(ids)}", group=name)
            for name, ids in found.panels.items()
        ),
    ]
    if not (who := await app.push_screen_wait(Picker("Which council?", choices))):
        return None
    asked: dict[str, Any] = {**who, "project": project, "plan": plan, "thread": thread}
    # The question changes who sits, but not how many.
    seated = await app_state.link.read(
        lambda client: client.preview_consensus(**asked, question="?")
    )
    return await app.push_screen_wait(QuestionBox(app_state, seated.calls, asked))


def _saved(group: answers.Group) -> Choice[dict[str, str]]:
    detail = f"It cannot sit: {group.problem}." if group.problem else ""
    return Choice([label(group.name)], {"group": group.id}, f"a saved {group.mode}", detail)


def _choice(name: str, note: str, **who: str) -> Choice[dict[str, str]]:
    return Choice([label(name)], who, note)
