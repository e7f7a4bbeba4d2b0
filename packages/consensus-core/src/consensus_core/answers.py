"""The classes that operations answer with. Made from the registry by `make generate`."""

from consensus_core.operations.applying import ThreadApplied, ThreadsAccepted
from consensus_core.operations.building import BuildDiff
from consensus_core.operations.clerk import Handled
from consensus_core.operations.common import Deleted, PlanAnswer, ProjectAnswer, ThreadAnswer
from consensus_core.operations.connections import LlmAnswer, LlmList
from consensus_core.operations.councils import (
    CouncilAnswer,
    CouncilList,
    CouncilPreview,
    CouncilRecord,
    CouncilStopped,
)
from consensus_core.operations.exchange import Imported, ImportPreview, PreviewedProject
from consensus_core.operations.finding import Decisions, Hit, SearchResults
from consensus_core.operations.folders import ProjectSaved
from consensus_core.operations.governance.agents import AgentList
from consensus_core.operations.governance.approvals import ApprovalAnswer, VoteCounted
from consensus_core.operations.governance.audit import (
    AuditEvents,
    AuditSummary,
    Explanation,
    History,
)
from consensus_core.operations.governance.boards import BoardAnswer, BoardList, WholeBoard
from consensus_core.operations.governance.destinations import DestinationList, DestinationSaved
from consensus_core.operations.governance.jobs import JobList, JobRecord, LedgerAnswer
from consensus_core.operations.governance.schedules import ScheduleList
from consensus_core.operations.governance.workflows import WorkflowList, WorkflowRuns
from consensus_core.operations.groups import (
    GroupAnswer,
    GroupList,
    PersonaAnswer,
    PersonaList,
    Removed,
)
from consensus_core.operations.inbox import (
    Inbox,
    News,
    PlanSignOff,
    WaitingApproval,
    WaitingReview,
    WaitingThread,
)
from consensus_core.operations.items import FolderCreated, NodeAnswer
from consensus_core.operations.packages import Package, RunLists, WaitingOnModel
from consensus_core.operations.plans import PlanCreated, PlanList, WholePlan
from consensus_core.operations.projects import FoundProject, ProjectCreated, ProjectList
from consensus_core.operations.rounds import Submitted
from consensus_core.operations.runs import RunAnswer, RunList, RunRecord, RunStarted, RunStopped
from consensus_core.operations.server import Identity, SettingsAnswer, SettingsWritten
from consensus_core.operations.signing import Ended, Invitation, Minted, Revoked, SignedIn
from consensus_core.operations.tasks import TaskAnswer, TaskList
from consensus_core.operations.texts import Diff, RevisionAnswer, RevisionList
from consensus_core.operations.threads import Replied, ThreadList
from consensus_core.operations.trash import Emptied, Trashed, TrashList
from consensus_core.operations.users import (
    AccountDetails,
    NamedToken,
    UserActivity,
    UserAnswer,
    UserList,
)
from consensus_core.rules.access.accounts import Account
from consensus_core.rules.access.roles import Roles
from consensus_core.rules.councils.councils import Calls, Council, Seat, Source, Speech
from consensus_core.rules.councils.groups import Group, GroupSettings, Member, Research
from consensus_core.rules.councils.personas import Persona
from consensus_core.rules.councils.tally import Backing, Ballot, Vote
from consensus_core.rules.exchange.format import (
    ExportFile,
    FileApplied,
    FileEntry,
    FileNode,
    FilePlan,
    FileProject,
    FileRevision,
    FileThread,
)
from consensus_core.rules.exchange.landing import (
    Grafted,
    ImportedProject,
    ImportReport,
    Made,
    MergedPlan,
    Target,
)
from consensus_core.rules.exchange.merging import Diverged
from consensus_core.rules.governance.agents import Agent
from consensus_core.rules.governance.approvals import Approval, HumanVote
from consensus_core.rules.governance.audit import AuditEvent, Verification
from consensus_core.rules.governance.boards import Board, Policy, Voter
from consensus_core.rules.governance.explaining import DecisionRow, DecisionStats, VoteCounts
from consensus_core.rules.governance.guards import Escalation, FollowUp, GuardResult
from consensus_core.rules.governance.job_policies import ApprovalVoting, JobPolicy, Slashing
from consensus_core.rules.governance.jobs import (
    Claim,
    Job,
    JobSubmission,
    JobVote,
    Resolution,
    Share,
)
from consensus_core.rules.governance.ledger import LedgerEntry
from consensus_core.rules.governance.payloads import Action
from consensus_core.rules.governance.votes import Finding, GuardVote
from consensus_core.rules.governance.workflows.destinations import Destination
from consensus_core.rules.governance.workflows.flows import Workflow, WorkflowRun
from consensus_core.rules.governance.workflows.schedules import Schedule
from consensus_core.rules.plans.activity import Activity
from consensus_core.rules.plans.anchors import Anchor, Found
from consensus_core.rules.plans.builds import Build, Check, Committed, Step
from consensus_core.rules.plans.changes import Change
from consensus_core.rules.plans.decisions import Decision
from consensus_core.rules.plans.plans import (
    Cause,
    Lines,
    Plan,
    Review,
    Revision,
    RevisionText,
    SignOff,
)
from consensus_core.rules.plans.reviewers import Reviewer
from consensus_core.rules.plans.threads import Applied, PassageChange, Quoted, Reply
from consensus_core.rules.plans.tree import Node
from consensus_core.rules.plans.turns import Participant, Tally
from consensus_core.rules.plans.views import (
    ListedNode,
    ListedProject,
    Me,
    PlanRef,
    ProjectRef,
    ProjectView,
    Readme,
    Summary,
    ThreadView,
)
from consensus_core.rules.runs.connections import Checked, Prompts, Unchecked
from consensus_core.rules.runs.conversation import Usage
from consensus_core.rules.runs.runs import Behind, Named, Pulled, Run, RunPlan, RunProject
from consensus_core.rules.runs.tasks import Switches, Task
from consensus_core.rules.runs.transcripts import Entry
from consensus_core.rules.runs.views import Llm
from consensus_core.rules.settings import ClerkSettings, OwnerSettings, Settings
from consensus_core.rules.stamps import Stamp
from consensus_core.rules.text.edits import Edit
from consensus_core.rules.text.merge import MergeConflict
from consensus_core.rules.text.word_diff import Words

