"""From a request for a council to its seats, its brief and its limits."""

from collections.abc import Sequence
from typing import Annotated, TypedDict

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.councils import briefs, groups, personas, seating, stances, upkeep
from consensus_core.rules.councils.councils import Council, Seat
from consensus_core.rules.councils.groups import Group
from consensus_core.rules.errors import Invalid
from consensus_core.rules.plans import plans
from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.runs import connections
from consensus_core.rules.runs.conversation import estimate
from consensus_core.services.councils import group_settings

_TOKEN_BUDGET = 1_000_000
_ANSWER_SECONDS = 600
_MOST_OPTIONS = 20
_LONGEST_OPTION = 100
# The chairman reads the most: up to four speeches of every member.
_SPEECHES_QUOTED = 4


class CouncilRequest(TypedDict, total=False):
    """A request for a council."""

    question: Annotated[str | None, About("what to decide; optional about a plan or a thread")]
    options: Annotated[Sequence[str] | None, About("the answers to vote among; by default any")]
    group: Annotated[
        str | None, About("a saved group or a built-in panel; by default the best-fitting triad")
    ]
    members: group_settings.Members
    chairman: group_settings.Chairman
    mode: group_settings.InMode
    settings: group_settings.Settings
    project: Annotated[str | None, About("a project's id or name, whose readers will see it")]
    plan: Annotated[str | None, About("a plan to review: each concern becomes a thread on it")]
    thread: Annotated[str | None, About("a thread of that plan, to get the verdict as a reply")]


def convene(call: Call, asked: CouncilRequest) -> tuple[Council, str]:
    """Make a council that is not saved yet, and its brief."""
    project, plan, thread = _subject(call, asked)
    question, options = _question(asked, plan, thread)
    # The usual question about a plan has no topic, so the plan's title counts too.
    topic = f"{question}\n{plan.title}" if plan else question
    if not (every := call.connections):
        raise Invalid(
            "this server has no connection to a model yet; its owner can add one with "
            "`consensus models add`"
        )
    group = _group(call, asked, topic)
    usual = connections.lookup(every, (project.llm if project else None) or "") or every[0]
    known, secret = group_settings.every_persona(call), call.world.new_secret()
    members, chairman = seating.seat(group, topic, known, every, usual, secret)
    _check_research(call, members, project)
    seated = {seat.connection for seat in (*members, chairman)}
    # A third of the smallest context is for the question and its brief, and a third for speeches.
    third = min(each.context for each in every if each.id in seated) // 3
    if (room := third - estimate(question)) < 0:
        raise Invalid(
            "the question does not fit the Context of every connection; shorten it",
            plain="the question is too long for one of the models; shorten it",
        )
    council = Council(
        id=call.new_id("cnl"),
        question=question,
        options=options,
        mode=group.mode,
        group=group.name or None,
        members=members,
        chairman=chairman,
        project=project.id if project else None,
        plan=plan.id if plan else None,
        thread=thread.id if thread else None,
        by=call.caller.account.login,
        account=call.caller.account.id,
        calls=seating.count_calls(group.mode, members),
        token_budget=group.settings.token_budget or _TOKEN_BUDGET,
        timeout=group.settings.timeout or _ANSWER_SECONDS,
        started=call.now,
        share=third // (_SPEECHES_QUOTED * len(members)),
    )
    return council, _brief(call, plan, thread, room) if plan else ""


def _brief(call: Call, plan: Plan, thread: Thread | None, tokens: int) -> str:
    raised = [] if thread else [t for t in call.db.threads.of(plan.id) if not t.is_on_build]
    try:
        return briefs.brief(plan, call.text(plan), thread, call.names, tokens, raised)
    except Invalid as refusal:
        plain = "one of the models has too little room for the plan; choose another connection"
        raise Invalid(refusal.message, plain=plain) from None


def _subject(
    call: Call, asked: CouncilRequest
) -> tuple[Project | None, Plan | None, Thread | None]:
    plan_id, thread_id, name = asked.get("plan"), asked.get("thread"), asked.get("project")
    if not plan_id:
        if thread_id:
            raise Invalid("plan is required with thread")
        if project := call.project(name) if name else None:
            call.check(project.roles, Right.READ)
        return project, None, None
    project, plan = call.plan(plan_id)
    call.check(project.roles, Right.WRITE)
    plans.check_is_plan(plan, "threads")
    return project, plan, call.thread(plan, thread_id) if thread_id else None


def _question(
    asked: CouncilRequest, plan: Plan | None, thread: Thread | None
) -> tuple[str, tuple[str, ...]]:
    question = limits.remark(asked.get("question") or "", "question")
    options = tuple(" ".join(each.split()) for each in asked.get("options") or ())
    distinct = set(map(stances.option, options)) - {"", stances.ABSTAIN}
    is_plain = all(len(each) <= _LONGEST_OPTION and "|" not in each for each in options)
    if options and not (1 < len(distinct) == len(options) <= _MOST_OPTIONS and is_plain):
        raise Invalid(
            f"options must be 2 to {_MOST_OPTIONS} different answers, each of at most "
            f"{_LONGEST_OPTION} characters and with no |",
            plain=f"give 2 to {_MOST_OPTIONS} different answers to vote on, each of at most "
            f"{_LONGEST_OPTION} characters and with no |",
        )
    if question or plan is None:
        return limits.required(question, "question"), options
    return (
        (briefs.ON_THREAD, options) if thread else (briefs.ON_PLAN, options or briefs.PLAN_OPTIONS)
    )


def _group(call: Call, asked: CouncilRequest, question: str) -> Group:
    name = asked.get("group") or ""
    saved = groups.lookup(call.db.councils.groups(), name)
    if not (group := saved):
        if name and name.lower() not in personas.PANELS:
            raise Invalid(f"no group or panel has the name {name}", plain="there is no such group")
        best = seating.best_panel(question, asked.get("mode") or "council")
        members = tuple(map(groups.member, personas.PANELS.get(name.lower(), best)))
        group = Group(id="", name=name.lower(), members=members)
    if asked.get("members"):
        group = attrs.evolve(group, name="")
    given = (asked.get("chairman"), asked.get("mode"), asked.get("settings"))
    group = group_settings.changed(call, group, asked.get("members") or None, *given)
    if saved:
        _check_connections(call, saved, group)
    return group


def _check_connections(call: Call, saved: Group, group: Group) -> None:
    """Refuse a saved group whose connection is gone, unless the request has replaced that."""
    for provider in upkeep.providers(saved):
        if provider in upkeep.providers(group) and not upkeep.resolve(call.connections, provider):
            missing = upkeep.describe_missing(provider)
            raise Invalid(f"the group {saved.name} uses {missing}; edit the group to fix that")


def _check_research(call: Call, members: Sequence[Seat], project: Project | None) -> None:
    wanted = {seat.research.search_api for seat in members if seat.research}
    if "project" in wanted and project is None:
        raise Invalid(
            "project is required for research in a project",
            plain="choose a project for the members to search",
        )
    if "searxng" in wanted and not call.world.settings.read().searxng:
        raise Invalid(
            "no SearXNG server is set; the Administrator can set Searxng in the settings",
            plain="searching the web needs a SearXNG server; the Administrator can set one",
        )
