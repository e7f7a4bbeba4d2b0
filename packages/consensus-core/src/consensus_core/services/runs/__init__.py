"""Shared steps for runs."""
