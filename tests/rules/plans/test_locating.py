import pytest

from consensus_core.rules.plans.addresses import LinkTargets, Origin
from consensus_core.rules.plans.locating import locate, locate_in_post
from consensus_core.rules.text.destinations import Destination

TARGETS = LinkTargets(
    plan="own",
    folder="docs",
    origin=Origin(path="docs/a.md", web="https://git.test/us/shop"),
    plans={"docs/b.md": "other"},
    pictures={"a.png": "digest"},
)


@pytest.mark.parametrize(
    ("kind", "address", "expected"),
    [
        ("link", "#top", None),
        ("link", "https://example.com", None),
        ("image", "a.png", Destination("/digest")),
        ("image", "missing.png", None),
        ("link", "../../outside", Destination()),
        ("link", "b.md", Destination("/other")),
        ("link", "../x.py", Destination("https://git.test/us/shop/blob/HEAD/x.py", "x.py")),
    ],
)
def test_a_relative_address_leads_to_what_is_stored_or_else_to_the_repository(
    kind, address, expected
):
    assert locate(kind, address, TARGETS, lambda t: f"/{t.digest or t.plan}") == expected


def test_a_path_in_a_post_is_only_shown():
    assert locate_in_post("link", "src/x.py") == Destination("", "src/x.py")
