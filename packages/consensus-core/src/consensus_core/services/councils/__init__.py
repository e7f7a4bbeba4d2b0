"""Shared steps for councils."""
