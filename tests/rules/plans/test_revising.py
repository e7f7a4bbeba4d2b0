from consensus_core.rules.plans import revising
from consensus_core.rules.text.edits import Splice, edit_for
from consensus_core.rules.text.visible import visible

READS = "## Reads\n\nThe cache answers every lookup first.\n\n"
WRITES = "## Writes\n\nThe queue takes each update in order.\n\n"
RETRY = "Retry twice.\n\n"


def test_an_edit_meets_a_lookalike_only_if_its_own_words_are_gone():
    earlier = RETRY + READS + WRITES
    edits = [edit_for(earlier, Splice(0, len("Retry twice."), "Never retry."))]
    longer = earlier + "Ship on Friday.\n"
    assert not revising.meets_lookalike(edits, earlier, longer, visible(longer))
    other = READS + WRITES + "```\nmake all\nRetry twice.\nmake test\n```\n"
    assert revising.meets_lookalike(edits, earlier, other, visible(other))
