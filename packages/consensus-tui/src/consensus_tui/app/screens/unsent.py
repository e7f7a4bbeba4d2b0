"""What a person has typed on a plan and not sent, when they are about to give a verdict."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from textual.app import App

from consensus_core import answers
from consensus_tui.app import posting
from consensus_tui.app.drafts import Draft
from consensus_tui.app.screens.dialogs import Question
from consensus_tui.app.screens.editor import Editor
from consensus_tui.app.state import AppState
from consensus_tui.render.phrases import counted
from consensus_tui.render.styled_text import label, wrap


def drafts_on(app_state: AppState, whole: answers.WholePlan) -> list[Draft]:
    """List the drafts on a plan. The edit is last, since it may change the words of a comment."""
    find = app_state.drafts.find
    replies = (find("reply", whole.id, thread.id) for thread in whole.threads)
    return [*filter(None, (find("thread", whole.id), *replies, find("edit", whole.id)))]


def described(drafts: Sequence[Draft]) -> str:
    """Name some drafts, as in "an unposted comment on “five” and an unsaved edit"."""
    replies = sum(each.slot == "reply" for each in drafts)
    names = [
        *(
            f"an unposted comment on {posting.subject_of(d, 30)}"
            for d in drafts
            if d.slot == "thread"
        ),
        *([f"unposted replies on {counted(replies, 'thread')}"] if replies > 1 else []),
        *(["an unposted reply"] if replies == 1 else []),
        *("an unsaved edit" for each in drafts if each.slot == "edit"),
    ]
    return " and ".join(names)


async def offer_to_send(
    app: App[Any],
    app_state: AppState,
    whole: answers.WholePlan,
    reload: Callable[[], Awaitable[None]],
) -> bool:
    """Offer to send a plan's drafts first. Tell whether to go on to the verdict."""
    if not (drafts := drafts_on(app_state, whole)):
        return True
    text = partial(wrap, [label(f"You have {described(drafts)}. Nobody else can see a draft.")])
    choices = {"Include them": True, "Leave them out": False}
    sends = await app.push_screen_wait(Question("Send your drafts first?", choices, text))
    if not sends:
        return sends is not None
    for draft in drafts_on(app_state, whole):
        if draft.slot == "edit":
            # The editor knows how to merge, and stays open if there is a conflict.
            if not await app.push_screen_wait(
                Editor(app_state, whole, 0, outside=False, saves=True)
            ):
                return False
        else:
            post = partial(posting.post, draft=draft, resolve=False)
            await app_state.link.write(post, then=partial(app_state.drafts.sent, draft))
    await reload()
    return True
