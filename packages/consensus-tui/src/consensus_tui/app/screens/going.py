"""Going to another file of a set, and following a plan's links."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any
from urllib.parse import unquote

from textual.app import App

from consensus_core.rules.plans import addresses
from consensus_core.rules.plans.addresses import LinkTarget, LinkTargets
from consensus_tui.app.open_plan import OpenPlan
from consensus_tui.app.open_set import OpenSet
from consensus_tui.app.screens.dialogs import Question
from consensus_tui.app.screens.picker import Choice, Picker
from consensus_tui.app.state import AppState
from consensus_tui.render.inlines import Link
from consensus_tui.render.styled_text import Line, label, wrap


async def choose_file(app: App[Any], open_set: OpenSet, current: str) -> str | None:
    """Ask which file of a set to open, or the set itself, and give its id."""
    choices = [Choice([label(open_set.lead.title, "strong")], open_set.lead.id, "The whole set")]
    for file in open_set.shown:
        facts = "".join(part.text for part in open_set.facts(file))
        choices.append(Choice([label(file.path)], file.plan.id, facts))
    return await app.push_screen_wait(Picker("Go to", choices, current))


async def follow(
    app: App[Any], app_state: AppState, reading: OpenPlan, links: Sequence[Link]
) -> LinkTarget | None:
    """Follow one of some links. Give its target if that is a plan, and else say where it leads."""
    whole, text = reading.whole, reading.rendered.document.text
    choices = [
        Choice([label(text[slice(*span)] or "A picture")], address, unquote(address))
        for span, address in links
    ]
    picker = Picker("Follow which link?", choices)
    address = await app.push_screen_wait(picker) if links[1:] else links[0].address
    if not address:
        return None
    targets: LinkTargets = await app_state.link.read(
        lambda client: client.link_targets(id=whole.id, revision=whole.revision)
    )
    target = addresses.resolve(address, targets)
    if target and target.kind == "plan":
        return target
    answers = {"Close": ""}
    if target and target.url:
        answers |= {"Open in a browser": "open", "Copy the address": "copy"}
    said = partial(_where, unquote(address), target)
    answer = await app.push_screen_wait(Question("Where this link leads", answers, said))
    if answer and target and target.url:
        (app.open_url if answer == "open" else app.copy_to_clipboard)(target.url)
    return None


def _where(address: str, target: LinkTarget | None, width: int) -> Iterator[Line]:
    if target is None:
        lines = [address, "It leads outside the repository."]
    elif target.kind == "picture":
        lines = [target.path, "This picture is stored with the plan. The web page shows it."]
    else:
        lines = [
            target.path or "/",
            target.url or "It is not under review, and has no web address.",
        ]
    for line in lines:
        yield from wrap([label(line)], width)
