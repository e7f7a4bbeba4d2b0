from consensus_core.rules.plans.addresses import Origin
from consensus_core.rules.plans.pictures import Picture
from consensus_core.rules.reports.links import Links
from consensus_core.rules.reports.outline import section
from support.values.plans import plan

SHOWN = plan(origin=Origin(path="docs/a.md"), pictures=(Picture(path="a.gif", digest="d"),))


def test_a_link_to_another_plan_of_the_report_leads_to_its_section():
    other = section(plan("other", origin=Origin(path="docs/b.md")), "", "", [], {})
    assert Links([other], {}).locate(SHOWN, "link", "b.md").address == "#other"


def test_a_picture_is_written_into_the_report_if_its_bytes_are_there():
    assert (
        Links([], {"d": b"GIF89a"}).locate(SHOWN, "image", "a.gif").address
        == "data:image/gif;base64,R0lGODlh"
    )
    assert Links([], {}).locate(SHOWN, "image", "a.gif") is None
