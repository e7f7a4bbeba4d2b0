import pytest

from consensus_core import Invalid
from consensus_core.rules.text.sections import find, outline

TEXT = "# Cache\n## Notes\nOne.\n> # Quoted\n\n# Queue\n## Notes\nTwo.\n"


def test_a_section_holds_its_subsections_and_a_quoted_heading_starts_none():
    assert [TEXT[each.start : each.end] for each in outline(TEXT)] == [
        "# Cache\n## Notes\nOne.\n> # Quoted\n\n",
        "## Notes\nOne.\n> # Quoted\n\n",
        "# Queue\n## Notes\nTwo.\n",
        "## Notes\nTwo.\n",
    ]


@pytest.mark.parametrize("name", ["3", "Queue", " # queue "])
def test_a_section_is_found_by_number_or_heading(name):
    assert find(outline(TEXT), name).title == "Queue"


@pytest.mark.parametrize(
    ("name", "reason"), [("Notes", "numbers 2, 4"), ("Risks", "one of the 4 numbers")]
)
def test_a_name_must_mean_exactly_one_section(name, reason):
    with pytest.raises(Invalid, match=reason):
        find(outline(TEXT), name)
