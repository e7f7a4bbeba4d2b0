"""A formula's TeX as MathML, and as plain text for a terminal.

The converter escapes nothing, and passes on addresses and styles. So only its tree is used, and
only the elements and attributes that are listed here.
"""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from html import escape, unescape
from typing import NamedTuple
from xml.etree.ElementTree import Element

_LONGEST = 2_000
_DEEPEST = 40
# A macro can double its size at each of a hundred steps.
_MACRO = re.compile(r"\\(?:def|(?:re)?new(?:command|environment)|DeclareMathOperator)(?![A-Za-z])")
_LEAVES = frozenset({"mi", "mn", "mo", "mtext"})
_SCRIPTS = {
    **dict.fromkeys(("msub", "munder"), "_"),
    **dict.fromkeys(("msup", "mover"), "^"),
    **dict.fromkeys(("msubsup", "munderover"), "_^"),
}
_ELEMENTS = {*_LEAVES, *_SCRIPTS, "mfrac", "mroot", "mspace", "msqrt", "mtable", "mtd", "mtr"}
_SWITCHES = ("accent", "displaystyle", "fence", "largeop", "movablelimits", "stretchy")
_ATTRIBUTES = {
    **dict.fromkeys(_SWITCHES, re.compile("true|false")),
    **dict.fromkeys(("width", "minsize", "maxsize"), re.compile(r"[0-3](?:\.[0-9]+)?em")),
    "columnalign": re.compile("left|center|right"),
    "form": re.compile("prefix|infix|postfix"),
    "linethickness": re.compile("0"),
    "mathvariant": re.compile("normal"),
}
_CHARACTER = re.compile(r"&#x[0-9A-Fa-f]{1,6};")
_SYNTAX = re.compile(r"\\(?:begin|end)\{[a-zA-Z]+\*?\}|\\[A-Za-z]+")
_UNDRAWN = re.compile(r"(?<!\\)%|\\(?:[hv]?phantom|[bx]?cancel|sout)")
_SMALL = {
    "^": dict(zip("0123456789+-\u2212=()niT*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱᵀ*", strict=True)),
    "_": dict(zip("0123456789+-\u2212=()aeijkmnptx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑᵢⱼₖₘₙₚₜₓ", strict=True)),
}
_ACCENTS = {"^": "\u0302", "~": "\u0303", "\xaf": "\u0304", "\u02d9": "\u0307", "→": "\u20d7"}
_SPACED = frozenset("=<>+\u2212\u00d7·⋅±≤≥≠≈≡∈∉⊂⊆→⇒⇔")


class Formula(NamedTuple):
    """A formula as it is drawn. It `is_whole` if no letter or digit of its TeX is left out."""

    mathml: str
    plain: str
    is_whole: bool


@lru_cache(maxsize=1024)
def drawn(tex: str, *, display: bool) -> Formula | None:
    """Draw a formula; or give None if it is too large or not valid, and must show as TeX."""
    # It reads a table of symbols as it loads, and most plans have no formula.
    from latex2mathml.converter import convert_to_element  # noqa: PLC0415

    if len(tex) > _LONGEST or _MACRO.search(tex):
        return None
    mode = "block" if display else "inline"
    try:
        tree = _cleaned(convert_to_element(tex, display=mode), _DEEPEST)
    except Exception:  # noqa: BLE001 (its errors share no class)
        return None
    if not (plain := re.sub(r" *(\n) *| +", lambda m: m[1] or " ", _plain(tree)).strip()):
        return None
    missing = _letters(_SYNTAX.sub("", tex)) - _letters("".join(tree.itertext()))
    mathml = f'<math display="{mode}">{_written(tree)}</math>'
    return Formula(mathml, plain, not missing and not _UNDRAWN.search(tex))


def _cleaned(node: Element, room: int) -> Element:
    if not room:
        raise RecursionError
    tag = node.tag if node.tag in _ELEMENTS else "mrow"
    if node.tag == "mphantom":
        return Element("mrow")
    if len(node) and (tag in _LEAVES or tag == "mspace"):
        tag = "mrow"
    kept = {k: v for k, v in node.items() if k in _ATTRIBUTES and _ATTRIBUTES[k].fullmatch(v)}
    clean = Element(tag, kept)
    if tag in _LEAVES:
        clean.text = _CHARACTER.sub(lambda found: unescape(found[0]), node.text or "")
    elif tag == "mrow" and any(child.get("linebreak") == "newline" for child in node):
        clean.append(_lines(node, room))
    else:
        clean.extend([_cleaned(child, room - 1) for child in node])
    return clean


def _lines(node: Element, room: int) -> Element:
    """Put lines in a table, lined up at each `&`, since browsers break no line in a formula."""
    rows: list[list[list[Element]]] = [[[]]]
    for child in node:
        if child.get("linebreak") == "newline":
            rows.append([[]])
        elif (child.tag, child.text) == ("mi", "&"):
            rows[-1].append([])
        else:
            rows[-1][-1].append(_cleaned(child, room - 1))
    table = Element("mtable", displaystyle="true")
    for cells in rows:
        table.append(row := Element("mtr"))
        for column, children in enumerate(cells):
            side = "left" if column % 2 else "right" if cells[1:] else "center"
            row.append(cell := Element("mtd", columnalign=side))
            cell.extend(children)
    return table


def _written(node: Element) -> str:
    attributes = "".join(f' {name}="{value}"' for name, value in node.items())
    inside = escape(node.text or "") + "".join(map(_written, node))
    return f"<{node.tag}{attributes}>{inside}</{node.tag}>"


def _plain(node: Element) -> str:
    parts = list(map(_plain, node))
    match node.tag, parts:
        case "mfrac", [above, below]:
            bar = " choose " if node.get("linethickness") else "/"
            return f" {_grouped(above)}{bar}{_grouped(below)} "
        case (("msqrt" | "mroot"), [_, *_]):
            degree = _script("^", parts.pop()) if node.tag == "mroot" else ""
            return f"{degree}√{_grouped(''.join(parts))} "
        case "mover", [base, accent] if accent.strip() in _ACCENTS:
            return _grouped(base) + _ACCENTS[accent.strip()]
        case "mtable", _:
            return "\n".join(parts)
        case tag, [base, *scripts] if tag in _SCRIPTS and len(scripts) == len(_SCRIPTS[tag]):
            written = "".join(map(_script, _SCRIPTS[tag], scripts))
            return base.rstrip() + written + " " * (node[0].tag == "mo" or "(" in written)
    return _leaf(node) + (" " if node.tag == "mtr" else "").join(parts)


def _leaf(node: Element) -> str:
    text = (node.text or " " * (node.tag == "mspace")).replace("\xa0", " ")
    is_name = node.tag != "mtext" and len(text) > 1 and text.isalpha()
    return f" {text} " if is_name or text in _SPACED else f"{text} " if text == "," else text


def _script(sign: str, text: str) -> str:
    bare = text.replace(" ", "").replace("\u2217", "*")
    if all(character in _SMALL[sign] for character in bare):
        return "".join(map(_SMALL[sign].__getitem__, bare))
    return bare if bare in "\u2032\u2033" else sign + _grouped(text)


def _grouped(text: str) -> str:
    text = text.strip()
    return text if len(text) == 1 or text.isdecimal() else f"({text})"


def _letters(text: str) -> Counter[str]:
    return Counter(filter(str.isalnum, unicodedata.normalize("NFKC", text)))
