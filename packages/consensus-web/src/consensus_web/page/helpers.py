"""What the templates call."""

import json
import re
import shlex
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any
from urllib.parse import quote

from flask import g
from markupsafe import Markup

from consensus_core import Edit, Stamp, registry, to_wire
from consensus_core.rules.governance.approvals import account_of
from consensus_core.rules.governance.payloads import outline
from consensus_core.rules.plans import turns
from consensus_core.rules.text.word_diff import Words, word_diff
from consensus_core.rules.wire import format_time
from consensus_web.page import assets, markup

# How much unchanged text a short diff keeps beside a change.
_CONTEXT = 40
# A paragraph wrapped for an editor would be ragged in a card.
_SOFT_BREAK = re.compile(r"(?<=[^\s|`])\r?\n(?=[^\W\d])")
_UNITS = (("d", 24 * 60 * 60), ("h", 60 * 60), ("min", 60))
_RECENT_DAYS = 7


def api(name: str, /, **arguments: object) -> Markup:
    """Write the attributes that make a form or a button call an operation."""
    operation = registry.find(name)
    path = {
        p.key: quote(str(arguments.pop(p.key)), safe="") for p in operation.parameters if p.in_path
    }
    call = f"{operation.method} {operation.path.format_map(path)}"
    return Markup('data-call="{}" data-args="{}"').format(call, json.dumps(to_wire(arguments)))


def who(speaker: Stamp | str) -> str:
    """Show a byline."""
    return turns.display(speaker if isinstance(speaker, str) else speaker.speaker, g.names)


def ago(moment: datetime) -> Markup:
    """Show a time by how long ago it was, or if that is long, by its date."""
    age = datetime.now(UTC) - moment
    spans = (
        f"{age.total_seconds() // size:.0f} {unit} ago"
        for unit, size in _UNITS
        if age.total_seconds() >= size
    )
    text = f"{moment:%Y-%m-%d}" if age.days >= _RECENT_DAYS else next(spans, "just now")
    exact = f"{moment:%Y-%m-%d %H:%M} UTC"
    return Markup('<time datetime="{}" title="{}">{}</time>').format(
        format_time(moment), exact, text
    )


def lasting(seconds: float) -> str:
    """Write a duration."""
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def quoted(words: Sequence[str]) -> str:
    """Write a program's arguments as one line."""
    return shlex.join(words)


def counted(count: int, noun: str) -> str:
    """Write a count with its noun."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def figure(amount: Decimal) -> str:
    """Write an amount."""
    return f"{amount.normalize():,f}"


def suggested(edit: Edit) -> tuple[Words, ...]:
    """Show a suggestion as a diff."""
    return word_diff(edit.old, edit.new)


def shortened(words: Sequence[Words]) -> Iterator[Words]:
    """Cut a diff's long unchanged stretches down to what is beside a change."""
    for index, each in enumerate(words):
        op, text = each.op, _SOFT_BREAK.sub(" ", each.text)
        if op != "same" or len(text) <= 3 * _CONTEXT:
            yield Words(op, text)
            continue
        head = text[:_CONTEXT].rsplit(" ", 1)[0] if index or len(words) == 1 else ""
        tail = text[-_CONTEXT:].split(" ", 1)[-1] if index < len(words) - 1 else ""
        yield Words(op, f"{head}{' ' * bool(head)}…{' ' * bool(tail)}{tail}")


GLOBALS: dict[str, Any] = {"api": api, "asset": assets.address, "modules": assets.modules}
FILTERS: dict[str, Any] = {
    each.__name__: each
    for each in (
        who,
        ago,
        lasting,
        counted,
        suggested,
        shortened,
        markup.markdown,
        markup.render,
        quoted,
        outline,
        account_of,
        figure,
    )
}
