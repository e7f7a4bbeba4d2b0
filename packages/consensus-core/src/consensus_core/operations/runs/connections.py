"""Connections to models."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias, TypedDict, Unpack, get_args

import attrs

from consensus_core.kernel import registry
from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import Deleted
from consensus_core.rules.access import accounts
from consensus_core.rules.access.roles import Right, check_server_right
from consensus_core.rules.errors import Conflict, Invalid, NotFound
from consensus_core.rules.events import Event
from consensus_core.rules.runs import connections
from consensus_core.rules.runs.connections import Checked, Connection, Kind, Prompts, Unchecked
from consensus_core.rules.runs.views import Llm
from consensus_core.rules.stamps import byline
from consensus_core.rules.wire import Json
from consensus_core.services.councils.group_settings import follow_connections

LlmName: TypeAlias = Annotated[str, About("the connection's id or name")]


class Fields(TypedDict, total=False):
    """What can be set of a connection."""

    name: Annotated[str | None, About("its name, which its posts show")]
    kind: Annotated[Kind | None, About("the kind of connection; by default claude-cli")]
    model: Annotated[str | None, About("the model; optional for a program")]
    command: Annotated[str | None, About("the program to start, with no shell")]
    arguments: Annotated[Sequence[str] | str | None, About("more arguments for the program")]
    url: Annotated[str | None, About("the provider's address, such as https://api.openai.com/v1")]
    key: Annotated[str | None, About("its API key, which is never shown; blank keeps the old")]
    key_set: Annotated[bool | None, About("false removes the stored key")]
    key_env: Annotated[str | None, About("or the server's environment variable that holds the key")]
    timeout: Annotated[int | None, About("the most seconds for a whole run")]
    stall: Annotated[int | None, About("the most seconds of silence from a provider")]
    retries: Annotated[int | None, About("how often a failed request is tried again")]
    context: Annotated[int | None, About("the model's context, in tokens")]
    rounds: Annotated[int | None, About("the most turns of tool calls in a run")]
    max_tokens: Annotated[int | None, About("the longest reply in tokens; 0 for the default")]
    daily_tokens: Annotated[int | None, About("the most tokens in a day; 0 for no limit")]
    prompts: Annotated[Prompts | None, About("Session is added to every task")]
    unchecked: Annotated[
        Unchecked | None, About("documents and threads to keep out of its prompts")
    ]


@attrs.frozen(kw_only=True)
class LlmList:
    """The connections, and their kinds. `programs` says whether agent programs can run here."""

    llms: tuple[Llm, ...]
    kinds: tuple[Kind, ...] = get_args(Kind)
    default_prompts: Prompts = attrs.Factory(Prompts)
    runs: bool = True
    programs: bool


@attrs.frozen(kw_only=True)
class LlmAnswer:
    """A connection as it now stands."""

    llm: Llm

    @property
    def id(self) -> str:
        """The connection's id."""
        return self.llm.id


@attrs.frozen(kw_only=True)
class ProviderModels:
    """The names of a provider's models."""

    models: tuple[str, ...]


@operation("GET /api/llms", who=Right.ACCOUNT)
def list_llms(call: Call) -> LlmList:
    """List the connections, each with its current run. Only the server's owner sees the details."""
    return LlmList(llms=shown(call, call.connections), programs=bool(call.world.worker.address))


@operation("POST /api/llms", who=Right.OWN_SERVER, creates=True)
def create_llm(call: Call, **fields: Unpack[Fields]) -> LlmAnswer:
    """Save a new connection. What you leave out takes its kind's default."""
    new = connections.new(call.new_id("llm"), fields)
    _save(call, [*call.connections, new])
    return LlmAnswer(llm=shown(call, [new])[0])


@operation("POST /api/llms/check", who=Right.OWN_SERVER, slow=True)
def check_llm(call: Call, **fields: Unpack[Fields]) -> Checked:
    """Test a connection without saving it. This starts the program, or has a model call a tool."""
    return call.compute(call.world.models.check, connections.new("unsaved", fields))


