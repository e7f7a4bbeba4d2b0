import sqlite3
from base64 import b64decode
from contextlib import closing

import pytest

import consensus_core
from consensus_core import Edit, Invalid, NotFound, TooLarge
from consensus_core.adapters.sql import transfer
from consensus_core.rules.plans.addresses import Origin, resolve
from consensus_core.rules.plans.pictures import PictureFile, digest
from consensus_web import create_app
from support.pictures import SVG, png

TEXT = "# Flow\n\nOrders go left to right.\n\n![The flow](./flow.png)\n"
only_sqlite = pytest.mark.parametrize("me", ["sqlite"], indirect=True)


def submit(client, content, text=TEXT, **more):
    pictures = [PictureFile.of("flow.png", content)] if content else []
    return client.submit(project="Default", key="k", text=text, pictures=pictures, **more)


def shown(client, plan, revision=None):
    found = resolve("./flow.png", client.link_targets(id=plan, revision=revision))
    return b64decode(client.read_picture(id=plan, digest=found.digest).data)


def test_a_changed_picture_is_a_flagged_revision_that_voids_the_approval(me, agent):
    plan = me.sign_off(id=submit(agent, png(1)).id, verdict="approve", revision=1).id
    assert submit(agent, png(1)).plan.sign_off.current
    after = submit(agent, png(2)).plan
    assert (after.revision, after.sign_off.current, after.review.revision) == (2, False, 2)
    for (change,) in (me.diff(id=plan).changes, me.unreviewed(id=plan).changes):
        assert (change.unasked, change.by) == (True, ("Claude by user",))
        assert (change.picture.old, change.picture.new) == (digest(png(1)), digest(png(2)))
    assert (shown(me, plan, 1), shown(me, plan)) == (png(1), png(2))
    assert len(me.sign_off(id=plan, verdict="approve", revision=2).unasked) == 1
    assert not submit(agent, None).plan.sign_off.current
    assert [each.kind for each in me.diff(id=plan).changes] == ["removed"]


def test_an_edit_keeps_the_pictures_and_one_no_longer_shown_is_no_change(me, agent):
    plan = submit(agent, png()).id
    me.write_text(id=plan, edits=[Edit("left", "top")], revision=1)
    assert shown(me, plan) == png()
    me.write_text(id=plan, text="# Flow\n\nOrders go top to right.\n", revision=2)
    me.sign_off(id=plan, verdict="approve", revision=3)
    assert submit(agent, None, me.read_plan(id=plan).text, revision=3).plan.sign_off.current


@pytest.mark.parametrize(
    ("given", "kind", "cause"),
    [
        ({"pictures": [PictureFile("a.png", "not base64!")]}, Invalid, "must be base64"),
        ({"pictures": [PictureFile.of("a.png", b"KEY=1")]}, Invalid, "not a PNG"),
        ({"pictures": [PictureFile.of(f"{n}", SVG) for n in range(101)]}, Invalid, "limit is 100"),
        ({"origin": Origin(path="../a.md")}, Invalid, "stays inside"),
        ({"origin": Origin(path="a.md", web="https://u:p@a.com/b")}, Invalid, "no user"),
    ],
)
def test_bad_pictures_and_origins_are_refused(me, given, kind, cause):
    with pytest.raises(kind, match=cause):
        me.submit(project="Default", key="k", text=TEXT, **given)


@only_sqlite
def test_pictures_are_limited_together(me):
    files = [PictureFile.of(f"{n}.png", png(n) + bytes(9 * 2**19)) for n in range(5)]
    with pytest.raises(TooLarge, match="limit is 20 MB"):
        me.submit(project="Default", key="k", text=TEXT, pictures=files)


def test_copies_exports_and_saved_folders_carry_every_revisions_pictures(me, tmp_path):
    submit(me, png(1))
    plan = submit(me, png(2)).id
    export = me.call("export_project", {"Project": "Default"})
    me.update_project(project="Default", path=str(tmp_path / "saved"))
    me.save_project(project="Default")
    copy = me.copy_item(id=plan, project="Default").id
    with consensus_core.open() as imported, consensus_core.open() as opened:
        imported.import_project(export=export)
        opened.create_project(name="A", path=str(tmp_path / "saved"))
        for client, each in ((me, copy), (imported, plan), (opened, plan)):
            assert (shown(client, each, 1), shown(client, each)) == (png(1), png(2))
        submit(me, png(3))
        imported.import_project(export=me.export_project(project="Default"), mode="merge")
        assert shown(imported, plan) == png(3)
    export["Plans"][-1]["Pictures"][digest(png(1))] = PictureFile.of("", png(9)).data
    with pytest.raises(Invalid, match="does not match its digest"):
        me.import_project(export=export, mode="copy")


@only_sqlite
def test_a_move_to_postgresql_carries_pictures(me, home, postgresql):
    plan = submit(me, png()).id
    transfer.move(str(home / "consensus.db"), postgresql)
    with consensus_core.open(postgresql) as moved:
        assert shown(moved, plan) == png()


@only_sqlite
def test_emptying_the_trash_frees_pictures(me, home):
    def stored():
        with closing(sqlite3.connect(home / "consensus.db")) as database:
            return database.execute("SELECT count(*) FROM pictures").fetchone()[0]

    me.delete_plan(id=submit(me, png()).id)
    assert stored() == 1
    me.empty_trash()
    assert stored() == 0


@only_sqlite
def test_a_picture_is_served_only_through_its_plan_and_in_a_sandbox(me, team, plan):
    pictured, web = submit(me, SVG).id, create_app(me).test_client()
    route = f"/api/plans/{pictured}/pictures/{digest(SVG)}/file"
    answer = web.get(route)
    assert (answer.data, answer.content_type) == (SVG, "image/svg+xml")
    assert {"sandbox", "default-src 'none'"} <= {
        *answer.headers["Content-Security-Policy"].split("; ")
    }
    assert answer.headers["X-Content-Type-Options"] == "nosniff"
    outsider = {"Authorization": f"Bearer {team.outsider.credentials.token}"}
    assert web.get(route, headers=outsider).status_code == 403
    with pytest.raises(NotFound, match="no such picture"):
        me.read_picture(id=plan, digest=digest(SVG))


def test_a_link_finds_another_plan_of_the_same_repository(me):
    def at(path, web="https://github.com/a/shop"):
        origin = Origin(path=path, web=web, branch="main")
        return me.submit(project="Default", key=f"{web} {path}", text=TEXT, origin=origin).id

    plan, spec = at("docs/plan.md"), at("docs/spec.md")
    at("docs/other.md", "https://github.com/a/other")
    targets = me.link_targets(id=plan)
    assert resolve("./spec.md#risks", targets).plan == spec
    assert resolve("other.md", targets).url == "https://github.com/a/shop/blob/main/docs/other.md"
