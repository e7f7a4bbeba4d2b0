# Made from the registry by `make generate`.

from consensus_core.operations.accounts.clerk import Handled
from consensus_core.operations.accounts.health import StallList
from consensus_core.operations.accounts.secrets import UnreadableSecrets
from consensus_core.operations.accounts.server import Identity, SettingsAnswer, SettingsWritten
from consensus_core.operations.accounts.sign_in import Ended, Invitation, Minted, Revoked, SignedIn
from consensus_core.operations.accounts.sign_in_limit import SignInLimit
from consensus_core.operations.accounts.users import (
    AccountDetails,
    NamedToken,
    UserActivity,
    UserAnswer,
    UserList,
)
from consensus_core.operations.builds.commits import BuildDiff
from consensus_core.operations.builds.common import BuildReported
from consensus_core.operations.builds.leftovers import Leftovers
from consensus_core.operations.builds.reading import BuildReview, ListedRound
from consensus_core.operations.builds.tracing import CodeReason, CodeReasons
from consensus_core.operations.common import Deleted, PlanAnswer, ProjectAnswer, ThreadAnswer
from consensus_core.operations.councils.councils import (
    CouncilAnswer,
    CouncilList,
    CouncilPreview,
    CouncilRecord,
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
from consensus_core.operations.governance.boards import BoardAnswer, BoardList, WholeBoard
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
from consensus_core.operations.plans.search import Hit, SearchResults
from consensus_core.operations.plans.sets import FileSubmitted, ListedFile, SetSubmitted, WholeSet
from consensus_core.operations.plans.texts import Diff, RevisionAnswer, RevisionList
from consensus_core.operations.plans.threads import Replied, ThreadList
from consensus_core.operations.projects.auto_answer import AutoAnswer
from consensus_core.operations.projects.browsing import Location, OpenTree
from consensus_core.operations.projects.exchange import (
    Imported,
    ImportPreview,
    MergePreview,
    PreviewedProject,
)
from consensus_core.operations.projects.folders import ProjectSaved
from consensus_core.operations.projects.items import FolderCreated, NodeAnswer
from consensus_core.operations.projects.projects import FoundProject, ProjectCreated, ProjectList
from consensus_core.operations.projects.trash import Emptied, Trashed, TrashEntry, TrashList
from consensus_core.operations.projects.webhooks import ProjectWebhook
from consensus_core.operations.runs.connections import LlmAnswer, LlmList, ProviderModels
from consensus_core.operations.runs.packages import Package, RunLists, WaitingOnModel
from consensus_core.operations.runs.runs import (
    RunAnswer,
    RunList,
    RunRecord,
    RunStarted,
    RunStopped,
)
from consensus_core.operations.runs.tasks import TaskAnswer, TaskList
from consensus_core.rules.access.accounts import Account
from consensus_core.rules.access.roles import Roles
from consensus_core.rules.builds.descriptions import WorkCheck
from consensus_core.rules.builds.diffs import FileDiff, Hunk
from consensus_core.rules.builds.discussion import ThreadBrief
from consensus_core.rules.builds.interdiff import ChangedLine, RoundChange
from consensus_core.rules.builds.results import (
    BuildCheck,
    BuildFlag,
    CheckedStep,
    IncidentalFile,
    StepFile,
)
from consensus_core.rules.builds.rounds import BuildRound, BuildWarning, DismissedFlag, ModelOpinion
from consensus_core.rules.builds.snapshots import BuildCommit, BuildRange, LastRound, Snapshot
from consensus_core.rules.councils.councils import Calls, Council, Seat, Source, Speech
from consensus_core.rules.councils.groups import Group, GroupSettings, Member, Research
from consensus_core.rules.councils.personas import Persona
from consensus_core.rules.councils.tally import Backing, Ballot, Vote
from consensus_core.rules.exchange.fields import Clash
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
from consensus_core.rules.exchange.outcomes import FieldUpdate, MergeOutcome
from consensus_core.rules.governance.agents import Agent
from consensus_core.rules.governance.approvals import Approval, HeldBy, HumanVote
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
from consensus_core.rules.governance.resolving import JobTally
from consensus_core.rules.governance.votes import Finding, GuardVote
from consensus_core.rules.governance.workflows.destinations import Destination
from consensus_core.rules.governance.workflows.flows import Workflow, WorkflowRun
from consensus_core.rules.governance.workflows.schedules import Schedule
from consensus_core.rules.notices.notices import Notice, Notices
from consensus_core.rules.notices.webhooks import WebhookFailure
from consensus_core.rules.plans.activity import Activity
from consensus_core.rules.plans.addresses import LinkTargets, Origin
from consensus_core.rules.plans.anchors import Anchor, Found
from consensus_core.rules.plans.browsing import TreeGap, TreeRow
from consensus_core.rules.plans.builds import Build, Check, Committed, Dismissal, LineAnchor, Step
from consensus_core.rules.plans.changes import Change
from consensus_core.rules.plans.decisions import Decision
from consensus_core.rules.plans.field_changes import FieldChange
from consensus_core.rules.plans.inbox import (
    Inbox,
    SentBack,
    WaitingApproval,
    WaitingReview,
    WaitingThread,
)
from consensus_core.rules.plans.listening import Listening
from consensus_core.rules.plans.pictures import Picture, PictureChange
from consensus_core.rules.plans.plans import (
    Cause,
    Credit,
    GoAhead,
    Lines,
    Plan,
    Region,
    Review,
    Revision,
    RevisionText,
    SetFile,
    SignOff,
)
from consensus_core.rules.plans.reviewers import Reviewer
from consensus_core.rules.plans.sets import SetRef
from consensus_core.rules.plans.threads import Applied, ChangeLink, PassageChange, Quoted, Reply
from consensus_core.rules.plans.ticks import Progress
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
from consensus_core.rules.plans.working_copies import WorkingCopy
from consensus_core.rules.runs.auto_answers import AutoAnswerPause
from consensus_core.rules.runs.connections import Checked, Prompts, Unchecked
from consensus_core.rules.runs.conversation import Usage
from consensus_core.rules.runs.runs import Behind, Named, Pulled, Run, RunPlan, RunProject
from consensus_core.rules.runs.tasks import Switches, Task
from consensus_core.rules.runs.transcripts import Entry
from consensus_core.rules.runs.views import Llm
from consensus_core.rules.secrets import UnreadableSecret
from consensus_core.rules.settings import ClerkSettings, OwnerSettings, Settings
from consensus_core.rules.stamps import Stamp
from consensus_core.rules.supervision import Stall
from consensus_core.rules.text.columns import ChangedCells
from consensus_core.rules.text.edits import Edit
from consensus_core.rules.text.merge import MergeConflict
from consensus_core.rules.text.word_diff import Words
from consensus_core.services.plans.decision_log import Decisions, PlanSignOff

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
    "AutoAnswer",
    "AutoAnswerPause",
    "Backing",
    "Ballot",
    "Behind",
    "Board",
    "BoardAnswer",
    "BoardList",
    "Build",
    "BuildCheck",
    "BuildCommit",
    "BuildDiff",
    "BuildFlag",
    "BuildRange",
    "BuildReported",
    "BuildReview",
    "BuildRound",
    "BuildWarning",
    "Calls",
    "Cause",
    "Change",
    "ChangeLink",
    "ChangedCells",
    "ChangedLine",
    "Check",
    "Checked",
    "CheckedStep",
    "Claim",
    "Claimed",
    "Clash",
    "ClerkSettings",
    "CodeReason",
    "CodeReasons",
    "Committed",
    "Council",
    "CouncilAnswer",
    "CouncilList",
    "CouncilPreview",
    "CouncilRecord",
    "CouncilStopped",
    "Credit",
    "Decision",
    "DecisionRow",
    "DecisionStats",
    "Decisions",
    "Deleted",
    "Destination",
    "DestinationList",
    "DestinationSaved",
    "Diff",
    "Dismissal",
    "DismissedFlag",
    "Diverged",
    "Edit",
    "Emptied",
    "Ended",
    "Entry",
    "Escalation",
    "Explanation",
    "ExportFile",
    "FieldChange",
    "FieldUpdate",
    "FileApplied",
    "FileDiff",
    "FileEntry",
    "FileNode",
    "FilePlan",
    "FileProject",
    "FileRevision",
    "FileSubmitted",
    "FileThread",
    "Finding",
    "FolderCreated",
    "FollowUp",
    "Found",
    "FoundProject",
    "GoAhead",
    "Grafted",
    "Group",
    "GroupAnswer",
    "GroupList",
    "GroupSettings",
    "GuardResult",
    "GuardVote",
    "Handled",
    "HeldBy",
    "History",
    "Hit",
    "HumanVote",
    "Hunk",
    "Identity",
    "ImportPreview",
    "ImportReport",
    "Imported",
    "ImportedProject",
    "Inbox",
    "IncidentalFile",
    "Invitation",
    "Job",
    "JobList",
    "JobPolicy",
    "JobRecord",
    "JobSubmission",
    "JobTally",
    "JobVote",
    "LastRound",
    "LedgerAnswer",
    "LedgerEntry",
    "Leftovers",
    "LineAnchor",
    "Lines",
    "LinkTargets",
    "ListedFile",
    "ListedNode",
    "ListedProject",
    "ListedRound",
    "Listening",
    "Llm",
    "LlmAnswer",
    "LlmList",
    "Location",
    "Made",
    "Me",
    "Member",
    "MergeConflict",
    "MergeOutcome",
    "MergePreview",
    "MergedPlan",
    "Minted",
    "ModelOpinion",
    "Named",
    "NamedToken",
    "News",
    "Node",
    "NodeAnswer",
    "Notice",
    "Notices",
    "OpenTree",
    "Origin",
    "OwnerSettings",
    "Package",
    "Participant",
    "PassageChange",
    "Persona",
    "PersonaAnswer",
    "PersonaList",
    "Picture",
    "PictureChange",
    "Plan",
    "PlanAnswer",
    "PlanCreated",
    "PlanList",
    "PlanRef",
    "PlanSignOff",
    "Policy",
    "PreviewedProject",
    "Progress",
    "ProjectAnswer",
    "ProjectCreated",
    "ProjectList",
    "ProjectRef",
    "ProjectSaved",
    "ProjectView",
    "ProjectWebhook",
    "Prompts",
    "ProviderModels",
    "Pulled",
    "Quoted",
    "Readme",
    "Region",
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
    "RoundChange",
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
    "SentBack",
    "SetFile",
    "SetRef",
    "SetSubmitted",
    "Settings",
    "SettingsAnswer",
    "SettingsWritten",
    "Share",
    "SignInLimit",
    "SignOff",
    "SignedIn",
    "SignedOff",
    "Slashing",
    "Snapshot",
    "Source",
    "Speech",
    "Stall",
    "StallList",
    "Stamp",
    "Step",
    "StepFile",
    "StoredPicture",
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
    "ThreadBrief",
    "ThreadList",
    "ThreadView",
    "ThreadsAccepted",
    "TrashEntry",
    "TrashList",
    "Trashed",
    "TreeGap",
    "TreeRow",
    "Unchecked",
    "UnreadableSecret",
    "UnreadableSecrets",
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
    "WaitingCount",
    "WaitingOnModel",
    "WaitingReview",
    "WaitingThread",
    "WebhookFailure",
    "WholeBoard",
    "WholePlan",
    "WholeSet",
    "Words",
    "WorkCheck",
    "Workflow",
    "WorkflowList",
    "WorkflowRun",
    "WorkflowRuns",
    "WorkingCopy",
]
