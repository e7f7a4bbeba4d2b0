"""Any operation, by name."""

import os
import sys
from contextlib import suppress

import click

from consensus_core import Checkout, Invalid, registry
from consensus_core.registry import Operation
from consensus_core.rules import limits
from consensus_core.rules.wire import Json
from consensus_tui.shared import hints, output
from consensus_tui.shared.session import Session, with_session


def _names(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    return [name for name in registry.operations() if name.startswith(typed)]


@click.command()
@click.argument("name", metavar="[OPERATION]", required=False, shell_complete=_names)
@click.argument("given", metavar="[ARGUMENTS]...", nargs=-1)
@click.option("--json", "as_json", is_flag=True, hidden=True)
@with_session
def call(session: Session, *, name: str | None, given: tuple[str, ...], as_json: bool) -> None:  # noqa: ARG001
    """Call any operation, and print its answer as JSON.

    For example: consensus call list_plans Title=cache

    Each argument is Key=value or a JSON object. An argument of - reads a JSON object from stdin.
    With no OPERATION, this lists the operations.
    """
    if name is None:
        rows = [
            (each.name, ", ".join(p.key for p in each.parameters), each.description)
            for each in registry.operations().values()
        ]
        return output.table(("Id", "Arguments", "What it does"), rows, empty="")
    operation, arguments = registry.find(name), Json()
    for each in given:
        arguments |= _argument(operation, each)
    if operation.lacks_project(arguments) and (project := session.project()):
        arguments[operation.key("project")] = project
    with output.progress(name):
        if operation.from_model(arguments) == arguments and operation.takes_evidence:
            checkout = Checkout.around(session.folder)
            arguments = checkout.with_evidence(session.client, operation.name, arguments)
        answer = session.client.call(name, arguments)
    needs_restart = operation.name == "write_settings" and answer["Restart"]
    if needs_restart and (session.server or session.home.server()):
        output.mention(hints.within("This takes effect at the next start. Run `consensus stop`."))
    return output.say_exactly(answer) if isinstance(answer, str) else output.say_json(answer)


def _argument(operation: Operation, text: str) -> Json:
    if text == "-" or text.lstrip().startswith("{"):
        data = sys.stdin.buffer.read() if text == "-" else os.fsencode(text)
        if not isinstance(fields := limits.parse_json(data, "the argument"), dict):
            raise Invalid("the arguments must be a JSON object")
        return fields
    key, equals, value = text.partition("=")
    parameters = {parameter.key.lower(): parameter for parameter in operation.parameters}
    if not (equals and (parameter := parameters.get(key.lower().replace("_", "")))):
        keys = ", ".join(each.key for each in operation.parameters) or "no arguments"
        raise Invalid(f"{key!r} is not Key=value for {operation.name}, which takes {keys}")
    if parameter.type not in (str, str | None) and value.startswith(("[", "{")):
        with suppress(Invalid):
            return {parameter.key: limits.parse_json(os.fsencode(value), key)}
    return {parameter.key: parameter.from_text(value)}
