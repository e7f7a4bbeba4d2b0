"""A form's fields become its operation's arguments, and the server ignores those it lacks."""

import re

import demo
from consensus_core import registry
from support.browsers import visit

# For each control that makes a call: the routes that it may call, and the arguments that it sends.
CALLS = """() => [...document.querySelectorAll("[data-call*=' /api/']:not([data-each])")].map((form) => {
  const parts = [form, ...form.querySelectorAll("*")].filter((each) => each.closest("[data-call]") === form);
  return [
    parts.map(({ dataset }) => dataset.call ?? dataset.instead).filter(Boolean),
    parts.flatMap((each) => [
      each.dataset.entry ?? each.getAttribute("name") ?? [],
      Object.keys(JSON.parse(each.dataset.args ?? "{}")),
      "object" in each.dataset ? [...each.options].flatMap(({ value }) => Object.keys(JSON.parse(value))) : [],
    ]).flat(),
  ];
})"""


def arguments_of(route):
    """Name the arguments of the operation at a route. A fixed path comes before one with an id."""
    matching = [
        each
        for each in registry.operations().values()
        if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", f"{each.method} {each.path}"), route)
    ]
    return {each.key for each in min(matching, key=lambda each: each.path.count("{")).parameters}


def unknown_fields(page):
    return [
        (routes[0], name)
        for routes, names in page.evaluate(CALLS)
        for name in names
        if not any(name.partition(".")[0] in arguments_of(route) for route in routes)
    ]


def test_every_field_is_an_argument_of_its_operation(page, me):
    plan = demo.fill(me)
    found = [each for _ in demo.tour(page, me, plan) for each in unknown_fields(page)]
    project = me.list_projects().projects[0]
    folder = next(each.id for each in project.items if each.name == "Checkout")
    for path in (
        f"/models/{me.list_llms().llms[0].id}",
        f"/dialogs/projects/{project.id}/new/folder",
        f"/dialogs/items/{folder}/rename",
        f"/dialogs/items/{plan}/copy",
    ):
        assert page.goto(path).ok
        found += unknown_fields(page)
    assert found == []


def test_a_mistyped_field_is_found(page):
    visit(page, "/settings")
    page.locator("[name=Port]").evaluate("(field) => (field.name = 'Prot')")
    assert [name for _, name in unknown_fields(page)] == ["Prot"]
