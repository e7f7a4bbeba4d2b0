# Made from the registry by `make generate`.

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from consensus_core.operations.accounts.clerk import Handled
from consensus_core.operations.accounts.health import StallList
from consensus_core.operations.accounts.secrets import UnreadableSecrets
from consensus_core.operations.accounts.server import Identity, SettingsAnswer, SettingsWritten
from consensus_core.operations.accounts.sign_in import Ended, Invitation, Minted, Revoked, SignedIn
from consensus_core.operations.accounts.sign_in_limit import SignInLimit
from consensus_core.operations.accounts.users import UserActivity, UserAnswer, UserList
from consensus_core.operations.builds.commits import BuildDiff
from consensus_core.operations.builds.common import BuildReported
from consensus_core.operations.builds.leftovers import Leftovers
from consensus_core.operations.builds.reading import BuildReview
from consensus_core.operations.builds.tracing import CodeReasons
from consensus_core.operations.common import Deleted, PlanAnswer, ProjectAnswer, ThreadAnswer
from consensus_core.operations.councils.councils import (
    CouncilAnswer,
    CouncilList,
    CouncilPreview,
    CouncilStopped,
)
from consensus_core.operations.councils.groups import (
    GroupAnswer,
    GroupList,
    PersonaAnswer,
    PersonaList,
    Removed,
)
from consensus_core.operations.governance.agents import AgentList
from consensus_core.operations.governance.approvals import ApprovalAnswer, VoteCounted
from consensus_core.operations.governance.audit import (
    AuditEvents,
    AuditSummary,
    Explanation,
    History,
)
from consensus_core.operations.governance.boards import BoardAnswer, BoardList
from consensus_core.operations.governance.destinations import DestinationList, DestinationSaved
from consensus_core.operations.governance.jobs import JobList, JobRecord, LedgerAnswer
from consensus_core.operations.governance.schedules import ScheduleList
from consensus_core.operations.governance.workflows import WorkflowList, WorkflowRuns
from consensus_core.operations.plans.applying import ThreadApplied, ThreadsAccepted
from consensus_core.operations.plans.inbox import News, WaitingCount
from consensus_core.operations.plans.links import StoredPicture
from consensus_core.operations.plans.plans import PlanCreated, PlanList, WholePlan
from consensus_core.operations.plans.reviewing import Claimed
from consensus_core.operations.plans.rounds import SignedOff, Submitted
from consensus_core.operations.plans.search import SearchResults
from consensus_core.operations.plans.sets import SetSubmitted, WholeSet
from consensus_core.operations.plans.texts import Diff, RevisionAnswer, RevisionList
from consensus_core.operations.plans.threads import Replied, ThreadList
from consensus_core.operations.projects.auto_answer import AutoAnswer
from consensus_core.operations.projects.browsing import Location, OpenTree
from consensus_core.operations.projects.exchange import Imported
from consensus_core.operations.projects.folders import ProjectSaved
from consensus_core.operations.projects.items import FolderCreated, NodeAnswer
from consensus_core.operations.projects.projects import FoundProject, ProjectCreated, ProjectList
from consensus_core.operations.projects.trash import Emptied, Trashed, TrashList
from consensus_core.operations.projects.webhooks import ProjectWebhook
from consensus_core.operations.runs.connections import LlmAnswer, LlmList, ProviderModels
from consensus_core.operations.runs.packages import Package, RunLists
from consensus_core.operations.runs.runs import RunAnswer, RunList, RunStarted, RunStopped
from consensus_core.operations.runs.tasks import TaskAnswer, TaskList
from consensus_core.rules.builds.descriptions import WorkCheck
from consensus_core.rules.builds.origins import CodeOrigin
from consensus_core.rules.builds.snapshots import BuildRange, Snapshot
from consensus_core.rules.councils.groups import GroupSettings, Member
from consensus_core.rules.exchange.format import ExportFile
from consensus_core.rules.exchange.landing import Target
from consensus_core.rules.governance.agents import Agent
from consensus_core.rules.governance.audit import Verification
from consensus_core.rules.governance.boards import Board, Policy, Voter
from consensus_core.rules.governance.guards import GuardResult
from consensus_core.rules.governance.job_policies import JobPolicy, Slashing
from consensus_core.rules.governance.jobs import Claim, Job, JobSubmission, JobVote, Resolution
from consensus_core.rules.governance.payloads import Action
from consensus_core.rules.governance.workflows.flows import Workflow, WorkflowRun
from consensus_core.rules.governance.workflows.schedules import Schedule
from consensus_core.rules.notices.notices import Notices
from consensus_core.rules.plans.addresses import LinkTargets, Origin
from consensus_core.rules.plans.anchors import Anchor
from consensus_core.rules.plans.builds import Check, Step
from consensus_core.rules.plans.inbox import Inbox
from consensus_core.rules.plans.pictures import PictureFile
from consensus_core.rules.plans.sets import FileRevisionSeen, SubmittedFile
from consensus_core.rules.plans.working_copies import WorkingCopy
from consensus_core.rules.runs.connections import Checked, Prompts, Unchecked
from consensus_core.rules.runs.tasks import Switches, Task
from consensus_core.rules.settings import Settings
from consensus_core.rules.text.edits import Edit
from consensus_core.rules.wire import Json, Unset
from consensus_core.services.plans.decision_log import Decisions

