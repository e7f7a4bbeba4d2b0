"""Markdown as people and agents write it."""

import re

import pytest

from consensus_core.rules.plans.anchors import place
from consensus_core.rules.text.formulas import drawn
from consensus_core.rules.text.html import Mark, to_html
from consensus_core.rules.text.markdown import parse
from consensus_core.rules.text.visible import Span, visible


def html(markdown, **options):
    """Render on one line, without the marks for hidden text."""
    return re.sub(r"\n|<label.*?</label>", "", to_html(markdown, **options), flags=re.DOTALL)


def children(markdown, kind):
    return [c for token in parse(markdown) for c in token.children or () if c.type == kind]


@pytest.mark.parametrize(
    ("markdown", "drawn_as"),
    [
        ("先に**「検証」**を行う", "先に<strong>「検証」</strong>を行う"),
        ("**警告：**不要删除", "<strong>警告：</strong>不要删除"),
        ("**『赤』**と**『青』**を", "<strong>『赤』</strong>と<strong>『青』</strong>を"),
        ("**큐(SQS)**에", "<strong>큐(SQS)</strong>에"),
        ("请*“务必”*和~~（旧）~~的", "请<em>“务必”</em>和<s>（旧）</s>的"),
        ("用**`ttl`**来", "用<strong><code>ttl</code></strong>来"),
        ("名_前_が 二 * 三 * 四", "名_前_が 二 * 三 * 四"),
        ("é**(a)**b", "é**(a)**b"),
    ],
)
def test_emphasis_needs_no_spaces_in_cjk_text(markdown, drawn_as):
    assert html(markdown) == f"<p>{drawn_as}</p>"


@pytest.mark.parametrize(
    ("markdown", "formulas"),
    [
        (
            r"$a^*$ or $b^*$, \(k^2\), \(n\), $`c$`$ and $2n$",
            ["a^*", "b^*", "k^2", "n", "c$", "2n"],
        ),
        (r"So $$\{a\} \\ b$$ and \[x_{1}\].", [r"\{a\} \\ b", "x_{1}"]),
        ("Then\n$$\np\n=\n- q\n$$\nholds.", ["p\n=\n- q"]),
        ("> \\[\n> p\n> \\]", ["p"]),
        ("```math\np *q*\n```", ["p *q*"]),
        ("| $a_i$ |\n|-|\n\n成本是$n$元", ["a_i", "n"]),
        ("$5 and $10, $5-$10, 5$ or 6$, $7 (in US$)", []),
        ("价格$5，或者10$。", []),
        ("$HOME/$USER, $A:${B}, $(a)/$(b), $PWD and `$x$`", []),
        (r"\$a$ \[1\] \[not a link\] file\(s\) \(optional\)", []),
        ("$$\n\n# Heading\n\n$$", []),
    ],
)
def test_formulas_keep_their_tex_and_prices_stay_text(markdown, formulas):
    assert [child.content for child in children(markdown, "math")] == formulas
    assert all(" ".join(tex.split()) in visible(markdown).text for tex in formulas)


@pytest.mark.parametrize(
    "tex",
    [
        r"\href{javascript:alert(1)}{x}",
        r"\text{<script>alert(1)</script>}",
        r"\text{&#x3c;script&#x3e;}",
        r"\style{background:url(a)}{x} \class{card}{y} \color{white}{z}",
        r'\hspace{" onclick="x}y \hspace{-9em}',
    ],
)
def test_a_formula_brings_no_markup_of_its_own(tex):
    tags = re.findall(r"<(\w+)([^>]*)>", drawn(tex, display=False).mathml)
    assert {tag for tag, _ in tags} <= {"math", "mrow", "mi", "mtext", "mspace"}
    assert {attributes for _, attributes in tags} == {"", ' display="inline"'}


@pytest.mark.parametrize("tex", [r"\left( x", r"\def\a{b}\a", "{" * 900 + "x" + "}" * 900])
def test_a_formula_that_cannot_be_drawn_shows_its_tex(tex):
    assert html(f"$`{tex}`$") == f'<p><code class="tex">{tex}</code></p>'


@pytest.mark.parametrize(
    ("tex", "plain"),
    [
        (r"\frac{a+1}{2} \le \sqrt{x^2+y_i}", "(a + 1)/2 ≤ √(x² + yᵢ)"),
        (r"O(n \log n)", "O(n log n)"),
        (r"e^{-\lambda t}", "e^(\u2212 λt)"),
        (r"\begin{aligned}a&=b\\c&=d\end{aligned}", "a = b\nc = d"),
    ],
)
def test_a_formula_has_a_plain_form(tex, plain):
    assert drawn(tex, display=True).plain == plain


@pytest.mark.parametrize("quote", ["$w^*$", r"$\alpha_1$", r"\(\alpha_1\)"])
def test_a_formula_is_quoted_with_its_delimiters(quote):
    document = visible(r"Pick $w^*$ or $\alpha_1$.")
    assert document.text[slice(*place(document, quote))] == re.sub(r"\$|\\[()]", "", quote)


