from consensus_core.rules.briefly import chosen_threads, last_reply, lean, recent_replies


def test_a_model_is_not_shown_what_only_screens_use_or_flags_that_are_off():
    thread = {
        "State": "applied",
        "Status": "resolved",
        "Turn": [],
        "Anchor": None,
        "Detached": False,
        "Question": True,
    }
    step = {"Status": "skipped", "Passed": False}
    assert lean({"Threads": [thread], "Steps": [step]}) == {
        "Threads": [{"State": "applied", "Question": True}],
        "Steps": [step],
    }


def test_a_long_thread_keeps_its_first_post_and_its_latest_replies():
    replies = [letter * 2000 for letter in "abcdef"]
    shown = recent_replies({"Id": "thr", "Replies": replies})
    assert [each[0] for each in shown["Replies"]] == list("adef")
    assert shown["RepliesLeftOut"] == '2 after the first; call read_plan with Thread "thr"'


def test_a_thread_of_one_post_has_nothing_left_out():
    thread = {"Id": "thr", "Replies": ["Why?"]}
    assert last_reply(thread) == recent_replies(thread) == thread


def test_threads_that_are_not_shown_are_counted():
    threads = [{"State": state, "Replies": ["Why?"]} for state in ("resolved", "applied")]
    assert chosen_threads(threads, "all") == {"Threads": threads}
    assert chosen_threads(threads, "open")["Threads"] == threads[:1]
    assert chosen_threads(threads, "none")["ThreadsLeftOut"].startswith("1 open and 1 applied;")
