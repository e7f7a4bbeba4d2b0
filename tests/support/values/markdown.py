"""Markdown made at random from every construct, in which each word is different."""

import itertools
import re

from hypothesis import strategies as st

# Each @ becomes a word of its own.
FRAGMENTS = [
    *("@", "@ @", " ", "\n", "\n\n", "\r\n", "\t", "**", "*", "_", "~~", "`", "\\", "&amp;", "「", "שלום"),
    *("\n# ", "\n- ", "\n  - ", "\n1. ", "\n- [x] ", "\n> ", "\n> [!NOTE]\n> ", "\n    ", "\n===\n"),
    *("---\n", "--- @\n", "\n---\n", "\n```\n", "\n```@\n", "\n```@ @\n", "\n```math\n", "\n~~~ @\n"),
    *("\n| @ | @ |\n|-|-|\n", " | ", "| @ | `@|@` | @ |\n", "\\|"),
    *("[", "]", "](@)", "[@](@)", '[@](@ "@")', "[](<@ @>)", "![@](@)", "![@ [@](@)](@ '@')"),
    *("[![@](@)](@)", "[@][ref]", "\n\n[ref]: @\n", '\n\n[@]: @ "@\n@"\n', "[//]: # (@)\n"),
    *("[^n]", "\n[^n]: ", "\n[^@]: ", "<https://@.test/@>", " www.@.test ", "[@](javascript:@)"),
    *("$", "$$", "\n$$\n", "$@^2$", "\\(@_{@}\\)", "\\[", "\\]", "% @", "$\\phantom{@}x$"),
    *("$\\href{@}{@}$", "$\\text{@}$", "$\\begin{@}x\\end{@}$", "$x\\hspace{@}$", "$\\color{@}x$"),
    *("<!--", "-->", "<!-- @ -->", "<?@?>", "<![CDATA[@]]>", "<@>", "<script>", "<style>", "<br @>"),
    *("<b @=@>", "</b @>", "</b>", '<a href="@" title="@" @>', "</a>", "<img src=@ alt='@ @' @=@>"),
    *("<details @>", "<details open=@>", "<summary>", "</summary>", "</details>", "<kbd>", "<hr>"),
    *("\n<table>", "</table>", "<tr @>", "<td colspan=@>", "<td>", "</td>", "<th>", "<caption>"),
    *("\n<div hidden style='@'>", "</div>", "<p align=@>", "</p>", "<ul>", "<li>", "</ul>", "\n<pre>"),
    *("</pre>", "<h2>", "</h2>", "<dl><dd>", "</dl>", "<ruby>@<rp>@</rp><rt>@</rt></ruby>"),
    *("<source srcset=@>", "\n" + "- " * 55, "\n" + "> " * 105, "[" * 12, "<sub>" * 60),
]  # fmt: skip
WORD = re.compile(r"zq[a-y]+z")


def with_words(template):
    words = (
        "".join(letters) for letters in itertools.product("abcdefghijklmnopqrstuvwxy", repeat=2)
    )
    return re.sub("@", lambda _: f"zq{next(words)}z", template)


sources = st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join).map(with_words)
