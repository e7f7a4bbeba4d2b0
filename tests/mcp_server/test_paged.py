import json

import pytest

from consensus_core import Edit
from consensus_mcp import create_server
from consensus_web import create_app
from support.mcp_calls import call, request, tools

LIMIT = 40_000


@pytest.fixture
def server(me):
    return create_server(me, tools="paged", project="Default")


def document(parts, words="Entries are kept for a while, and then dropped."):
    body = "".join(f"Line {{0}}.{n}: {words}\n\n" for n in range(40))
    return "".join(f"## Part {n}\n\n{body.format(n)}" for n in range(1, parts + 1))


def bounded(server, name, **arguments):
    result = server.handle(request("tools/call", name=name, arguments=arguments))["result"]
    text = result["content"][0]["text"]
    assert len(text.encode()) < LIMIT
    return text if result["isError"] else json.loads(text)


def whole(server, name, **arguments):
    """Follow every More, as a model would, and put the answer together."""

    def completed(page, data, path):
        for cut in page.get("Left", ()):
            holder = data
            *steps, last = ["Top", *cut["Of"].split(".")[len(path) :]]
            for step in steps:
                holder = holder[int(step) if step.isdigit() else step]
            holder[int(last) if last.isdigit() else last] += rest(cut)
        return data["Top"]

    def rest(cut):
        page = bounded(server, name, **arguments, More=cut["More"])
        assert page["Continues"] == cut["Of"]
        start = int(cut["More"].partition("@")[2].partition("-")[0])
        padding = [None] * start if isinstance(page["Rest"], list) else ""
        return completed(page, {"Top": padding + page["Rest"]}, cut["Of"].split("."))[
            len(padding) :
        ]

    first = bounded(server, name, **arguments)
    return completed(first, {"Top": first}, [])


def test_it_has_the_tools_of_the_agent_set_and_no_way_to_resolve(me, server, plan, thread):
    assert tools(server).keys() == tools(create_server(me, tools="agent")).keys()
    assert "only your user" in call(server, "reply", Id=plan, Thread=thread, Resolve="true")


def test_a_small_plan_reads_as_it_does_in_the_agent_set(me, server, plan, thread):
    agent = create_server(me, tools="agent")
    assert call(server, "read_plan", Id=plan) == call(agent, "read_plan", Id=plan)


@pytest.mark.parametrize(
    "words", ["Entries are kept for a while.", '設計は "😀" \\ を\t保つ。' * 3]
)
def test_a_long_plan_comes_in_pages_that_make_up_its_text(me, server, words):
    text = document(60, words)
    plan = me.create_plan(title="Long", text=text).id
    first = bounded(server, "read_plan", Id=plan)
    assert [*first][:2] == ["Left", "Next"]
    assert first["Left"][0]["Left"] == f"{len(text) - len(first['Text'])} of {len(text)} characters"
    assert first["Text"].endswith("\n")
    assert len(first["Outline"]) == 60
    assert whole(server, "read_plan", Id=plan)["Text"] == text
    assert call(create_server(me, tools="agent"), "read_plan", Id=plan)["Text"] == text


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_section_is_read_by_heading_or_number_with_its_subsections(me, server, ending):
    costs = "## Costs\n\n```\n# no heading\n```\n\n### Risks\n\nFew.\n\n".replace("\n", ending)
    text = f"\ufeff# Cache{ending}{costs}## Risks{ending}Many."
    plan = me.create_plan(title="Cache", text=text).id
    for name in ("costs", "## Costs", "2", 2):
        assert call(server, "read_plan", Id=plan, Section=name)["Text"] == costs
    assert "one of the numbers 3, 4" in call(server, "read_plan", Id=plan, Section="Risks")
    assert "no such Section" in call(server, "read_plan", Id=plan, Section="no heading")


def test_a_page_of_a_text_that_has_changed_is_refused(me, server):
    plan = me.create_plan(title="Long", text=document(30)).id
    more = call(server, "read_plan", Id=plan)["Left"][0]["More"]
    me.thread(id=plan, text="A thread does not change the text.")
    assert "Rest" in call(server, "read_plan", Id=plan, More=more)
    me.write_text(id=plan, edits=[Edit("Line 1.0:", "First:")], revision=1)
    assert "Text has changed" in call(server, "read_plan", Id=plan, More=more)
    assert "More must be copied" in call(server, "read_plan", Id=plan, More="2")