@operation("POST /api/llms/models", who=Right.OWN_SERVER, slow=True)
def list_provider_models(
    call: Call,
    *,
    id: Annotated[str | None, About("a saved connection's id or name")] = None,
    **fields: Unpack[Fields],
) -> ProviderModels:
    """List the models that a provider offers. The connection needs no Model yet."""
    given = {**fields, "model": "unchosen"}
    asked = connections.changed(_find(call, id), given) if id else connections.new("unsaved", given)
    return ProviderModels(models=tuple(call.compute(call.world.models.offered, asked)))


@operation("PUT /api/llms/{Id}", who=Right.OWN_SERVER)
def update_llm(call: Call, *, id: LlmName, **fields: Unpack[Fields]) -> LlmAnswer:
    """Change the fields that you give. A new Kind resets to its defaults, and drops the key."""
    changed = connections.changed(_find(call, id), fields)
    _save(call, [changed if each.id == changed.id else each for each in call.connections])
    return LlmAnswer(llm=shown(call, [changed])[0])


@operation("POST /api/llms/{Id}/check", who=Right.OWN_SERVER, slow=True)
def check_saved_llm(call: Call, *, id: LlmName, **fields: Unpack[Fields]) -> Checked:
    """Test a saved connection. Any fields that you give override its own, for this test only."""
    return call.compute(call.world.models.check, connections.changed(_find(call, id), fields))


@operation("DELETE /api/llms/{Id}", who=Right.OWN_SERVER, destructive=True)
def delete_llm(call: Call, *, id: LlmName) -> Deleted:
    """Delete a connection that has no running or queued run. The records of its runs stay."""
    gone = _find(call, id)
    _save(call, [each for each in call.connections if each != gone])
    return Deleted(deleted=gone.id)


def fields_of(given: Json) -> dict[str, Any]:
    """Read a connection's fields from wire JSON."""
    return registry.find("create_llm").read(given)


def replace_all(call: Call, given: object) -> None:
    """Make the connections those of a list, as the settings give it."""
    if not (isinstance(given, list) and all(isinstance(each, dict) for each in given)):
        raise Invalid.listing(["Llms must be a list of objects"])
    wanted = [_from_settings(call, each) for each in given]
    if wanted != call.connections:
        check_server_right(call.caller, Right.OWN_SERVER)
        _save(call, wanted)


def shown(call: Call, some: Sequence[Connection]) -> tuple[Llm, ...]:
    """Show connections as the caller may see them."""
    readable = {project.id for project in call.projects()}
    running = {
        run.llm.id: run
        for run in call.db.runs.live()
        if run.status == "running" and run.project.id in readable
    }
    owner, detailed = accounts.owner(call.accounts).login, call.caller.owns_server
    meter = call.db.server.meter()
    return tuple(
        Llm.of(
            each,
            byline(owner, each.name),
            running.get(each.id),
            detailed=detailed,
            spent=meter.spent(each.id, call.now),
        )
        for each in some
    )


def _find(call: Call, name: str) -> Connection:
    if found := connections.lookup(call.connections, name):
        return found
    raise NotFound("no such connection")


def _from_settings(call: Call, given: Json) -> Connection:
    if known := next((each for each in call.connections if each.id == given.get("Id")), None):
        return connections.changed(known, fields_of(given))
    return connections.new(call.new_id("llm"), fields_of(given))


def _save(call: Call, wanted: list[Connection]) -> None:
    connections.check_distinct(wanted)
    before = call.connections
    gone = {each.id for each in before} - {each.id for each in wanted}
    if any(run.llm.id in gone for run in call.db.runs.live()):
        raise Conflict("the connection has a running or queued run; stop that first")
    call.db.server.save_connections(wanted)
    call.connections = wanted
    follow_connections(call, before)
    for project in call.db.projects.all():
        if project.llm in gone:
            call.reshape(attrs.evolve(project, llm=None))
    for changed in sorted({each.id for each in {*before} ^ {*wanted}}):
        call.db.events.append(Event(kind="llms", llm=changed))
