import json
from hashlib import sha256

import pytest

from consensus_core import Invalid
from consensus_core.rules.exchange import folder
from support.values.exports import CONTEXT, TEXT, entry, export, imported, node, revision, thread

TREE, HISTORIES = imported(
    export(
        entry(threads=[thread()]), entry("bin"), Items=[CONTEXT, node("pln")], Trash=[node("bin")]
    )
)
FILES = folder.to_files(TREE, HISTORIES)


def without(name):
    return {key: data for key, data in FILES.items() if key != name}


def test_a_project_is_laid_out_by_shelf_and_id_with_its_own_file_last():
    own = ["content.json", "content.md", "threads.json", "revisions/0001.json", "revisions/0001.md"]
    *plans, last = FILES
    assert set(plans) == {
        f"{home}/{name}" for home in ("content/readme", "content/pln", "trash/bin") for name in own
    }
    assert (last, FILES["content/pln/content.md"]) == ("project.json", TEXT.encode())
    assert FILES[last].startswith(b'{\n\t"Id"')
    assert "Path" not in json.loads(FILES[last])


def test_a_folder_reads_back_as_the_same_project_whatever_else_is_in_it():
    tree, histories = imported(folder.to_export(FILES | {"notes.txt": b"\xff"}))
    assert (tree.items, histories) == (TREE.items, HISTORIES)


def test_plans_in_the_trash_are_found_although_the_project_does_not_list_them():
    unlisted = folder.to_files(*imported(export()))["project.json"]
    assert b"Trash" not in unlisted
    assert folder.to_export(FILES | {"project.json": unlisted})["Project"]["Trash"] == [node("bin")]


def test_a_plan_with_no_file_of_threads_has_none():
    assert imported(folder.to_export(without("content/pln/threads.json")))[1][1].threads == ()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (
            without("content/pln/revisions/0001.md"),
            r"\.consensus/content/pln/revisions/0001\.md is missing",
        ),
        (FILES | {"content/pln/content.md": b"\xff"}, r"content\.md is not UTF-8"),
        (FILES | {"content/pln/threads.json": b"<<<<<<< HEAD"}, r"threads\.json is not valid JSON"),
        (FILES | {"project.json": b"[]"}, "Project must be an object"),
    ],
)
def test_a_damaged_file_is_refused_by_name(files, cause):
    with pytest.raises(Invalid, match=cause):
        imported(folder.to_export(files))


def test_the_digest_sees_an_edit_and_not_the_line_endings():
    assert folder.digest(
        {name: data.replace(b"\n", b"\r\n") for name, data in FILES.items()}
    ) == folder.digest(FILES)
    assert folder.digest(FILES | {"content/pln/content.md": b"New."}) != folder.digest(FILES)


def test_a_plans_pictures_have_a_file_of_their_own():
    digest = sha256(b"GIF89a").hexdigest()
    shown = entry(revisions=[revision() | {"Pictures": [{"Path": "a.gif", "Digest": digest}]}]) | {
        "Pictures": {digest: "R0lGODlh"}
    }
    files = folder.to_files(*imported(export(shown)))
    assert json.loads(files["content/pln/pictures.json"]) == {digest: "R0lGODlh"}
