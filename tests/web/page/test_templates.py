"""What must hold in every template, on branches that no screen has drawn too."""

import pytest
from jinja2 import UndefinedError, nodes

from consensus_core import registry
from consensus_web import create_app
from consensus_web.page.helpers import check_call

# The council dialog unpacks what its screen has gathered. It always does, so `api` checks that.
UNPACKED = [nodes.Name("asked", "load")]


@pytest.fixture
def jinja(me):
    return create_app(me).jinja_env


@pytest.fixture
def sources(jinja):
    found = {name: jinja.loader.get_source(jinja, name)[0] for name in jinja.list_templates()}
    assert "parts/card.html" in found
    return found


def test_no_line_is_longer_than_120_characters(sources):
    long = [
        f"{name}:{number}"
        for name, source in sources.items()
        for number, line in enumerate(source.splitlines(), 1)
        if len(line) > 120
    ]
    assert long == []


def wrong_calls(tree):
    """Say what is wrong with each `api(...)`, and with each operation named to `can(...)`."""
    for call in tree.find_all(nodes.Call):
        if isinstance(call.node, nodes.Getattr) and call.node.attr == "can":
            first = call.args[0]
            for each in (
                [first.expr1, first.expr2] if isinstance(first, nodes.CondExpr) else [first]
            ):
                if each.as_const() not in registry.operations():
                    yield f"there is no operation {each.as_const()}"
        elif call.node == nodes.Name("api", "load"):
            if not isinstance(call.args[0], nodes.Const) or call.dyn_kwargs not in [
                None,
                *UNPACKED,
            ]:
                yield "write out the operation and its arguments, so that they can be checked"
                continue
            try:
                check_call(call.args[0].value, [each.key for each in call.kwargs])
            except TypeError as error:
                yield str(error)


def test_every_call_fits_its_operation(jinja, sources):
    found = {name: list(wrong_calls(jinja.parse(source))) for name, source in sources.items()}
    assert {name: wrong for name, wrong in found.items() if wrong} == {}


MISTAKES = [
    ('api("rename_plan", Id="p", Titel="x")', "rename_plan has no argument Titel; it takes Id, T"),
    ('api("rename_plan", Titel="x")', "rename_plan has no argument Titel"),
    ('api("rename_plan", Title="x")', "rename_plan needs Id for its path"),
    ('api("rename_plam", Id="p")', "there is no operation rename_plam"),
]


@pytest.mark.parametrize(("call", "message"), MISTAKES)
def test_a_wrong_call_does_not_render(jinja, call, message):
    with pytest.raises(TypeError, match=message):
        jinja.from_string("{{ " + call + " }}").render()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        *MISTAKES,
        ('api(verb ~ "_plan", Id="p")', "write out"),
        ('api("rename_plan", **ids)', "write out"),
        ('frame.can("rename_plam")', "there is no operation rename_plam"),
    ],
)
def test_a_wrong_call_is_found_on_a_branch_that_is_never_drawn(jinja, call, message):
    (found,) = wrong_calls(jinja.parse("{% if false %}{{ " + call + " }}{% endif %}"))
    assert found.startswith(message)


@pytest.mark.parametrize("source", ["{{ titel }}", "{% if plan.titel %}{% endif %}"])
def test_an_undefined_value_does_not_render(jinja, source):
    with pytest.raises(UndefinedError, match="titel"):
        jinja.from_string(source).render(plan={"title": "Cache"})
