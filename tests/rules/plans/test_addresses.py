import attrs
import pytest

from consensus_core import Invalid, TooLarge
from consensus_core.rules.plans import pictures
from consensus_core.rules.plans.addresses import (
    LinkTarget,
    LinkTargets,
    Origin,
    checked,
    find_heading,
    local_path,
    resolve,
    web_address,
)
from consensus_core.rules.text.visible import visible
from support.pictures import SVG, png

ORIGIN = Origin(path="specs/12/plan.md", web="https://github.com/Ada/shop", branch="feat/a b")
TARGETS = LinkTargets(
    plan="own",
    folder="specs/12",
    origin=ORIGIN,
    plans={"specs/12/café menu.md": "menu", "README.md": "readme"},
    pictures={"flow.png": "abc"},
)
BLOB = "https://github.com/Ada/shop/blob/feat/a%20b"


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        (
            "./caf%C3%A9%20menu.md#the-d%C3%A9cor",
            ("plan", "specs/12/café menu.md", "menu", "the-décor"),
        ),
        ("cafe\u0301 menu.md", ("plan", "specs/12/café menu.md", "menu", None)),
        ("/README.md", ("plan", "README.md", "readme", None)),
        ("../../README.md?plain=1", ("plan", "README.md", "readme", None)),
        ("#risks", ("plan", "", "own", "risks")),
    ],
)
def test_a_link_to_a_file_under_review_leads_to_its_plan_and_heading(address, expected):
    assert attrs.astuple(resolve(address, TARGETS))[:4] == expected


def test_a_stored_picture_is_found_however_its_path_is_spelt():
    found = LinkTarget(kind="picture", path="flow.png", plan="own", digest="abc")
    assert resolve("./x/../flow.png?raw=true", TARGETS) == found


@pytest.mark.parametrize(
    ("web", "url"),
    [
        (ORIGIN.web, f"{BLOB}/src/my%20app.py#L4"),
        ("https://gitlab.com/a/b", "https://gitlab.com/a/b/-/blob/feat/a%20b/src/my%20app.py#L4"),
        (None, None),
        ("javascript:alert(1)", None),
    ],
)
def test_source_has_its_path_and_a_web_address_if_the_remote_gave_one(web, url):
    targets = attrs.evolve(TARGETS, origin=attrs.evolve(ORIGIN, web=web))
    found = LinkTarget(kind="source", path="src/my app.py", url=url)
    assert resolve("../../src/my%20app.py#L4", targets) == found


@pytest.mark.parametrize(
    "address",
    ["https://example.com/a.md", "//example.com/a", "mailto:a@b", "../../../a.md", "", "a%00b"],
)
def test_an_address_outside_the_repository_leads_nowhere(address):
    assert resolve(address, TARGETS) is None


@pytest.mark.parametrize(
    ("remote", "expected"),
    [
        ("git@github.com:Ada/shop.git", "https://github.com/Ada/shop"),
        ("https://ada:p@ss@github.com/Ada/shop.git/", "https://github.com/Ada/shop"),
        ("ssh://git@git.example.com:2222/a/b/c", "https://git.example.com/a/b/c"),
        ("http://git.example.com:3000/a/b.git", "http://git.example.com:3000/a/b"),
        ("https://example.com/a/b?token=secret", None),
        ("work:Ada/shop.git", None),
        ("/srv/shop.git", None),
        ("backup.old/shop", None),
    ],
)
def test_a_remote_gives_a_web_address_and_never_its_credentials(remote, expected):
    assert web_address(remote) == expected


def test_a_fragment_finds_its_heading_as_on_github():
    document = visible("# Plan\n\n## 1. Café & `bar`\n\n## Risks\n\nA.\n\n## Risks\n")
    assert document.text[slice(*find_heading(document, "1-café--bar"))] == "1. Café & bar"
    assert find_heading(document, "risks-1").end == len(document.text)
    assert find_heading(document, "risks-2") is None


def test_images_are_found_in_markdown_and_html_but_not_in_code_or_on_other_sites():
    text = (
        "![a](./a.png 'A') [![b][b]](x.md) ![c](<my c.png>) ![far](https://example.com/f.png)\n\n"
        "[b]: img/b%C3%A9.svg\n\n<p><IMG width=9 src='d.png'></p>\n\n| a |\n|-|\n| ![e](e.gif) |\n\n"
        "`![no](no.png) <img src=no.png>`\n\n```\n<img src=no.png>\n```\n\n![a](a.png) [no](no.png)\n"
    )
    assert pictures.paths_in(text) == ["a.png", "img/bé.svg", "my c.png", "d.png", "e.gif"]


def test_a_picture_is_known_by_its_bytes_and_not_its_name():
    assert [pictures.media_type(each, "a") for each in (png(), SVG)] == [
        "image/png",
        "image/svg+xml",
    ]
    for content in (b"", b"SECRET=1", b"<html><svg></svg></html>"):
        with pytest.raises(Invalid, match=r"a\.png is not a PNG"):
            pictures.media_type(content, "a.png")
    with pytest.raises(TooLarge, match="limit is 5 MB"):
        pictures.media_type(png() + bytes(5 * 2**20), "a.png")


def test_an_origin_is_stored_with_its_path_in_the_usual_spelling():
    assert checked(attrs.evolve(ORIGIN, path="specs/./12/plan.md")) == ORIGIN


@pytest.mark.parametrize(
    "fields",
    [{"path": "../plan.md"}, {"path": "/plan.md"}, {"web": "https://me:secret@git.test/us/shop"}],
)
def test_an_origin_may_neither_leave_its_repository_nor_hold_a_password(fields):
    with pytest.raises(Invalid, match=r"Origin\.(Path|Web) must be"):
        checked(attrs.evolve(ORIGIN, **fields))


@pytest.mark.parametrize(
    "address", ["%5C%5Chost%5Ca.png", "%5C/host/a.png", "%5C%3F%3F%5CUNC%5Ch%5Ca.png"]
)
def test_a_share_of_windows_is_no_local_file(address):
    assert local_path(address) is None
