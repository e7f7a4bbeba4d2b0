"""The `Scanner` of the guards.

Known formats of secret come from detect-secrets. They are run by RE2, which never backtracks, and
none is sent anywhere to be verified. Check digits are python-stdnum's, and diffs are unidiff's.
"""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import import_module
from itertools import pairwise
from typing import Any

import re2
from detect_secrets.plugins.base import RegexBasedDetector
from detect_secrets.plugins.high_entropy_strings import Base64HighEntropyString
from stdnum import iban, luhn
from stdnum.br import cpf
from stdnum.cn import ric
from stdnum.es import dni
from stdnum.us import ssn
from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchedFile, PatchSet

from consensus_core.rules.governance.payloads import (
    PERSONAL_DATA,
    SECRET_LABEL,
    Diff,
    SensitiveSpan,
    is_secret,
)

# The plugins whose formats need no label beside them, and do not match plain words.
_PLUGINS = (
    "aws", "azure_storage_key", "discord", "github_token", "gitlab_token", "jwt", "mailchimp",
    "openai", "private_key", "pypi_token", "sendgrid", "slack", "square_oauth", "stripe",
    "telegram_token",
)  # fmt: skip
# What stands between the lines of a key: in a file, a diff, or a string of code.
_GAP = r"""(?:[\s"',+-]|\\[nr]|(?:Proc-Type|DEK-Info|Version|Comment): .*)*"""
# Those that it lacks, or finds only the start of.
_MORE_FORMATS = {
    "Private Key": (
        rf"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?:{_GAP}[A-Za-z0-9+/=]{{16,}})*"
        rf"(?:{_GAP}[A-Za-z0-9+/=]{{0,16}}{_GAP}-----END [A-Z0-9 ]*-----)?"
    ),
    "API Key": r"\bsk-(?:ant-|proj-|svcacct-|or-)?[A-Za-z0-9_-]*[0-9][A-Za-z0-9_-]{19}",
    "GitHub Token": r"\bgithub_pat_\w{40}",
    "Google API Key": r"\bAIza[\w-]{35}",
    "Hugging Face Token": r"\bhf_[A-Za-z0-9]{34}",
    "npm Token": r"\bnpm_[A-Za-z0-9]{36}",
    "Twilio API Key": r"\bSK[0-9a-f]{32}",
    "DigitalOcean Token": r"\bdo[por]_v1_[0-9a-f]{64}",
    "Shopify Token": r"\bshp(?:at|ca|pa|ss)_[0-9a-f]{32}",
    "Webhook Secret": r"\bwhsec_[A-Za-z0-9+/]{24}",
}
_LABELLED = re2.compile(
    rf"""(?i)(?P<label>{SECRET_LABEL}|[?&]key)[\\"'`*\]]{{0,3}}(?:: ?(?:str|string) ?=|"""
    r"""[ \t]*(?::=|=>|[:=])|\s+is:?\s)\*{0,2}[ \t]*"""
    r"""(?:\\?["'`](?P<quoted>[^\s"'`\\]{6,})\\?["'`]|(?P<bare>[^\s"'`\\]{6,}))"""
    r"|\b(?:bearer|basic)\s+(?P<header>[\w.~+/=-]{16,})|://[^\s:/@]*:(?P<url>[^\s/@]{3,})@"
)
# Code that only names a secret: a call, a type, an attribute, or a variable such as new_token2.
_CODE = re.compile(r"[\w.&]*(?:[(<\[]|::|\.[a-z_]{2}|Key\b|Token\b)|(?:[a-z]+\d?_)+[a-z]+\d?$")
_TOKEN = re.compile(r"[\w+/=-]*", re.ASCII)
# A whole run of base64, with any further lines of it, unless it is part of an address or a hash.
_RUN = re2.compile(
    r"(?:://|sha\d+[-:]|h1:|base64,|ssh-\w+ )\S*|(?P<run>[\w+/-]{32,}(?:\r?\n[+ ]?[\w+/]{32,})*)"
)
_RANDOM_LENGTHS = range(32, 129)
_RANDOM_ENTROPY = 4.2
# In random base62, three neighbours in five differ in kind. In a long identifier, few do.
_RANDOM_CHANGES = 0.42
_SHORTEST = 8
_HEADER = re.compile(r"(?:\+\+\+|---) \"?[ab]/([^\t\r\n\"\x1b]{1,500})")


def _is_card(number: str) -> bool:
    digits = re.sub(r"\D", "", number)
    issued = re.fullmatch(r"3[47]\d{13}|(?:4\d|5[1-5]|2[2-7]|35|6[025])\d{14}|3[068]\d{12}", digits)
    return bool(issued) and luhn.is_valid(digits)


