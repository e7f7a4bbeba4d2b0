"""A stand-in for the webhooks of Google Chat and Teams."""

from contextlib import contextmanager
from types import SimpleNamespace

from flask import Flask, request

from support import servers

SIGNATURE = "a-signature-for-tests%3D"
GOOGLE_CHAT = f"/v1/spaces/AAAA/messages?key=a-key-for-tests-only&token={SIGNATURE}"
TEAMS = f"/workflows/0a1b/triggers/manual/paths/invoke?api-version=1&sp=%2Frun&sig={SIGNATURE}"


@contextmanager
def serving():
    """Keep in `shown` what a channel would show. `answers` are given in place of the next 200s."""
    app, chat = Flask(__name__), SimpleNamespace(shown=[], answers=[], posts=0)

    @app.before_request
    def authorise():
        chat.posts += 1
        if f"{request.path}?{request.query_string.decode()}" not in (GOOGLE_CHAT, TEAMS):
            return "", 401
        return chat.answers.pop(0) if chat.answers else None

    @app.post("/v1/spaces/AAAA/messages")
    def google_chat():
        if unknown := {*request.json} - {"text", "thread", "cardsV2"}:
            return {"error": {"message": f"Unknown name {unknown}: Cannot find field."}}, 400
        chat.shown.append(request.json["text"])
        return {}

    @app.post("/workflows/0a1b/triggers/manual/paths/invoke")
    def teams():
        # It accepts any JSON, and shows only cards.
        cards = [each["content"] for each in request.json.get("attachments", ())]
        chat.shown += [card for card in cards if card["type"] == "AdaptiveCard"]
        return "", 202

    with servers.in_thread(app) as chat.url:
        yield chat
