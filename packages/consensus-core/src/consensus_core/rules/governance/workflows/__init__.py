"""Workflows: nodes that run in order, each leaving its output for those after it."""
