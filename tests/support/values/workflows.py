"""The nodes of a workflow, as they are written."""

from consensus_core.rules.governance.workflows.definitions import read


def node(kind, node_id=None, **config):
    """A node whose id is its type, unless it is given one."""
    return {"id": node_id or kind, "type": kind, "config": config}


def stages(*nodes):
    return read({"nodes": list(nodes)})
