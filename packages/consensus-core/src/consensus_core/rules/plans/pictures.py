"""The pictures that are stored with a revision. Each is known by the SHA-256 of its bytes."""

import re
from base64 import b64decode, b64encode
from collections.abc import Sequence
from hashlib import sha256
from html.parser import HTMLParser
from typing import Self

import attrs

from consensus_core.rules import limits
from consensus_core.rules.errors import Invalid
from consensus_core.rules.plans.addresses import is_plain, local_path, normalized

_FORMATS = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF.{4}WEBP",
    "image/avif": rb".{4}ftypavi[fs]",
    "image/svg+xml": (
        rb"(?:\xef\xbb\xbf)?(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*<svg[\s>]"
    ),
}
_MAY_HAVE_IMAGE = re.compile(r"!\[|<img", re.IGNORECASE)
_CODE_SPAN = re.compile(r"(?<!`)(`{1,9})(?!`).+?(?<!`)\1(?!`)", re.DOTALL)


@attrs.frozen
class Picture:
    """A stored picture. Its `path` is the address that the text gives it."""

    path: str
    digest: str


@attrs.frozen
class PictureFile:
    """A picture's path, as the text gives it, and its bytes in base64."""

    path: str
    data: str = attrs.field(repr=False)

    @classmethod
    def of(cls, path: str, content: bytes) -> Self:
        """Prepare some bytes to be sent."""
        return cls(path, encoded(content))


@attrs.frozen
class PictureChange:
    """A picture's digest before and after. One is missing if the picture came or went."""

    path: str
    old: str | None
    new: str | None


@attrs.frozen
class Upload:
    """A text's pictures, and their bytes by digest."""

    pictures: tuple[Picture, ...]
    contents: dict[str, bytes] = attrs.field(repr=False)


def digest(content: bytes) -> str:
    """Name a picture by its bytes."""
    return sha256(content).hexdigest()


def encoded(content: bytes) -> str:
    """Write bytes as base64."""
    return b64encode(content).decode()


def media_type(content: bytes, name: str) -> str:
    """Tell a picture's type from its bytes. Refuse anything else, and one that is too large."""
    limits.check_length(len(content), limits.PICTURE_BYTES, name)
    for kind, start in _FORMATS.items():
        if re.match(start, content, re.DOTALL):
            return kind
    raise Invalid(f"{name} is not a PNG, JPEG, GIF, WebP, AVIF or SVG picture")


def decoded(data: str, name: str) -> bytes:
    """Read a picture from base64, or refuse it."""
    try:
        content = b64decode(data, validate=True)
    except ValueError:
        raise Invalid(f"the Data of {name} must be base64") from None
    media_type(content, name)
    return content


def upload(files: Sequence[PictureFile]) -> Upload:
    """Check the pictures that came with a text."""
    if len(files) > limits.PICTURES:
        raise Invalid(f"a text has too many pictures; the limit is {limits.PICTURES}")
    digests, contents = {}, {}
    for file in files:
        if not (file.path and is_plain(file.path) and len(file.path) <= limits.NAME_CHARACTERS):
            raise Invalid(f"a picture's Path must be a path, and {file.path[:100]!r} is not")
        content = decoded(file.data, file.path)
        digests[normalized(file.path)] = known_as = digest(content)
        contents[known_as] = content
    return Upload(tuple(Picture(*each) for each in sorted(digests.items())), contents)


def check_total(uploads: Sequence[Upload | None]) -> None:
    """Refuse a submission whose pictures are too large together."""
    size = sum(len(content) for each in uploads if each for content in each.contents.values())
    limits.check_length(size, limits.ALL_PICTURES_BYTES, "the sum of the pictures")


def paths_in(markdown: str) -> list[str]:
    """List the local paths of a text's markdown images and HTML `img` tags, but for any in code."""
    if not _MAY_HAVE_IMAGE.search(markdown):
        return []
    # The parser is slow to import, and most texts have no picture.
    from consensus_core.rules.text.markdown import CODE_BLOCKS, parse  # noqa: PLC0415

    found = []
    for token in parse(markdown):
        found += [str(each.attrs["src"]) for each in token.children or () if each.type == "image"]
        if token.type not in CODE_BLOCKS and "<img" in token.content.lower():
            found += _ImageTags(_CODE_SPAN.sub("", token.content)).sources
    return list(dict.fromkeys(filter(None, map(local_path, found))))


def differences(old: Sequence[Picture], new: Sequence[Picture], text: str) -> list[PictureChange]:
    """Compare two revisions' pictures. One that the newer `text` no longer shows is left out."""
    before, after = ({each.path: each.digest for each in side} for side in (old, new))
    missing = before.keys() - after.keys()
    paths = after.keys() | (missing and missing.intersection(paths_in(text)))
    found = (PictureChange(path, before.get(path), after.get(path)) for path in sorted(paths))
    return [each for each in found if each.old != each.new]


class _ImageTags(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.sources: list[str] = []
        # Some versions of the parser raise an AssertionError at a marked section that is unknown.
        self.feed(html.replace("<![", "["))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "img" and (source := dict(attrs).get("src")):
            self.sources.append(source)
