"""Councils and what was said in them."""

from consensus_core.rules.councils.councils import Calls, Council, Seat, Speech
from consensus_core.rules.councils.record import Record
from support.values import NOW

QUESTION = "Which store should hold the counters?"


def seat(name, **fields):
    """A seat whose id and persona are its name in lowercase, and whose letter is its initial."""
    usual = {"persona": name.lower(), "provider": "local", "model": "org/qwen3", "letter": name[0]}
    return Seat(id=name.lower(), name=name, **usual | fields)


ADA, BOB, CYD = map(seat, ("Ada", "Bob", "Cyd"))
CHAIR = seat("Chairman")


def stance(label, confidence="high", dealbreaker="no"):
    return f"STANCE: {label} | CONFIDENCE: {confidence} | DEALBREAKER: {dealbreaker}"


def said(phase, by, text="", **fields):
    return Speech(phase=phase, member=by.id, text=text, **fields)


def record(*speeches, brief="", **fields):
    """The record of a full council of Ada, Bob and Cyd, unless the fields say otherwise."""
    usual = {"mode": "council", "members": (ADA, BOB, CYD), "token_budget": 100_000, "share": 1000}
    council = Council(
        id="cnl", question=QUESTION, chairman=CHAIR, by="root", calls=Calls(least=1, most=1),
        timeout=600, started=NOW, **usual | fields,
    )  # fmt: skip
    return Record(council, brief, speeches)
