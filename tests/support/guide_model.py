"""The scripted model behind the sample output of the guide to councils."""

from contextlib import contextmanager

from support import providers
from support.councils import asked, stance

_KEEP = "PostgreSQL is already run and backed up, and 40 writes a second is little for it."
_ON_THE_QUESTION = {
    ("kahneman", "blind"): f"Most rate limiters use Redis.\n\n{stance('Redis', 'med')}",
    ("kahneman", "final"): f"MY ERROR: I followed habit.\n\n{stance('PostgreSQL', 'med')}",
    ("munger", "blind"): f"A second store is a second thing to fail.\n\n{stance('PostgreSQL')}",
    ("munger", "final"): f"Nobody has named a load that needs Redis.\n\n{stance('PostgreSQL')}",
    ("aurelius", "blind"): f"{_KEEP}\n\n{stance('PostgreSQL')}",
    ("aurelius", "final"): f"We can move the counters later.\n\n{stance('PostgreSQL')}",
    ("chairman", "verdict"): (
        "### Unknowns\n\nNobody has measured the peak load.\n\n"
        "### Recommendation\n\nUse PostgreSQL, and measure it at ten times today's load."
    ),
}
_CONCERNS = (
    'CONCERN: "one row for each request" | Nothing deletes these rows. Expire them after a minute.\n'
    'CONCERN: "every request is refused" | A short outage would stop the API. Let requests through.'
)


def _answer(request):
    who, phase, prompt = asked(request)
    if "CONCERN:" not in prompt and "ready to be built" not in prompt:
        return _ON_THE_QUESTION[who, phase]
    if who == "chairman":
        return f"### Recommendation\n\nMend two things first.\n\n{_CONCERNS}"
    return f"Two things need mending.\n\n{stance('revise')}"


@contextmanager
def serving():
    """Give the address of a provider that passes Check, and then sits on councils."""
    with providers.serving() as provider:
        provider.will(*providers.passing_check())
        provider.otherwise = _answer
        yield f"{provider.url}/v1"
