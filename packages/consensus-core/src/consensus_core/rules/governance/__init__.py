"""Governance: guards, approvals, jobs, workflows and the audit."""
