"""Guards, approvals, jobs, workflows and the audit."""
