"""What a sentence wants done with each path in it. The patterns are over the letters of cues.py."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from consensus_core.rules.builds.cues import any_verb, cues, puts_verb_last
from consensus_core.rules.builds.languages import EMITTING, VALIDATING


class Intent(Enum):
    """How a sentence speaks of a path."""

    OBJECT = auto()  # Create `a.py`.
    PLACE = auto()  # Add a limit to `a.py`.
    SUBJECT = auto()  # `a.py`: the limiter.
    LOCATION = auto()  # Describe the limit in `a.md`, with a verb that no table has.
    UNCLEAR = auto()  # No word says what is wanted, so the place of the sentence decides.
    CONTENT = auto()  # Add `a.log` to `.gitignore`, or `a.py` to `src/`.
    QUALIFIED = auto()  # Create the `src/a.py` helper, or add `a.json` parsing.
    BEHAVIOUR = auto()  # Return 429 from `a.py`, or the settings from `a.json`.
    OPTIONAL = auto()  # Update `a.py` if needed.
    MENTION = auto()  # Run `a.py`.
    EXAMPLE = auto()  # Follow `a.py`.
    BAN = auto()  # Do not touch `a.py`.
    PARTIAL_BAN = auto()  # Do not touch the limits in `a.py`.


_LABEL_WORDS = str.maketrans("SspCWfauv", "wwwwwwwwV", "F")
_LIST = re.compile(r"P(?:[,&|]{0,2}P|[,&|]{1,2}[LA]P)*")
# What may stand between two paths of one list: "`a.py` (the routes), the docs and `b.py`".
_GOES_ON = re.compile(r"w{0,2}(?:[,&|]+w{1,3})*[,&|]+")
_ASIDE = re.compile(r"\([^()P]*\)")
# No cue governs a path from further away. The limit also keeps long sentences linear.
_REACH = 24
_EMITS, _VALIDATES = any_verb(EMITTING), any_verb(VALIDATING)

_END = r"(?:$|[,:&B()])"
_START = r"(?:^|[,:&B(])"
# "Do not touch", "never delete or edit", "do not make changes".
_NOT_TOUCH = r"N+A?(?:[VD][|&,]?)*TN?(?:[,|&]+[TDV])*"
# Each rule is the letters before a list of paths, the letters after it, and what they mean.
# The first rule that fits decides.
_RULES = (
    # What is excepted from a ban, or banned only for a time, may change.
    (r"N[^,:B]*E[LA]?w*", "", Intent.OPTIONAL),
    (r"NT[^,:B]*", r"[^:BP]*E(?![LA]?P)", Intent.OPTIONAL),
    (r"(?:N[nA]*nA?T|NTn|nT)[LA]?", "", Intent.EXAMPLE),
    ("", rf"[:(]?(?:nNT|NTn|Nn?A?nT?|nT){_END}", Intent.EXAMPLE),
    (r"I[^:]*NT[^,:B]*", "", Intent.MENTION),
    (rf"{_NOT_TOUCH}[LA:]?", rf"{_END}|[LE|]", Intent.BAN),
    (rf"{_NOT_TOUCH}(?:w{{1,3}}[,&|]+)+", r"$|[,&|]", Intent.BAN),
    (rf"{_START}NL", rf"T{_END}", Intent.BAN),
    (rf"{_NOT_TOUCH}[wMU&LA]*\(?", "", Intent.PARTIAL_BAN),
    (rf"{_START}[KX][:LA]?", _END, Intent.BAN),
    (r"[wM]L", rf"(?:K|X|N+TN?){_END}", Intent.PARTIAL_BAN),
    ("", rf"\)?[:(,]?(?:X|N+A?TN?)(?:{_END}|L)", Intent.BAN),
    # In "the job copies `a.py` as it is" the path is not what stays.
    (r"(?<![UD])(?<!ww)", rf"\)?[:(,]?K(?:{_END}|L)", Intent.BAN),
    (r"^", r"[^PVTD]*[,:B&]N+TN?$", Intent.BAN),
    (rf"{_START}T", r"N(?:$|[,:B])", Intent.BAN),
    (r"[VTD].*P[,&B(]{1,2}N[LA]?", rf"{_END}", Intent.BAN),
    (r"N[VDU][^,:B]*|[,&B(]N[LA]?", "", Intent.EXAMPLE),
    # Examples and references.
    (r"R[,:]?(?:[wMU]{0,4}[LG(]|[wM]{0,2}|A)", "", Intent.EXAMPLE),
    (rf"(?:{_START}w?|U)w?Mw?[LG:]", "", Intent.EXAMPLE),
    ("", r"[(:]?(?:r|M\))|[wL]r", Intent.EXAMPLE),
    (r"^Q[^P]*", r"[^P]*[&,]B?[VTD]", Intent.OPTIONAL),
    (rf"{_START}Q(?:(?![,&:B][VTD]).)*", "", Intent.MENTION),
    (r"^[^VTD]*", r"Q$", Intent.MENTION),
    (r"^", r"Q", Intent.MENTION),
    # An aside that says what the code does: "(reads the key, adds it to `a.txt`)".
    (r"\(U[^()VTD]*", "", Intent.MENTION),
    # Conditions.
    (r"O[^()P]*|^I.*|(?:^|\()o[:)].*", "", Intent.OPTIONAL),
    (
        "",
        r"[wM]{0,2}[(,:]?(?:O|o(?:$|[,:)])|I)|[wAL]*[VTD]?[wAL]*,?O$|\|w|LZ|\(Z\)|\((?:Q|w{0,3}I)",
        Intent.OPTIONAL,
    ),
    (r"^b", "", Intent.BEHAVIOUR),
    # "Import" and "call" are nouns in "remove the unused import from" and "fix the calls in".
    (rf"{_START}(?:D[wMU]+[GL]|[VT]U[wM]*L)", r"(?![LG]P)", Intent.PLACE),
    (r"[^,&:B]U(?:w{1,3}[L(]|w{0,3}G)?|U|^[^D]*G", "", Intent.MENTION),
    # Changes.
    (rf"{_START}[VT]", r"(?::wP)?w?[LA]P", Intent.CONTENT),
    (rf"{_START}[VTD]+(?:[|&][VTD])?:?|D[wM]*P[AL]", r"(?![wMU])", Intent.OBJECT),
    (r"^|[,:&B]", rf"[:(]?[VTD]{_END}", Intent.OBJECT),
    (rf"{_START}(?:[VTD][^B]*[LAG(]|T)", "", Intent.PLACE),
    (
        r"(?:^|[,:&BP])[wM]*[LA]\(?|^|^Lw+\(",
        r"\)?(?:L|L?[,:(])[VTD]|\)?[VTD](?:$|[,&:P])|L?w{1,3}[VTD](?:$|[,&])",
        Intent.PLACE,
    ),
    # Portuguese "no" is "in the".
    (rf"{_START}[VT][wM]+N", "", Intent.PLACE),
    (rf"{_START}[VD]+w{{0,2}}", "", Intent.QUALIFIED),
    (r"^", r"$|[:(A]", Intent.SUBJECT),
    (r"^[^B]*[LA]w?\(?", "", Intent.LOCATION),
)
_COMPILED = tuple(
    (re.compile(f"(?:{before})$"), re.compile(after), intent) for before, after, intent in _RULES
)


def read_intents(sentence: str) -> list[Intent]:
    """Give the intent for each path of a sentence, in which cues.PATH stands for each."""
    letters = re.sub("(?<=[PK])W|(?<=NT)W", ":w", cues(sentence))
    # "Add support for `a.toml`" uses the file, and "add support for keys in `a.py`" changes it.
    letters = re.sub("uw{0,2}P", "UP", letters)
    # "`a.py` already has a lock" asks for nothing, unless a verb follows.
    letters = re.sub("^Pa(?!.*[VTD])", "PQ", letters).replace("vw", "ww").translate(_LABEL_WORDS)
    if puts_verb_last(sentence):
        # A particle or an ending follows its word, so the reverse reads like English.
        clauses = letters[::-1].translate(str.maketrans("()", ")("))
        intents = list(_intents(clauses))[::-1]
        if letters.startswith("P:") and intents[0] is Intent.UNCLEAR:
            intents[0] = Intent.SUBJECT
        return intents
    return list(_intents(_with_behaviour(letters, sentence)))


def read_remark(sentence: str) -> Intent | None:
    """Read a sentence or a cell that has no path of its own, such as "Do not touch it"."""
    letters = cues(sentence).translate(_LABEL_WORDS).strip("()")
    if re.fullmatch(r"K|X|N+TN?|TN", letters):
        return Intent.BAN
    if re.fullmatch(r"[VTD]?,?[Oo][,:]?[VTD]?", letters):
        return Intent.OPTIONAL
    return Intent.EXAMPLE if letters == "r" else None


def _with_behaviour(letters: str, sentence: str) -> str:
    """Put "b" for words that say what the code in a file is to do, and sound as if they read it."""
    words = sentence.lstrip("*_ ")
    if _EMITS.match(words):
        return re.sub(r"^[wV][wM&|]+G(?=P(?![LA]P))", "b", letters)
    if _VALIDATES.match(words):
        return re.sub(r"^Q[wMU&]+L(?=P)", "b", letters)
    return letters


def _intents(letters: str) -> Iterator[Intent]:
    previous, done = Intent.UNCLEAR, 0
    for paths in _LIST.finditer(letters):
        start, end = paths.span()
        before = _ASIDE.sub("", letters[max(0, start - _REACH) : start])
        intent = _intent(before, letters[end : end + _REACH])
        if intent is Intent.UNCLEAR and _GOES_ON.fullmatch(_ASIDE.sub("", letters[done:start])):
            intent = previous
        count, previous, done = paths[0].count("P"), intent, end
        if count > 1 and _is_for_the_last(intent, before, paths[0]):
            yield from [_intent(before, "")] * (count - 1)
            count = 1
        elif intent in (Intent.OBJECT, Intent.PLACE) and "|" in paths[0]:
            intent = Intent.OPTIONAL
        yield from [intent] * count


def _is_for_the_last(intent: Intent, before: str, paths: str) -> bool:
    """Tell what only looks like one list: "Update `a.py`, `b.py` stays as it is"."""
    if intent is Intent.OPTIONAL:
        return paths == "P,&P"
    return intent is Intent.BAN and "N" not in before and bool(re.search(r"[VTD][wLA]*$", before))


def _intent(before: str, after: str) -> Intent:
    fitting = (
        intent for left, right, intent in _COMPILED if right.match(after) and left.search(before)
    )
    return next(fitting, Intent.UNCLEAR)
