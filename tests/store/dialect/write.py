"""Wrote the two files beside it. It is run with Consensus 0.1.0, and given a database to fill."""

import json
import sys
from pathlib import Path

import consensus_core

DEEP = "".join(f"{'  ' * level}- level {level}\n" for level in range(52))
RETIRED = "The <i>old</i> budget was $b^*$ or $c^*$ each day, and nobody may exceed it.\n\n"
TEXT = f"""# Ranking 🚀

まず**「重み」**を決めて、次に**「順位」**を出す。

Pick $w^*$ over $v^*$, in \\(k^2\\) steps, for $5 or $10.

$$
p
=
q \\, r
$$

| Column | Type | Rule |
|-|-|-|
| rank | `int | None` | ties share a zebra |
| score | float | higher wins |

<table>
<tr><td>td</td><td><b>Fast</b>er &amp; cheaper</td></tr>
<tr><td>same</td><td>same</td></tr>
</table>

{RETIRED}Keep <code>top</code> small. <img src="curve.png" alt="Curve">

{"Again and again and again and again, we try it. " * 4}

The last line.

{DEEP}
## After the list
"""
# Each thread says what it is on: a quote, and which of its repeats.
QUOTES = [
    ("Ranking", 0), ("重み", 0), ("次に「順位」**を出す", 0), ("$w^$ over $v^$", 0), ("(k^2)", 0),
    ("$5 or $10", 0), ("q , r", 0), ("`int None`", 0), ("higher wins", 0), ("td", 1),
    ("<b>Fast</b>er & cheaper", 0), ("same", 1), ("<code>top</code> small", 0), ("we try it", 2),
    ("The last line.", 0), ("level 48", 0), ("<i>old</i> budget was $b^$", 0), ("</table>", 0),
]  # fmt: skip


def write(me):
    from consensus_core.rules.text.visible import visible  # noqa: PLC0415

    project = me.create_project(name="Old").id
    for title, text in (("LF", TEXT), ("CRLF", "\ufeff" + TEXT.replace("\n", "\r\n"))):
        plan, words = me.create_plan(title=title, text=text, project=project).id, visible(text).text
        for quote, repeat in QUOTES:
            at = [i for i in range(len(words)) if words.startswith(quote, i)][repeat]
            anchor = {"Text": quote, "StartChar": at}
            me.call("thread", {"Id": plan, "Text": quote, "Anchor": anchor})
        me.thread(id=plan, text="The whole plan")
        me.write_text(id=plan, revision=1, text=text.replace(RETIRED.strip(), ""))
    plain = me.create_plan(title="Plain", text="Nothing *here* changes.", project=project).id
    me.thread(id=plain, text="here", anchor="here")
    return me.call("export_project", {"Project": project})


if __name__ == "__main__":
    with consensus_core.open(sys.argv[1]) as client:
        Path(sys.argv[2]).write_text(json.dumps(write(client)))
