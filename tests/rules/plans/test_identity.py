from consensus_core.rules.plans import identity


def test_a_rename_needs_a_file_that_went_and_one_that_came():
    text = "Entries live for five minutes."
    assert identity.renames({"a.md": text}, {"b.md": text}) == {"b.md": "a.md"}
    assert identity.renames({}, {"b.md": text}) == {}
