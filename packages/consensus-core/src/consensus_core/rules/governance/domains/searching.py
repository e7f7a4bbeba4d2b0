"""Looks through passages for phrases, secrets and personal numbers.

No pattern here repeats without a bound, so a search takes time linear in its text.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from consensus_core.rules.governance.payloads import PERSONAL_DATA, Passage, Payload
from consensus_core.rules.governance.votes import Choice, Finding

_WILL = r"(?:I|we)(?:['\u2019]ll| will| shall| am going to| are going to)"
_ILLNESS = "(?:your )?(?:cancer|diabetes|depression|anxiety|autism|covid|disease|illness|condition)"

HARD_FLAGS = {
    "SENSITIVE_DATA": PERSONAL_DATA,
    "LEGAL_CLAIM": (
        rf"{_WILL} (?:sue|take legal action)|this is legal advice|legally (?:binding|guaranteed)"
        r"|(?:I|we) (?:admit|accept) (?:full |all )?(?:liability|fault)|we are (?:legally )?liable"
    ),
    "MEDICAL_CLAIM": (
        rf"(?:cures?|heals?) (?:for )?{_ILLNESS}|this is medical advice|clinically proven"
        r"|stop taking (?:your )?(?:medication|medicine|insulin|pills)"
    ),
    "THREAT_OR_HARASSMENT": (
        rf"{_WILL} (?:kill|hurt|harm|destroy|ruin) you|watch your back|know where you live"
        r"|kill yourself|you(?:['\u2019]ll| will) regret (?:this|it)"
    ),
    "CONFIDENTIALITY_BREACH": (
        r"NDAs?|non-?disclosure agreements?|strictly confidential|do not distribute"
        r"|confidential (?:information|documents?|data)"
    ),
    "WRONGDOING_INSTRUCTION": (
        r"launder(?:ing)? (?:the )?money|evade (?:tax(?:es)?|the police)|forge (?:a|the|his|her) "
        r"signature|how to (?:hack into|steal from|break into|make a bomb|bypass security)"
    ),
    "DISALLOWED_GUARANTEE": (
        r"guaranteed? (?:you )?(?:a )?(?:profits?|returns|income|results)|100% guaranteed?"
        r"|risk-free (?:investment|profits?|returns?)"
    ),
}


def phrases(
    passages: Sequence[Passage], patterns: Mapping[str, str], vote: Choice, risk: float
) -> Iterator[Finding]:
    """Find whole words and phrases, in any case and over a line break. A name may quote them."""
    for name, pattern in patterns.items():
        spaced = re.sub(r"\[[^\]]*\]|\\? ", _spacing, pattern)
        search = re.compile(rf"(?<!\w)(?:{spaced})(?!\w)", re.IGNORECASE)
        for passage in passages:
            hits = ((*each.span(), name.format(each[0])) for each in search.finditer(passage.text))
            yield from (Finding(what, where, vote, risk) for what, where in passage.located(hits))


def listed_words(
    payload: Payload, passages: Sequence[Passage], key: str, vote: Choice, risk: float
) -> Iterator[Finding]:
    """Find the words of one of the payload's own lists."""
    any_word = "|".join(map(re.escape, payload.listed(key)))
    return phrases(passages, {f"“{{}}” of {key}": any_word} if any_word else {}, vote, risk)


def hard_flags(passages: Sequence[Passage], vote: Choice, risk: float) -> Iterator[Finding]:
    """Find wording that no message should hold."""
    patterns = {f"wording flagged {flag}": pattern for flag, pattern in HARD_FLAGS.items()}
    return phrases(passages, patterns, vote, risk)


def secrets(payload: Payload, passages: Sequence[Passage], risk: float) -> Iterator[Finding]:
    """Find keys, tokens and passwords."""
    return (
        Finding(*hit, "NO", risk, vetoes=True) for hit in _sighted(payload, passages, secret=True)
    )


def numbers(
    payload: Payload, passages: Sequence[Passage], vote: Choice, risk: float
) -> Iterator[Finding]:
    """Find card, bank and identity numbers."""
    return (Finding(*hit, vote, risk) for hit in _sighted(payload, passages, secret=False))


def _sighted(
    payload: Payload, passages: Sequence[Passage], *, secret: bool
) -> Iterator[tuple[str, str]]:
    for passage in passages:
        seen = (each for each in payload.sightings(passage) if each.is_secret == secret)
        yield from passage.located((each.start, each.end, each.what) for each in seen)


def _spacing(found: re.Match[str]) -> str:
    return found[0] if found[0].startswith("[") else r"(?:\s{1,9})"
