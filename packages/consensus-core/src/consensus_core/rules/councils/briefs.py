"""What a council is told of a plan or a thread."""

from collections.abc import Mapping, Sequence

from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.runs.fitting import Section, fit
from consensus_core.rules.runs.packaging import post
from consensus_core.rules.runs.transcripts import fenced
from consensus_core.rules.wording import state_label

ON_THREAD = "What should be done about the point that this discussion raises?"
ON_PLAN = "Is this plan ready to be built as it stands?"
PLAN_OPTIONS = ("ready", "revise")

_OPENING = 300


def brief(
    plan: Plan,
    text: str,
    thread: Thread | None,
    names: Mapping[str, str],
    tokens: int,
    raised: Sequence[Thread] = (),
) -> str:
    """Quote a plan in some tokens, with a thread's passage and discussion, or what was `raised`."""
    anchor = thread.anchor if thread else None
    posts = [post(reply, names) for reply in thread.replies] if thread else []
    sections = [
        Section(heading="Its text", rank=3, quoted=text),
        Section(heading="The passage", rank=1, items=[fenced(anchor.text)] if anchor else []),
        Section(heading="The discussion", rank=2, items=posts, keeps_last=True),
        Section(heading="Its threads so far", rank=4, items=[*map(_line, raised)], keeps_last=True),
    ]
    return fit(f"The plan: {' '.join(plan.title.split())}", sections, tokens).text


def _line(thread: Thread) -> str:
    passage = f', on "{thread.anchor.text[:_OPENING]}"' if thread.anchor else ""
    line = f"- {state_label(thread.state)}{passage}: {thread.replies[0].text[:_OPENING]}"
    return " ".join(line.split())
