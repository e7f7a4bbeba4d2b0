"""Where a plan's file is in its repository, and where its relative addresses lead."""

import posixpath
import re
import unicodedata
from collections import Counter
from typing import Literal
from urllib.parse import quote, unquote

import attrs

from consensus_core.rules import limits
from consensus_core.rules.errors import Invalid
from consensus_core.rules.text.visible import Span, Visible
from consensus_core.rules.wire import SPARSE

_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|[/\\]{2}")
# Windows would reach out to the machine that such a path names.
_SHARE = re.compile(r"[/\\]{2}|\\\?")
_WEB = re.compile(r"https?://(?P<host>[A-Za-z0-9.-]+)(?::[0-9]+)?(?:/[\w.~%+-]+)+")
# A URL, or git's short form user@host:path. A host with no dot is an alias in an SSH config.
_REMOTE = re.compile(
    r"(?:(?P<scheme>https?|ssh|git)://)?(?:[^/]*@)?(?P<host>[\w-]+(?:\.[\w-]+)+)"
    r"(?(scheme)(?P<port>:[0-9]+)?/|:)/*(?P<path>[^\s?#@]+?)(?:\.git)?/*"
)
# Any other host is taken to follow GitHub, which GitLab does too.
_BROWSE = {"bitbucket.org": "src", "codeberg.org": "src/branch", "gitlab.com": "-/blob"}


@attrs.frozen(kw_only=True)
class Origin:
    """A file's or a folder's path from the top of its repository, and where that is on the web."""

    path: str
    web: str | None = attrs.field(default=None, metadata=SPARSE)
    branch: str | None = attrs.field(default=None, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class LinkTargets:
    """What one revision's relative addresses can lead to.

    `folder` is where they start from. `plans` has the ids of plans by their paths in the
    repository. `pictures` has the digests of stored pictures by their paths from `folder`.
    """

    plan: str
    folder: str
    origin: Origin | None
    plans: dict[str, str]
    pictures: dict[str, str]


@attrs.frozen(kw_only=True)
class LinkTarget:
    """Where an address leads: a `plan` and its `heading`, a picture's `digest`, or a `url`."""

    kind: Literal["plan", "picture", "source"]
    path: str
    plan: str | None = None
    heading: str | None = None
    digest: str | None = None
    url: str | None = None


def resolve(address: str, targets: LinkTargets) -> LinkTarget | None:
    """Resolve an address. Give None for another site's, or one that leaves the repository."""
    fragment, written = unquote(address.partition("#")[2]) or None, local_path(address)
    if address.startswith("#"):
        return LinkTarget(kind="plan", path="", plan=targets.plan, heading=fragment)
    if written is None:
        return None
    if digest := targets.pictures.get(written):
        return LinkTarget(kind="picture", path=written, plan=targets.plan, digest=digest)
    if (path := joined(targets.folder, written)) is None:
        return None
    if plan := targets.plans.get(path):
        return LinkTarget(kind="plan", path=path, plan=plan, heading=fragment)
    return LinkTarget(kind="source", path=path, url=_url(targets.origin, path, fragment))


def local_path(address: str) -> str | None:
    """Give the path in an address, in its one usual spelling; or None if it names no local file."""
    path = unquote(re.split(r"[?#]", address.strip())[0])
    if not (path and is_plain(path) and is_relative(address)) or _SHARE.match(path):
        return None
    return normalized(path)


def is_relative(address: str) -> bool:
    """Tell whether an address names neither a scheme nor a host."""
    return not _ELSEWHERE.match(address.strip())


def normalized(path: str) -> str:
    """Spell a path one way. macOS may store an accent apart from its letter."""
    return posixpath.normpath(unicodedata.normalize("NFC", path))


def is_plain(path: str) -> bool:
    """Tell whether a path has no control characters."""
    return not any(unicodedata.category(each) in ("Cc", "Cs", "Zl", "Zp") for each in path)


def joined(folder: str, path: str) -> str | None:
    """Follow a path from a folder, or from the top if it starts with a slash. None if it leaves."""
    whole = posixpath.normpath(posixpath.join(folder, path).lstrip("/"))
    return None if whole.split("/")[0] == ".." else "" if whole == "." else whole


def checked_path(path: str, name: str) -> str:
    """Pass through a relative path that stays inside where it starts."""
    inside = joined("", normalized(path)) if is_plain(path) else None
    if inside is None or path.startswith("/") or len(path) > limits.NAME_CHARACTERS:
        raise Invalid(
            f"{name} must be a relative path that stays inside its folder, of at most "
            f"{limits.NAME_CHARACTERS} characters, and {path[:100]!r} is not"
        )
    return inside


def checked(origin: Origin) -> Origin:
    """Pass through an origin that is safe to store and to link to."""
    if origin.web is not None and not _WEB.fullmatch(limits.label(origin.web, "Origin.Web")):
        raise Invalid("Origin.Web must be like https://host/owner/name, with no user or password")
    branch = origin.branch and limits.label(origin.branch, "Origin.Branch")
    return attrs.evolve(origin, path=checked_path(origin.path, "Origin.Path"), branch=branch)


def web_address(remote: str) -> str | None:
    """Give the web address of a git remote, with no credentials; or None if it shows none."""
    found = _REMOTE.fullmatch(remote.strip()) if len(remote) <= limits.NAME_CHARACTERS else None
    if found is None:
        return None
    is_web = found["scheme"] in ("http", "https")
    scheme, port = (found["scheme"], found["port"] or "") if is_web else ("https", "")
    address = f"{scheme}://{found['host']}{port}/{found['path']}"
    return address if _WEB.fullmatch(address) else None


def find_heading(document: Visible, fragment: str) -> Span | None:
    """Find the heading that a fragment names, as GitHub spells and numbers them."""
    seen: Counter[str] = Counter()
    for block in document.blocks:
        if block.heading:
            words = document.text[block.start : block.end].lower().replace(" ", "-")
            slug = "".join(c for c in words if c in "-_" or unicodedata.category(c)[0] in "LMN")
            if fragment.lower() == (f"{slug}-{seen[slug]}" if seen[slug] else slug):
                return Span(block.start, block.end)
            seen[slug] += 1
    return None


def _url(origin: Origin | None, path: str, fragment: str | None) -> str | None:
    # Checked again, because an imported revision may say anything.
    if not (origin and (web := _WEB.fullmatch(origin.web or ""))):
        return None
    place = f"{_BROWSE.get(web['host'], 'blob')}/{quote(origin.branch or 'HEAD')}/{quote(path)}"
    return f"{origin.web}/{place}" + (f"#{quote(fragment)}" if fragment else "")
