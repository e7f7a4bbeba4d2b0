"""Governance: guards, approvals, jobs, workflows and the audit."""

from consensus_core import lazy

lazy.offer_submodules(__name__)
