"""The operations, one module to a subject. Each checks, loads, applies a rule, saves and emits."""

from consensus_core import registry
from consensus_core.operations import (
    applying,
    building,
    clerk,
    connections,
    councils,
    exchange,
    finding,
    folders,
    groups,
    inbox,
    items,
    packages,
    plans,
    projects,
    reports,
    roles,
    rounds,
    runs,
    server,
    signing,
    tasks,
    texts,
    threads,
    trash,
    users,
)
from consensus_core.operations.governance import (
    agents,
    approvals,
    audit,
    boards,
    destinations,
    guards,
    jobs,
    schedules,
    workflows,
    working,
)

# They declare themselves as they load, and are listed everywhere in this order.
registry.arrange(
    server, inbox, plans, texts, threads, applying, rounds, finding, reports, projects, items,
    trash, exchange, folders, users, roles, signing, clerk, tasks, connections, packages, runs,
    building, groups, councils, guards, approvals, boards, agents, jobs, working, workflows,
    schedules, destinations, audit,
)  # fmt: skip
