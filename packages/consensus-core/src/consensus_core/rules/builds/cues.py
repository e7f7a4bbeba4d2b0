"""Reduces a sentence to one letter for each word, so that one grammar serves every language.

    P  a path                 w  any other word        , : ( )  marks     & |  and, or
    V  add, create            T  touch, change         D  remove, move
    N  not                    K  unchanged             n  needed          E  except
    R  like, see              r  as an example         M  pattern         U  using
    Q  run, verify            O  if needed             o  optional        I  if
    L  in                     A  to                    G  from            B  because, which
    W  with, for              v  new                   a  already   u  support for

A word such as "per" or "as described" (y) is R beside the path that it cites, and otherwise w.

These matter in headings and labels:

    X  out of scope           F  files                 C  background      Z  alternatives
    S  steps                  s  step                  p  phase        f  path

Articles and auxiliary verbs leave no letter. "Do not touch the file `a.py`" is "NTFP".
"""

import re
from functools import cache, lru_cache

from consensus_core.rules.builds.languages import LANGUAGES
from consensus_core.rules.text.words import UNSPACED

# These stand in a sentence for a path and for other code. PADDING keeps its offsets.
PATH, CODE, PADDING = "\x01", "\x02", "\x03"
# Korean has spaces, but it joins particles and endings to the word before them.
JOINED = f"{UNSPACED}\uac00-\ud7af"

_MARKS = {PATH: "P", "→": "A", "->": "A", "=>": "A", "&": "&", "+": "&", "/": "&"} | {
    mark: cue
    for cue, marks in {
        ",": ",\uff0c、",
        ":": ":\uff1a—\u2013-",
        "(": "(\uff08",
        ")": ")\uff09",
    }.items()
    for mark in marks
}
_LETTER = rf"[^\W_{JOINED}]"
_TOKEN = re.compile(
    rf"\b[ndl]'|{_LETTER}+(?:[-'._]{_LETTER}+)*|[{JOINED}]+(?: [{JOINED}]+)*|[-=]>"
    rf"|[{re.escape(''.join(mark for mark in _MARKS if len(mark) == 1))}{CODE}]"
)
_IS_JOINED = re.compile(f"[{JOINED}]")
_VERB_LAST = re.compile("[\u3040-\u30ff\uac00-\ud7af]")
_SHORTEST_STEM = 4
# "As described in section 2 of `a.md`" cites a file, and "60 per minute in `a.py`" does not.
_CITES = re.compile(r"y(?:[LG][wMU]{1,4}[LG(]|[LGN]?[wF]?)(?=P)")


def cues(sentence: str) -> str:
    """Give the letters for a sentence's words, in order."""
    phrases, longest = _phrases(), _longest()
    words = _TOKEN.findall(sentence.lower().replace("\u2019", "'"))
    letters, at = [], 0
    while at < len(words):
        size = min(longest.get(words[at], 1), len(words) - at)
        while size > 1 and "_".join(words[at : at + size]) not in phrases:
            size -= 1
        letters.append(phrases["_".join(words[at : at + size])] if size > 1 else _cue(words[at]))
        at += size
    return _with_sources("".join(letters), sentence)


def puts_verb_last(sentence: str) -> bool:
    """Tell Japanese and Korean, whose cues come in the reverse of the English order."""
    return not sentence.isascii() and bool(_VERB_LAST.search(sentence))


def any_verb(stems: str) -> re.Pattern[str]:
    """Make a pattern for the words that start with one of some stems."""
    return re.compile(rf"(?<![a-z])(?:{'|'.join(stems.split())})", re.IGNORECASE)


def _with_sources(letters: str, sentence: str) -> str:
    if "y" not in letters:
        return letters
    if puts_verb_last(sentence):
        # The object's particle leaves no letter, so it would join the cited path in one list.
        return letters.replace("PPy", "PLPy").replace("Py", "PR").replace("y", "w")
    return _CITES.sub("R", letters).replace("y", "w")


@lru_cache(maxsize=8192)
def _cue(word: str) -> str:
    phrases = _phrases()
    if word in phrases:
        return phrases[word]
    if _IS_JOINED.match(word):
        parts = _joined_phrase().split(word.replace(" ", "_"))
        return "".join(phrases.get(part, "w") for part in parts if part.strip("_"))
    stems = (f"{word[:size]}*" for size in range(min(len(word), 16), _SHORTEST_STEM - 1, -1))
    return next((phrases[stem] for stem in stems if stem in phrases), "w")


@cache
def _phrases() -> dict[str, str]:
    return _MARKS | {
        phrase: cue
        for language in reversed(LANGUAGES)
        for cue, row in language.items()
        for phrase in row.split()
    }


@cache
def _longest() -> dict[str, int]:
    """For each word that starts a phrase, the most words that such a phrase has."""
    split = sorted((phrase.split("_") for phrase in _phrases()), key=len)
    return {words[0]: len(words) for words in split}


@cache
def _joined_phrase() -> re.Pattern[str]:
    joined = sorted(filter(_IS_JOINED.match, _phrases()), key=len, reverse=True)
    return re.compile(f"({'|'.join(joined)})")
