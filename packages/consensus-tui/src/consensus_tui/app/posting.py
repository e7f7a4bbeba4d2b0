"""From a picked passage to a draft, and from a draft to the server."""

import attrs

from consensus_core import Anchor, Client, Conflict, Edit
from consensus_core.rules.text.alignment import align
from consensus_core.rules.text.edits import Splice, edit_for, source_of
from consensus_core.rules.text.passages import follow
from consensus_core.rules.text.visible import Span, Visible, visible
from consensus_tui.app.connection import once
from consensus_tui.app.drafts import Draft, Passage, Rewording
from consensus_tui.shared.output import brief

# No plan can hold it, so it can mark the place of the new words.
_HOLE = "\0"


def rewording_of(text: str, document: Visible, passage: Passage) -> Rewording:
    """Find a passage's markdown, and as much around it as an edit must quote."""
    start, end = source_of(text, document, Span(passage.start, passage.end))
    before, _, after = edit_for(text, Splice(start, end, _HOLE)).new.partition(_HOLE)
    old = text[start:end]
    return Rewording(revision=passage.revision, old=old, new=old, before=before, after=after)


def subject_of(draft: Draft, length: int = 50) -> str:
    """Say what the draft of a new thread is on."""
    return f"“{brief(draft.passage.words, length)}”" if draft.passage else "the whole plan"


def anchor_of(client: Client, plan: str, passage: Passage) -> Anchor:
    """Quote a passage as it stands now. If it is gone, refuse: a quote might find its twin."""
    whole = client.read_plan(id=plan)
    document = visible(whole.text)
    span: Span | None = Span(passage.start, passage.end)
    if span and passage.revision != whole.revision:
        earlier = client.read_revision(id=plan, revision=passage.revision).revision
        span = follow(align(visible(earlier.text), document), span)
    if span is None:
        raise Conflict(
            "those words are no longer in the plan; pick others to move your draft there"
        )
    return attrs.evolve(Anchor.at(document, span), start_char=span.start)


def post(client: Client, draft: Draft, *, resolve: bool) -> str:
    """Post a new thread or a reply, and give the thread's id."""
    if at := draft.line:
        place = {"path": at.path, "line": at.line, "side": at.side, "round": at.round}
        asked = {"id": draft.plan, "thread": at.log, "text": draft.text, "question": draft.question}
        return str(once(client, "comment_on_build", draft.nonce, **asked, **place)["Thread"]["Id"])
    said: dict[str, object] = {"id": draft.plan, "text": draft.text, "resolve": resolve}
    anchor = draft.passage and anchor_of(client, draft.plan, draft.passage)
    if (change := draft.rewording) and draft.is_reworded:
        old, new = (change.before + words + change.after for words in (change.old, change.new))
        said["edits"] = [Edit(old, new)]
    if draft.thread:
        answer = once(client, "reply", draft.nonce, thread=draft.thread, **said)
    else:
        answer = once(client, "thread", draft.nonce, anchor=anchor, question=draft.question, **said)
    return str(answer["Thread"]["Id"])