def test_a_long_thread_answers_with_the_new_reply_and_is_read_on_request(me, server, plan, thread):
    said = [f"Reply {n}. {'And so on. ' * 60}".strip() for n in range(80)]
    for text in said:
        me.reply(id=plan, thread=thread, text=text)
    shown = bounded(server, "waiting")["Waiting"][0]["Thread"]
    assert [each["Text"] for each in shown["Replies"]] == ["Too short.", *said[-3:]]
    assert shown["RepliesLeftOut"] == f'77 after the first; call read_plan with Thread "{thread}"'
    replied = bounded(server, "reply", Id=plan, Thread=thread, Text="x")["Thread"]
    assert [each["Text"] for each in replied["Replies"]] == ["x"]
    assert replied["RepliesLeftOut"].startswith("81 earlier")
    read = whole(server, "read_plan", Id=plan, Thread=thread)["Thread"]
    assert [each["Text"] for each in read["Replies"]] == ["Too short.", *said, "x"]


def test_open_threads_come_first_and_the_others_on_request(me, server):
    text = document(7)
    plan = me.create_plan(title="Busy", text=text).id
    ids = [me.thread(id=plan, text="Why? " * 150, resolve=n < 5).id for n in range(70)]
    for each in ids[:4]:
        me.apply(id=plan, thread=each, outcome="No change.")
    first = bounded(server, "read_plan", Id=plan)
    assert first["Text"] == text
    assert first["ThreadsLeftOut"].startswith("0 open and 4 applied")
    for arguments, expected in (({}, ids[4:]), ({"Threads": "all"}, ids)):
        read = whole(server, "read_plan", Id=plan, **arguments)
        assert [each["Id"] for each in read["Threads"]] == expected
    section = call(server, "read_plan", Id=plan, Section="1")
    assert section["ThreadsLeftOut"].startswith("66 open and 4 applied")
    for name in ("waiting", "wait"):
        assert [each["Thread"]["Id"] for each in whole(server, name)["Waiting"]] == ids[4:]


def test_a_long_verdict_and_a_large_diff_are_read_whole_from_pages(me, server):
    sent = bounded(server, "submit", Key="k", Text=document(10))
    plan, note = sent["Plan"]["Id"], "Think again. " * 9000 + "End."
    me.write_text(id=plan, text=document(10, "Rows stay until the disk is full."), revision=1)
    me.sign_off(id=plan, verdict="revise", revision=2, note=note)
    news = whole(server, "wait", After=sent["Cursor"])
    assert news["SignOffs"][0]["SignOff"]["Note"] == note
    expected = call(create_server(me, tools="agent"), "diff", Id=plan)["Changes"]
    assert len(json.dumps(expected)) > LIMIT
    assert whole(server, "diff", Id=plan)["Changes"] == expected
    for name in ("decisions", "list_plans"):
        assert "Left" in bounded(server, name)


def test_a_write_that_is_cut_says_that_it_succeeded(me, server):
    plan = bounded(server, "submit", Key="k", Text="# Plan\n")["Plan"]["Id"]
    me.write_text(id=plan, text=f"# Plan\n\n{document(30)}", revision=1)
    again = bounded(server, "submit", Key="k", Text="# Plan\n")
    assert again["Left"][0]["Of"].startswith("ReviewerEdits")
    assert "More" not in again["Left"][0]
    assert "do not repeat it" in again["Next"]


def test_a_refusal_that_quotes_much_is_cut(me, server):
    plan = me.create_plan(title="Long", text="Start.\n").id
    me.write_text(id=plan, text="Theirs. " * 9000, revision=1)
    refused = bounded(server, "write_text", Id=plan, Text="Ours. " * 9000, Revision=1, Merge=True)
    assert "Someone changed the same words" in refused
    assert '"Left"' in refused


def test_pages_need_no_session_over_http(me):
    text = document(20)
    plan, web = me.create_plan(title="Long", text=text).id, create_app(me).test_client()

    class OverHttp:
        def handle(self, message):
            return web.post("/api/mcp?tools=paged", json=message).json

    assert whole(OverHttp(), "read_plan", Id=plan)["Text"] == text


def test_a_list_of_more_tools_than_some_clients_take_comes_with_a_warning(me, caplog):
    tools(create_server(me, tools="paged,councils,governance"))
    assert caplog.text == ""
    count = len(tools(create_server(me)))
    assert f"lists {count} tools, and some clients take only 128" in caplog.text