def test_a_mark_on_part_of_a_formula_covers_it_and_moves_no_other():
    page = html("a $x  +  y$ b", marks=[Mark(Span(2, 3), "m", "1"), Mark(Span(8, 9), "n", "2")])
    assert '<mark class="m"><span class="formula"><math' in page
    assert '</span></mark><sup class="mark-label" data-label="1"></sup> <mark class="n">b<' in page


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        ("| `a | b` | c |", ["<code>a | b</code>", "c"]),
        ("a | b | c | *d*", ["a", "b", "c", "<em>d</em>"]),
        ("| `a || b` | c \\| d | e |", ["<code>a || b</code>", "c | d", "e"]),
        ("| a | `b | c |", ["a", "`b", "c"]),
        ("| a |", ["a", ""]),
    ],
)
def test_a_row_keeps_every_cell(row, cells):
    for prefix in ("", "> "):
        table = f"{prefix}| x | y |\n{prefix}|-|-|\n{prefix}{row}"
        assert re.findall("<td>(.*?)</td>", html(table)) == cells


LIMITS = """ttl 60 is usual.

| key | value |
|-|-:|
| ttl | 60 |
| max ttl | 60 |
| **1.** | `a | b` |
| - | x \\| y[^1] |

[^1]: Note.
"""


@pytest.mark.parametrize(
    ("quote", "before", "words"),
    [
        ("| ttl | 60 |", "value ", "ttl 60"),
        ("ttl | 60", "value ", "ttl 60"),
        ("| ttl | 60 |\r\n| max ttl | 60 |\r\n", "value ", "ttl 60 max ttl 60"),
        ("ttl | 60 |\n| max ttl | 60", "value ", "ttl 60 max ttl 60"),
        ("| key | value |\n|-|-:|\n| ttl | 60 |", "usual. ", "key value ttl 60"),
        ("|-|-:|\n| ttl | 60 |", "value ", "ttl 60"),
        ("| **1.** | `a | b` |", "60 ", "1. a | b"),
        ("| - | x \\| y[^1] |", "b ", "- x | y"),
    ],
)
def test_rows_are_quoted_as_they_stand_in_the_markdown(quote, before, words):
    document = visible(LIMITS)
    start, end = place(document, quote)
    assert document.text[start:end] == words
    assert document.text[:start].endswith(before)


@pytest.mark.parametrize(
    ("markdown", "drawn_as"),
    [
        (
            "<table><tr><td colspan=2 align=right>a &lt; <B>b</B><td>c</table>",
            '<table><tr><td colspan="2" class="align-right">a &lt; <b>b</b></td><td>c</td></tr></table>',
        ),
        ("<table>a</table>", "<table><tr><td>a</td></tr></table>"),
        ("<table><td>\n\n*a*\n\n</table>", "<table><tr><td><p><em>a</em></p></td></tr></table>"),
        ("<details open>\n\n<tt>a</tt>", '<details open=""><p><code>a</code></p></details>'),
        ("- <div>\n\n</div>", "<ul><li><div></div></li></ul>"),
        ("<div id=text class=card style=x hidden>a</div>", "<div>a</div>"),
        (
            '<a href=" javascript:x">a</a> <a href="java&#10;script:x">b</a>',
            "<p><a>a</a> <a>b</a></p>",
        ),
        ("Vec<B> in a <table> of <b>c</b>", "<p>Vec&lt;B&gt; in a &lt;table&gt; of <b>c</b></p>"),
        ("<iframe src=a></iframe>", "<p>&lt;iframe src=a&gt;&lt;/iframe&gt;</p>"),
        ("1. a\n1. b\n7. c\n8. d", '<ol><li>a</li><li>b</li><li value="7">c</li><li>d</li></ol>'),
    ],
)
def test_allowed_html_is_drawn_well_nested_and_the_rest_is_text(markdown, drawn_as):
    assert html(markdown) == drawn_as


@pytest.mark.parametrize("image", ["![Map](map.png)", '<img src="map.png" alt="Map">'])
def test_an_image_is_a_link_unless_the_caller_has_the_picture(image):
    def links_only(kind, address):
        return f"/{address}" if kind == "link" else None

    assert '<a class="image" data-label="Map" href="map.png"' in html(image)
    assert '<a class="image" data-label="Map" href="/map.png"' in html(image, locate=links_only)
    page = html(f"{image} [a](b.md)", locate=lambda kind, address: f"/{kind}/{address}")
    assert '<img src="/image/map.png" alt="Map"> <a href="/link/b.md"' in page


@pytest.mark.parametrize("depth", [49, 50, 51, 300])
def test_no_nesting_is_too_deep_to_show(depth):
    items = "".join(f"{'  ' * level}- item{level}\n" for level in range(depth))
    for nested in (items, "> " * 2 * depth + " ".join(re.findall(r"item\d+", items))):
        markdown = f"{nested}\n\n## Step two"
        assert len(re.findall(r"item\d+", visible(markdown).text)) == depth
        assert html(markdown).endswith("<h2>Step two</h2>")


def test_each_block_has_the_direction_of_most_of_its_words():
    page = html("Redis הוא מסד נתונים\n\nSay שלום to all\n\n- مرحبا `a b c`\n\n<p>שלום</p>")
    directions = re.findall(r'<(\w+) dir="(\w+)"', page)
    assert directions == [("p", "rtl"), ("p", "ltr"), ("ul", "rtl"), ("li", "rtl"), ("p", "auto")]
