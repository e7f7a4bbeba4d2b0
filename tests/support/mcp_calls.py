"""Messages to an MCP server."""

import json


def request(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def tools(server):
    return {tool["name"]: tool for tool in server.handle(request("tools/list"))["result"]["tools"]}


def call(server, name, **arguments):
    result = server.handle(request("tools/call", name=name, arguments=arguments))["result"]
    text = result["content"][0]["text"]
    return text if result["isError"] else json.loads(text)
