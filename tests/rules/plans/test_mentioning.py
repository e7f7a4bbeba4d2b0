from consensus_core.rules.plans import mentioning
from support.values import ACCOUNTS, NAMES
from support.values.plans import resolved, thread


def test_a_post_mentions_people_but_not_its_author_or_a_service():
    made = mentioning.noted(thread("owner"), ["member.", "owner", "service", "nobody"], ACCOUNTS)
    assert [each.account for each in made.mentions] == ["member"]
    assert mentioning.why(made, "member", NAMES) == "Owner mentioned you"
    assert mentioning.why(made, "other", NAMES) is None
    assert mentioning.why(resolved(made), "member", NAMES) is None


def test_a_resolved_thread_takes_no_mentions():
    closed = resolved(thread())
    assert mentioning.noted(closed, ["member"], ACCOUNTS) == closed
