from consensus_core.rules.runs import transcripts
from consensus_core.rules.runs.transcripts import Entry


def test_a_call_is_described_in_one_short_line():
    assert transcripts.describe("read", {"limit": 5, "path": "a\nb.py"}) == "read a b.py"
    assert transcripts.describe("reply", {"Text": "x" * 500}) == f"reply {'x' * 113}…"


def test_the_output_cuts_a_result_to_2000_characters_and_says_so():
    entries = [
        Entry(round=1, kind="call", described="read", result="x" * 3500),
        Entry(round=2, kind="answer", text="Done.\n"),
    ]
    assert (
        transcripts.output(entries)
        == f"```\n> read\n{'x' * 2000}\n… and 1,500 more characters\n```\n\nDone."
    )


def test_nothing_in_a_text_closes_its_fence():
    assert transcripts.fenced("````\na") == "`````\n````\na\n`````"


def test_no_secret_is_stored_in_a_key_or_a_value_but_a_placeholder_is_no_secret():
    secret = "s" * 16
    data = {secret: [f"lm-studio {secret}\0", 1]}
    assert transcripts.scrubbed(data, [secret, "lm-studio"]) == {
        "[secret]": ["lm-studio [secret]\ufffd", 1]
    }
