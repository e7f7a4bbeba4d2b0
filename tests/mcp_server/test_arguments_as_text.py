import pytest

from consensus_core import Edit, Invalid
from consensus_mcp import create_server
from support.mcp_calls import call

EDITS = '[{"Old": "60", "New": "90"}]'


@pytest.fixture
def plan(me):
    return me.create_plan(title="Cache", text='The ttl is 60.\n\n`{"Text": "is"}`\n').id


@pytest.fixture(params=[None, "agent", "paged"])
def server(me, request):
    return create_server(me, tools=request.param)


def test_numbers_lists_and_objects_sent_as_strings_are_read_as_declared(me, server, plan):
    call(server, "thread", Id=plan, Text="x", Edits=EDITS, Question="false")
    call(server, "thread", Id=plan, Text="x", Anchor='{"Text": "ttl"}')
    call(server, "write_text", Id=plan, Revision="1", Edits=EDITS, Merge="true")
    call(server, "report_build", Id=plan, Revision="2", Checks=[{"Name": "1", "Passed": "false"}])
    read = me.read_plan(id=plan)
    suggested, anchored, log = read.threads
    assert read.text.startswith("The ttl is 90.")
    assert suggested.replies[0].edits == (Edit("60", "90"),)
    assert anchored.anchor.text == "ttl"
    assert (log.build.checks[0].name, log.build.checks[0].passed) == ("1", False)
    assert "Cursor" in call(server, "wait", Timeout="0.5")


def test_a_string_stays_one_where_a_string_is_declared(me, server, plan):
    call(server, "thread", Id=plan, Text="[1]", Anchor='{"Text": "is"}')
    (thread,) = me.read_plan(id=plan).threads
    assert (thread.replies[0].text, thread.anchor.text) == ("[1]", '{"Text": "is"}')


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"Revision": "one", "Edits": EDITS}, "Revision must be an integer"),
        ({"Revision": 1, "Edits": EDITS[:-1]}, "Edits must be a list, not a string"),
        ({"Revision": 1, "Edits": "[" * 100_000}, "Edits must be a list, not a string"),
        ({"Revision": 1, "Edits": EDITS, "Merge": "1"}, "Merge must be true or false"),
    ],
    ids=["word", "unfinished", "deep", "number"],
)
def test_a_string_that_does_not_fit_is_refused_by_its_cause(server, plan, arguments, cause):
    assert cause in call(server, "write_text", Id=plan, **arguments)


def test_the_other_faces_stay_strict(me, plan):
    with pytest.raises(Invalid, match="Edits must be a list"):
        me.call("thread", {"Id": plan, "Edits": EDITS})
