"""Finding whom a post mentions with `@login`."""

import re
from collections.abc import Iterable, Mapping

import attrs

from consensus_core.rules.access.accounts import LOGIN, Account
from consensus_core.rules.plans import turns
from consensus_core.rules.plans.threads import Mention, Thread

# The characters around it rule out an email address, a URL and a package such as @types/node.
_MENTION = re.compile(rf"(?<![A-Za-z0-9_+/@=-])@(?>({LOGIN.pattern}))(?![A-Za-z0-9@]|/[a-z])")


def names_in(markdown: str) -> frozenset[str]:
    """Find the names that follow an @ outside code, in lower case."""
    # The parser is slow to import, and most calls parse nothing.
    from consensus_core.rules.text.markdown import parse, shown  # noqa: PLC0415

    prose = (
        "".join(" " if child.type == "code_inline" else shown(child) for child in token.children)
        for token in parse(markdown)
        if token.type == "inline" and token.children
    )
    return frozenset(name.lower() for text in prose for name in _MENTION.findall(text))


def noted(thread: Thread, names: Iterable[str], readers: Iterable[Account]) -> Thread:
    """Record the people whom an open thread's last post names, apart from its own author."""
    post = thread.replies[-1]
    people = {each.login.lower(): each for each in readers if each.type != "service"}
    # A login may hold dots and hyphens, and so may the sentence straight after it.
    named = (people.get(name) or people.get(name.rstrip("._-")) for name in names)
    ids = {each.id for each in named if each and each.login != post.speaker}
    if thread.resolved or not ids:
        return thread
    kept = (each for each in thread.mentions if each.account not in ids)
    return attrs.evolve(thread, mentions=(*kept, *(Mention(each, post.id) for each in sorted(ids))))


def why(thread: Thread, account: str, names: Mapping[str, str]) -> str | None:
    """Say who mentioned an account on a thread, if that mention is still open."""
    open_in = {each.reply for each in thread.mentions if each.account == account}
    post = next((each for each in thread.replies if each.id in open_in), None)
    if post is None or thread.resolved:
        return None
    return f"{turns.display(post.speaker, names)} mentioned you"
