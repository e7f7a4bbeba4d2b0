"""The API as an OpenAPI document, made from the registry."""

from collections import defaultdict
from functools import cache

from consensus_core import Event, __version__, registry
from consensus_core.registry import JSON, Operation
from consensus_core.rules.schema import Schemas
from consensus_core.rules.wire import Json

_TEXT = {"type": "string"}
_REFUSAL = {"$ref": "#/components/responses/Refusal"}
_HEADERS = {
    "X-Consensus-Service": "The name of the agent that acts for the caller.",
    "Idempotency-Key": "A repeat with the same key gives the first answer and changes nothing.",
    "Last-Event-ID": "The id of the last event received.",
}


@cache
def describe_api() -> Json:
    """Describe every route."""
    schemas = Schemas("#/components/schemas/")
    paths: defaultdict[str, Json] = defaultdict(dict)
    for operation in registry.operations().values():
        paths[operation.path][operation.method.lower()] = _operation(operation, schemas)
    paths["/api/events"]["get"] = {
        "operationId": "events",
        "description": "Follow every change that you may see. Each frame's data is an Event.",
        "parameters": [_header("Last-Event-ID")],
        "responses": {"200": _response("text/event-stream", _TEXT), "default": _REFUSAL},
    }
    paths["/api/health"]["get"] = {
        "operationId": "health",
        "description": "Say whether the server can read and save its work. It needs no token.",
        "responses": {"200": _response(JSON, {"type": "object"}), "default": _REFUSAL},
    }
    paths["/api/clerk"]["get"] = {
        "operationId": "clerk",
        "description": "Say how people sign in through Clerk, if they do. It needs no token.",
        "responses": {"200": _response(JSON, {"type": "object"}), "default": _REFUSAL},
    }
    schemas.of_answer(Event)
    refusal = {"type": "object", "properties": {"Error": _TEXT}, "required": ["Error"]}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Consensus", "version": __version__},
        "security": [{}, {"token": []}],
        "paths": dict(paths),
        "components": {
            "schemas": schemas.definitions,
            "parameters": {
                name: {"name": name, "in": "header", "description": about, "schema": _TEXT}
                for name, about in _HEADERS.items()
            },
            "responses": {"Refusal": _response(JSON, refusal, "A refusal, with any extra fields.")},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(operation: Operation, schemas: Schemas) -> Json:
    schema = operation.input_schema(schemas)
    outside = [p for p in operation.parameters if p.in_path or not operation.has_body]
    parameters = [
        {
            "name": parameter.key,
            "in": "path" if parameter.in_path else "query",
            "required": parameter.required,
            "description": parameter.about.text,
            "schema": schema["properties"].pop(parameter.key),
        }
        for parameter in outside
    ]
    headers = ["X-Consensus-Service", *(["Idempotency-Key"] if operation.writes else [])]
    answer = _response(operation.media_type, schemas.of_answer(operation.result))
    described = {
        "operationId": operation.name,
        "tags": [operation.subject],
        "description": f"{operation.description} For {operation.who.value}.",
        "parameters": [*parameters, *map(_header, headers)],
        "responses": {**dict.fromkeys(map(str, operation.statuses), answer), "default": _REFUSAL},
    }
    if schema["properties"]:
        required = [key for key in schema["required"] if key in schema["properties"]]
        content = {JSON: {"schema": {**schema, "required": required}}}
        return {**described, "requestBody": {"required": bool(required), "content": content}}
    return described


def _header(name: str) -> Json:
    return {"$ref": f"#/components/parameters/{name}"}


def _response(media_type: str, schema: Json, description: str = "The answer.") -> Json:
    return {"description": description, "content": {media_type: {"schema": schema}}}
