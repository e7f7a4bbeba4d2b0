"""A webhook's message as Google Chat or Teams must have it. Neither takes any other JSON."""

import json
import re

from consensus_core.rules.governance.workflows.destinations import Destination
from consensus_core.rules.text.shortening import shortened
from consensus_core.rules.wire import Json

# By path, since Teams has had several hosts.
_GOOGLE_CHAT = re.compile(r"/v1/spaces/[^/]+/messages$")
_TEAMS = re.compile(r"/workflows/[^/]+/triggers/manual/paths/invoke$")
# Even at six bytes each, this fits the smaller of their limits, 28 KB.
_CHARACTERS = 4000


def message(destination: Destination, body: Json) -> Json | None:
    """Rewrite a message for a chat service, or give None if the destination is none."""
    if destination.query and _GOOGLE_CHAT.search(destination.url):
        # Between angle brackets a title could mention everyone, or disguise a link.
        return {"text": "\n".join(_lines(body)).replace("<", "<\u200b")}
    if destination.query and _TEAMS.search(destination.url):
        return _card(body)
    return None


def _lines(body: Json) -> list[str]:
    data = body["data"]
    if body["type"].startswith("waiting."):
        people = ", ".join(data["waitsOn"])
        return [f"{data['title']} ({data['project']}) waits on {people}.", data["link"]]
    own = data.get("text") if isinstance(data, dict) else data
    text = own if isinstance(own, str) and own else json.dumps(data, ensure_ascii=False, indent=1)
    return [shortened(text, _CHARACTERS)]


def _card(body: Json) -> Json:
    # Unlike a TextBlock, a TextRun is not read as markdown.
    run = {"type": "TextRun", "text": _lines(body)[0]}
    card: Json = {
        "type": "AdaptiveCard",
        "version": "1.2",
        "body": [{"type": "RichTextBlock", "inlines": [run]}],
    }
    if body["type"].startswith("waiting."):
        card["actions"] = [{"type": "Action.OpenUrl", "title": "Open", "url": body["data"]["link"]}]
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
    return {"type": "message", "attachments": [attachment]}
