from consensus_core.rules.councils import research
from consensus_core.rules.text.visible import visible
from support import PLAN
from support.values.plans import plan


def test_each_document_is_quoted_from_its_best_block_and_the_best_comes_first():
    documents = [
        (plan("a"), visible("An entry.")),
        (plan("b"), visible(PLAN)),
        (plan("c"), visible("")),
    ]
    found = research.passages(documents, research.keywords("Oldest entry"))
    assert [(each.url, each.excerpt[:16]) for each in found] == [
        ("/plans/b", "The oldest entry"),
        ("/plans/a", "An entry."),
        ("/plans/c", ""),
    ]
