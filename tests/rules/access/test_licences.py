import pytest

from consensus_core.rules.access import licences
from support.values import NOW


@pytest.mark.parametrize(
    ("claims", "licence"),
    [
        (("User", "Host"), "Host"),
        ((None, "Gold"), None),
        (({"Plan": "Host"},), "Host"),
        (({"Plan": "Host", "Until": "2026-01-02"},), "Host"),
        (({"Plan": "Host", "Until": "2025-12-31"}, "User"), "User"),
        (({"Plan": "Host", "Until": NOW.timestamp() + 1},), "Host"),
        (({"Plan": "Host", "Until": NOW.timestamp()},), None),
        (({"Plan": "Host", "Until": "soon"},), None),
    ],
)
def test_the_highest_licence_that_has_not_run_out_counts(claims, licence):
    assert licences.best(claims, NOW) == licence
