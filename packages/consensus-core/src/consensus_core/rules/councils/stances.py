"""Reading what models write: stances, and other lines that start with a keyword.

Any format is forgiven, such as bold, another case, a fence or JSON. Nothing is guessed from prose,
and half a stance is no stance.
"""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias, get_args

from consensus_core.rules.councils import labels, stance_formats
from consensus_core.rules.councils.stance_formats import Written
from consensus_core.rules.wire import Json

Confidence: TypeAlias = Literal["high", "med", "low"]

ABSTAIN = "abstain"

_THINKING = re.compile(
    r"(?<!`)(?:<think(?:ing)?>.*?(?:</think(?:ing)?>|\Z)|\[THINK\].*?(?:\[/THINK\]|\Z))", re.DOTALL
)
# Some chat templates open the thinking themselves, so that the answer holds only its end.
_THINKING_ENDS = re.compile(r"^</think>|</think>$|<\|channel\|>final<\|message\|>", re.MULTILINE)
# A value with a second after it, as in "high|med|low", is the form itself, copied out.
_VALUE = r"[\W_]*({0})(?![^\W_])(?![*_`]*(?: ?[|/] ?|-| or | to )(?:{0})(?![^\W_]))"
_LEVELS: dict[str, Confidence] = {
    "high": "high", "very high": "high", "medium": "med", "med": "med", "moderate": "med",
    "low": "low", "very low": "low",
}  # fmt: skip
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False, "none": False}
_CONFIDENCE = re.compile(_VALUE.format("|".join(_LEVELS)))
_DEALBREAKER = re.compile(_VALUE.format("|".join(_ANSWERS)))
_EMPTY_FENCE = re.compile(r"^[ \t]*```\w*\s*```[ \t]*$", re.MULTILINE)
_LONGEST_LABEL = 120


class Stance(NamedTuple):
    """A position, how sure of it a member is, and whether it could live with no other."""

    label: str
    confidence: Confidence
    dealbreaker: bool

    @property
    def option(self) -> str:
        """Its label, as labels are compared."""
        return option(self.label)


def schema(options: Sequence[str] = ()) -> Json:
    """Describe a stance as a JSON Schema, in the subset that strict structured output takes."""
    # Strict mode may refuse a listed value that JSON must escape. The reading checks it anyway.
    is_listed = options and not re.search(r'["\\]', "".join(options))
    fields = {
        "stance": {"type": "string", **({"enum": [*options, ABSTAIN]} if is_listed else {})},
        "confidence": {"type": "string", "enum": [*get_args(Confidence)]},
        "dealbreaker": {"type": "boolean"},
    }
    return {
        "type": "object",
        "properties": fields,
        "required": [*fields],
        "additionalProperties": False,
    }


def spoken(text: str) -> str:
    """Leave out the thinking that some models write between tags."""
    return _THINKING.sub("", text).strip()


def after_thinking(text: str) -> str:
    """Give a member's answer, even if only the end of its thinking is marked."""
    return _THINKING_ENDS.split(spoken(text))[-1].strip()


def read(text: str, options: Sequence[str] = ()) -> Stance | None:
    """Read a text's last stance. If there are options, it must name one or abstain."""
    later: set[str] = set()
    for written in reversed(stance_formats.find(after_thinking(text))):
        label = _label(written.label, options)
        if label == ABSTAIN or written.confidence is not None or written.dealbreaker is not None:
            # A later line that names another answer, and no more, leaves the vote in doubt.
            return _whole(label, written) if label and later <= {option(label)} else None
        if label and written.stands_apart:
            later.add(option(label))
    return None


def without_stance(text: str) -> str:
    """Give a text's words, without its stance."""
    found = stance_formats.find(text)
    whole = [each for each in found if each.confidence or each.dealbreaker] or [
        each for each in found if _label(each.label, ()) == ABSTAIN
    ]
    if not whole:
        return text.strip()
    before, after = text[: whole[-1].start], text[whole[-1].end :]
    # What is left of its first line may be only a bullet, or the start of a heading or a row.
    before = re.sub(r"(?:\A|(?<=\n))[ \t>#*_+|-]*\Z", "", before)
    return without_empty_fences(before + after)


def without_empty_fences(text: str) -> str:
    """Tidy a text from which lines were taken."""
    return _EMPTY_FENCE.sub("", text).strip()


def option(label: str) -> str:
    """Write a label so that its spellings are one: case, hyphens, and a leading "the" or "use"."""
    return labels.key(label)


def tag(keyword: str) -> re.Pattern[str]:
    """Make the pattern of a line that starts with a keyword and a colon. Its group is the rest."""
    start = rf"^[ \t>#*_`+\d.)-]{{0,12}}{keyword}(?: #?\d+)?[*_`]{{0,3}} ?[:\uff1a]"
    return re.compile(rf"{start}(?:[*_`]{{1,3}}(?=\s|$))?(.*)", re.IGNORECASE | re.MULTILINE)


def tagged(text: str, keyword: str) -> list[str]:
    """List what follows a keyword and a colon, on the lines that start with it. "None" is none."""
    found = (each.strip() for each in tag(keyword).findall(text))
    return [each for each in found if option(each) not in ("", "none", "n/a", "nothing")]


def _label(written: str, options: Sequence[str]) -> str | None:
    bare = labels.bare(written)
    if option(bare) == ABSTAIN:
        return ABSTAIN
    if options:
        return labels.match(written, options)
    return bare if option(bare) not in ("", "label") and len(bare) <= _LONGEST_LABEL else None


def _whole(label: str, written: Written) -> Stance | None:
    confidence = _CONFIDENCE.match((written.confidence or "").lower())
    dealbreaker = _DEALBREAKER.match((written.dealbreaker or "").lower())
    objects = bool(dealbreaker and _ANSWERS[dealbreaker[1]])
    if label == ABSTAIN:
        return Stance(ABSTAIN, "low", objects)
    return Stance(label, _LEVELS[confidence[1]], objects) if confidence and dealbreaker else None
