"""What a council posts on its plan or thread when it ends."""

import attrs

from consensus_core.kernel.call import Call
from consensus_core.operations.plans import threads
from consensus_core.rules import limits
from consensus_core.rules.councils import chairing, citations, concerns, verdicts
from consensus_core.rules.councils.councils import Council
from consensus_core.rules.councils.record import Record
from consensus_core.rules.errors import ConsensusError
from consensus_core.rules.runs.conversation import BYTES_PER_TOKEN, clipped
from consensus_core.rules.supervision import StoreUnavailable
from consensus_core.services.councils.council_steps import BYLINE, act_for


def post(call: Call, whole: Record) -> Council:
    """Leave the verdict on its thread, or the new concerns on their plan. Nothing is resolved."""
    council = whole.council
    try:
        return _posted(call, whole, council.plan or "")
    except StoreUnavailable:
        raise
    except ConsensusError as refusal:
        why = refusal.for_people
        return attrs.evolve(council, error=f"the verdict could not be posted: {why}")


def _posted(call: Call, whole: Record, plan: str) -> Council:
    council = whole.council
    act_for(call, council)
    if council.thread:
        threads.reply(call, id=plan, thread=council.thread, text=_fitted(verdicts.verdict(whole)))
        return attrs.evolve(council, posted=(council.thread,))
    call.plan(plan)
    document, numbers = call.db.plans.document(plan), citations.numbers(whole.speeches.values())
    earlier = [each for each in call.db.threads.of(plan) if each.replies[0].service == BYLINE]
    names = [seat.name for seat in council.members]
    posted, repeated = [], []
    for raised in chairing.concerns(whole):
        concern = raised._replace(text=citations.numbered(raised.text, numbers))
        place = concerns.anchor(document, concern.quote) if concern.quote else None
        if same := concerns.earlier_thread(concern, place, earlier, names):
            repeated.append(same.id)
        elif same := verdicts.open_dealbreaker(concern, earlier):
            threads.reply(call, id=plan, thread=same.id, text=_fitted(concern.text))
            posted.append(same.id)
            repeated.append(same.id)
        else:
            # If its words are not there just once, it quotes them: no thread goes on a lookalike.
            text = _fitted(concern.text if place else concerns.with_quote(concern))
            posted.append(threads.thread(call, id=plan, text=text, anchor=place).id)
    return attrs.evolve(council, posted=tuple(posted), repeated=tuple(dict.fromkeys(repeated)))


def _fitted(text: str) -> str:
    return clipped(text, limits.REPLY_BYTES // BYTES_PER_TOKEN)
