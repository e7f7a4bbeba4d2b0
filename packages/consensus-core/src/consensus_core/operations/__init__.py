"""The operations. Each checks, loads, applies a rule, saves and emits."""

from consensus_core.kernel import registry
from consensus_core.kernel.registry import Handler, arrange, find, operation, operations
from consensus_core.operations.accounts import (
    clerk,
    health,
    secrets,
    server,
    sign_in,
    sign_in_limit,
    users,
)
from consensus_core.operations.builds import (
    checking,
    commits,
    leftovers,
    reading,
    reporting,
    tracing,
)
from consensus_core.operations.builds import reviewing as build_reviewing
from consensus_core.operations.councils import councils as _councils
from consensus_core.operations.councils import groups
from consensus_core.operations.governance import (
    agents,
    approvals,
    audit,
    boards,
    destinations,
    guards,
    job_participation,
    jobs,
    schedules,
    workflows,
)
from consensus_core.operations.plans import (
    applying,
    go_ahead,
    inbox,
    links,
    notices,
    reports,
    reviewing,
    rounds,
    search,
    sets,
    texts,
    threads,
)
from consensus_core.operations.plans import plans as _plans
from consensus_core.operations.projects import (
    auto_answer,
    browsing,
    exchange,
    folders,
    items,
    roles,
    trash,
    webhooks,
)
from consensus_core.operations.projects import projects as _projects
from consensus_core.operations.runs import connections, packages, tasks
from consensus_core.operations.runs import runs as _runs

__all__ = ["Handler", "arrange", "find", "operation", "operations"]

# Operations are listed everywhere in this order. A tag is released, so it outlives a module's name.
# A module that is named like its package is imported under another name, so as not to hide that.
registry.publish(
    {
        server: "server",
        health: "server",
        secrets: "server",
        inbox: "inbox",
        notices: "notices",
        _plans: "plans",
        texts: "texts",
        threads: "threads",
        applying: "applying",
        rounds: "rounds",
        reporting: "rounds",
        go_ahead: "rounds",
        sets: "sets",
        links: "links",
        reviewing: "reviewing",
        search: "finding",
        reports: "reports",
        _projects: "projects",
        items: "items",
        browsing: "items",
        trash: "trash",
        exchange: "exchange",
        folders: "folders",
        webhooks: "webhooks",
        auto_answer: "projects",
        users: "users",
        roles: "roles",
        sign_in: "signing",
        sign_in_limit: "signing",
        clerk: "clerk",
        tasks: "tasks",
        connections: "connections",
        packages: "packages",
        _runs: "runs",
        reading: "building",
        build_reviewing: "building",
        checking: "building",
        tracing: "building",
        commits: "building",
        leftovers: "building",
        groups: "groups",
        _councils: "councils",
        guards: "guards",
        approvals: "approvals",
        boards: "boards",
        agents: "agents",
        jobs: "jobs",
        job_participation: "working",
        workflows: "workflows",
        schedules: "schedules",
        destinations: "destinations",
        audit: "audit",
    }
)
