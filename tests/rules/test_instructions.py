from consensus_core.rules.instructions import guide
from support.values import caller


def test_the_guide_opens_with_the_byline_and_the_address_and_stays_under_6_kb():
    text = guide(caller("root", "Claude"), "https://plans.test")
    assert "You post as: Claude by root\nAPI: https://plans.test/api," in text
    assert len(text.encode()) < 6 * 1024


def test_a_caller_in_process_is_told_no_address():
    assert "API:" not in guide(caller("root"), None)
