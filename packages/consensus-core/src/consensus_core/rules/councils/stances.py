"""Reading what models write: stances, and other lines that start with a keyword.

Any format is forgiven, such as bold, another case, a fence or JSON. Nothing is guessed from prose,
and half a stance is no stance.
"""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias, get_args

from consensus_core.rules.councils import labels, stance_context, stance_formats
from consensus_core.rules.councils.stance_formats import Written
from consensus_core.rules.wire import Json

Confidence: TypeAlias = Literal["high", "med", "low"]

ABSTAIN = "abstain"

_THINKING = re.compile(
    r"(?<!`)(?:<think(?:ing)?>.*?(?:</think(?:ing)?>|\Z)|\[THINK\].*?(?:\[/THINK\]|\Z))", re.DOTALL
)
# `spoken` leaves these in, since a reviewer's yes must be held if words in them take it back.
_TAGS = "think|thinking|thoughts?|reasoning|reflection|scratchpad|seed:think"
_MUSING = re.compile(
    rf"(?<!`)(?:<({_TAGS})>.*?(?:</\1>|\Z)|\[({_TAGS})\](?!\().*?(?:\[/\2\]|\Z))",
    re.DOTALL | re.IGNORECASE,
)
# Some chat templates open the thinking themselves, so that the answer holds only its end.
_THINKING_ENDS = re.compile(
    rf"^</(?:{_TAGS})>|</(?:{_TAGS})>\r?$|<\|channel\|>final<\|message\|>|<\|end_of_thought\|>",
    re.MULTILINE | re.IGNORECASE,
)
# A value with a second after it is a range, as "medium-high" is, or the form itself, copied out.
_VALUE = r"[\W_]*({0})(?![^\W_])(?![\W_]{{1,9}}(?:(?:to|or|and)[\W_]{{1,9}})?(?:{0})(?![^\W_]))"
_LEVELS: dict[str, Confidence] = {
    "high": "high", "very high": "high", "medium": "med", "med": "med", "moderate": "med",
    "low": "low", "very low": "low",
}  # fmt: skip
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False, "none": False}
_CONFIDENCE = re.compile(_VALUE.format("|".join(_LEVELS)))
# "No other option will do" starts with a no, and means yes.
_DEALBREAKER = re.compile(_VALUE.format("|".join(_ANSWERS)) + r"(?! (?:other|alternative))")
_ABSTAINS = re.compile(
    r"(?:i (?:(?:will|must|would|choose to|am) )?)?abst(?:ain(?:s|ed|ing)?|ention)\b"
    r"|(?:n/a|undecided|unsure|not sure|no (?:opinion|position|stance|vote))(?: ?[(,:;].*)?$"
)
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
    return _THINKING_ENDS.split(_MUSING.sub("", spoken(text)))[-1].strip()


def read(text: str, options: Sequence[str] = ()) -> Stance | None:
    """Read a member's own stance. If there are options, it must name one or abstain.

    Stances that disagree are no vote, unless the last is marked as final.
    """
    said = after_thinking(text)
    found = [(each, _label(each.label, options)) for each in _without_asides(said)]
    votes = [(each, label) for each, label in found if label == ABSTAIN or _has_values(each)]
    if all(stance_context.is_reported(said, each) for each, _ in votes):
        return None
    last, label = votes[-1]
    if not (label and (stance := _whole(label, last))):
        return None
    # A later line that names another answer, and no more, leaves the vote in doubt too.
    rivals = [(each, name) for each, name in found if each.start > last.start and each.stands_apart]
    if stance_context.is_reported(said, last) or not stance_context.is_final(said, last):
        rivals += [each for each in votes[:-1] if not stance_context.is_cited(said, each[0])]
    return None if any(_differs(stance, name, each) for each, name in rivals if name) else stance


def without_stance(text: str) -> str:
    """Give a text's words, without its stance."""
    found = _without_asides(text)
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


def _without_asides(text: str) -> list[Written]:
    return [each for each in stance_formats.find(text) if not stance_context.is_aside(text, each)]


def _has_values(written: Written) -> bool:
    return written.confidence is not None or written.dealbreaker is not None


def _differs(stance: Stance, label: str, written: Written) -> bool:
    other = _whole(label, written) or stance
    return option(label) != stance.option or other._replace(label=stance.label) != stance


def _label(written: str, options: Sequence[str]) -> str | None:
    bare = labels.bare(written)
    if option(bare) == ABSTAIN:
        return ABSTAIN
    if named := labels.match(written, options):
        return named
    if _ABSTAINS.match(option(bare)):
        return ABSTAIN
    is_unclear = option(bare) in ("", "label") or "|" in bare or ABSTAIN in option(bare)
    return None if options or is_unclear or len(bare) > _LONGEST_LABEL else bare


def _whole(label: str, written: Written) -> Stance | None:
    confidence = _CONFIDENCE.match((written.confidence or "").lower())
    dealbreaker = _DEALBREAKER.match((written.dealbreaker or "").lower())
    objects = bool(dealbreaker and _ANSWERS[dealbreaker[1]])
    if label == ABSTAIN:
        return Stance(ABSTAIN, "low", objects)
    return Stance(label, _LEVELS[confidence[1]], objects) if confidence and dealbreaker else None