class Methods:
    def call(self, name: str, arguments: Json | None = ...) -> Any: ...
    def me(self) -> Identity: ...
    def instructions(self) -> str: ...
    def read_settings(self) -> SettingsAnswer: ...
    def write_settings(
        self,
        *,
        settings: Settings | Json | None = ...,
        name: str | None = ...,
        port: int | None = ...,
        scope: Literal["None", "Local", "Public"] | None = ...,
        require_token: bool | None = ...,
        clerk: Json | Unset | None = ...,
        url: str | None = ...,
        allowed_hosts: Sequence[str] | None = ...,
        trusted_proxies: Sequence[str] | None = ...,
        searxng: str | None = ...,
        states: Sequence[str] | None = ...,
        owner: Json | None = ...,
        tasks: Sequence[Task] | None = ...,
        llms: Sequence[Json] | None = ...,
    ) -> SettingsWritten: ...
    def list_stalls(self) -> StallList: ...
    def list_unreadable_secrets(self) -> UnreadableSecrets: ...
    def waiting(
        self, *, project: str | None = ..., plan: str | None = ..., own: bool = ...
    ) -> Inbox: ...
    def count_waiting(self, *, limit: int = ...) -> WaitingCount: ...
    def wait(
        self,
        *,
        after: str | None = ...,
        timeout: float = ...,
        plan: str | None = ...,
        project: str | None = ...,
        own: bool = ...,
        worktree: str | None = ...,
    ) -> News: ...
    def notices(
        self, *, after: str | None = ..., known: Sequence[str] = ..., project: str | None = ...
    ) -> Notices: ...
    def clear_mention(self, *, id: str, thread: str) -> ThreadAnswer: ...
    def list_plans(
        self,
        *,
        state: str | None = ...,
        project: str | None = ...,
        title: str = ...,
        limit: int | None = ...,
    ) -> PlanList: ...
    def create_plan(
        self,
        *,
        title: str,
        text: str = ...,
        project: str | None = ...,
        parent: str | None = ...,
        kind: Literal["plan", "document"] = ...,
        state: str | None = ...,
    ) -> PlanCreated: ...
    def read_plan(self, *, id: str) -> WholePlan: ...
    def rename_plan(self, *, id: str, title: str) -> PlanAnswer: ...
    def set_state(self, *, id: str, state: str) -> PlanAnswer: ...
    def write_text(
        self,
        *,
        id: str,
        text: str | None = ...,
        edits: Sequence[Edit] | None = ...,
        revision: int | None = ...,
        merge: bool = ...,
    ) -> PlanAnswer: ...
    def list_revisions(self, *, id: str) -> RevisionList: ...
    def read_revision(self, *, id: str, revision: int) -> RevisionAnswer: ...
    def diff(self, *, id: str, from_: int | None = ..., to: int | None = ...) -> Diff: ...
    def list_threads(
        self,
        *,
        id: str,
        status: Literal[
            "all", "contested", "reopened", "resolved", "applied", "detached", "mine"
        ] = ...,
    ) -> ThreadList: ...
    def thread(
        self,
        *,
        id: str,
        text: str = ...,
        anchor: Anchor | str | None = ...,
        question: bool = ...,
        edits: Sequence[Edit] | None = ...,
        resolve: bool = ...,
    ) -> ThreadAnswer: ...
    def reply(
        self,
        *,
        id: str,
        thread: str,
        text: str = ...,
        edits: Sequence[Edit] | None = ...,
        resolve: bool = ...,
        snapshot: Snapshot | None = ...,
    ) -> Replied: ...
    def reanchor(self, *, id: str, thread: str, anchor: Anchor | str) -> ThreadAnswer: ...
    def resolve(self, *, id: str, thread: str, last_reply: str | None = ...) -> ThreadAnswer: ...
    def delete_thread(self, *, id: str, thread: str) -> Deleted: ...
    def apply(
        self,
        *,
        id: str,
        thread: str,
        outcome: str,
        edits: Sequence[Edit] | None = ...,
        text: str | None = ...,
        revision: int | None = ...,
        merge: bool = ...,
        anchor: Anchor | str | None = ...,
    ) -> ThreadApplied: ...
    def accept(
        self, *, id: str, thread: str, last_reply: str | None = ..., unchanged: bool = ...
    ) -> ThreadApplied: ...
    def accept_changed(self, *, id: str, revision: int) -> ThreadsAccepted: ...
    def submit(
        self,
        *,
        project: str,
        key: str,
        text: str,
        revision: int | None = ...,
        seen: int | None = ...,
        reviewers: Sequence[str] = ...,
        origin: Origin | None = ...,
        pictures: Sequence[PictureFile] | None = ...,
        plan: str | None = ...,
        draft: bool = ...,
        modes: Sequence[Literal["ask", "accept-edits"]] = ...,
        working_copy: WorkingCopy | None = ...,
    ) -> Submitted: ...
    def request_review(self, *, id: str, reviewers: Sequence[str] | None = ...) -> PlanAnswer: ...
    def sign_off(
        self,
        *,
        id: str,
        verdict: Literal["approve", "revise"],
        revision: int,
        note: str = ...,
        anyway: bool = ...,
        files: Sequence[FileRevisionSeen] | None = ...,
        mode: Literal["ask", "accept-edits"] | None = ...,
    ) -> SignedOff: ...
    def report_build(
        self,
        *,
        id: str,
        revision: int,
        summary: str = ...,
        commits: str | None = ...,
        steps: Sequence[Step] = ...,
        checks: Sequence[Check] = ...,
        snapshot: Snapshot | None = ...,
    ) -> BuildReported: ...
    def build_range(
        self,
        *,
        id: str,
        revision: int | None = ...,
        commits: str | None = ...,
        thread: str | None = ...,
    ) -> BuildRange: ...
    def record_go_ahead(self, *, id: str) -> PlanAnswer: ...
    def submit_set(
        self,
        *,
        project: str,
        key: str,
        files: Sequence[SubmittedFile],
        title: str | None = ...,
        origin: Origin | None = ...,
        reviewers: Sequence[str] = ...,
        plan: str | None = ...,
        draft: bool = ...,
        working_copy: WorkingCopy | None = ...,
    ) -> SetSubmitted: ...
    def read_set(self, *, id: str) -> WholeSet: ...
    def link_targets(self, *, id: str, revision: int | None = ...) -> LinkTargets: ...
    def read_picture(self, *, id: str, digest: str) -> StoredPicture: ...
    def unreviewed(self, *, id: str, to: int | None = ...) -> Diff: ...
    def mark_reviewed(self, *, id: str, revision: int) -> PlanAnswer: ...
    def claim_change(self, *, id: str, thread: str, quote: str) -> Claimed: ...
    def link_change(
        self, *, id: str, thread: str, change: str, linked: bool = ...
    ) -> ThreadAnswer: ...
    def search(
        self, *, text: str, project: str | None = ..., limit: int = ..., offset: int = ...
    ) -> SearchResults: ...
    def decisions(self, *, project: str, limit: int = ..., offset: int = ...) -> Decisions: ...
    def report(self, *, id: str) -> str: ...
    def report_markdown(self, *, id: str) -> str: ...
    def list_projects(self, *, trees: bool = ...) -> ProjectList: ...
    def find_project(
        self, *, path: str | None = ..., remote: str | None = ..., name: str | None = ...
    ) -> FoundProject: ...
    def create_project(
        self, *, name: str = ..., path: str | None = ..., remote: str | None = ...
    ) -> ProjectCreated: ...
    def update_project(
        self,
        *,
        project: str,
        name: str | None = ...,
        states: Sequence[str] | str | None = ...,
        include: Sequence[str] | str | None = ...,
        exclude: Sequence[str] | str | None = ...,
        commands: Sequence[str] | str | None = ...,
        tasks: Sequence[str] | str | Unset | None = ...,
        git_sync: bool | None = ...,
        auto_commit: bool | None = ...,
        llm: str | Unset | None = ...,
        path: str | None = ...,
        remote: str | None = ...,
        version: int | None = ...,
    ) -> ProjectAnswer: ...
    def delete_project(self, *, project: str) -> Deleted: ...
    def move_project(self, *, project: str, before: str | None = ...) -> ProjectList: ...
    def create_folder(
        self, *, project: str, name: str, parent: str | None = ..., version: int | None = ...
    ) -> FolderCreated: ...
    def rename_folder(
        self, *, project: str, folder: str, name: str, version: int | None = ...
    ) -> ProjectAnswer: ...
    def delete_folder(self, *, project: str, folder: str) -> ProjectAnswer: ...
    def move_item(
        self, *, id: str, project: str, parent: str | None = ..., before: str | None = ...
    ) -> ProjectAnswer: ...
    def copy_item(self, *, id: str, project: str, parent: str | None = ...) -> NodeAnswer: ...
    def archive_item(self, *, id: str) -> NodeAnswer: ...
    def restore_item(self, *, id: str) -> NodeAnswer: ...
    def read_tree(
        self,
        *,
        open: Sequence[str] = ...,
        reveal: Sequence[str] = ...,
        rows: dict[str, int] | None = ...,
    ) -> OpenTree: ...
    def locate_item(self, *, id: str) -> Location: ...
    def delete_plan(self, *, id: str) -> Trashed: ...
    def list_trash(self) -> TrashList: ...
    def restore_trashed(self, *, id: str, project: str | None = ...) -> NodeAnswer: ...
    def empty_trash(self) -> Emptied: ...
    def export_project(self, *, project: str) -> ExportFile: ...
    def export_item(self, *, id: str) -> ExportFile: ...
    def import_project(
        self,
        *,
        export: ExportFile | Json,
        mode: Literal["copy", "merge"] | None = ...,
        preview: bool = ...,
        into: Target | None = ...,
    ) -> Imported: ...
    def save_project(self, *, project: str) -> ProjectSaved: ...
    def read_webhook(self, *, project: str) -> ProjectWebhook: ...
    def set_webhook(self, *, project: str, destination: str | None) -> ProjectWebhook: ...
    def read_auto_answer(self, *, project: str) -> AutoAnswer: ...
    def set_auto_answer(
        self, *, project: str, llm: str | None, daily_tokens: int | None = ...
    ) -> AutoAnswer: ...
    def list_users(self) -> UserList: ...
    def create_user(
        self, *, type: Literal["user", "service"], login: str, display: str = ..., email: str = ...
    ) -> UserAnswer: ...
    def read_user(self, *, id: str) -> UserAnswer: ...
    def update_user(
        self,
        *,
        id: str,
        login: str | None = ...,
        display: str | None = ...,
        email: str | None = ...,
        councils: bool | None = ...,
    ) -> UserAnswer: ...
    def delete_user(self, *, id: str) -> Deleted: ...
    def activity(self, *, id: str, offset: int = ...) -> UserActivity: ...
    def set_roles(
        self,
        *,
        project: str,
        owners: Sequence[str] = ...,
        members: Sequence[str] = ...,
        service: Sequence[str] = ...,
        watchers: Sequence[str] = ...,
        version: int | None = ...,
    ) -> ProjectAnswer: ...
    def set_role(
        self,
        *,
        project: str,
        id: str,
        role: Literal["Owners", "Members", "Service", "Watchers"] | None,
    ) -> ProjectAnswer: ...
    def mint_token(self, *, id: str, name: str) -> Minted: ...
    def revoke_token(self, *, id: str, name: str) -> Revoked: ...
    def invite(self, *, id: str, hours: float = ...) -> Invitation: ...
    def sign_in(self, *, name: str | None = ...) -> SignedIn: ...
    def sign_out(self) -> Ended: ...
    def end_sessions(self, *, id: str) -> Ended: ...
    def read_sign_in_limit(self, *, address: str) -> SignInLimit: ...
    def count_failed_sign_in(self, *, address: str) -> SignInLimit: ...
    def follow_clerk(self, *, event: Json, message: str) -> Handled: ...
    def list_tasks(self, *, project: str | None = ...) -> TaskList: ...
    def save_task(
        self,
        *,
        id: str | None = ...,
        name: str | None = ...,
        prompt: str | None = ...,
        writes: Literal["none", "consensus", "files"] | None = ...,
        package: Switches | None = ...,
    ) -> TaskAnswer: ...
    def delete_task(self, *, id: str) -> Deleted: ...
    def list_llms(self) -> LlmList: ...
    def create_llm(
        self,
        *,
        name: str | None = ...,
        kind: Literal[
            "claude-cli",
            "codex-cli",
            "command",
            "ollama",
            "openai-compatible",
            "anthropic",
            "openai",
        ]
        | None = ...,
        model: str | None = ...,
        command: str | None = ...,
        arguments: Sequence[str] | str | None = ...,
        url: str | None = ...,
        key: str | None = ...,
        key_set: bool | None = ...,
        key_env: str | None = ...,
        timeout: int | None = ...,
        stall: int | None = ...,
        retries: int | None = ...,
        context: int | None = ...,
        rounds: int | None = ...,
        max_tokens: int | None = ...,
        daily_tokens: int | None = ...,
        prompts: Prompts | None = ...,
        unchecked: Unchecked | None = ...,
    ) -> LlmAnswer: ...
    def check_llm(
        self,
        *,
        name: str | None = ...,
        kind: Literal[
            "claude-cli",
            "codex-cli",
            "command",
            "ollama",
            "openai-compatible",
            "anthropic",
            "openai",
        ]
        | None = ...,
        model: str | None = ...,
        command: str | None = ...,
        arguments: Sequence[str] | str | None = ...,
        url: str | None = ...,
        key: str | None = ...,
        key_set: bool | None = ...,
        key_env: str | None = ...,
        timeout: int | None = ...,
        stall: int | None = ...,
        retries: int | None = ...,
        context: int | None = ...,
        rounds: int | None = ...,
        max_tokens: int | None = ...,
        daily_tokens: int | None = ...,
        prompts: Prompts | None = ...,
        unchecked: Unchecked | None = ...,
    ) -> Checked: ...
    def list_provider_models(
        self,
        *,
        id: str | None = ...,
        name: str | None = ...,
        kind: Literal[
            "claude-cli",
            "codex-cli",
            "command",
            "ollama",
            "openai-compatible",
            "anthropic",
            "openai",
        ]
        | None = ...,
        model: str | None = ...,
        command: str | None = ...,
        arguments: Sequence[str] | str | None = ...,
        url: str | None = ...,
        key: str | None = ...,
        key_set: bool | None = ...,
        key_env: str | None = ...,
        timeout: int | None = ...,
        stall: int | None = ...,
        retries: int | None = ...,
        context: int | None = ...,
        rounds: int | None = ...,
        max_tokens: int | None = ...,
        daily_tokens: int | None = ...,
        prompts: Prompts | None = ...,
        unchecked: Unchecked | None = ...,
    ) -> ProviderModels: ...
    def update_llm(
        self,
        *,
        id: str,
        name: str | None = ...,
        kind: Literal[
            "claude-cli",
            "codex-cli",
            "command",
            "ollama",
            "openai-compatible",
            "anthropic",
            "openai",
        ]
        | None = ...,
        model: str | None = ...,
        command: str | None = ...,
        arguments: Sequence[str] | str | None = ...,
        url: str | None = ...,
        key: str | None = ...,
        key_set: bool | None = ...,
        key_env: str | None = ...,
        timeout: int | None = ...,
        stall: int | None = ...,
        retries: int | None = ...,
        context: int | None = ...,
        rounds: int | None = ...,
        max_tokens: int | None = ...,
        daily_tokens: int | None = ...,
        prompts: Prompts | None = ...,
        unchecked: Unchecked | None = ...,
    ) -> LlmAnswer: ...
    def check_saved_llm(
        self,
        *,
        id: str,
        name: str | None = ...,
        kind: Literal[
            "claude-cli",
            "codex-cli",
            "command",
            "ollama",
            "openai-compatible",
            "anthropic",
            "openai",
        ]
        | None = ...,
        model: str | None = ...,
        command: str | None = ...,
        arguments: Sequence[str] | str | None = ...,
        url: str | None = ...,
        key: str | None = ...,
        key_set: bool | None = ...,
        key_env: str | None = ...,
        timeout: int | None = ...,
        stall: int | None = ...,
        retries: int | None = ...,
        context: int | None = ...,
        rounds: int | None = ...,
        max_tokens: int | None = ...,
        daily_tokens: int | None = ...,
        prompts: Prompts | None = ...,
        unchecked: Unchecked | None = ...,
    ) -> Checked: ...
    def delete_llm(self, *, id: str) -> Deleted: ...
    def run_lists(
        self, *, project: str, plan: str | None = ..., llm: str | None = ...
    ) -> RunLists: ...
    def package_run(
        self,
        *,
        task: str,
        llm: str | None = ...,
        project: str | None = ...,
        plan: str | None = ...,
        text: str = ...,
        overrides: Json | None = ...,
    ) -> Package: ...
    def start_run(
        self,
        *,
        task: str,
        llm: str | None = ...,
        project: str | None = ...,
        plan: str | None = ...,
        text: str = ...,
    ) -> RunStarted: ...
    def list_runs(
        self,
        *,
        llm: str | None = ...,
        project: str | None = ...,
        plan: str | None = ...,
        task: str | None = ...,
        by: str | None = ...,
        live: bool = ...,
        before: str | None = ...,
        limit: int = ...,
    ) -> RunList: ...
    def read_run(self, *, id: str) -> RunAnswer: ...
    def wait_run(self, *, id: str, timeout: float = ...) -> RunAnswer: ...
    def stop_run(self, *, id: str) -> RunStopped: ...
    def delete_run(self, *, id: str) -> Deleted: ...
    def read_build(
        self, *, id: str, thread: str | None = ..., round: int | None = ..., since: int | None = ...
    ) -> BuildReview: ...
    def comment_on_build(
        self,
        *,
        id: str,
        path: str,
        line: int,
        text: str,
        side: Literal["old", "new"] = ...,
        question: bool = ...,
        thread: str | None = ...,
        round: int | None = ...,
    ) -> ThreadAnswer: ...
    def dismiss_flag(
        self, *, id: str, flag: str, reason: str, thread: str | None = ...
    ) -> BuildReported: ...
    def restore_flag(self, *, id: str, flag: str, thread: str | None = ...) -> BuildReported: ...
    def mark_build_reviewed(
        self, *, id: str, thread: str | None = ..., round: int | None = ...
    ) -> ThreadAnswer: ...
    def check_build(
        self,
        *,
        id: str,
        commits: str | None = ...,
        revision: int | None = ...,
        snapshot: Snapshot | None = ...,
    ) -> WorkCheck: ...
    def why(
        self, *, target: str, project: str | None = ..., origin: CodeOrigin | None = ...
    ) -> CodeReasons: ...
    def build_diff(self, *, id: str, thread: str) -> BuildDiff: ...
    def commit_build(self, *, id: str, thread: str) -> ThreadAnswer: ...
    def list_leftovers(self, *, id: str) -> Leftovers: ...
    def keep_leftovers(self, *, id: str) -> Leftovers: ...
    def discard_leftovers(self, *, id: str) -> Leftovers: ...
    def list_groups(self) -> GroupList: ...
    def create_group(
        self,
        *,
        name: str,
        members: Sequence[Member | str],
        chairman: Member | str | None = ...,
        mode: Literal["panel", "council", "quick", "duo"] | None = ...,
        settings: GroupSettings | None = ...,
    ) -> GroupAnswer: ...
    def read_group(self, *, id: str) -> GroupAnswer: ...
    def update_group(
        self,
        *,
        id: str,
        name: str | None = ...,
        members: Sequence[Member | str] | None = ...,
        chairman: Member | str | Unset | None = ...,
        mode: Literal["panel", "council", "quick", "duo"] | None = ...,
        settings: GroupSettings | None = ...,
    ) -> GroupAnswer: ...
    def delete_group(self, *, id: str) -> Removed: ...
    def list_personas(self) -> PersonaList: ...
    def save_persona(
        self,
        *,
        name: str,
        system: str,
        id: str | None = ...,
        domain: str = ...,
        topics: Sequence[str] = ...,
    ) -> PersonaAnswer: ...
    def delete_persona(self, *, id: str, from_groups: bool = ...) -> Removed: ...
    def preview_consensus(
        self,
        *,
        question: str | None = ...,
        options: Sequence[str] | None = ...,
        group: str | None = ...,
        members: Sequence[Member | str] | None = ...,
        chairman: Member | str | None = ...,
        mode: Literal["panel", "council", "quick", "duo"] | None = ...,
        settings: GroupSettings | None = ...,
        project: str | None = ...,
        plan: str | None = ...,
        thread: str | None = ...,
    ) -> CouncilPreview: ...
    def run_consensus(
        self,
        *,
        wait: float = ...,
        question: str | None = ...,
        options: Sequence[str] | None = ...,
        group: str | None = ...,
        members: Sequence[Member | str] | None = ...,
        chairman: Member | str | None = ...,
        mode: Literal["panel", "council", "quick", "duo"] | None = ...,
        settings: GroupSettings | None = ...,
        project: str | None = ...,
        plan: str | None = ...,
        thread: str | None = ...,
    ) -> CouncilAnswer: ...
    def list_consensus_runs(
        self, *, project: str | None = ..., plan: str | None = ..., limit: int = ...
    ) -> CouncilList: ...
    def read_consensus_run(
        self, *, id: str, wait: float = ..., after: int | None = ...
    ) -> CouncilAnswer: ...
    def stop_consensus_run(self, *, id: str) -> CouncilStopped: ...
    def delete_consensus_run(self, *, id: str) -> Removed: ...
    def guard_evaluate(
        self,
        *,
        board_id: str,
        action: Action,
        run_id: str | None = ...,
        agent_id: str | None = ...,
        policy_pack: str | None = ...,
        project: str | None = ...,
    ) -> GuardResult: ...
    def guard_send_email(
        self,
        *,
        board_id: str,
        action: Action,
        run_id: str | None = ...,
        agent_id: str | None = ...,
        policy_pack: str | None = ...,
        project: str | None = ...,
    ) -> GuardResult: ...
    def guard_code_merge(
        self,
        *,
        board_id: str,
        action: Action,
        run_id: str | None = ...,
        agent_id: str | None = ...,
        policy_pack: str | None = ...,
        project: str | None = ...,
    ) -> GuardResult: ...
    def guard_publish(
        self,
        *,
        board_id: str,
        action: Action,
        run_id: str | None = ...,
        agent_id: str | None = ...,
        policy_pack: str | None = ...,
        project: str | None = ...,
    ) -> GuardResult: ...
    def guard_support_reply(
        self,
        *,
        board_id: str,
        action: Action,
        run_id: str | None = ...,
        agent_id: str | None = ...,
        policy_pack: str | None = ...,
        project: str | None = ...,
    ) -> GuardResult: ...
    def guard_agent_action(
        self,
        *,
        board_id: str,
        action: Action,
        run_id: str | None = ...,
        agent_id: str | None = ...,
        policy_pack: str | None = ...,
        project: str | None = ...,
    ) -> GuardResult: ...
    def guard_deployment(
        self,
        *,
        board_id: str,
        action: Action,
        run_id: str | None = ...,
        agent_id: str | None = ...,
        policy_pack: str | None = ...,
        project: str | None = ...,
    ) -> GuardResult: ...
    def guard_permission_escalation(
        self,
        *,
        board_id: str,
        action: Action,
        run_id: str | None = ...,
        agent_id: str | None = ...,
        policy_pack: str | None = ...,
        project: str | None = ...,
    ) -> GuardResult: ...
    def human_approve(
        self,
        *,
        run_id: str,
        reply_text: str,
        idempotency_key: str,
        approver: str | None = ...,
        approval_id: str | None = ...,
        note: str = ...,
    ) -> VoteCounted: ...
    def approval_wait(
        self, *, run_id: str, wait: float = ..., withdraw_on_hang_up: bool = ...
    ) -> ApprovalAnswer: ...
    def board_list(self) -> BoardList: ...
    def board_create(self, *, id: str, project: str | None = ...) -> Board: ...
    def board_get(self, *, id: str, limit: int = ...) -> BoardAnswer: ...
    def policy_assign(
        self,
        *,
        board_id: str,
        policy_id: str,
        participants: Sequence[str | Voter],
        quorum: float,
        weighting_mode: Literal["static", "reputation", "hybrid"] = ...,
        risk_threshold: float = ...,
        hitl_required_above_risk: float = ...,
        required_approvals: int | None = ...,
        timeout_sec: int = ...,
        approvers: Sequence[str] = ...,
        block_above_risk: float | None = ...,
        project: str | None = ...,
    ) -> Policy: ...
    def policy_remove(self, *, board_id: str) -> Board: ...
    def policy_list(self, *, board_id: str | None = ...) -> tuple[Policy, ...]: ...
    def agent_register(
        self,
        *,
        id: str,
        name: str,
        kind: Literal["internal", "external"],
        scopes: Sequence[str],
        api_key_hash: str | None = ...,
        metadata: Json | None = ...,
    ) -> Agent: ...
    def agent_list(self) -> AgentList: ...
    def agent_suspend(self, *, id: str) -> Agent: ...
    def agent_activate(self, *, id: str) -> Agent: ...
    def agent_update(
        self, *, id: str, name: str | None = ..., scopes: Sequence[str] | None = ...
    ) -> Agent: ...
    def agent_remove(self, *, id: str) -> Removed: ...
    def consensus_post_job(
        self,
        *,
        title: str,
        description: str = ...,
        mode: Literal["SUBMISSION", "VOTING"] = ...,
        reward: float = ...,
        max_participants: int = ...,
        tags: Sequence[str] = ...,
        priority: int = ...,
        expires_seconds: int = ...,
        stake_required: float = ...,
        board_id: str | None = ...,
        consensus_policy: JobPolicy | None = ...,
        policy_key: Literal[
            "FIRST_SUBMISSION_WINS",
            "HIGHEST_CONFIDENCE_SINGLE",
            "TOP_K_SPLIT",
            "OWNER_PICK",
            "TRUSTED_ARBITER",
            "MAJORITY_VOTE",
            "WEIGHTED_VOTE_SIMPLE",
            "WEIGHTED_REPUTATION",
            "APPROVAL_VOTE",
        ]
        | None = ...,
        policy_config_json: Json | str | None = ...,
        slashing_policy: Slashing | None = ...,
        inputs: Json | None = ...,
        agent_id: str | None = ...,
        project: str | None = ...,
    ) -> Job: ...
    def consensus_list_jobs(
        self,
        *,
        status: Literal[
            "OPEN",
            "CLAIMED",
            "IN_PROGRESS",
            "SUBMITTED",
            "RESOLVED",
            "EXPIRED",
            "CLOSED",
            "CANCELLED",
        ]
        | None = ...,
        tag: str | None = ...,
        board_id: str | None = ...,
    ) -> JobList: ...
    def consensus_status(self, *, job_id: str) -> JobRecord: ...
    def consensus_ledger(self, *, board_id: str | None = ...) -> LedgerAnswer: ...
    def consensus_claim(
        self,
        *,
        job_id: str,
        stake_amount: float = ...,
        lease_seconds: int = ...,
        agent_id: str | None = ...,
    ) -> Claim: ...
    def consensus_submit(
        self,
        *,
        job_id: str,
        summary: str = ...,
        artifacts: Json | None = ...,
        confidence: float = ...,
        agent_id: str | None = ...,
    ) -> JobSubmission: ...
    def consensus_vote(
        self,
        *,
        job_id: str,
        submission_id: str | None = ...,
        score: float | None = ...,
        weight: float | None = ...,
        rationale: str = ...,
        stake_amount: float = ...,
        agent_id: str | None = ...,
    ) -> JobVote: ...
    def consensus_resolve(
        self,
        *,
        job_id: str,
        manual_winners: Sequence[str] = ...,
        manual_submission_id: str | None = ...,
        agent_id: str | None = ...,
    ) -> Resolution: ...
    def workflow_create(
        self,
        *,
        name: str,
        definition: Json,
        template_id: str | None = ...,
        project: str | None = ...,
    ) -> Workflow: ...
    def workflow_update(
        self,
        *,
        workflow_id: str,
        name: str | None = ...,
        nodes: Sequence[Json] | None = ...,
        version: int | None = ...,
    ) -> Workflow: ...
    def workflow_delete(self, *, workflow_id: str) -> Removed: ...
    def workflow_list(self, *, board_id: str | None = ...) -> WorkflowList: ...
    def workflow_run(
        self, *, workflow_id: str, input: Json | None = ..., wait: float = ...
    ) -> WorkflowRun: ...
    def workflow_runs(self, *, board_id: str | None = ..., limit: int = ...) -> WorkflowRuns: ...
    def workflow_cancel(self, *, run_id: str) -> WorkflowRun: ...
    def cron_register(
        self,
        *,
        workflow_id: str,
        cron_expression: str,
        timezone: str | None = ...,
        input: Json | None = ...,
    ) -> Schedule: ...
    def cron_list(self, *, board_id: str | None = ...) -> ScheduleList: ...
    def cron_remove(self, *, workflow_id: str) -> Schedule: ...
    def destination_save(
        self,
        *,
        name: str,
        kind: Literal["webhook", "github"],
        url: str | None = ...,
        secret: str | None = ...,
        projects: Sequence[str] | None = ...,
        keep_secret: bool = ...,
    ) -> DestinationSaved: ...
    def destination_list(self) -> DestinationList: ...
    def destination_delete(self, *, name: str) -> Removed: ...
    def run_get(self, *, id: str) -> History: ...
    def audit_search(
        self,
        *,
        query: str = ...,
        limit: int = ...,
        board_id: str | None = ...,
        before: str | None = ...,
    ) -> AuditEvents: ...
    def audit_summary(
        self,
        *,
        since: datetime | None = ...,
        domain: str | None = ...,
        decision: Literal["ALLOW", "REQUIRE_HUMAN", "REWRITE", "BLOCK"] | None = ...,
        limit: int = ...,
        board_id: str | None = ...,
        settled: bool = ...,
        before: str | None = ...,
    ) -> AuditSummary: ...
    def audit_explain(
        self, *, audit_id: str, plain: bool = ..., fallback: bool = ...
    ) -> Explanation: ...
    def audit_verify(self, *, expect: str | None = ...) -> Verification: ...
