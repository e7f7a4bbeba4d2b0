"""Plans' texts as stored: compressed whole, or as a difference from an earlier, whole revision.

A difference is a Zstandard frame that has the whole revision as its dictionary. It never builds on
another difference, so reading any revision takes at most two frames. This is a stored format.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from zstandard import (
    DICT_TYPE_RAWCONTENT,
    HASHLOG_MIN,
    ZstdCompressionDict,
    ZstdCompressionParameters,
    ZstdCompressor,
    ZstdDecompressor,
)

_LEVEL = 3
# Differences grow as the text drifts. Past this share of their base, a new base is cheaper.
_LARGEST_DIFFERENCE = 1 / 4


class Packed(NamedTuple):
    """A revision's columns. `base` is the number of the whole revision that it needs, if any."""

    number: int
    base: int | None
    digest: bytes
    content: bytes


def digest(text: str) -> bytes:
    """Give what stands for a text when revisions are compared."""
    return sha256(text.encode()).digest()


def compress(text: str) -> bytes:
    """Pack one text whole."""
    return ZstdCompressor(_LEVEL, write_checksum=True).compress(text.encode())


def pack(texts: Iterable[tuple[int, str]], base: Packed | None = None) -> Iterator[Packed]:
    """Pack numbered texts, in order. `base` is the last revision before them that is whole."""
    for number, text in texts:
        if base:
            difference = _difference(text.encode(), _whole(base.content))
            if len(difference) <= len(base.content) * _LARGEST_DIFFERENCE:
                yield Packed(number, base.number, digest(text), difference)
                continue
        yield (base := Packed(number, None, digest(text), compress(text)))


def unpack(content: bytes, base_content: bytes | None = None) -> str:
    """Give a packed text. A frame has a checksum, so damage raises instead of misreading."""
    dictionary = _dictionary(_whole(base_content)) if base_content else None
    return ZstdDecompressor(dict_data=dictionary).decompress(content).decode()


def _difference(new: bytes, base: bytes) -> bytes:
    settings = ZstdCompressionParameters.from_level(
        _LEVEL,
        source_size=len(new),
        dict_size=len(base),
        # Zstandard sees only the end of a dictionary that is too large for its table.
        hash_log=max(HASHLOG_MIN, (len(base) // 4).bit_length()),
        write_checksum=True,
    )
    return ZstdCompressor(dict_data=_dictionary(base), compression_params=settings).compress(new)


def _dictionary(base: bytes) -> ZstdCompressionDict:
    return ZstdCompressionDict(base, dict_type=DICT_TYPE_RAWCONTENT)


@lru_cache(maxsize=1)  # neighbouring revisions share a base
def _whole(content: bytes) -> bytes:
    return ZstdDecompressor().decompress(content)
