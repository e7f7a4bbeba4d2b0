import pytest

from consensus_core import Invalid
from consensus_core.rules.events import Event, position, reaches


@pytest.mark.parametrize("cursor", ["", "-1", "1.5", "٣", "9" * 19])
def test_a_cursor_that_no_event_could_have_is_refused(cursor):
    assert position("42") == Event(kind="text", cursor="42").position == 42
    with pytest.raises(Invalid, match="cursor"):
        position(cursor)


@pytest.mark.parametrize(
    ("kind", "audience", "projects", "until_now", "heard"),
    [
        ("text", "prj", None, None, True),
        ("text", "prj", ["prj"], [], True),
        ("users", None, [], [], True),
        ("text", "prj", [], ["prj"], False),
        ("project", "prj", [], ["prj"], True),
        ("project", "prj", [], [], False),
    ],
)
def test_a_reader_hears_of_their_projects_and_of_losing_one(
    kind, audience, projects, until_now, heard
):
    assert reaches(Event(kind=kind, audience=audience), projects, until_now) is heard
