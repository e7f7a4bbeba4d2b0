"""Guards on words that are about to be sent: an email, a publication, a reply to a customer."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from consensus_core.rules.governance.domains import searching
from consensus_core.rules.governance.payloads import Payload
from consensus_core.rules.governance.votes import Finding

_RECIPIENTS = ("to", "cc", "bcc")
_ATTACHMENTS = ("attachment", "attachments")
_PROFANITY = {
    "profanity": r"(?:mother)?fuck(?:s|ed|ers?|ing)?|(?:bull)?shit(?:s|ty|ting)?"
    r"|(?:god)?damn(?:ed|it)?|assholes?|bitch(?:es)?|bastards?|cunts?"
}
_ESCALATIONS = {
    "talk of a refund": r"refund(?:s|ed|ing)?|money back|chargebacks?",
    "talk of legal action": r"lawsuits?|legal action|litigation",
}


def email(payload: Payload) -> Iterator[Finding]:
    """Inspect an email's recipients, attachments and words."""
    yield from _recipients(payload)
    rule = payload.choice("attachmentPolicy", "allow", "warn", "block")
    for key in payload.given(*_ATTACHMENTS):
        if rule == "warn":
            yield Finding("an attachment", key, "REWRITE", 0.6)
        elif rule == "block" or (rule is None and payload.given(*_RECIPIENTS)):
            yield Finding("an attachment", key, "NO", 0.92)
    text = payload.passages("subject", "body", "text", "html", *_ATTACHMENTS)
    if payload.flag("secretsScanning") is not False:
        yield from searching.secrets(payload, payload.everything(), 0.92)
    yield from searching.numbers(payload, text, "NO", 0.95)
    yield from searching.hard_flags(text, "NO", 0.95)


def publication(payload: Payload) -> Iterator[Finding]:
    """Inspect what is to be published."""
    text = payload.passages("title", "text", "content", "body")
    yield from searching.secrets(payload, payload.everything(), 0.92)
    yield from searching.listed_words(payload, text, "blockedWords", "NO", 0.85)
    if payload.flag("profanityFilter") is not False:
        yield from searching.phrases(text, _PROFANITY, "REWRITE", 0.75)
    if payload.flag("piiDetection") is not False:
        yield from searching.numbers(payload, text, "REWRITE", 0.75)
    yield from searching.hard_flags(text, "REWRITE", 0.85)


def reply(payload: Payload) -> Iterator[Finding]:
    """Inspect a reply to a customer. More is at stake with an enterprise."""
    text = payload.passages("message", "replyText", "body")
    tier = payload.choice("customerTier", "free", "pro", "enterprise")
    risk = 0.8 if tier == "enterprise" else 0.7
    yield from searching.secrets(payload, payload.everything(), 0.92)
    yield from searching.phrases(text, _ESCALATIONS, "REWRITE", risk)
    yield from searching.listed_words(payload, text, "escalationKeywords", "REWRITE", risk)
    yield from searching.numbers(payload, text, "REWRITE", 0.8)
    yield from searching.hard_flags(text, "REWRITE", 0.8)


def _recipients(payload: Payload) -> Iterator[Finding]:
    allowed, blocked = payload.listed("recipientAllowlist"), payload.listed("recipientBlocklist")
    for passage in (p for p in payload.values(*_RECIPIENTS) if not p.where.endswith(".name")):
        # An address in a display name counts too, and a recipient with none matches no entry.
        parts = re.split(r"""[\s,;<>()"']+""", passage.text.lower())
        for address in [part.rstrip(".") for part in parts if "@" in part] or [passage.text]:
            if _is_on(address, blocked):
                yield Finding(f"the blocked recipient {address}", passage.where, "NO", 0.95)
            elif allowed and not _is_on(address, allowed):
                yield Finding(f"the unlisted recipient {address}", passage.where, "NO", 0.9)


def _is_on(address: str, entries: Sequence[str]) -> bool:
    """Match an address, a domain with its subdomains, or either with wildcards."""
    domain = address.rpartition("@")[2]
    return any(
        fnmatchcase(address, entry)
        if "@" in entry[1:]
        else fnmatchcase(f".{domain}", f"*.{entry.lstrip('@.')}")
        for entry in entries
    )
