import pytest

from consensus_core.rules import settings_keys
from consensus_core.rules.wire import WireError


@pytest.mark.parametrize("key", ["requireToken", "require_token", "REQUIRE-TOKEN"])
def test_a_setting_is_found_however_it_is_spelt(key):
    assert settings_keys.sort({key: True}) == ({"RequireToken": True}, {}, [])


def test_clerks_settings_are_sorted_too_and_a_near_miss_gets_a_guess():
    found = settings_keys.sort({"clerk": {"admin_email": "a@b.test", "Pricng": "x"}})
    assert found.ours == {"Clerk": {"AdminEmail": "a@b.test"}}
    assert found.remarks == [
        "“Clerk.Pricng” is ignored, since it is not a setting. Did you mean Clerk.Pricing?"
    ]


def test_a_setting_of_the_database_is_set_aside_with_a_remark():
    remark = "“States” is ignored, since that setting is kept in the database."
    assert settings_keys.sort({"States": []}) == ({}, {"States": []}, [remark])


def test_two_spellings_of_a_setting_must_agree():
    with pytest.raises(WireError, match="Port and port are one setting"):
        settings_keys.sort({"Port": 1, "port": 2})


def test_a_key_may_come_twice_only_with_one_value():
    assert settings_keys.without_repeats([("Port", 1), ("Port", 1)]) == {"Port": 1}
    with pytest.raises(WireError, match="Port is there twice"):
        settings_keys.without_repeats([("Port", 1), ("Port", 2)])
