"""What the chairman is asked, and how its answer is read."""

from collections.abc import Iterator

from consensus_core.rules.councils import prompts, verdicts
from consensus_core.rules.councils.concerns import Concern
from consensus_core.rules.councils.groups import Mode
from consensus_core.rules.councils.prompts import Ask
from consensus_core.rules.councils.record import Record

__all__ = ["Concern", "ask", "concerns"]

_DECIDING = "Kill criteria (each measurable, with a date); Next step (exactly one)"
_SECTIONS: dict[Mode, str] = {
    "panel": "Answer; Where they differ",
    "council": (
        "Recommendation; Where they agree; Where they disagree; Each member's best point; "
        f"Acceptable compromises; {_DECIDING}; Later steps, and when to look again"
    ),
    "quick": f"Recommendation; The main disagreement; {_DECIDING}",
    "duo": (
        "Ruling (whose case is stronger, and why); The two positions; Where they agree; "
        "The tension that remains; Next step (exactly one)"
    ),
}


def ask(record: Record) -> Ask:
    """Ask for the verdict."""
    council = record.council
    counted = (
        "The count above is final, and the reader sees it first. Do not recount it. If nothing "
        "carried, name no winner: set out each side at its best. Answer every dealbreaker."
    )
    listing = (
        f"Last, list up to {verdicts.MOST_CONCERNS} concerns about the plan that members raised"
    )
    return prompts.ask(
        record,
        "verdict",
        council.chairman,
        700 if council.mode == "council" else 350,
        "## What was said",
        *prompts.named(record, ("blind", "cross", "check", "final", "repeat")),
        verdicts.facts(record),
        "You are the chairman, and no member. Write the verdict in markdown from what they said, "
        f"under these ### headings: {verdicts.UNKNOWNS} (what nobody here knows, and how it could "
        f"change the answer); {_SECTIONS[council.mode]}. Keep their citations.",
        counted if council.votes else "",
        prompts.concern_form(listing) if council.reviews_plan else "",
    )


def concerns(record: Record) -> Iterator[Concern]:
    """List the concerns that become threads on a plan, and then each dealbreaker."""
    yield from verdicts.plan_concerns(record)[: verdicts.MOST_CONCERNS]
    yield from (Concern(None, each) for each in verdicts.dealbreakers(record))
