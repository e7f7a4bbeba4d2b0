"""The words that people read where the wire has names of its own. Every front end uses these."""

import re
from collections.abc import Mapping
from datetime import datetime

from consensus_core.rules.stamps import split_byline

_STATES = {"contested": "Open", "reopened": "Reopened", "resolved": "Agreed", "applied": "Done"}


def state_label(state: str) -> str:
    """Name a thread's state."""
    return _STATES[state]


def speaker_name(speaker: str, names: Mapping[str, str]) -> str:
    """Name a person, or an agent and the person it acts for, given display names by login."""
    login, service = split_byline(speaker)
    person = names.get(login, login)
    return f"{service} (for {person})" if service else person


def reworded(why: str, names: Mapping[str, str]) -> str:
    """Name the agent that opens one of the inbox's reasons as `speaker_name` would."""
    people = "|".join(map(re.escape, sorted(names.values(), key=len, reverse=True)))
    return re.sub(rf"^(.{{1,40}}?) by ({people}) ", r"\1 (for \2) ", why) if names else why


def time_label(moment: datetime, now: datetime) -> str:
    """Write a time, with its date unless that is today. Both are in the reader's time zone."""
    return ", ".join(filter(None, (_date(moment, now), f"{moment:%H:%M}")))


def time_phrase(moment: datetime, now: datetime) -> str:
    """Write a time to follow a verb, as in "approved on 3 May at 14:02"."""
    date = _date(moment, now)
    return f"{f'on {date} ' if date else ''}at {moment:%H:%M}"


def _date(moment: datetime, now: datetime) -> str:
    if moment.date() == now.date():
        return ""
    return f"{moment.day} {moment:%b}{f' {moment.year}' if moment.year != now.year else ''}"