_NUMBERS: dict[str, tuple[str, Callable[[str], bool]]] = {
    "a card number": (r"\d{4}[ -]?(?:\d{6}[ -]?\d{4,5}|\d{4}[ -]?\d{4}[ -]?\d{4})", _is_card),
    "a Social Security number": (r"\d{3}(?:-\d\d-| \d\d )\d{4}", ssn.is_valid),
    "an IBAN": (
        r"[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?",
        partial(iban.is_valid, check_country=False),
    ),
    "a Brazilian CPF": (r"\d{3}\.\d{3}\.\d{3}-\d\d", cpf.is_valid),
    "a Spanish DNI": (r"\d{8}-?[A-Z]", dni.is_valid),
    "a Chinese identity number": (r"\d{17}[\dX]", ric.is_valid),
}
_NUMBER_PATTERNS = {
    what: re.compile(rf"(?<![\w-])(?<!\d\.)(?=({pattern})(?!\w|[.-]\d))", re.ASCII)
    for what, (pattern, _) in _NUMBERS.items()
}
_LABELLED_NUMBER = re.compile(rf"\b{PERSONAL_DATA}", re.IGNORECASE)


def _formats() -> Iterator[tuple[str, str]]:
    yield from _MORE_FORMATS.items()
    for module in _PLUGINS:
        for plugin in vars(import_module(f"detect_secrets.plugins.{module}")).values():
            if RegexBasedDetector in getattr(plugin, "__bases__", ()):
                for each in plugin().denylist:
                    # RE2 has no lookahead and counts to 1,000; a match runs on to its token's end.
                    pattern = each.pattern.removesuffix(r"(?!\w)").replace(",1024}", "}")
                    yield plugin.secret_type, "(?i)" * bool(each.flags & re.IGNORECASE) + pattern


_FORMATS = [(f"a secret ({name})", re2.compile(pattern)) for name, pattern in _formats()]
_ANY_FORMAT = re2.compile("|".join(f"(?:{each.pattern})" for _, each in _FORMATS))
_entropy = Base64HighEntropyString().calculate_shannon_entropy


def sensitive(text: str) -> list[SensitiveSpan]:
    """Find secrets, and card and identity numbers, in order and with no overlap."""
    if len(text) < _SHORTEST:
        return []
    found = [*_known(text), *_labelled(text), *_random(text), *_numbers(text)]
    merged: list[SensitiveSpan] = []
    for each in sorted(found, key=lambda each: each.start):
        if merged and each.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, each.end))
        else:
            merged.append(each)
    return merged


def diff(text: str) -> Diff:
    """Read a unified diff. Of one that cannot be read, only the headers' paths are taken."""
    try:
        files: Sequence[PatchedFile] = PatchSet(io.StringIO(text.replace("\r\n", "\n")))
    except (UnidiffParseError, ValueError, AttributeError, UnboundLocalError):
        files = []  # it is cut short or mistyped, so every line counts
    paths = (re.sub(r'^"?[ab]/|"$', "", p) for f in files for p in (f.source_file, f.target_file))
    places = {
        line.diff_line_no or 0: f"{file.path}:{line.target_line_no}" if line.is_added else None
        for file in files
        for hunk in file
        for line in hunk
    }
    named = dict.fromkeys([*paths] or _HEADER.findall(text))
    return Diff([path for path in named if path != "/dev/null"], places)


def _known(text: str) -> Iterator[SensitiveSpan]:
    for what, pattern in _FORMATS if _ANY_FORMAT.search(text) else ():
        end = 0
        for found in pattern.finditer(text):
            if found.end() > end:
                end = _token_end(text, found.end())
                yield SensitiveSpan(found.start(), end, what)


def _token_end(text: str, start: int) -> int:
    rest: Any = _TOKEN.match(text, start)
    return int(rest.end())


def _labelled(text: str) -> Iterator[SensitiveSpan]:
    for found in _LABELLED.finditer(text):
        kind, label = found.lastgroup, found["label"] or ""
        value, start = found[kind].rstrip(".,;)}>"), found.start(found.lastindex)
        is_literal = kind in ("quoted", "url")
        if (is_literal or not _CODE.match(value)) and is_secret(
            "password" if kind == "url" else label, value, is_literal=is_literal
        ):
            yield SensitiveSpan(start, start + len(value), "a password or key")


def _random(text: str) -> Iterator[SensitiveSpan]:
    for found in _RUN.finditer(text):
        lines = list(re.finditer(r"\S+", found["run"] or ""))
        # More lines than a key and its replacement are a certificate, or other data.
        for line in lines if len(lines) <= 2 else ():  # noqa: PLR2004
            if _is_random(line[0]):
                start = found.start() + line.start()
                yield SensitiveSpan(start, start + len(line[0]), "a random-looking key")


def _is_random(run: str) -> bool:
    if len(run) not in _RANDOM_LENGTHS or _entropy(run) < _RANDOM_ENTROPY:
        return False
    kinds = [(c.isdigit(), c.isupper()) for c in run if c.isalnum()]
    changes = sum(one != other for one, other in pairwise(kinds))
    return len(set(kinds)) == 3 and changes >= _RANDOM_CHANGES * len(run)  # noqa: PLR2004


def _numbers(text: str) -> Iterator[SensitiveSpan]:
    for what, pattern in _NUMBER_PATTERNS.items():
        for found in pattern.finditer(text):
            # A word after a number may look like its last group.
            tries = (found[1].rsplit(" ", cut)[0] for cut in range(3))
            if number := next(filter(_NUMBERS[what][1], tries), None):
                yield SensitiveSpan(
                    found.start(), found.start() + len(number), what, is_secret=False
                )
    for found in _LABELLED_NUMBER.finditer(text):
        yield SensitiveSpan(*found.span(1), "a personal number", is_secret=False)
