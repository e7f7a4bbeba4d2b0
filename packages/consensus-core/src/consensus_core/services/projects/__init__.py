"""Shared steps for projects."""
