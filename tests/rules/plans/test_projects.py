import pytest

from consensus_core import Conflict, Invalid, NotFound
from consensus_core.rules.plans import projects
from support.values import later
from support.values.plans import project

KNOWN = [
    project(id="a", name="Shop", path="/src/shop", remote="git.test/us/shop"),
    project(id="b", name="Blog"),
    project(id="c", name="Blog"),
]


def test_a_name_must_mean_one_project():
    assert projects.named(KNOWN, "Shop").id == "a"
    with pytest.raises(NotFound, match="no such project"):
        projects.named(KNOWN, "shop")
    with pytest.raises(Invalid, match="give an id") as refusal:
        projects.named(KNOWN, "Blog")
    assert refusal.value.extra == {"Candidates": ["b", "c"]}


@pytest.mark.parametrize(
    "url",
    [
        "git@git.test:Us/shop.git",
        "https://me:pw@git.test/us/shop/",
        "ssh://git@git.test:22/us/shop",
        "git.test/us/shop",
    ],
)
def test_a_remote_is_the_same_by_any_protocol_and_has_no_password(url):
    assert projects.repository(url) == "git.test/us/shop"


@pytest.mark.parametrize(
    ("path", "remote", "name", "found"),
    [
        ("/src/shop", None, "Blog", KNOWN[0]),
        ("/elsewhere", "git@git.test:us/shop", "Blog", KNOWN[0]),
        ("/elsewhere", "git@git.test:us/blog", "Blog", KNOWN[1]),
        ("/elsewhere", "git@git.test:them/shop", "Shop", None),
        (None, None, None, None),
    ],
)
def test_a_checkout_finds_its_project_by_folder_then_remote_then_name(path, remote, name, found):
    assert projects.of_checkout(KNOWN, path, remote, name) == found


def test_a_change_from_an_older_version_is_refused_with_the_current_one():
    changed = projects.advanced(project(), later(1))
    projects.check_version(changed, 2)
    projects.check_version(changed, None)
    with pytest.raises(Conflict) as refusal:
        projects.check_version(changed, 1)
    assert refusal.value.to_wire() == {
        "Error": "the project changed since version 1; reload and try again",
        "Version": 2,
    }


def test_a_state_is_one_of_the_projects():
    assert projects.check_state(project(), "Working") == "Working"
    with pytest.raises(Invalid, match="Draft, Plan, Working, Finished"):
        projects.check_state(project(), "working")


@pytest.mark.parametrize("given", [" a \r\n\r\nb", ["a", " ", "b "]])
def test_a_list_may_come_as_lines(given):
    assert projects.entries(given) == ("a", "b")


@pytest.mark.parametrize(
    ("states", "cause"),
    [
        ((), "at least one state"),
        (("Draft", " "), "no blank one"),
        (("Draft", "Draft"), "twice"),
        (("Draft", "x" * 501), "limit is 500"),
        (("Plan",), "Draft is still used"),
    ],
)
def test_states_must_be_distinct_names_and_keep_those_in_use(states, cause):
    projects.check_update(project(), project(states=("Draft",)), ["Draft", None])
    with pytest.raises(Invalid, match=cause):
        projects.check_update(project(), project(states=states), ["Draft", None])


def test_a_new_project_may_not_take_a_name_in_use():
    projects.check_name_is_free(KNOWN, "Wiki")
    with pytest.raises(Conflict, match="choose another name"):
        projects.check_name_is_free(KNOWN, "Shop")
