"""What the templates call."""

import json
import math
import shlex
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from flask import g
from markupsafe import Markup

from consensus_core import Stamp, registry, to_wire
from consensus_core.rules import wording
from consensus_core.rules.governance.payloads import outline
from consensus_core.rules.plans import offers, stages
from consensus_core.rules.plans.listening import Listening
from consensus_core.rules.stamps import split_byline
from consensus_core.rules.text.word_diff import Words
from consensus_core.rules.wire import format_time
from consensus_web.page import assets, build_layout, code_lines, commands, links, markup, review
from consensus_web.rest import to_segment

# How much unchanged text a short diff keeps beside a change.
_CONTEXT = 40


def api(name: str, /, **arguments: object) -> Markup:
    """Write the attributes that make a form or a button call an operation."""
    check_call(name, arguments)
    operation = registry.find(name)
    path = {p.key: to_segment(str(arguments.pop(p.key))) for p in operation.parameters if p.in_path}
    call = f"{operation.method} {operation.path.format_map(path)}"
    return Markup('data-call="{}" data-args="{}"').format(call, json.dumps(to_wire(arguments)))


def check_call(name: str, keys: Collection[str]) -> None:
    """Raise a TypeError if a template's call does not fit an operation.

    The server ignores an argument that it does not know, so a mistyped one would go unseen.
    """
    if (operation := registry.operations().get(name)) is None:
        raise TypeError(f"there is no operation {name}")
    known = [each.key for each in operation.parameters]
    if unknown := [key for key in keys if key not in known]:
        raise TypeError(f"{name} has no argument {unknown[0]}; it takes {', '.join(known)}")
    if missing := [p.key for p in operation.parameters if p.in_path and p.key not in keys]:
        raise TypeError(f"{name} needs {missing[0]} for its path")


def who(speaker: Stamp | str) -> str:
    """Show a byline."""
    return wording.speaker_name(speaker if isinstance(speaker, str) else speaker.speaker, g.names)


def reworded(why: str) -> str:
    """Show why something is in the inbox."""
    return wording.reworded(why, g.names)


def ago(moment: datetime) -> Markup:
    """Show a time to follow a verb, as in "approved at 14:02". A script makes it local."""
    return _time(moment, "phrase", f"on {moment:%Y-%m-%d} at {moment:%H:%M} UTC")


def local_time(moment: datetime, *, seconds: bool = False) -> Markup:
    """Show a time by itself. A script makes it local."""
    return _time(moment, "exact" if seconds else "label", f"{moment:%Y-%m-%d, %H:%M:%S} UTC")


def _time(moment: datetime, form: str, text: str) -> Markup:
    element = Markup('<time datetime="{}" data-local-time="{}">{}</time>')
    return element.format(format_time(moment), form, text)


def seconds_until(moment: datetime) -> int:
    """Count the seconds to a time by our clock, since the browser's may differ."""
    return max(math.ceil((moment - datetime.now(UTC)).total_seconds()), 0)


def described(listening: Listening) -> str:
    """Say whether an agent is listening, and for how long."""
    return listening.describe(datetime.now(UTC))


def stage_label(plan: stages.Staged) -> stages.Label | None:
    """Name where a plan stands, given its summary or its node in a tree."""
    return stages.label(plan)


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


def claimants(speakers: Sequence[str]) -> str:
    """Name those who made a claimed change: an agent by its own name, and never the reader."""
    others = [each for each in speakers if each != g.frame.me.speaker] or speakers
    return " or ".join(dict.fromkeys(split_byline(each)[1] or who(each) for each in others))


def shortened(words: Sequence[Words], context: int = _CONTEXT) -> Iterator[Words]:
    """Cut a diff's long unchanged stretches down to what is beside a change."""
    for index, each in enumerate(words):
        op, text = each.op, each.text
        if op != "same" or len(text) <= 3 * context:
            yield each
            continue
        head = text[:context].rsplit(" ", 1)[0] if index or len(words) == 1 else ""
        tail = text[-context:].split(" ", 1)[-1] if index < len(words) - 1 else ""
        yield Words(op, f"{head}{' ' * bool(head)}…{' ' * bool(tail)}{tail}")


GLOBALS: dict[str, Any] = {"api": api, "asset": assets.address, "modules": assets.modules}
FILTERS: dict[str, Any] = {
    each.__name__: each
    for each in (
        who,
        wording.state_label,
        reworded,
        ago,
        local_time,
        seconds_until,
        described,
        stage_label,
        lasting,
        counted,
        claimants,
        offers.suggestion,
        offers.made_change,
        offers.wording,
        review.on_card,
        links.picture_address,
        shortened,
        markup.markdown,
        markup.render,
        quoted,
        commands.command,
        commands.server_command,
        outline,
        figure,
        build_layout.can_verify,
        build_layout.element_id,
        build_layout.latest_report,
        code_lines.coloured,
        code_lines.legible,
    )
}
