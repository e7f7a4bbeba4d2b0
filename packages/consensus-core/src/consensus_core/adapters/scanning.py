"""The `Scanner` of the guards.

Known formats of secret come from detect-secrets. They are run by RE2, which never backtracks, and
none is sent anywhere to be verified. Check digits are python-stdnum's, and diffs are unidiff's.
"""

import io
import re
from collections.abc import Callable, Iterator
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
from unidiff.patch import PatchSet

from consensus_core.rules.governance.payloads import Diff, Sighting, is_placeholder

# The plugins whose formats need no label beside them, and do not match plain words.
_PLUGINS = (
    "aws", "azure_storage_key", "discord", "github_token", "gitlab_token", "jwt", "mailchimp",
    "openai", "private_key", "pypi_token", "sendgrid", "slack", "square_oauth", "stripe",
    "telegram_token",
)  # fmt: skip
# Those that it lacks, or finds only the start of.
_MORE_FORMATS = {
    "Private Key": r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [^\n]*|\z)",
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
_LABEL = r"(?:pass(?:word|wd|phrase)|secret|token|(?:api|access|private|secret)[ _-]?key)"
_LABELLED = re2.compile(
    rf"""(?i)(?P<label>{_LABEL})["']?(?:[ \t]*(?::=|=>|[:=])[ \t]*|\s+is:?\s+)"""
    r"""(?:["'](?P<quoted>[^\s"']{6,})["']|(?P<bare>[^\s"'`]{6,}))"""
    r"|\bbearer\s+(?P<bearer>[\w.~+/=-]{16,})|://[^\s:/@]*:(?P<url>[^\s/@]{3,})@"
)
# Letters and digits mixed, and none of the marks of code that only names a secret.
_LOOKS_SECRET = re.compile(
    r"(?=.*[0-9])(?=.*[A-Za-z])(?![\w.&]*(?:[(<\[]|::|\.[a-z_]{2}|Key\b|Token\b)).*"
)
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


def _is_card(number: str) -> bool:
    digits = re.sub(r"\D", "", number)
    issued = re.fullmatch(r"3[47]\d{13}|(?:4\d|5[1-5]|2[2-7]|35|6[025])\d{14}|3[068]\d{12}", digits)
    return bool(issued) and luhn.is_valid(digits)


_NUMBERS: dict[str, tuple[str, Callable[[str], bool]]] = {
    "a card number": (r"\d{4}[ -]?(?:\d{6}[ -]?\d{4,5}|\d{4}[ -]?\d{4}[ -]?\d{4})", _is_card),
    "a Social Security number": (r"\d{3}(?:-\d\d-| \d\d )\d{4}", ssn.is_valid),
    "an IBAN": (r"[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?", iban.is_valid),
    "a Brazilian CPF": (r"\d{3}\.\d{3}\.\d{3}-\d\d", cpf.is_valid),
    "a Spanish DNI": (r"\d{8}-?[A-Z]", dni.is_valid),
    "a Chinese identity number": (r"\d{17}[\dX]", ric.is_valid),
}
_NUMBER_PATTERNS = {
    what: re.compile(rf"(?<![\w-])(?<!\d\.){pattern}(?!\w|[.-]\d)", re.ASCII)
    for what, (pattern, _) in _NUMBERS.items()
}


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


def sensitive(text: str) -> list[Sighting]:
    """Find secrets, and card and identity numbers, in order and with no overlap."""
    if len(text) < _SHORTEST:
        return []
    found = [*_known(text), *_labelled(text), *_random(text), *_numbers(text)]
    merged: list[Sighting] = []
    for each in sorted(found, key=lambda each: each.start):
        if merged and each.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, each.end))
        else:
            merged.append(each)
    return merged


def diff(text: str) -> Diff:
    """Read a unified diff. Any other text has no paths and no places."""
    try:
        files = PatchSet(io.StringIO(text.replace("\r\n", "\n")))
    except (UnidiffParseError, ValueError, AttributeError, UnboundLocalError):
        return Diff((), {})
    paths = (re.sub(r'^"?[ab]/|"$', "", p) for f in files for p in (f.source_file, f.target_file))
    places = {
        line.diff_line_no or 0: f"{file.path}:{line.target_line_no}" if line.is_added else None
        for file in files
        for hunk in file
        for line in hunk
    }
    return Diff([path for path in dict.fromkeys(paths) if path != "/dev/null"], places)


def _known(text: str) -> Iterator[Sighting]:
    for what, pattern in _FORMATS if _ANY_FORMAT.search(text) else ():
        end = 0
        for found in pattern.finditer(text):
            if found.end() > end:
                end = _token_end(text, found.end())
                yield Sighting(found.start(), end, what)


def _token_end(text: str, start: int) -> int:
    rest: Any = _TOKEN.match(text, start)
    return int(rest.end())


def _labelled(text: str) -> Iterator[Sighting]:
    for found in _LABELLED.finditer(text):
        kind = found.lastgroup
        value, start = found[kind].rstrip(".,;)}>"), found.start(found.lastindex)
        is_password = kind == "url" or (found["label"] or "").lower().startswith("pass")
        is_literal = kind in ("quoted", "url") and is_password and "pass" not in value.lower()
        is_long = len(value) >= (6 if is_password else _SHORTEST)
        if (is_literal or (is_long and _LOOKS_SECRET.match(value))) and not is_placeholder(value):
            yield Sighting(start, start + len(value), "a password or key")


def _random(text: str) -> Iterator[Sighting]:
    for found in _RUN.finditer(text):
        run = found["run"] or ""
        if len(run) in _RANDOM_LENGTHS and _entropy(run) >= _RANDOM_ENTROPY:
            kinds = [(c.isdigit(), c.isupper()) for c in run if c.isalnum()]
            changes = sum(one != other for one, other in pairwise(kinds))
            if len(set(kinds)) == 3 and changes >= _RANDOM_CHANGES * len(run):  # noqa: PLR2004
                yield Sighting(found.start(), found.end(), "a random-looking key")


def _numbers(text: str) -> Iterator[Sighting]:
    for what, pattern in _NUMBER_PATTERNS.items():
        for found in pattern.finditer(text):
            if _NUMBERS[what][1](found[0]):
                yield Sighting(found.start(), found.end(), what, is_secret=False)