__all__ = [
    "Account",
    "AccountDetails",
    "Action",
    "Activity",
    "Agent",
    "AgentList",
    "Anchor",
    "Applied",
    "Approval",
    "ApprovalAnswer",
    "ApprovalVoting",
    "AuditEvent",
    "AuditEvents",
    "AuditSummary",
    "Backing",
    "Ballot",
    "Behind",
    "Board",
    "BoardAnswer",
    "BoardList",
    "Build",
    "BuildDiff",
    "Calls",
    "Cause",
    "Change",
    "Check",
    "Checked",
    "Claim",
    "ClerkSettings",
    "Committed",
    "Council",
    "CouncilAnswer",
    "CouncilList",
    "CouncilPreview",
    "CouncilRecord",
    "CouncilStopped",
    "Decision",
    "DecisionRow",
    "DecisionStats",
    "Decisions",
    "Deleted",
    "Destination",
    "DestinationList",
    "DestinationSaved",
    "Diff",
    "Diverged",
    "Edit",
    "Emptied",
    "Ended",
    "Entry",
    "Escalation",
    "Explanation",
    "ExportFile",
    "FileApplied",
    "FileEntry",
    "FileNode",
    "FilePlan",
    "FileProject",
    "FileRevision",
    "FileThread",
    "Finding",
    "FolderCreated",
    "FollowUp",
    "Found",
    "FoundProject",
    "Grafted",
    "Group",
    "GroupAnswer",
    "GroupList",
    "GroupSettings",
    "GuardResult",
    "GuardVote",
    "Handled",
    "History",
    "Hit",
    "HumanVote",
    "Identity",
    "ImportPreview",
    "ImportReport",
    "Imported",
    "ImportedProject",
    "Inbox",
    "Invitation",
    "Job",
    "JobList",
    "JobPolicy",
    "JobRecord",
    "JobSubmission",
    "JobVote",
    "LedgerAnswer",
    "LedgerEntry",
    "Lines",
    "ListedNode",
    "ListedProject",
    "Llm",
    "LlmAnswer",
    "LlmList",
    "Made",
    "Me",
    "Member",
    "MergeConflict",
    "MergedPlan",
    "Minted",
    "Named",
    "NamedToken",
    "News",
    "Node",
    "NodeAnswer",
    "OwnerSettings",
    "Package",
    "Participant",
    "PassageChange",
    "Persona",
    "PersonaAnswer",
    "PersonaList",
    "Plan",
    "PlanAnswer",
    "PlanCreated",
    "PlanList",
    "PlanRef",
    "PlanSignOff",
    "Policy",
    "PreviewedProject",
    "ProjectAnswer",
    "ProjectCreated",
    "ProjectList",
    "ProjectRef",
    "ProjectSaved",
    "ProjectView",
    "Prompts",
    "Pulled",
    "Quoted",
    "Readme",
    "Removed",
    "Replied",
    "Reply",
    "Research",
    "Resolution",
    "Review",
    "Reviewer",
    "Revision",
    "RevisionAnswer",
    "RevisionList",
    "RevisionText",
    "Revoked",
    "Roles",
    "Run",
    "RunAnswer",
    "RunList",
    "RunLists",
    "RunPlan",
    "RunProject",
    "RunRecord",
    "RunStarted",
    "RunStopped",
    "Schedule",
    "ScheduleList",
    "SearchResults",
    "Seat",
    "Settings",
    "SettingsAnswer",
    "SettingsWritten",
    "Share",
    "SignOff",
    "SignedIn",
    "Slashing",
    "Source",
    "Speech",
    "Stamp",
    "Step",
    "Submitted",
    "Summary",
    "Switches",
    "Tally",
    "Target",
    "Task",
    "TaskAnswer",
    "TaskList",
    "ThreadAnswer",
    "ThreadApplied",
    "ThreadList",
    "ThreadView",
    "ThreadsAccepted",
    "TrashList",
    "Trashed",
    "Unchecked",
    "Usage",
    "UserActivity",
    "UserAnswer",
    "UserList",
    "Verification",
    "Vote",
    "VoteCounted",
    "VoteCounts",
    "Voter",
    "WaitingApproval",
    "WaitingOnModel",
    "WaitingReview",
    "WaitingThread",
    "WholeBoard",
    "WholePlan",
    "Words",
    "Workflow",
    "WorkflowList",
    "WorkflowRun",
    "WorkflowRuns",
]
