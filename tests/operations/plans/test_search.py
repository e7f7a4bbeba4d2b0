import pytest

from consensus_core import Edit


def found(client, text, **options):
    return [(hit.plan.title, hit.thread) for hit in client.search(text=text, **options).results]


def test_search_lists_titles_then_texts_then_threads(me, plan):
    thread = me.thread(id=plan, text="What about quotas?").id
    me.create_plan(title="Limits", text="Each user has a **quota** of ten.")
    me.create_plan(title="Quota", text="One quota.")
    assert found(me, "quota") == [("Quota", None), ("Limits", None), ("Cache", thread)]
    assert found(me, "quota", limit=1) == [("Quota", None)]
    assert me.search(text="user QUOTA").results[0].snippet == "Each user has a quota of ten."


@pytest.mark.parametrize(
    "wanted", ["設計", "キャッシュ", "計", "cafe", "CAFÉ", "кэш", "max_age", "age", "캐시"]
)
def test_search_finds_words_in_any_script(me, plan, wanted):
    me.create_plan(title="Mixed", text="キャッシュの設計を見直す。 Café, Кэш, `max_age`, 캐시 정책")
    assert found(me, wanted) == [("Mixed", None)]
    assert found(me, "計設") == []


@pytest.mark.parametrize(
    "text", ['"', "five OR six", "five*) NEAR(", "'; --", "a & !b | :*", "%", "\\"]
)
def test_a_search_is_never_read_as_a_query(me, plan, text):
    assert found(me, text) == []


def test_the_index_follows_every_change(me, plan, thread):
    me.write_text(id=plan, edits=[Edit("Friday", "Monday")], revision=1)
    me.rename_plan(id=plan, title="Storage")
    me.delete_thread(id=plan, thread=thread)
    assert [found(me, word) for word in ("friday", "short")] == [[], []]
    assert found(me, "monday") == found(me, "storage") == [("Storage", None)]
    assert found(me, "monday", project=me.create_project(name="Other").id) == []
    me.delete_plan(id=plan)
    assert found(me, "monday") == []
    me.restore_trashed(id=plan)
    me.archive_item(id=plan)
    assert [hit.archived for hit in me.search(text="monday").results] == [True]


def test_words_far_apart_in_a_long_text_are_found_together(me):
    me.create_plan(title="Long", text=" ".join(f"word{n}x" for n in range(12_000)))
    assert found(me, "word1x word11999x") == [("Long", None)]


def test_the_index_of_a_long_text_follows_an_edit_and_keeps_the_rest(me):
    text = " ".join(f"Step word{n}x is next." for n in range(4000))
    plan = me.create_plan(title="Long", text=text).id
    me.write_text(id=plan, edits=[Edit("word2000x", "replaced")], revision=1)
    spread = " ".join(f"word{n}x" for n in range(1, 4000, 200))
    assert found(me, "word2000x") == found(me, f"{spread} absent") == []
    for wanted in ("replaced", "step", "word0x word3999x", spread):
        assert found(me, wanted) == [("Long", None)]


def test_the_longest_search_in_chinese_finds_its_passage(me):
    passage = "".join(chr(0x4E00 + n) for n in range(300))
    me.create_plan(title="Chinese", text=passage)
    assert found(me, passage) == [("Chinese", None)]


def test_decisions_say_what_was_agreed_and_what_was_done(me, agent, plan, thread):
    me.thread(id=plan, text="Still open.")
    me.reply(id=plan, thread=thread, text="No Redis: one process is enough.", resolve=True)
    agent.apply(id=plan, thread=thread, outcome="Kept in memory.")
    me.sign_off(id=plan, verdict="revise", revision=1, note="Never on a Friday.")
    answer = agent.decisions(project="Default")
    assert [(d.quote, d.comment, d.agreed, d.outcome, d.by) for d in answer.decisions] == [
        (
            "five minutes",
            "Too short.",
            "No Redis: one process is enough.",
            "Kept in memory.",
            "user",
        )
    ]
    assert [each.sign_off.note for each in answer.sign_offs] == ["Never on a Friday."]
