"""Ids, which look like `pln-e9y-9ll-2tv`."""

from collections.abc import Callable
from hashlib import sha256
from string import ascii_lowercase, digits
from typing import Literal, TypeAlias

IdKind: TypeAlias = Literal[
    "prj", "pln", "doc", "fld", "thr", "rep", "rev", "usr", "llm", "run", "grp", "cnl",
    "aud", "evt", "apr", "job", "clm", "sub", "vot", "led", "wfl", "wfr", "crn",
]  # fmt: skip
NewId: TypeAlias = Callable[[IdKind], str]

ITEM_ID_KINDS: dict[str, IdKind] = {"folder": "fld", "plan": "pln", "document": "doc"}
_DIGITS = digits + ascii_lowercase


def format_id(kind: IdKind, number: int) -> str:
    """Write the low nine base-36 digits of a number as an id."""
    text = "".join(_DIGITS[number // len(_DIGITS) ** place % len(_DIGITS)] for place in range(9))
    return f"{kind}-{text[:3]}-{text[3:6]}-{text[6:]}"


def derived_id(kind: IdKind, *parts: str) -> str:
    """Make the same id from the same parts every time, so that a repeated import adds nothing."""
    return format_id(kind, int.from_bytes(sha256("\0".join(parts).encode()).digest()))
