import pytest

from consensus_core.rules.governance import audit
from consensus_core.rules.governance.audit import AuditEvent, Head, Labels
from support.values import NOW


def chain(*boards):
    links, head = [], Head()
    for board in boards:
        links.append(
            audit.linked(
                AuditEvent(id="evt", at=NOW, type="T", by="root", details={"boardId": board}), head
            )
        )
        head = Head(links[-1].number, links[-1].hash)
    return links, head


(ONE, TWO, THREE), HEAD = chain("a", "b", "c")


def test_a_whole_chain_holds_each_of_its_earlier_heads():
    assert audit.verify([ONE, TWO, THREE], HEAD, TWO.hash) == audit.Verification(
        intact=True, events=3, head=THREE.hash
    )


@pytest.mark.parametrize(
    ("links", "head", "problem"),
    [
        ([ONE, THREE], HEAD, "event 2 is missing"),
        ([ONE, TWO._replace(body=TWO.body.replace("root", "ada")), THREE], HEAD, "event 2 was changed"),
        ([ONE, TWO._replace(labels=Labels("T", "hidden")), THREE], HEAD, "event 2 was changed"),
        ([ONE, TWO], HEAD, "ends at event 2"),
        (*chain("x", "b", "c"), "the expected hash is not in the chain"),
    ],
)  # fmt: skip
def test_any_tampering_shows(links, head, problem):
    found = audit.verify(links, head, TWO.hash)
    assert not found.intact
    assert problem in found.problem


@pytest.mark.parametrize(
    ("query", "parsed"),
    [
        (" runId: R1 ", (Labels(run="R1"), "")),
        ("Error: X", (Labels(), "error: x")),
        ("type", (Labels(), "type")),
    ],
)
def test_a_search_is_one_exact_term_or_else_words(query, parsed):
    assert audit.parse(query) == parsed


def test_long_texts_and_lists_are_cut_and_say_so():
    assert audit.abridged({"text": "x" * 2005, "list": list(range(103))}) == {
        "text": "x" * 2000 + "\n… and 5 more characters",
        "list": [*range(100), "… and 3 more"],
    }
