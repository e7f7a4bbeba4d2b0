"""A stand-in for the models on a council, which answers by who is asked, and in which phase."""

import re

from consensus_core.rules.councils.personas import SHIPPED

# What marks the prompt of each phase.
_PHASES = {
    "verdict": "You are the chairman",
    "research": "you may search",
    "restate": "Do not answer yet",
    "repeat": "could not be read from that",
    "check": "## The cross-examination",
    "final": "final position",
    "cross": "Take up at least|Say where the other is wrong",
    "blind": "",
}
VERDICT = "### Recommendation\n\nGo on.\n\n### Unknowns\n\nThe load."


def stance(label, confidence="high", dealbreaker="no"):
    return f"STANCE: {label} | CONFIDENCE: {confidence} | DEALBREAKER: {dealbreaker}"


def asked(request):
    """Give the persona that a request is for, or else its own prompt's last word; its phase; its prompt."""
    messages = request.get("messages") or request["input"]
    system = request.get("system") or request.get("instructions") or messages[0]["content"]
    prompt = messages[-1]["content"]
    prompt = prompt if isinstance(prompt, str) else prompt[0]["text"]
    who = next((each.id for each in SHIPPED if each.system in system), system.split()[-1])
    phase = next(name for name, mark in _PHASES.items() if re.search(mark, prompt))
    return "chairman" if phase == "verdict" else who, phase, prompt


def members(votes=None, **special):
    """Answer as members who vote as told, or "yes". `ada_final=...` is one member in one phase."""

    def answer(request):
        who, phase, prompt = asked(request)
        own = special.get(f"{who}_{phase}".replace("-", "_"), special.get(phase))
        if own is not None:
            return own(prompt) if callable(own) else own
        if phase in ("verdict", "restate", "research"):
            question = prompt.partition("## The question")[2].split("\n\n")[1]
            return {"verdict": VERDICT, "restate": question, "research": "SEARCH: cache"}[phase]
        mark = f"point{sum(map(ord, who))}"
        lines = f"OBJECTION: {mark[::-1]} fails\nNEW: {mark[::-1]} matters" * (phase == "cross")
        return f"My {phase} {mark}.\n{lines}\n{(votes or {}).get(who, stance('yes'))}"

    return answer


def prompts(provider, *phases):
    return [
        (who, prompt) for who, phase, prompt in map(asked, provider.requests) if phase in phases
    ]
