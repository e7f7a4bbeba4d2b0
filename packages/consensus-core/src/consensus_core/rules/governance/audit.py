"""The audit: events that are only ever added, each sealed with a hash of itself and the last."""

import json
from collections.abc import Iterable
from datetime import datetime
from hashlib import sha256
from typing import Any, NamedTuple

import attrs

from consensus_core.rules.text.shortening import shortened
from consensus_core.rules.wire import SPARSE, Camel, Json, to_wire

MOST_RESULTS = 500
_TEXT_KEPT = 2000
_ENTRIES_KEPT = 100
_TERMS = {"type": "type", "runId": "run", "boardId": "board", "auditId": "decision", "jobId": "job"}
# How the record spells what the page shows in plain words.
_SPELLINGS = {
    "allowed": '"decision":"allow"',
    "approved": '"decision":"yes"',
    "blocked": '"decision":"block"',
    "held": '"decision":"require_human"',
}


@attrs.frozen(kw_only=True)
class AuditEvent(Camel):
    """Something that happened. `by` is the caller's byline."""

    id: str
    at: datetime
    type: str
    by: str
    details: Json
    job_id: str | None = attrs.field(default=None, metadata=SPARSE)
    actor_agent_id: str | None = attrs.field(default=None, metadata=SPARSE)

    @property
    def subject(self) -> str:
        """The id of what it is about."""
        keys = ("auditId", "runId", "workflowId", "agentId", "name", "boardId")
        return self.job_id or next(filter(None, map(self.details.get, keys)), "")


class Labels(NamedTuple):
    """What an event is looked up by. As a filter, None matches anything."""

    type: str | None = None
    board: str | None = None
    run: str | None = None
    decision: str | None = None
    job: str | None = None


class Head(NamedTuple):
    """The length of the chain, and its last hash."""

    number: int = 0
    hash: str = ""


class Link(NamedTuple):
    """An event as it is stored."""

    number: int
    body: str
    hash: str
    labels: Labels


@attrs.frozen(kw_only=True)
class Verification(Camel):
    """Whether the chain is whole. Keep `head` elsewhere, to prove later that nothing was redone."""

    intact: bool
    events: int
    head: str
    problem: str | None = None


def linked(event: AuditEvent, head: Head) -> Link:
    """Seal an event onto the end of the chain."""
    body = json.dumps(to_wire(event), ensure_ascii=False, separators=(",", ":"))
    return Link(head.number + 1, body, _seal(head.hash, body), _labels(body))


def verify(links: Iterable[Link], head: Head, expected: str | None = None) -> Verification:
    """Check every link, the stored head, and that a head from an earlier day is still there."""
    last, met, problem = Head(), not expected, None
    for link in links:
        if link.number != last.number + 1:
            problem = f"event {last.number + 1} is missing"
        elif link.hash != _seal(last.hash, link.body) or link.labels != _labels(link.body):
            problem = f"event {link.number} was changed"
        if problem:
            break
        last, met = Head(link.number, link.hash), met or link.hash == expected
    if not problem and last != head:
        problem = f"the chain ends at event {last.number}, not as recorded at event {head.number}"
    if not (problem or met):
        problem = "the expected hash is not in the chain, so that was rewritten or cut"
    return Verification(intact=not problem, events=last.number, head=last.hash, problem=problem)


def parse(query: str) -> tuple[Labels, str]:
    """Read a search as one exact term, or else as words to find anywhere."""
    term, colon, value = query.strip().partition(":")
    if colon and term in _TERMS:
        return Labels(**{_TERMS[term]: value.strip()}), ""
    return Labels(), query.strip().casefold()


def matches(body: str, words: str) -> bool:
    """Tell whether a stored event has every one of some lowercase words, in any order."""
    text = body.casefold() if words else ""
    return all(word in text or _SPELLINGS.get(word, word) in text for word in words.split())


def abridged(data: Any) -> Any:
    """Cut long texts and lists, so that the audit grows by little for each decision."""
    if isinstance(data, dict):
        kept = list(data.items())[:_ENTRIES_KEPT]
        return {abridged(key): abridged(value) for key, value in kept}
    if isinstance(data, list):
        rest = [f"… and {len(data) - _ENTRIES_KEPT:,} more"] if data[_ENTRIES_KEPT:] else []
        return [*map(abridged, data[:_ENTRIES_KEPT]), *rest]
    return shortened(data, _TEXT_KEPT) if isinstance(data, str) else data


def _seal(previous: str, body: str) -> str:
    return sha256(f"{previous}\n{body}".encode()).hexdigest()


def _labels(body: str) -> Labels:
    event = json.loads(body)
    board, run, decision = map(event["details"].get, ("boardId", "runId", "auditId"))
    return Labels(event["type"], board, run, decision, event.get("jobId"))
